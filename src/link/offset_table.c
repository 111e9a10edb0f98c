// The global offset table. Position-independent code, which gcc writes by default, has no
// addresses in its instructions: it loads each from this table, through $gp. If the
// table is at 0x10000000 and $gp is 0x10008000:
//
//     lw $t0, %got(count)($gp)        lw $t0, -0x8000($gp)      0x10000000: .word count
//     lw $t9, %call16(sum)($gp)       lw $t9, -0x7ffc($gp)      0x10000004: .word sum

#include "link/linker.h"

// A local label's entry is the nearest multiple of 64 KiB, to which the code adds a %lo. That way
// all the labels of a file share a few entries.
static uint32_t entry_value(const Module *module, const Relocation *relocation) {
    const Symbol *symbol = &module->input.object->symbols.items[relocation->symbol];
    const Definition *definition = &module->references[relocation->symbol].definition;
    uint32_t address = definition_address(definition) + relocation->addend;
    bool is_page = relocation->type == RELOCATION_GOT && symbol_is_local_definition(symbol);
    return is_page ? (address + 0x8000) & 0xffff0000 : address;
}

static void add_entry(Linker *linker, uint32_t value) {
    Buffer *table = &linker->own_sections[OWN_OFFSET_TABLE].bytes;
    uint32_t offset = 0;
    if (!map_find(&linker->offset_table, (Slice){(const char *)&value, sizeof value}, &offset)) {
        Slice key = {arena_copy(&linker->arena, &value, sizeof value), sizeof value};
        map_set(&linker->offset_table, key, table->length);
        write_number(buffer_extend(table, 4), 4, linker->image->needs.big_endian, value);
    }
}

static void add_entries(Linker *linker, const Module *module, const Section *section) {
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        if (relocation->type == RELOCATION_GOT || relocation->type == RELOCATION_CALL) {
            add_entry(linker, entry_value(module, relocation));
        }
    }
}

bool fill_offset_table(Linker *linker) {
    Section *table = &linker->own_sections[OWN_OFFSET_TABLE];
    table->bytes.length = 0;
    map_free(&linker->offset_table);
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            add_entries(linker, module, module->pieces[j].section);
        }
    }
    bool has_grown = table->bytes.length > table->size;
    if (has_grown) {
        table->size = table->bytes.length;
    }
    return has_grown;
}

uint32_t offset_table_entry(const Linker *linker, const Module *module,
                            const Relocation *relocation) {
    uint32_t value = entry_value(module, relocation);
    uint32_t offset = 0;
    map_find(&linker->offset_table, (Slice){(const char *)&value, sizeof value}, &offset);
    return linker->own.pieces[OWN_OFFSET_TABLE].address + offset;
}
