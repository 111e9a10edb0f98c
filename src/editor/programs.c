// Decides which files form the program of a file. Nobody has listed them, so the labels decide.
//
//     file         has main   uses    .globl   its program
//     macros.inc                               that of main.s, which includes it
//     main.s       yes        gcd              main.s and gcd.s
//     gcd.s                           gcd      main.s and gcd.s
//     other.s      yes                         other.s alone
//
// A program grows from the file that has main, as the linker takes members from an archive: a file
// of the same folder joins if it defines a name that is still undefined.

#include "editor/workspace.h"

enum { MOST_NESTED_INCLUDES = 20, MOST_GUESSED_IMPORTS = 25 };

// ---- Included files ----

// Only a file that mentions the name is worth assembling.
static bool includes(Workspace *workspace, File *outer, const File *inner) {
    const Source *text = outer == inner ? NULL : text_of(workspace, outer);
    return text && strstr(text->bytes, base_name(inner->path)) &&
           has_file(&unit_of(workspace, outer)->files, inner);
}

static File *find_includer(Workspace *workspace, File *file) {
    Files near = files_near(workspace, file);
    File *includer = NULL;
    for (size_t i = 0; i < near.count && !includer; i++) {
        if (includes(workspace, near.items[i], file)) {
            includer = near.items[i];
        }
    }
    array_free(&near);
    return includer;
}

static bool is_whole_program(const Unit *unit) {
    return unit->has_entry && unit->imports.count == 0 && unit->diagnostics.error_count == 0;
}

static File *root_of(Workspace *workspace, File *file) {
    File *root = file;
    for (int depth = 0; depth < MOST_NESTED_INCLUDES; depth++) {
        File *includer =
            is_whole_program(unit_of(workspace, root)) ? NULL : find_includer(workspace, root);
        if (!includer) {
            return root;
        }
        root = includer;
    }
    return file; // They include one another, which the assembler will report.
}

// ---- Linked files ----

// The last two make a program that does not link, so that the linker can say what was meant.
typedef enum { SUPPLIES_NOTHING, SUPPLIES_NEAR_MISS, SUPPLIES_PRIVATELY, SUPPLIES_IT } Supply;

static bool is_strong(const NameDefinition *definition) {
    return definition->binding == BINDING_GLOBAL && !definition->is_extern;
}

static bool exports(Workspace *workspace, Unit *unit, const char *name) {
    for (const NameDefinition *definition = first_definition(workspace, unit, slice_of(name));
         definition; definition = next_definition(unit, definition)) {
        if (definition->binding != BINDING_LOCAL && !definition->is_extern) {
            return true;
        }
    }
    return false;
}

static bool any_exports(Workspace *workspace, const Files *members, const char *name) {
    for (size_t i = 0; i < members->count; i++) {
        if (exports(workspace, &members->items[i]->unit, name)) {
            return true;
        }
    }
    return false;
}

static Supply supply_from(Workspace *workspace, Unit *unit, const Import *import, bool may_guess) {
    if (exports(workspace, unit, import->name)) {
        return SUPPLIES_IT;
    }
    if (!may_guess || unit->has_entry || find_library_member(import->name, false)) {
        return SUPPLIES_NOTHING;
    }
    Suggestion suggestion = {.misspelt = slice_of(import->name)};
    for (size_t i = 0; i < unit->record.definitions.count; i++) {
        const NameDefinition *definition = &unit->record.definitions.items[i];
        if (is_strong(definition)) {
            suggestion_offer(&suggestion, definition->name);
        } else if (import->is_called && definition->kind == DEFINES_CODE &&
                   strcmp(definition->name, import->name) == 0) {
            return SUPPLIES_PRIVATELY;
        }
    }
    return suggestion.best ? SUPPLIES_NEAR_MISS : SUPPLIES_NOTHING;
}

// A file may have a main of its own, for testing, as long as the program would not start there.
static bool can_join(const Files *members, const File *file) {
    for (size_t i = 0; i < members->count; i++) {
        if (has_file(&members->items[i]->unit.files, file)) {
            return false;
        }
    }
    return !file->unit.has_entry ||
           (!file->unit.exports_entry && members->items[0]->unit.has_entry);
}

// Of files that are as good as one another, the one that was asked about wins, then an open one.
static File *find_supplier(Workspace *workspace, const Files *members, const Import *import,
                           const File *favourite, bool may_guess) {
    const Files *beside = files_beside(workspace, members->items[0]);
    File *best = NULL;
    unsigned best_score = 0;
    for (size_t i = 0; i < beside->count; i++) {
        File *file = beside->items[i];
        Unit *unit = unit_of(workspace, file);
        Supply supply = supply_from(workspace, unit, import, may_guess);
        unsigned score =
            8 * supply + 4 * !unit->has_entry + 2 * (file == favourite) + file->is_open;
        if (supply != SUPPLIES_NOTHING && score > best_score && can_join(members, file)) {
            best = file;
            best_score = score;
        }
    }
    return best;
}

static Files grow_program(Workspace *workspace, File *start, const File *favourite) {
    Files members = {0};
    array_push(&members, start);
    // The list grows as it is read.
    for (size_t i = 0; i < members.count; i++) {
        const Unit *unit = unit_of(workspace, members.items[i]);
        for (size_t j = 0; j < unit->imports.count; j++) {
            const Import *import = &unit->imports.items[j];
            if (any_exports(workspace, &members, import->name)) {
                continue;
            }
            File *supplier =
                find_supplier(workspace, &members, import, favourite, j < MOST_GUESSED_IMPORTS);
            File *root = supplier ? root_of(workspace, supplier) : NULL;
            if (root) {
                add_file_once(&members, unit_of(workspace, root)->has_entry ? supplier : root);
            }
        }
    }
    return members;
}

// Looks for a program that would take `root` in. It starts in a file with main, if `at_entry`, or
// else in one that `own`, the program that grows from `root`, does not have.
static Files find_user(Workspace *workspace, File *root, const Files *own, bool at_entry) {
    const Files *beside = files_beside(workspace, root);
    for (size_t i = 0; i < 2 * beside->count; i++) {
        File *file = beside->items[i < beside->count ? i : i - beside->count];
        if (file->is_open != (i < beside->count)) { // The open ones are tried first.
            continue;
        }
        const Unit *unit = unit_of(workspace, file);
        if (unit->imports.count == 0 || unit->has_entry != at_entry ||
            (!at_entry && has_file(own, file))) {
            continue;
        }
        Files members = grow_program(workspace, file, root);
        if (has_file(&members, root) && root_of(workspace, file) == file) {
            return members;
        }
        array_free(&members);
    }
    return (Files){0};
}

static Files guess_program(Workspace *workspace, File *root) {
    Files own = grow_program(workspace, root, root);
    for (int at_entry = true; at_entry >= false && !root->unit.has_entry; at_entry--) {
        Files larger = find_user(workspace, root, &own, at_entry);
        if (larger.count) {
            array_free(&own);
            return larger;
        }
    }
    return own;
}

static Files fixed_program(Workspace *workspace, File *root) {
    Files members = {0};
    for (size_t i = 0; i < workspace->fixed_program.count; i++) {
        File *file = workspace->fixed_program.items[i];
        if (!has_file(&root->joined, file)) {
            add_file_once(&members, root_of(workspace, file));
        }
    }
    if (!has_file(&members, root)) {
        members.count = 0;
        array_push(&members, root);
    }
    return members;
}

Scope scope_within(Workspace *workspace, File *file, File *root) {
    unit_of(workspace, root);
    return (Scope){workspace, file, root,
                   workspace->fixed_program.count ? fixed_program(workspace, root)
                                                  : guess_program(workspace, root)};
}

Scope scope_of(Workspace *workspace, File *file) {
    return scope_within(workspace, file, joined_root(workspace, root_of(workspace, file)));
}

void scope_free(Scope *scope) {
    array_free(&scope->members);
}

Names editor_program(Workspace *workspace, const char *path) {
    Scope scope = scope_of(workspace, file_named(workspace, path));
    Names paths = {0};
    for (size_t i = 0; i < scope.members.count; i++) {
        const File *member = scope.members.items[i];
        array_push(&paths, member->path);
        for (size_t j = 0; j < member->joined.count; j++) {
            array_push(&paths, member->joined.items[j]->path);
        }
    }
    scope_free(&scope);
    return paths;
}
