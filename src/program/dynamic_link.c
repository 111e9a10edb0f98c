// Linking against shared libraries. None of a library's code goes into the executable: only its
// name, a stub and a slot for each procedure that is used (runtime/library/stub.s), and the
// resolver. This is the textbook's lazy binding:
//
//     jal gcd       goes to gcd's stub, which jumps to the address in gcd's slot.
//     first call    The slot leads to the resolver. That finds gcd in the library, stores its
//     address
//                   in the slot, and goes on to gcd.
//     later calls   The slot leads straight to gcd.

#include "program/library.h"

const char *shared_library_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_procedure(const Object *library, const Symbol *symbol) {
    return symbol->section >= 0 && section_is_code(&library->sections.items[symbol->section]);
}

void index_exports(Exports *exports, const Objects *libraries) {
    for (size_t i = 0; i < libraries->count; i++) {
        const Object *library = libraries->items[i];
        for (size_t j = 0; j < library->symbols.count; j++) {
            const Symbol *symbol = &library->symbols.items[j];
            if (symbol_is_exported(symbol) && !find_export(exports, slice_of(symbol->name))) {
                map_set(&exports->by_name, slice_of(symbol->name), exports->list.count);
                array_push(&exports->list,
                           (Export){library, symbol, is_procedure(library, symbol)});
            }
        }
    }
}

const Export *find_export(const Exports *exports, Slice name) {
    uint32_t index = 0;
    return map_find(&exports->by_name, name, &index) ? &exports->list.items[index] : NULL;
}

void exports_free(Exports *exports) {
    array_free(&exports->list);
    map_free(&exports->by_name);
}

Slice imported_name(const Object *image, const Symbol *symbol) {
    size_t length = strlen(symbol->name);
    size_t suffix = strlen(STUB_SUFFIX);
    bool is_stub = symbol->section >= 0 && image->sections.items[symbol->section].is_built_in &&
                   length > suffix && strcmp(symbol->name + length - suffix, STUB_SUFFIX) == 0;
    return (Slice){symbol->name, is_stub ? length - suffix : 0};
}

static Object *make_stub(const char *name, bool big_endian) {
    Object *stub = assemble_member(find_library_file(LIBRARY_FOLDER "stub.s"), big_endian, NULL);
    for (size_t i = 0; i < stub->symbols.count; i++) {
        Symbol *symbol = &stub->symbols.items[i];
        if (symbol_is_exported(symbol)) {
            symbol->name = arena_copy_text(&stub->arena, name);
            symbol->type = SYMBOL_INTERNAL; // Once loaded, the name is the library's.
        } else if (symbol->section >= 0) {
            symbol->name = arena_format(&stub->arena, "%s.%s", name, symbol->name);
        }
    }
    for (size_t i = 0; i < stub->sections.count; i++) {
        Section *data = &stub->sections.items[i];
        if (data->kind == SECTION_DATA) {
            buffer_append_repeated(&data->bytes, 0, data->size - data->bytes.length);
            buffer_append(&data->bytes, name, strlen(name) + 1);
            data->size = data->bytes.length;
        }
    }
    return stub;
}

static Object *make_resolver(bool big_endian) {
    Object *resolver =
        assemble_member(find_library_file(LIBRARY_FOLDER "resolver.s"), big_endian, NULL);
    for (size_t i = 0; i < resolver->symbols.count; i++) {
        if (symbol_is_local_definition(&resolver->symbols.items[i])) {
            resolver->symbols.items[i].type = SYMBOL_INTERNAL;
        }
    }
    return resolver;
}

// A label that lacks its .globl is the likeliest reason for a library not to have a name.
static void hint_private_label(ChosenMembers *chosen, const UndefinedSymbol *missing,
                               const Objects *libraries) {
    for (size_t i = 0; i < libraries->count; i++) {
        if (object_find_symbol(libraries->items[i], slice_of(missing->name))) {
            const char *text = arena_format(
                &chosen->arena, "%s has a label %s, but needs '.globl %s' to export it",
                libraries->items[i]->name, missing->name, missing->name);
            array_push(&chosen->hints, (LinkHint){missing->name, text, false});
            return;
        }
    }
}

static void map_import(Buffer *map, const Export *export, bool is_first) {
    buffer_append_text(map, is_first ? "Imported from shared libraries\n  " : "  ");
    column_text(map, export->symbol->name, 28);
    buffer_append_text(map, "from ");
    column_text(map, shared_library_name(export->library->name), 0);
    buffer_append_text(map, ", bound on its first call\n");
}

bool supply_stubs(ChosenMembers *chosen, const Objects *program, const Objects *libraries,
                  Buffer *map, Diagnostics *diagnostics) {
    bool big_endian = program->items[0]->needs.big_endian;
    bool is_sound = true;
    UndefinedSymbols undefined = find_undefined(program);
    Exports exports = {0};
    index_exports(&exports, libraries);
    for (size_t i = 0; i < undefined.count; i++) {
        const UndefinedSymbol *missing = &undefined.items[i];
        const Export *export = find_export(&exports, slice_of(missing->name));
        if (export && export->is_procedure) {
            if (map) {
                map_import(map, export, chosen->members.count == 0);
            }
            array_push(&chosen->members, make_stub(missing->name, big_endian));
        } else if (export) {
            report_error(diagnostics, missing->position,
                         "%s is data in the shared library %s, and only procedures can be imported",
                         missing->name, export->library->name);
            report_note(diagnostics, "give the library a procedure that returns its address, or "
                                     "link the library's own sources or objects instead");
            is_sound = false;
        } else if (chosen->hints.count < MOST_GUESSES) {
            hint_private_label(chosen, missing, libraries);
        }
    }
    if (map && chosen->members.count) {
        buffer_append_byte(map, '\n');
    }
    array_push(&chosen->members, make_resolver(big_endian));
    exports_free(&exports);
    array_free(&undefined);
    return is_sound;
}
