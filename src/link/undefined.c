// Reports each name that is used but not defined: once, with every line that uses it, and with
// what may have been meant.

#include "link/linker.h"

// A guess looks at every label, so a link that has gone badly wrong gets no more than this.
enum { MOST_GUESSES = 25, MOST_USES_QUOTED = 3, MOST_USES_LISTED = 100 };

typedef struct {
    const char *name;
    const Module *first_user;
    Array(Position) uses;
} Missing;

typedef struct {
    Array(Missing) list;
    Map by_name;
} MissingNames;

static Missing *missing_entry(MissingNames *missing, const Module *user, const char *name) {
    uint32_t index = 0;
    if (!map_find(&missing->by_name, slice_of(name), &index)) {
        index = array_push(&missing->list, (Missing){.name = name, .first_user = user});
        map_set(&missing->by_name, slice_of(name), index);
    }
    return &missing->list.items[index];
}

static const LinkHint *find_hint(const Linker *linker, const char *name) {
    const LinkHints *hints = &linker->options->hints;
    for (size_t i = 0; i < hints->count; i++) {
        if (strcmp(hints->items[i].name, name) == 0) {
            return &hints->items[i];
        }
    }
    return NULL;
}

static void collect_uses(const Linker *linker, MissingNames *missing, const Piece *piece) {
    const Module *module = piece->module;
    for (size_t i = 0; i < piece->section->relocations.count; i++) {
        const Relocation *relocation = &piece->section->relocations.items[i];
        if (module->references[relocation->symbol].definition.symbol) {
            continue;
        }
        const char *name = module->input.object->symbols.items[relocation->symbol].name;
        const LinkHint *hint = find_hint(linker, name);
        if (hint && hint->spares_calls &&
            relocation_is_call(module->input.object, piece->section, relocation)) {
            continue;
        }
        Missing *entry = missing_entry(missing, module, name);
        Position use = piece_position(piece, relocation->offset);
        // One line, such as a `la`, may use a name twice.
        const Position *latest = entry->uses.count ? array_last(&entry->uses) : NULL;
        if (!latest || latest->file != use.file || latest->line != use.line) {
            array_push(&entry->uses, use);
        }
    }
}

static bool explain_private_label(Linker *linker, const char *name) {
    Definition label = find_label(linker, name);
    if (!label.symbol || label.module->input.is_built_in) {
        return false;
    }
    report_note_at(linker->diagnostics, definition_position(&label),
                   "%s is defined here but is not .globl, so other files cannot see it; add "
                   "'.globl %s'",
                   name, name);
    return true;
}

void explain_missing_name(Linker *linker, const Module *user, const char *name) {
    if (linker->diagnostics->error_count > MOST_GUESSES || explain_private_label(linker, name)) {
        return;
    }
    Suggestion suggestion = {.misspelt = slice_of(name)};
    const Definition *best = NULL;
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        bool sees_locals =
            !module->input.is_built_in && (module == user || !user || user->input.is_built_in);
        for (size_t j = 0; j < module->input.object->symbols.count; j++) {
            const Symbol *symbol = &module->input.object->symbols.items[j];
            if (symbol->section != SYMBOL_UNDEFINED && symbol->type != SYMBOL_INTERNAL &&
                (sees_locals || symbol->binding != BINDING_LOCAL)) {
                suggestion_offer(&suggestion, symbol->name);
                if (suggestion.best == symbol->name) {
                    best = &module->references[j].definition;
                }
            }
        }
    }
    if (best) {
        Position place =
            best->module->input.is_built_in ? (Position){0} : definition_position(best);
        report_note_at(linker->diagnostics, place, "did you mean %s?", suggestion.best);
    }
}

static void list_further_uses(Linker *linker, const Missing *missing) {
    Buffer list = {0};
    for (size_t i = MOST_USES_QUOTED; i < missing->uses.count && i < MOST_USES_LISTED; i++) {
        Position use = missing->uses.items[i];
        buffer_format(&list, use.line ? "%s%s:%u" : "%s%s", list.length ? ", " : "", use.file,
                      use.line);
    }
    if (missing->uses.count > MOST_USES_LISTED) {
        buffer_format(&list, " and %zu more", missing->uses.count - MOST_USES_LISTED);
    }
    if (list.length) {
        report_note(linker->diagnostics, "and at %s", buffer_text(&list));
    }
    buffer_free(&list);
}

static void report_missing(Linker *linker, const Missing *missing) {
    if (missing->first_user->input.is_built_in) {
        report_error(linker->diagnostics, (Position){0},
                     "the program needs a label called %s, but it is undefined", missing->name);
    } else {
        report_error(linker->diagnostics, missing->uses.items[0], "the label %s is undefined",
                     missing->name);
    }
    for (size_t i = 1; i < missing->uses.count && i < MOST_USES_QUOTED; i++) {
        report_note_at(linker->diagnostics, missing->uses.items[i], "it is also used here");
    }
    list_further_uses(linker, missing);
    explain_missing_name(linker, missing->first_user, missing->name);
    const LinkHint *hint = find_hint(linker, missing->name);
    if (hint) {
        report_note(linker->diagnostics, "%s", hint->text);
    }
}

// SPIM lists a name that is only declared, as well as one that is used.
static void collect_declarations(MissingNames *missing, const Module *module) {
    for (size_t i = 0; i < module->input.object->symbols.count; i++) {
        if (!module->references[i].definition.symbol) {
            missing_entry(missing, module, module->input.object->symbols.items[i].name);
        }
    }
}

void report_undefined(Linker *linker) {
    Names *tolerated = linker->options->undefined;
    MissingNames missing = {0};
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        if (tolerated) {
            collect_declarations(&missing, module);
            continue;
        }
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            collect_uses(linker, &missing, &module->pieces[j]);
        }
    }
    for (size_t i = 0; i < missing.list.count; i++) {
        Missing *entry = &missing.list.items[i];
        if (tolerated) {
            array_push(tolerated, arena_copy_text(&linker->image->arena, entry->name));
        } else {
            report_missing(linker, entry);
        }
        array_free(&entry->uses);
    }
    array_free(&missing.list);
    map_free(&missing.by_name);
}
