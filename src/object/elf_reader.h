// What the parts of the ELF reader share. Nothing in a file is trusted: each part checks every
// index and size that it reads, so that an Object is sound wherever it came from.

#ifndef HILO_OBJECT_ELF_READER_H
#define HILO_OBJECT_ELF_READER_H

#include "object/elf_format.h"

enum { PT_DYNAMIC = 2, SHT_DYNSYM = 11 };
enum { NOT_KEPT = -1, LONGEST_NAME = 4096 };

typedef struct {
    const char *name;
    Elf32_Shdr header;
    int32_t index; // In the object, or NOT_KEPT.
} FileSection;

typedef struct {
    Slice file;
    Diagnostics *diagnostics;
    Object *object;
    Elf32_Ehdr header;

    FileSection *sections;
    size_t section_count;
    Elf32_Sym *symbols;
    size_t symbol_count;
    const char *symbol_names; // The object's copy of them.
    int32_t *symbol_indexes;  // For each of the file's symbols: in the object, or NOT_KEPT.
    Slice note;         // What is still to be read of it. Empty if hilo did not write the file.
    bool wants_library; // One for Linux, and not a program.
    Slice dynamic_table;
    Arena scratch;
} ElfReader;

// Each reports an error and returns false.
bool refuse_file(ElfReader *reader, const char *format, ...) PRINTF_LIKE(2);
bool refuse_damage(ElfReader *reader, const char *part);

const FileSection *file_section_named(const ElfReader *reader, const char *name); // Or NULL.

static inline const char *section_contents(const ElfReader *reader, const FileSection *section) {
    return reader->file.start + section->header.sh_offset;
}

// The caller has checked that the field is in the file.
ALWAYS_INLINE uint32_t read_field(const ElfReader *reader, const char *place, unsigned size) {
    return read_number(place, size, reader->object->needs.big_endian);
}

// A member of one of ELF's structures, which starts at `place` in the file.
#define READ_MEMBER(reader, place, Type, member)                                                   \
    read_field(reader, (place) + offsetof(Type, member), sizeof((Type){0}.member))

static inline bool is_relocation_table(const FileSection *section) {
    return section->header.sh_type == SHT_REL || section->header.sh_type == SHT_RELA;
}

// elf_relocations.c. An SHT_REL table has no addends, so they are given as 0.
size_t relocation_count(const FileSection *table);
Elf32_Rela relocation_entry(const ElfReader *reader, const FileSection *table, size_t index);

// ---- The steps, which return false after reporting an error ----

bool check_architecture(ElfReader *reader); // elf_abi.c
bool read_abi_section(ElfReader *reader);   // elf_abi.c
bool read_dynamic_table(ElfReader *reader); // elf_dynamic.c
bool read_file_groups(ElfReader *reader);   // elf_symbols.c
bool read_note_needs(ElfReader *reader);    // note_read.c
bool read_note_details(ElfReader *reader);  // note_read.c
bool read_file_symbols(ElfReader *reader);  // elf_symbols.c
bool read_file_relocations(ElfReader *elf); // elf_relocations.c
bool read_file_lines(ElfReader *elf);       // dwarf_read.c

bool read_loader_name(ElfReader *reader, Slice contents); // elf_dynamic.c
void read_abi_flags(ElfReader *reader, Slice flags);      // elf_abi.c
// The object's symbol for one that a relocation names, or NOT_KEPT.
int32_t symbol_for_relocation(ElfReader *reader, uint32_t number); // elf_symbols.c

Object *elf_read(const char *name, Slice file, Diagnostics *diagnostics);

#endif
