// Writes .note.hilo, whose form elf_format.h gives.

#include "object/elf_writer.h"

static void put_padded(ElfWriter *writer, const char *text, size_t length) {
    buffer_append(&writer->file, text, length);
    pad_file(writer, 4);
}

static void put_names(ElfWriter *writer, const Names *names) {
    put_word(writer, names->count);
    for (size_t i = 0; i < names->count; i++) {
        put_word(writer, strlen(names->items[i]));
        put_padded(writer, names->items[i], strlen(names->items[i]));
    }
}

static void put_section(ElfWriter *writer, uint32_t index) {
    const Section *section = &writer->object->sections.items[index];
    put_word(writer, section->kind);
    put_word(writer, (section->has_address ? NOTE_HAS_ADDRESS : 0) |
                         (section->is_built_in ? NOTE_IS_BUILT_IN : 0));
    put_word(writer, section->address);
    put_word(writer, section->size);
    put_word(writer, writer->sections.items[index + 1].sh_size);
    // In DWARF, a debugger would take the lines of data for places to stop.
    size_t line_count = section_is_code(section) ? 0 : section->lines.count;
    put_word(writer, line_count);
    for (size_t i = 0; i < line_count; i++) {
        put_word(writer, section->lines.items[i].offset);
        put_word(writer, section->lines.items[i].file);
        put_word(writer, section->lines.items[i].line);
    }
}

static void put_description(ElfWriter *writer) {
    const Object *object = writer->object;
    bool is_dynamic = object->is_shared || object->libraries.count;
    put_word(writer, is_dynamic ? NOTE_VERSION : NOTE_FIRST_VERSION);
    put_word(writer, note_kind(object));
    put_word(writer, object->needs.dialect);
    put_word(writer, object->needs.delay_slots);
    put_word(writer, object->global_pointer);
    if (is_dynamic) {
        put_names(writer, &object->libraries);
    }
    put_names(writer, &object->files);
    put_word(writer, object->sections.count);
    for (size_t i = 0; i < object->sections.count; i++) {
        put_section(writer, i);
    }
    put_word(writer, writer->symbol_order.count);
    for (size_t i = 0; i < writer->symbol_order.count; i++) {
        const Symbol *symbol = &object->symbols.items[writer->symbol_order.items[i]];
        put_word(writer, symbol->type);
        put_word(writer, symbol->file);
        put_word(writer, symbol->line);
    }
}

void write_note(ElfWriter *writer) {
    // Another linker must not copy the note into its executable, of which it would be untrue.
    uint32_t flags = writer->object->kind == OBJECT_RELOCATABLE ? SHF_EXCLUDE : 0;
    begin_file_section(writer, NOTE_SECTION,
                       (Elf32_Shdr){.sh_type = SHT_NOTE, .sh_flags = flags, .sh_addralign = 4});
    put_word(writer, sizeof NOTE_OWNER);
    size_t size_field = writer->file.length;
    put_word(writer, 0);
    put_word(writer, NOTE_TYPE);
    put_padded(writer, NOTE_OWNER, sizeof NOTE_OWNER);
    size_t start = writer->file.length;
    put_description(writer);
    patch_word(writer, size_field, writer->file.length - start);
    end_file_section(writer);
}
