// Makes a shared library. Its address is not known until it is loaded, so nothing is laid out or
// patched: the inputs' sections are gathered with their relocations, and each global name becomes
// one symbol.

#include "link/linker.h"

#include <stdlib.h>

static uint32_t copy_symbol(Linker *linker, const Module *module, Symbol symbol) {
    Object *library = linker->image;
    symbol.name = arena_copy_text(&library->arena, symbol.name);
    if (symbol.section >= 0) {
        symbol.section += (int32_t)module->first_section;
    }
    if (symbol.line) {
        symbol.file = module->image_files[symbol.file];
    }
    return array_push(&library->symbols, symbol);
}

static uint32_t global_symbol(Linker *linker, Map *globals, const Module *module,
                              const Symbol *symbol) {
    uint32_t index = 0;
    if (!map_find(globals, slice_of(symbol->name), &index)) {
        const Global *global = find_global(linker, symbol->name);
        Symbol chosen = global ? *global->definition.symbol : *symbol;
        if (global && chosen.section == SYMBOL_COMMON) {
            chosen.size = global->size;
            chosen.value = global->alignment;
        }
        index = copy_symbol(linker, global ? global->definition.module : module, chosen);
        map_set(globals, slice_of(symbol->name), index);
    }
    Symbol *shared = &linker->image->symbols.items[index];
    if (shared->section == SYMBOL_UNDEFINED && symbol->binding != BINDING_WEAK) {
        shared->binding = BINDING_GLOBAL;
    }
    return index;
}

static void copy_section(Linker *linker, const Piece *piece, const uint32_t *symbols) {
    const Section *section = piece->section;
    if (section->has_address) {
        report_error(
            linker->diagnostics, piece_position(piece, 0),
            "this asks to be at 0x%08x, but the loader decides where a shared library goes",
            section->address);
        report_note(linker->diagnostics, "remove the address after %s", section->name);
    }
    object_add_section(linker->image, slice_of(section->name), section->kind);
    Section *copy = array_last(&linker->image->sections);
    copy->size = section->size;
    copy->alignment = section->alignment;
    buffer_append(&copy->bytes, section->bytes.bytes, section->bytes.length);
    for (size_t i = 0; i < section->relocations.count; i++) {
        Relocation relocation = section->relocations.items[i];
        relocation.symbol = symbols[relocation.symbol];
        array_push(&copy->relocations, relocation);
    }
    for (size_t i = 0; i < section->lines.count; i++) {
        Line line = section->lines.items[i];
        if (line.line) {
            line.file = piece->module->image_files[line.file];
        }
        array_push(&copy->lines, line);
    }
}

static void copy_module(Linker *linker, Map *globals, const Module *module) {
    const Object *object = module->input.object;
    uint32_t *symbols = allocate(object->symbols.count * sizeof *symbols);
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        symbols[i] = symbol_is_local_definition(symbol)
                         ? copy_symbol(linker, module, *symbol)
                         : global_symbol(linker, globals, module, symbol);
    }
    for (size_t i = 0; i < object->sections.count; i++) {
        copy_section(linker, &module->pieces[i], symbols);
    }
    free(symbols);
}

void combine_modules(Linker *linker) {
    linker->image->kind = OBJECT_RELOCATABLE;
    linker->image->is_shared = true;
    merge_file_names(linker);
    size_t count = linker->modules.count - 1; // The linker's own sections wait for the loader too.
    uint32_t sections = 0;
    for (size_t i = 0; i < count; i++) {
        linker->modules.items[i]->first_section = sections;
        sections += linker->modules.items[i]->input.object->sections.count;
    }
    Map globals = {0};
    for (size_t i = 0; i < count; i++) {
        copy_module(linker, &globals, linker->modules.items[i]);
    }
    map_free(&globals);
    if (linker->globals.count == 0) {
        report_error(linker->diagnostics, (Position){0}, "the library would export nothing");
        report_note(linker->diagnostics, "name each procedure that programs may call with .globl");
    }
}
