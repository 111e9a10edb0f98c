// Reads an ELF object's relocations, and moves each addend out of the field that held it.
//
// A file keeps an addend in the field that the linker will patch. An address is too wide for one
// instruction, so its addend is cut in two. For `lw $t0, table + 0x18004`:
//
//     lui $at, 0x0002          R_MIPS_HI16 table
//     lw  $t0, 0x8004($at)     R_MIPS_LO16 table
//
// lw gives its offset a sign, so 0x8004 is -0x7ffc, and the addend is 0x20000 - 0x7ffc = 0x18004.
// The linker needs all of it to know whether the lower half of the address carries into the upper.
// So each R_MIPS_HI16 is paired with the next R_MIPS_LO16 of the same symbol, and in memory both
// have the whole addend.

#include "hilo/sort.h"
#include "object/elf_reader.h"

typedef struct {
    ElfReader *elf;
    uint32_t assumed_gp;    // The $gp that the assembler counted local offsets from.
    Relocation **next_lows; // For each symbol of the object, while pairing; otherwise NULL.
} RelocationReader;

static size_t entry_size(const FileSection *table) {
    return table->header.sh_type == SHT_REL ? sizeof(Elf32_Rel) : sizeof(Elf32_Rela);
}

size_t relocation_count(const FileSection *table) {
    return table->header.sh_size / entry_size(table);
}

Elf32_Rela relocation_entry(const ElfReader *reader, const FileSection *table, size_t index) {
    const char *place = section_contents(reader, table) + index * entry_size(table);
    Elf32_Rela entry = {.r_offset = READ_MEMBER(reader, place, Elf32_Rela, r_offset),
                        .r_info = READ_MEMBER(reader, place, Elf32_Rela, r_info)};
    if (table->header.sh_type == SHT_RELA) {
        entry.r_addend = (int32_t)READ_MEMBER(reader, place, Elf32_Rela, r_addend);
    }
    return entry;
}

static const char *unsupported_name(unsigned type) {
    static const char *const NAMES[] = {[3] = "R_MIPS_REL32",
                                        [16] = "R_MIPS_SHIFT5",
                                        [17] = "R_MIPS_SHIFT6",
                                        [18] = "R_MIPS_64",
                                        [19] = "R_MIPS_GOT_DISP",
                                        [20] = "R_MIPS_GOT_PAGE",
                                        [21] = "R_MIPS_GOT_OFST",
                                        [22] = "R_MIPS_GOT_HI16",
                                        [23] = "R_MIPS_GOT_LO16",
                                        [24] = "R_MIPS_SUB",
                                        [28] = "R_MIPS_HIGHER",
                                        [29] = "R_MIPS_HIGHEST",
                                        [30] = "R_MIPS_CALL_HI16",
                                        [31] = "R_MIPS_CALL_LO16",
                                        [38] = "R_MIPS_TLS_DTPMOD32",
                                        [39] = "R_MIPS_TLS_DTPREL32",
                                        [42] = "R_MIPS_TLS_GD",
                                        [43] = "R_MIPS_TLS_LDM",
                                        [44] = "R_MIPS_TLS_DTPREL_HI16",
                                        [45] = "R_MIPS_TLS_DTPREL_LO16",
                                        [46] = "R_MIPS_TLS_GOTTPREL",
                                        [47] = "R_MIPS_TLS_TPREL32",
                                        [49] = "R_MIPS_TLS_TPREL_HI16",
                                        [50] = "R_MIPS_TLS_TPREL_LO16"};
    return type < COUNT_OF(NAMES) && NAMES[type] ? NAMES[type] : "of an unknown kind";
}

static void set_obstacle(Object *object, const Section *section, uint32_t offset,
                         const char *what) {
    if (!object->obstacle) {
        object->obstacle = arena_format(&object->arena,
                                        "hilo cannot link the relocation at %s+0x%x, which is %s; "
                                        "link with mipsel-linux-gnu-gcc -static instead",
                                        section->name, offset, what);
    }
}

static int32_t addend_in_place(const RelocationReader *reader, const Section *section,
                               const Relocation *relocation, bool names_section) {
    const Object *object = reader->elf->object;
    bool is_high = relocation_needs_partner(object, relocation);
    int32_t addend =
        relocation_load(section->bytes.bytes + relocation->offset,
                        is_high ? RELOCATION_HIGH : relocation->type, object->needs.big_endian);
    // An offset into a section has no sign.
    return relocation->type == RELOCATION_JUMP && names_section ? addend & 0x0fffffff : addend;
}

static bool add_relocation(RelocationReader *reader, Section *section, Elf32_Rela entry,
                           bool in_place) {
    Object *object = reader->elf->object;
    unsigned type = ELF32_R_TYPE(entry.r_info);
    uint32_t number = ELF32_R_SYM(entry.r_info);
    if (type == R_MIPS_LITERAL) {
        type = RELOCATION_GP_RELATIVE;
    }
    if (type == R_MIPS_NONE || type == R_MIPS_JALR) { // JALR is only a hint.
        return true;
    }
    if (type == RELOCATION_UPPER || RELOCATION_FORMS[type].size == 0) {
        set_obstacle(object, section, entry.r_offset,
                     arena_format(&reader->elf->scratch, "%s (%u)", unsupported_name(type), type));
        return true;
    }
    if (number >= reader->elf->symbol_count ||
        (uint64_t)entry.r_offset + RELOCATION_FORMS[type].size > section->bytes.length) {
        return refuse_damage(reader->elf, "its relocations");
    }
    int32_t symbol = symbol_for_relocation(reader->elf, number);
    if (symbol == NOT_KEPT) {
        set_obstacle(object, section, entry.r_offset, "to a section that is not loaded");
        return true;
    }
    Relocation relocation = {entry.r_offset, symbol, entry.r_addend, type};
    if (in_place) {
        bool names_section = ELF32_ST_TYPE(reader->elf->symbols[number].st_info) == STT_SECTION;
        relocation.addend = addend_in_place(reader, section, &relocation, names_section);
    }
    bool is_local = symbol_is_local_definition(&object->symbols.items[symbol]);
    if (type == RELOCATION_GP_WORD || (type == RELOCATION_GP_RELATIVE && is_local)) {
        relocation.addend = (int32_t)(relocation.addend + reader->assumed_gp);
    }
    array_push(&section->relocations, relocation);
    return true;
}

// Several upper halves may share one lower half. As in GNU ld, one with none keeps what it has.
static void pair_halves(RelocationReader *reader, Relocation *relocations, size_t count) {
    for (size_t i = count; i-- > 0;) {
        Relocation *relocation = &relocations[i];
        Relocation *low = reader->next_lows[relocation->symbol];
        if (relocation->type == RELOCATION_LOW) {
            reader->next_lows[relocation->symbol] = relocation;
        } else if (low && relocation_needs_partner(reader->elf->object, relocation)) {
            relocation->addend =
                (int32_t)((uint32_t)relocation->addend + sign_extend(low->addend, 16));
            low->addend = relocation->addend; // Its own field needs only the half that it had.
        }
    }
    for (size_t i = 0; i < count; i++) {
        reader->next_lows[relocations[i].symbol] = NULL;
    }
}

// Undoes what the writer does to RELOCATION_UPPER. Both forms patch in the same bits.
static void restore_upper_halves(Relocation *relocations, size_t count) {
    for (Relocation *high = relocations; high + 1 < relocations + count; high++) {
        const Relocation *low = high + 1;
        if (high->type == RELOCATION_HIGH && low->type == RELOCATION_LOW &&
            low->symbol == high->symbol && (uint32_t)low->addend - high->addend == 0x8000) {
            *high = (Relocation){high->offset, high->symbol, low->addend, RELOCATION_UPPER};
        }
    }
}

static bool read_table_for(RelocationReader *reader, const FileSection *table, Section *section) {
    bool in_place = table->header.sh_type == SHT_REL;
    size_t first = section->relocations.count;
    size_t count = relocation_count(table);
    array_reserve(&section->relocations, count);
    for (size_t i = 0; i < count; i++) {
        Elf32_Rela entry = relocation_entry(reader->elf, table, i);
        if (!add_relocation(reader, section, entry, in_place)) {
            return false;
        }
    }
    if (in_place) {
        pair_halves(reader, section->relocations.items + first, section->relocations.count - first);
    } else {
        restore_upper_halves(section->relocations.items + first,
                             section->relocations.count - first);
    }
    return true;
}

static uint32_t assumed_gp(const ElfReader *elf) {
    const FileSection *info = file_section_named(elf, ".reginfo");
    if (!info || info->header.sh_size < sizeof(Elf32_RegInfo)) {
        return 0;
    }
    return READ_MEMBER(elf, section_contents(elf, info), Elf32_RegInfo, ri_gp_value);
}

bool read_file_relocations(ElfReader *elf) {
    Object *object = elf->object;
    if (object->kind == OBJECT_EXECUTABLE) {
        return true;
    }
    RelocationReader reader = {
        elf, assumed_gp(elf),
        arena_allocate(&elf->scratch, elf->symbol_count * sizeof(Relocation *))};
    for (size_t i = 0; i < elf->section_count; i++) {
        const Elf32_Shdr *header = &elf->sections[i].header;
        if (!is_relocation_table(&elf->sections[i])) {
            continue;
        }
        if (header->sh_info >= elf->section_count) {
            return refuse_damage(elf, "its relocations");
        }
        int32_t target = elf->sections[header->sh_info].index;
        if (target != NOT_KEPT &&
            !read_table_for(&reader, &elf->sections[i], &object->sections.items[target])) {
            return false;
        }
    }
    for (size_t i = 0; i < object->sections.count; i++) {
        Section *section = &object->sections.items[i];
        array_sort_by(&section->relocations, Relocation, offset);
        for (size_t j = 0; j < section->relocations.count; j++) {
            const Relocation *relocation = &section->relocations.items[j];
            relocation_store(section->bytes.bytes + relocation->offset, relocation->type,
                             object->needs.big_endian, 0);
        }
    }
    return true;
}
