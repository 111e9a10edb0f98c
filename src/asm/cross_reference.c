// Records what a file defines and expands, if an editor has asked.

#include "asm/assembler.h"

// A macro or a .rept can make millions of these, and an editor needs only those that are written.
enum { MOST_EXPANDED_RECORDS = 100000 };

void cross_reference_free(CrossReference *cross_reference) {
    array_free(&cross_reference->definitions);
    array_free(&cross_reference->expansions);
    arena_free(&cross_reference->arena);
    *cross_reference = (CrossReference){0};
}

static const char *kept_file_name(Assembler *assembler, uint32_t file) {
    Arena *arena = &assembler->options->cross_reference->arena;
    while (assembler->recorded_files.count <= file) {
        const char *name = assembler->object->files.items[assembler->recorded_files.count];
        array_push(&assembler->recorded_files, arena_copy_text(arena, name));
    }
    return assembler->recorded_files.items[file];
}

static bool is_wanted(const Assembler *assembler, size_t count) {
    return !assembler->input->outer || count < MOST_EXPANDED_RECORDS;
}

void record_definition(Assembler *assembler, Slice name, NameDefinition definition) {
    CrossReference *record = assembler->options->cross_reference;
    if (!record || !is_wanted(assembler, record->definitions.count)) {
        return;
    }
    const Input *input = assembler->input->user ? assembler->input->user : assembler->input;
    definition.name = arena_copy(&record->arena, name.start, name.length);
    definition.file = kept_file_name(assembler, input->file);
    definition.is_expanded = input != assembler->input;
    if (!definition.line || definition.is_expanded) {
        definition.line = definition.last_line = input->line;
    }
    if (definition.text) {
        definition.text = arena_copy_text(&record->arena, definition.text);
    }
    array_push(&record->definitions, definition);
}

void record_symbol(Assembler *assembler, uint32_t index) {
    const Symbol *symbol = symbol_at(assembler, index);
    NameDefinition definition = {.kind = DEFINES_DATA, .symbol = index, .value = symbol->value};
    if (symbol->section == SYMBOL_ABSOLUTE) {
        definition.kind = DEFINES_CONSTANT;
    } else if (symbol->section >= 0 &&
               section_is_code(&assembler->object->sections.items[symbol->section])) {
        definition.kind = DEFINES_CODE;
    }
    if (!strchr(symbol->name, '^')) { // A numbered label has no name of its own.
        record_definition(assembler, slice_of(symbol->name), definition);
    }
}

void record_expansion(Assembler *assembler, uint32_t file, uint32_t line) {
    CrossReference *record = assembler->options->cross_reference;
    if (record && is_wanted(assembler, record->expansions.count)) {
        array_push(&record->expansions,
                   (Expansion){kept_file_name(assembler, assembler->input->file),
                               kept_file_name(assembler, file), assembler->input->line, line});
    }
}

// A .globl may come after its label, and a real definition after an .extern.
void record_bindings(Assembler *assembler) {
    CrossReference *record = assembler->options->cross_reference;
    for (size_t i = 0; record && i < record->definitions.count; i++) {
        NameDefinition *definition = &record->definitions.items[i];
        if (definition->kind > DEFINES_CONSTANT) {
            continue;
        }
        const Symbol *symbol = symbol_at(assembler, definition->symbol);
        const SymbolState *state = &assembler->symbols.items[definition->symbol];
        definition->binding = symbol->binding;
        definition->is_extern =
            state->is_extern || (!state->is_constant && symbol->line != definition->line);
        if (state->is_negative) {
            definition->value = (int32_t)definition->value;
        }
    }
}
