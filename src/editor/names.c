// Says what a word refers to. A name is looked up as the assembler and then the linker would:
// among the parameters and labels of the macro that it is in, then in its file and all that is
// included with it, and then among the global labels of the program's other files.

#include "editor/workspace.h"

// ---- Words ----

Position lexeme_position(const File *file, const Lexeme *lexeme) {
    return (Position){file->path, lexeme->line, lexeme->column, lexeme->text.length};
}

static const Lexeme *first_from_line(const Lexemes *lexemes, uint32_t line) {
    size_t low = 0;
    for (size_t high = lexemes->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (lexemes->items[middle].line < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return lexemes->items + low;
}

const Lexeme *lexemes_on_line(Workspace *workspace, File *file, uint32_t line, size_t *count) {
    const Lexemes *lexemes = lexemes_of(workspace, file);
    const Lexeme *first = first_from_line(lexemes, line);
    *count = line == UINT32_MAX ? 0 : first_from_line(lexemes, line + 1) - first;
    return first;
}

// A cursor just after a word is still on it.
const Lexeme *lexeme_at(Workspace *workspace, File *file, Position place) {
    size_t count = 0;
    const Lexeme *first = lexemes_on_line(workspace, file, place.line, &count);
    const Lexeme *found = NULL;
    for (const Lexeme *lexeme = first; lexeme < first + count; lexeme++) {
        bool is_touched =
            lexeme->column <= place.column && place.column <= lexeme->column + lexeme->text.length;
        if (is_touched && (!found || lexeme->kind < LEXEME_COMMENT)) {
            found = lexeme;
        }
    }
    return found;
}

bool can_be_name(const Lexeme *lexeme) {
    return lexeme->kind <= LEXEME_PARAMETER;
}

const Lexeme *lexeme_named(Workspace *workspace, File *file, uint32_t line, Slice name) {
    size_t count = 0;
    const Lexeme *first = lexemes_on_line(workspace, file, line, &count);
    for (const Lexeme *lexeme = first; lexeme < first + count; lexeme++) {
        if (can_be_name(lexeme) && slices_equal(lexeme->text, name)) {
            return lexeme;
        }
    }
    return NULL;
}

static bool is_number(const Lexeme *lexeme) {
    return lexeme->text.start[0] >= '0' && lexeme->text.start[0] <= '9';
}

// ---- A unit's definitions, by name ----

static const NameDefinition *macro_at(Workspace *workspace, const Unit *unit, const File *file,
                                      uint32_t line) {
    for (size_t i = 0; i < unit->macros.count; i++) {
        const NameDefinition *macro = &unit->record.definitions.items[unit->macros.items[i]];
        if (macro->line <= line && line <= macro->last_line &&
            file_named(workspace, macro->file) == file) {
            return macro;
        }
    }
    return NULL;
}

// If the assembler gave up part of the way through, the labels that it did not reach still count.
static void add_unreached_labels(Workspace *workspace, Unit *unit, File *file) {
    const Lexemes *lexemes = lexemes_of(workspace, file);
    for (size_t i = 0; i < lexemes->count; i++) {
        const Lexeme *label = &lexemes->items[i];
        uint32_t index = 0;
        if (label->kind == LEXEME_LABEL && !is_number(label) &&
            !map_find(&unit->first_of_name, label->text, &index) &&
            !macro_at(workspace, unit, file, label->line)) {
            const char *name =
                arena_copy(&unit->record.arena, label->text.start, label->text.length);
            array_push(&unit->record.definitions,
                       (NameDefinition){DEFINES_CODE, name, file->path, .line = label->line});
        }
    }
}

static void chain_definitions(Unit *unit) {
    size_t count = unit->record.definitions.count;
    unit->next_of_name = reallocate(unit->next_of_name, (count + 1) * sizeof(uint32_t));
    unit->macros.count = 0;
    map_free(&unit->first_of_name);
    for (size_t i = count; i-- > 0;) {
        const NameDefinition *definition = &unit->record.definitions.items[i];
        unit->next_of_name[i] = 0; // The first of all cannot be the next, so 0 ends a chain.
        map_find(&unit->first_of_name, slice_of(definition->name), &unit->next_of_name[i]);
        map_set(&unit->first_of_name, slice_of(definition->name), i);
        if (definition->kind == DEFINES_MACRO && !definition->is_expanded) {
            array_push(&unit->macros, i);
        }
    }
}

void index_unit(Workspace *workspace, Unit *unit) {
    if (unit->is_indexed) {
        return;
    }
    unit->is_indexed = true;
    chain_definitions(unit);
    if (!unit->object) {
        for (size_t i = 0; i < unit->files.count; i++) {
            add_unreached_labels(workspace, unit, unit->files.items[i]);
        }
        chain_definitions(unit);
    }
}

const NameDefinition *first_definition(Workspace *workspace, Unit *unit, Slice name) {
    uint32_t index = 0;
    index_unit(workspace, unit);
    return map_find(&unit->first_of_name, name, &index) ? &unit->record.definitions.items[index]
                                                        : NULL;
}

const NameDefinition *next_definition(const Unit *unit, const NameDefinition *definition) {
    uint32_t next = unit->next_of_name[definition - unit->record.definitions.items];
    return next ? &unit->record.definitions.items[next] : NULL;
}

const NameDefinition *macro_around(const Scope *scope, uint32_t line) {
    index_unit(scope->workspace, &scope->root->unit);
    return macro_at(scope->workspace, &scope->root->unit, scope->file, line);
}

// ---- Looking a word up ----

static Target target_in(const Scope *scope, File *root, const NameDefinition *definition) {
    return (Target){definition, file_named(scope->workspace, definition->file), definition->line,
                    root};
}

static Target find_in_macro(const Scope *scope, const Lexeme *word) {
    const NameDefinition *macro = macro_around(scope, word->line);
    const Lexemes *lexemes = lexemes_of(scope->workspace, scope->file);
    if (!macro || (!macro->has_own_labels && word->kind != LEXEME_PARAMETER)) {
        return (Target){0};
    }
    for (const Lexeme *other = first_from_line(lexemes, macro->line);
         other < lexemes->items + lexemes->count && other->line <= macro->last_line; other++) {
        LexemeKind defining = other->line == macro->line ? LEXEME_PARAMETER : LEXEME_LABEL;
        if (other->kind == defining && slices_equal(other->text, word->text) &&
            (word->kind != LEXEME_OPERATION || defining == LEXEME_PARAMETER)) {
            return (Target){.file = scope->file, .line = other->line};
        }
    }
    return (Target){0};
}

// 1f is the next `1:`, and 1b the one before.
static Target find_numbered_label(const Scope *scope, const Lexeme *word) {
    const Lexemes *lexemes = lexemes_of(scope->workspace, scope->file);
    Slice number = {word->text.start, word->text.length - 1};
    ptrdiff_t step = number.start[number.length] == 'f' ? 1 : -1;
    for (size_t i = word - lexemes->items; i < lexemes->count; i += step) {
        if (lexemes->items[i].kind == LEXEME_LABEL &&
            slices_equal(lexemes->items[i].text, number)) {
            return (Target){.file = scope->file, .line = lexemes->items[i].line};
        }
    }
    return (Target){0};
}

// How good a claim a definition has to the word. A macro and a label may share a name, and so may
// a label and an instruction.
static int claim_of(const NameDefinition *definition, const Lexeme *word, bool is_own) {
    if (definition->kind == DEFINES_REPLACEMENT) {
        return is_own ? 7 : 0;
    }
    if (definition->kind == DEFINES_MACRO) {
        return !is_own || word->kind == LEXEME_LABEL ? 0 : word->kind == LEXEME_OPERATION ? 6 : 1;
    }
    if (definition->binding == BINDING_LOCAL) {
        return is_own ? 5 : 0;
    }
    return definition->is_extern ? 2 : definition->binding == BINDING_WEAK ? 3 : 4;
}

static bool names_instruction(const Lexeme *word) {
    return word->kind == LEXEME_OPERATION && is_reserved_word(word->text);
}

static Target find_in_program(const Scope *scope, const Lexeme *word) {
    Target best = {0};
    int best_claim = 0;
    for (size_t i = 0; i < scope->members.count; i++) {
        File *member = scope->members.items[i];
        for (const NameDefinition *definition =
                 first_definition(scope->workspace, &member->unit, word->text);
             definition; definition = next_definition(&member->unit, definition)) {
            int claim = claim_of(definition, word, member == scope->root);
            if (claim > best_claim) {
                best = target_in(scope, member, definition);
                best_claim = claim;
            }
        }
    }
    if (best.definition && best.definition->kind <= DEFINES_CONSTANT && names_instruction(word)) {
        return (Target){0};
    }
    return best;
}

Target target_of(const Scope *scope, const Lexeme *lexeme) {
    if (lexeme->kind == LEXEME_NUMBERED_LABEL) {
        return find_numbered_label(scope, lexeme);
    }
    if (!can_be_name(lexeme) || is_number(lexeme)) {
        return (Target){0};
    }
    Target target = find_in_macro(scope, lexeme);
    return target.file || lexeme->kind == LEXEME_PARAMETER ? target
                                                           : find_in_program(scope, lexeme);
}

// The assembler has said which of a macro's forms it expanded. A constant has its latest value.
static bool holds_at(const Scope *scope, const NameDefinition *definition, const Lexeme *word) {
    Workspace *workspace = scope->workspace;
    File *home = file_named(workspace, definition->file);
    if (definition->kind != DEFINES_MACRO) {
        return home == scope->file && definition->line <= word->line && !definition->is_extern;
    }
    const CrossReference *record = &scope->root->unit.record;
    for (size_t i = 0; i < record->expansions.count; i++) {
        const Expansion *use = &record->expansions.items[i];
        if (use->line == word->line && use->target_line == definition->line &&
            file_named(workspace, use->file) == scope->file &&
            file_named(workspace, use->target_file) == home) {
            return true;
        }
    }
    return home == scope->file && definition->line == word->line;
}

Target nearest_target(const Scope *scope, const Lexeme *lexeme) {
    Target target = target_of(scope, lexeme);
    for (const NameDefinition *other = target.definition; other;
         other = next_definition(&target.root->unit, other)) {
        if (other->kind == target.definition->kind && holds_at(scope, other, lexeme)) {
            target = target_in(scope, target.root, other);
        }
    }
    return target;
}
