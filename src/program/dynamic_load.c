// Loading shared libraries. They are found by name, and the linker places them after the executable
// and relocates them. The result is one image, so the machine, the debugger and the rest need know
// nothing of libraries. The slots stay unbound until the program runs.

#include "hilo/machine.h"
#include "program/library.h"

#include <stdlib.h>

// ---- Finding them ----

static bool is_known(const Objects *libraries, const char *name) {
    for (size_t i = 0; i < libraries->count; i++) {
        if (strcmp(shared_library_name(libraries->items[i]->name), name) == 0) {
            return true;
        }
    }
    return false;
}

static Object *open_library(const Object *user, const char *name, Sources *sources,
                            Diagnostics *diagnostics) {
    int folder_length = (int)(shared_library_name(user->name) - user->name);
    const char *path = arena_format(&sources->arena, "%.*s%s", folder_length, user->name, name);
    const char *problem = NULL;
    const Source *file = sources_open(sources, path, false, &problem);
    if (!file) {
        report_error(diagnostics, (Position){.file = user->name},
                     "this needs the shared library %s, but %s cannot be read: %s", name, path,
                     problem);
        report_note(diagnostics, "keep a library in the same folder as the file that needs it");
        return NULL;
    }
    bool is_elf = file_kind(file) == FILE_ELF;
    Object *library = is_elf ? object_read(file, diagnostics) : NULL;
    if (!is_elf || (library && !library->is_shared)) {
        report_error(diagnostics, (Position){.file = path},
                     "%s needs this file, but it is not a shared library; make it with "
                     "'hilo ld --shared'",
                     user->name);
        object_free(library);
        return NULL;
    }
    return library;
}

static bool open_needed_by(const Object *user, Objects *libraries, Sources *sources,
                           Diagnostics *diagnostics) {
    for (size_t i = 0; i < user->libraries.count; i++) {
        const char *name = shared_library_name(user->libraries.items[i]);
        if (is_known(libraries, name)) {
            continue;
        }
        if (libraries->count >= MOST_SHARED_LIBRARIES) {
            report_error(diagnostics, (Position){.file = user->name},
                         "this needs more than the limit of %d shared libraries",
                         MOST_SHARED_LIBRARIES);
            return false;
        }
        Object *library = open_library(user, name, sources, diagnostics);
        if (!library) {
            return false;
        }
        array_push(libraries, library);
    }
    return true;
}

bool open_shared_libraries(const Object *executable, Objects *libraries, Sources *sources,
                           Diagnostics *diagnostics) {
    bool opened = !executable || open_needed_by(executable, libraries, sources, diagnostics);
    // The list grows as it is read, since a library may need others.
    for (size_t i = 0; opened && i < libraries->count; i++) {
        opened = open_needed_by(libraries->items[i], libraries, sources, diagnostics);
    }
    return opened;
}

// ---- The table that the resolver searches ----

#define TABLE_LABEL "dynamic.table"

static bool check_imports(const Object *executable, const Exports *exports,
                          Diagnostics *diagnostics) {
    bool is_sound = true;
    for (size_t i = 0; i < executable->symbols.count; i++) {
        Slice name = imported_name(executable, &executable->symbols.items[i]);
        const Export *export = find_export(exports, name);
        if (name.length && !(export && export->is_procedure)) {
            report_error(diagnostics, (Position){.file = executable->name},
                         "this calls %.*s, but %s%s no longer export%s a procedure of that name",
                         (int)name.length, name.start, executable->libraries.items[0],
                         executable->libraries.count > 1 ? " and its other libraries" : "",
                         executable->libraries.count > 1 ? "" : "s");
            is_sound = false;
        }
    }
    return is_sound;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Object *make_table(const Exports *exports, bool big_endian) {
    Names names = {0};
    array_reserve(&names, exports->list.count);
    for (size_t i = 0; i < exports->list.count; i++) {
        if (exports->list.items[i].is_procedure) {
            array_push(&names, exports->list.items[i].symbol->name);
        }
    }
    qsort(names.items, names.count, sizeof *names.items, compare_names);

    Object *table = object_new("<the loader>", OBJECT_RELOCATABLE);
    table->needs.big_endian = big_endian;
    uint32_t home = object_add_section(table, slice_of(".data"), SECTION_DATA);
    uint32_t start = object_add_symbol(table, slice_of(TABLE_LABEL));
    table->symbols.items[start].section = (int32_t)home;
    table->symbols.items[start].binding = BINDING_GLOBAL;
    Section *data = &table->sections.items[home];
    write_number(buffer_extend(&data->bytes, 4), 4, big_endian, names.count);
    buffer_append_repeated(&data->bytes, 0, 8 * names.count);
    for (size_t i = 0; i < names.count; i++) {
        uint32_t procedure = object_add_symbol(table, slice_of(names.items[i]));
        array_push(&data->relocations,
                   (Relocation){4 + 8 * i, start, (int32_t)data->bytes.length, RELOCATION_WORD});
        array_push(&data->relocations, (Relocation){8 + 8 * i, procedure, 0, RELOCATION_WORD});
        buffer_append(&data->bytes, names.items[i], strlen(names.items[i]) + 1);
    }
    data->size = data->bytes.length;
    array_free(&names);
    return table;
}

// ---- Placing them ----

// Each kind of section starts after the executable's.
static Layout layout_after(const Object *executable) {
    enum { GP_REACH = 0x8000 };
    Layout layout = DEFAULT_LAYOUT;
    layout.global_pointer = executable->global_pointer;
    for (size_t i = 0; i < executable->sections.count; i++) {
        const Section *section = &executable->sections.items[i]; // They are in order of address.
        uint32_t end = section->address + section->size;
        if (section->kind == SECTION_TEXT) {
            layout.text = align_up(end, PAGE_BYTES);
        } else if (section->kind == SECTION_KERNEL_TEXT) {
            layout.kernel_text = end;
        } else if (section->kind == SECTION_KERNEL_DATA) {
            layout.kernel_data = end;
        } else if (section->kind != SECTION_SMALL_DATA) {
            layout.data = align_up(end, PAGE_BYTES);
        }
        if (section->address - (layout.global_pointer - GP_REACH) < 2 * GP_REACH) {
            layout.small_data = end;
        }
    }
    return layout;
}

// The executable as the linker's input: its sections keep their addresses, and all that is left to
// patch is the resolver's `pointer` to the table. It borrows the executable's bytes and names.
static Object as_input(const Object *executable, const Symbol *pointer, Relocation *patch) {
    Object input = {
        .name = executable->name, .needs = executable->needs, .files = executable->files};
    for (size_t i = 0; i < executable->sections.count; i++) {
        Section section = executable->sections.items[i];
        bool has_pointer = (int32_t)i == pointer->section;
        section.relocations.items = patch;
        section.relocations.count = has_pointer;
        array_push(&input.sections, section);
    }
    for (size_t i = 0; i < executable->symbols.count; i++) {
        Symbol symbol = executable->symbols.items[i];
        symbol.value -=
            symbol.section >= 0 ? executable->sections.items[symbol.section].address : 0;
        array_push(&input.symbols, symbol);
    }
    *patch = (Relocation){pointer->value - executable->sections.items[pointer->section].address,
                          input.symbols.count, 0, RELOCATION_WORD};
    array_push(&input.symbols, (Symbol){.name = TABLE_LABEL, .section = SYMBOL_UNDEFINED});
    return input;
}

static const Symbol *find_table_pointer(const Object *executable, Diagnostics *diagnostics) {
    const Symbol *pointer = object_find_symbol(executable, slice_of("dynamic.exports"));
    const Section *home = pointer ? image_section_at(executable, pointer->value) : NULL;
    if (home && home - executable->sections.items == pointer->section &&
        home->size - (pointer->value - home->address) >= 4) {
        return pointer;
    }
    report_error(
        diagnostics, (Position){.file = executable->name},
        "this uses shared libraries, so it needs its symbols, but they have been stripped");
    return NULL;
}

static Object *place_libraries(const Object *executable, const Objects *libraries,
                               const Object *table, const BuildOptions *options,
                               Diagnostics *diagnostics) {
    const Symbol *pointer = find_table_pointer(executable, diagnostics);
    if (!pointer) {
        return NULL;
    }
    Relocation patch;
    Object input = as_input(executable, pointer, &patch);
    LinkInputs inputs = {0};
    array_push(&inputs, (LinkInput){.object = &input, .is_placed = true});
    add_link_inputs(&inputs, libraries, (LinkInput){0});
    array_push(&inputs, (LinkInput){.object = table, .is_built_in = true});
    LinkOptions link = {.layout = layout_after(executable)};
    Object *image = link_with_library(&inputs, link, options, diagnostics);
    if (image) {
        image->name = arena_copy_text(&image->arena, executable->name);
        image->entry = executable->entry;
        image->needs.dialect = executable->needs.dialect;
    }
    array_free(&inputs);
    array_free(&input.sections);
    array_free(&input.symbols);
    return image;
}

Object *load_shared_libraries(const Object *executable, const Objects *libraries,
                              const BuildOptions *options, Diagnostics *diagnostics) {
    Exports exports = {0};
    index_exports(&exports, libraries);
    Object *table = make_table(&exports, executable->needs.big_endian);
    Object *image = check_imports(executable, &exports, diagnostics)
                        ? place_libraries(executable, libraries, table, options, diagnostics)
                        : NULL;
    object_free(table);
    exports_free(&exports);
    return image;
}
