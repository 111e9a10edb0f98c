// mipsy reads all of a program's files as one, so they share names with no .globl:
//
//     easy.s:   SIZE = 3              game.s:   main: push $ra
//     hard.s:   SIZE = 9                              li   $t0, SIZE
//
// So the unit of the file that has main also holds the files that define what it lacks. Here that
// is easy.s, or hard.s if that one is open.

#include "editor/workspace.h"

static bool is_for_mipsy(const Unit *unit) {
    return unit->object && unit->object->needs.dialect == DIALECT_MIPSY;
}

typedef struct {
    Workspace *workspace;
    const Files *candidates;
    Files members; // The file that has main comes first.
    Map settled;   // The names that they define, and those that have been looked for.
    bool shares_a_name, has_sign_of_mipsy;
} Joining;

static void add_member(Joining *joining, File *file) {
    const Unit *unit = unit_of(joining->workspace, file);
    array_push(&joining->members, file);
    joining->has_sign_of_mipsy |= is_for_mipsy(unit);
    for (size_t i = 0; i < unit->record.definitions.count; i++) {
        const NameDefinition *definition = &unit->record.definitions.items[i];
        if (!has_file(&file->joined, file_named(joining->workspace, definition->file))) {
            map_set(&joining->settled, slice_of(definition->name), 0);
        }
    }
}

static bool may_join(const Joining *joining, const File *file) {
    for (size_t i = 0; i < joining->members.count; i++) {
        const File *member = joining->members.items[i];
        if (has_file(&member->unit.files, file) && !has_file(&member->joined, file)) {
            return false; // It is that member, or is included by it.
        }
    }
    return !file->unit.has_entry && file_kind(&file->source) == FILE_SOURCE;
}

static void look_for(Joining *joining, Slice name) {
    File *best = NULL;
    bool is_local = false;
    for (size_t i = 0; i < joining->candidates->count; i++) {
        File *file = joining->candidates->items[i];
        const NameDefinition *definition =
            first_definition(joining->workspace, unit_of(joining->workspace, file), name);
        if (definition && may_join(joining, file) && (!best || (file->is_open && !best->is_open))) {
            best = file;
            is_local = definition->binding == BINDING_LOCAL;
        }
    }
    map_set(&joining->settled, name, 0);
    if (best) {
        add_member(joining, best);
        joining->shares_a_name |= is_local;
    }
}

static bool are_the_same(const Files *joined, File *const *files, size_t count) {
    for (size_t i = 0; i < count && joined->count == count; i++) {
        if (joined->items[i] != files[i]) {
            return false;
        }
    }
    return joined->count == count;
}

// Files that share only .globl names are linked, as those of any other program are.
static void choose_joined_files(Workspace *workspace, File *start, const Files *candidates) {
    Joining joining = {.workspace = workspace, .candidates = candidates};
    add_member(&joining, start);
    // The list grows as it is read.
    for (size_t i = 0; i < joining.members.count; i++) {
        const Lexemes *words = lexemes_of(workspace, joining.members.items[i]);
        for (size_t j = 0; j < words->count; j++) {
            uint32_t unused = 0;
            if (words->items[j].kind == LEXEME_NAME &&
                !map_find(&joining.settled, words->items[j].text, &unused)) {
                look_for(&joining, words->items[j].text);
            }
        }
    }
    size_t count =
        joining.shares_a_name && joining.has_sign_of_mipsy ? joining.members.count - 1 : 0;
    if (!are_the_same(&start->joined, joining.members.items + 1, count)) {
        start->joined.count = 0;
        for (size_t i = 1; i <= count; i++) {
            array_push(&start->joined, joining.members.items[i]);
        }
        start->unit.made_at = 0;
    }
    map_free(&joining.settled);
    array_free(&joining.members);
}

static bool any_is_for_mipsy(Workspace *workspace, const Files *files) {
    for (size_t i = 0; i < files->count; i++) {
        if (is_for_mipsy(unit_of(workspace, files->items[i]))) {
            return true;
        }
    }
    return false;
}

File *joined_root(Workspace *workspace, File *root) {
    const Unit *unit = unit_of(workspace, root);
    bool is_start = unit->has_entry;
    // Most programs need no look at the other files.
    if (is_start && !root->joined.count && !unit->imports.count &&
        !(unit->diagnostics.error_count && is_for_mipsy(unit))) {
        return root;
    }
    const Files *candidates =
        workspace->fixed_program.count ? &workspace->fixed_program : files_beside(workspace, root);
    if (!root->joined.count && !any_is_for_mipsy(workspace, candidates)) {
        return root;
    }
    for (size_t i = 0; i < candidates->count; i++) {
        File *start = candidates->items[i];
        if (is_start ? start == root : unit_of(workspace, start)->has_entry) {
            choose_joined_files(workspace, start, candidates);
            if (has_file(&start->joined, root)) {
                return start;
            }
        }
    }
    return root;
}
