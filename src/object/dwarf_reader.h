// What the parts of the DWARF reader share. All of them read through a Cursor, which cannot leave
// its bytes: a read that would do so gives 0 and sets `failed`, and so does every read after it.

#ifndef HILO_OBJECT_DWARF_READER_H
#define HILO_OBJECT_DWARF_READER_H

#include "object/dwarf.h"
#include "object/elf_reader.h"

typedef struct {
    Slice bytes;                   // Empty if the file lacks the section, or has it compressed.
    Array(Elf32_Rela) relocations; // By offset. Only an object has them.
} DebugSection;

// The directory that the compiler ran in, for the line table at an offset in .debug_line.
typedef struct {
    uint32_t line_table;
    const char *directory;
} CompilationUnit;

typedef struct {
    ElfReader *elf;
    DebugSection lines, line_strings, strings, info, abbreviations;
    Array(CompilationUnit) units; // By line_table.
    // Tables may share their strings and abbreviations, so a small file could ask for a great deal
    // of work. This many more bytes of them may be read.
    int64_t allowance;
} DwarfReader;

typedef struct {
    DwarfReader *reader;
    const DebugSection *section;
    size_t offset, end;
    unsigned offset_size; // 4, or 8 in a unit of 64-bit DWARF.
    bool failed;
} Cursor;

// A number that the linker may have to complete. In an object, it counts from a section's start.
typedef struct {
    uint64_t value;
    int32_t section; // In the object, or NOT_KEPT.
} Reference;

typedef struct {
    uint64_t number;
    const char *text; // NULL unless its form is a string's.
} FormValue;

// ---- dwarf_cursor.c ----

void open_debug_section(const ElfReader *elf, const char *name, DebugSection *section);
Cursor cursor_at(DwarfReader *reader, const DebugSection *section, uint64_t offset);
Cursor take_part(Cursor *cursor, uint64_t length); // The next bytes, as a cursor of their own.
Cursor take_unit(Cursor *cursor);                  // The same, with the length read first.
uint64_t take_unit_header(Cursor *unit); // Of .debug_info. Returns the offset of its abbreviations.
uint64_t take_fixed(Cursor *cursor, unsigned size);
uint64_t take_unsigned(Cursor *cursor); // LEB128
int64_t take_signed(Cursor *cursor);    // LEB128
const char *take_string(Cursor *cursor);
Reference take_reference(Cursor *cursor, unsigned size);
FormValue take_form(Cursor *cursor, uint64_t form);
void skip_attribute_list(Cursor *cursor); // Of an abbreviation.

static inline bool has_more(const Cursor *cursor) {
    return cursor->offset < cursor->end;
}

static inline void cursor_fail(Cursor *cursor) {
    cursor->failed = true;
    cursor->offset = cursor->end;
}

static inline uint8_t take_byte(Cursor *cursor) {
    if (!has_more(cursor)) {
        cursor_fail(cursor);
        return 0;
    }
    return cursor->section->bytes.start[cursor->offset++];
}

// ---- dwarf_files.c ----

enum { FILE_NOT_ADDED = -1 };

typedef struct {
    const char *name;
    uint64_t directory;
    int64_t index; // In the object's files, or FILE_NOT_ADDED.
} TableFile;

// The files that one line table names. Both lists are indexed by the table's own numbers.
typedef struct {
    Names directories; // The first is the one that the compiler ran in.
    Array(TableFile) files;
} FileTable;

void read_compilation_units(DwarfReader *reader);
// Replaces what `table` holds. `line_table` is the offset of the line table that is being read.
void take_file_table(Cursor *header, unsigned version, size_t line_table, FileTable *table);
bool take_file_entry(Cursor *cursor, FileTable *table); // Before version 5. False at the end.
void format_file_path(Buffer *out, const FileTable *table, const TableFile *file);

// ---- dwarf_types.c ----

void read_variable_types(DwarfReader *dwarf); // Sets the `element` of the symbols.

#endif
