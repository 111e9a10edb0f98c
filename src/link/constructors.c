// Gathers the functions that run before and after main. A compiler lists them in sections whose
// names give the table and a priority. The lowest priority comes first, and none comes last:
//
//     a.o  .init_array        f           __init_array_start:  .word h, g, f
//     a.o  .init_array.00200  g    -->    __init_array_end:
//     b.o  .init_array.00101  h
//
// The startup routine calls .preinit_array and .init_array forwards, and exit calls .fini_array
// backwards. The older .ctors and .dtors join the same tables. They were called in the opposite
// direction, so their entries and their priorities are turned round.

#include "hilo/sort.h"
#include "link/linker.h"

#include <stdlib.h>

enum { LAST_PRIORITY = 65535, NO_PRIORITY, PRIORITY_COUNT };

typedef struct {
    const char *name;
    CallTable table;
    bool is_reversed;
} TableSection;

static const TableSection *table_section(const Section *section) {
    static const TableSection SECTIONS[] = {
        {".preinit_array", TABLE_PREINIT, false},
        {".init_array", TABLE_INIT, false},
        {".ctors", TABLE_INIT, true},
        {".fini_array", TABLE_FINI, false},
        {".dtors", TABLE_FINI, true},
    };
    for (size_t i = 0; section->relocations.count && i < COUNT_OF(SECTIONS); i++) {
        size_t length = strlen(SECTIONS[i].name);
        if (strncmp(section->name, SECTIONS[i].name, length) == 0 &&
            (section->name[length] == '\0' || section->name[length] == '.')) {
            return &SECTIONS[i];
        }
    }
    return NULL;
}

bool section_lists_constructors(const Section *section) {
    return table_section(section) != NULL;
}

static uint32_t priority_of(const Section *section, const TableSection *kind) {
    const char *suffix = section->name + strlen(kind->name);
    if (!*suffix) {
        return NO_PRIORITY;
    }
    uint32_t priority = least(strtoul(suffix + 1, NULL, 10), LAST_PRIORITY);
    return kind->is_reversed ? LAST_PRIORITY - priority : priority;
}

// A word with no relocation, such as the -1 that begins .ctors, is not a function.
static void add_calls(Linker *linker, const Piece *piece, const TableSection *kind) {
    const Section *section = piece->section;
    uint32_t rank = kind->table * PRIORITY_COUNT + priority_of(section, kind);
    size_t count = section->relocations.count;
    for (size_t i = 0; i < count; i++) {
        const Relocation *entry =
            &section->relocations.items[kind->is_reversed ? count - 1 - i : i];
        array_push(&linker->calls, (TableCall){piece, entry, rank});
        for (CallTable later = kind->table + 1; later <= TABLE_COUNT; later++) {
            linker->table_offsets[later] += 4;
        }
    }
}

void gather_constructors(Linker *linker) {
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            const TableSection *kind = table_section(module->pieces[j].section);
            if (kind) {
                add_calls(linker, &module->pieces[j], kind);
            }
        }
    }
    if (linker->calls.count) {
        array_sort_by(&linker->calls, TableCall, rank);
        linker->own_sections[OWN_CALL_TABLES].size = linker->table_offsets[TABLE_COUNT];
    }
}

Definition find_table_bound(Linker *linker, const char *name) {
    // The value of each is the table that starts there.
    static const Symbol BOUNDS[] = {
        {.name = "__preinit_array_start", .value = TABLE_PREINIT},
        {.name = "__preinit_array_end", .value = TABLE_INIT},
        {.name = "__init_array_start", .value = TABLE_INIT},
        {.name = "__init_array_end", .value = TABLE_FINI},
        {.name = "__fini_array_start", .value = TABLE_FINI},
        {.name = "__fini_array_end", .value = TABLE_COUNT},
    };
    for (size_t i = 0; i < COUNT_OF(BOUNDS); i++) {
        if (strcmp(name, BOUNDS[i].name) == 0) {
            linker->tables_are_used = true;
            return (Definition){&linker->own, &BOUNDS[i], &linker->own.pieces[OWN_CALL_TABLES],
                                linker->table_offsets[BOUNDS[i].value]};
        }
    }
    return (Definition){0};
}

static Position call_position(const TableCall *call) {
    return piece_position(call->piece, call->entry->offset);
}

void fill_call_tables(Linker *linker) {
    Buffer *tables = &linker->own_sections[OWN_CALL_TABLES].bytes;
    for (size_t i = 0; i < linker->calls.count; i++) {
        const TableCall *call = &linker->calls.items[i];
        const Definition *function =
            &call->piece->module->references[call->entry->symbol].definition;
        write_number(buffer_extend(tables, 4), 4, linker->image->needs.big_endian,
                     definition_address(function) + call->entry->addend);
    }
    if (linker->calls.count && !linker->tables_are_used) {
        report_warning(linker->diagnostics, call_position(&linker->calls.items[0]),
                       "this file has constructors or destructors, but nothing calls them");
        report_note(linker->diagnostics,
                    "hilo's startup routine does, for the executable's own files. A program that "
                    "starts elsewhere must call those from __init_array_start to __init_array_end");
    }
}

void refuse_shared_constructors(Linker *linker) {
    if (linker->calls.count) {
        report_error(linker->diagnostics, call_position(&linker->calls.items[0]),
                     "this file has constructors or destructors, and hilo does not run those of a "
                     "shared library; link the file into the program instead");
    }
}
