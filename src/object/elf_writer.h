// What the parts of the ELF writer share. Each adds sections to the end of the file.

#ifndef HILO_OBJECT_ELF_WRITER_H
#define HILO_OBJECT_ELF_WRITER_H

#include "object/elf_format.h"

typedef struct {
    const Object *object;
    Buffer file;
    Array(Elf32_Shdr) sections; // The object's section i is number i + 1, and so is its symbol.
    Array(Elf32_Phdr) segments;
    Buffer section_names;
    Array(uint32_t) symbol_order; // The object's symbols that the file has, in the file's order.
    uint32_t *symbol_numbers;     // For each of the object's symbols, its number in the file.
    uint32_t symbol_table;        // Its section's number, once it is written.
} ElfWriter;

static inline void put_number(ElfWriter *writer, unsigned size, uint32_t value) {
    write_number(buffer_extend(&writer->file, size), size, writer->object->needs.big_endian, value);
}

static inline void put_word(ElfWriter *writer, uint32_t value) {
    put_number(writer, 4, value);
}

// Fills in a word that could not be known when it was put.
static inline void patch_word(ElfWriter *writer, size_t offset, uint32_t value) {
    write_number(writer->file.bytes + offset, 4, writer->object->needs.big_endian, value);
}

static inline void pad_file(ElfWriter *writer, size_t alignment) {
    size_t length = writer->file.length;
    buffer_append_repeated(&writer->file, 0, align_up(length, alignment) - length);
}

// What is put between these two is the section's contents. The first returns its number.
uint32_t begin_file_section(ElfWriter *writer, const char *name, Elf32_Shdr header);
void end_file_section(ElfWriter *writer);
// Begins an SHT_REL or SHT_RELA section, for section number `target`.
void begin_relocations(ElfWriter *writer, uint32_t type, uint32_t target);

// The sections that follow the object's own. They too have symbols, if the file has them.
enum { DEBUG_ABBREVIATIONS, DEBUG_LINES, DEBUG_RANGES, DEBUG_SECTIONS_WITH_SYMBOLS };

bool has_line_table(const Object *object); // dwarf_write.c
void write_line_table(ElfWriter *elf);     // dwarf_write.c
void write_groups(ElfWriter *writer);      // group_write.c
void write_note(ElfWriter *writer);        // note_write.c

#endif
