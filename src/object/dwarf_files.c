// Finds the paths of the source files that a DWARF line table names.
//
// A path comes in up to three parts. After `gcc -g -c lib/gcd.c` in /home/ada, the file is gcd.c,
// its directory is lib, and directory 0, where the compiler ran, is /home/ada. Version 5 lists
// directory 0 with the others. Earlier versions leave it to the compilation unit in .debug_info,
// whose own version may differ.

#include "hilo/sort.h"
#include "object/dwarf_reader.h"

// ---- Compilation units ----

// An abbreviation lists the attributes of an entry, and their forms. Returns a cursor at that list.
static Cursor find_abbreviation(DwarfReader *reader, uint64_t table, uint64_t code) {
    Cursor cursor = cursor_at(reader, &reader->abbreviations, table);
    while (!cursor.failed) {
        uint64_t found = take_unsigned(&cursor);
        take_unsigned(&cursor); // Its tag.
        take_byte(&cursor);     // Whether it has children.
        if (found == 0) {
            cursor_fail(&cursor);
        } else if (found == code) {
            break;
        }
        skip_attribute_list(&cursor);
    }
    return cursor;
}

// The first entry of a unit describes the unit itself.
static void read_compilation_unit(DwarfReader *reader, Cursor *unit) {
    uint64_t table = take_unit_header(unit);
    if (unit->failed) {
        return;
    }
    Cursor attributes = find_abbreviation(reader, table, take_unsigned(unit));
    CompilationUnit found = {.line_table = UINT32_MAX};
    for (uint64_t attribute = 0; !unit->failed && (attribute = take_unsigned(&attributes)) != 0;) {
        uint64_t form = take_unsigned(&attributes);
        if (form == DW_FORM_flag_present) {
            continue;
        }
        FormValue value = take_form(unit, form);
        if (attribute == DW_AT_stmt_list) {
            found.line_table = value.number;
        } else if (attribute == DW_AT_comp_dir) {
            found.directory = value.text;
        }
    }
    if (found.directory) {
        array_push(&reader->units, found);
    }
    reader->allowance -= (int64_t)(attributes.offset - least(table, attributes.offset));
}

void read_compilation_units(DwarfReader *reader) {
    Cursor info = cursor_at(reader, &reader->info, 0);
    while (has_more(&info) && reader->allowance > 0) {
        Cursor unit = take_unit(&info);
        read_compilation_unit(reader, &unit);
    }
    array_sort_by(&reader->units, CompilationUnit, line_table);
}

// ---- The lists in a line table's header ----

bool take_file_entry(Cursor *cursor, FileTable *table) {
    const char *name = take_string(cursor);
    if (!*name) {
        return false;
    }
    uint64_t directory = take_unsigned(cursor);
    array_push(&table->files, (TableFile){name, directory, FILE_NOT_ADDED});
    take_unsigned(cursor); // Its time.
    take_unsigned(cursor); // Its size.
    return true;
}

// Before version 5, each list ends with an empty name, and is counted from 1.
static void take_plain_lists(Cursor *header, size_t line_table, FileTable *table) {
    const CompilationUnit *unit =
        array_find_by(&header->reader->units, CompilationUnit, line_table, line_table);
    array_push(&table->directories, unit ? unit->directory : "");
    for (const char *name = take_string(header); *name; name = take_string(header)) {
        array_push(&table->directories, name);
    }
    array_push(&table->files, (TableFile){.index = FILE_NOT_ADDED});
    while (take_file_entry(header, table)) {
    }
}

// In version 5, a list first says what its columns hold, and in which forms.
static void take_described_list(Cursor *header, FileTable *table) {
    struct {
        uint64_t content, form;
    } columns[UINT8_MAX];
    unsigned column_count = take_byte(header);
    for (unsigned i = 0; i < column_count; i++) {
        columns[i].content = take_unsigned(header);
        columns[i].form = take_unsigned(header);
    }
    for (uint64_t rows = take_unsigned(header); rows && column_count && !header->failed; rows--) {
        TableFile file = {.index = FILE_NOT_ADDED};
        for (unsigned i = 0; i < column_count; i++) {
            FormValue value = take_form(header, columns[i].form);
            if (columns[i].content == DW_LNCT_path) {
                file.name = value.text;
            } else if (columns[i].content == DW_LNCT_directory_index) {
                file.directory = value.number;
            }
        }
        array_push(&table->files, file);
    }
}

void take_file_table(Cursor *header, unsigned version, size_t line_table, FileTable *table) {
    table->directories.count = 0;
    table->files.count = 0;
    if (version < 5) {
        take_plain_lists(header, line_table, table);
        return;
    }
    take_described_list(header, table); // The directories, which are listed as files are.
    for (size_t i = 0; i < table->files.count; i++) {
        const char *name = table->files.items[i].name;
        array_push(&table->directories, name ? name : "");
    }
    table->files.count = 0;
    take_described_list(header, table);
}

// ---- Paths ----

static void append_to_path(Buffer *path, const char *part) {
    if (is_absolute_path(part)) {
        path->length = 0;
    } else if (*part && path->length && path->bytes[path->length - 1] != '/') {
        buffer_append_byte(path, '/');
    }
    buffer_append_text(path, part);
}

void format_file_path(Buffer *out, const FileTable *table, const TableFile *file) {
    out->length = 0;
    if (!is_absolute_path(file->name) && file->directory < table->directories.count) {
        const char *directory = table->directories.items[file->directory];
        if (file->directory != 0 && !is_absolute_path(directory)) {
            append_to_path(out, table->directories.items[0]);
        }
        append_to_path(out, directory);
    }
    append_to_path(out, file->name);
}
