// Goes to a definition, finds the uses of a name, renames it, and lists what a file defines.

#include "editor/workspace.h"

// ---- Definitions ----

static Position position_of_name(Workspace *workspace, File *file, uint32_t line, Slice name) {
    const Lexeme *lexeme = lexeme_named(workspace, file, line, name);
    return lexeme ? lexeme_position(file, lexeme) : (Position){file->path, line, 1, 0};
}

static Position included_file(const Scope *scope, uint32_t line) {
    const CrossReference *record = &scope->root->unit.record;
    for (size_t i = 0; i < record->expansions.count; i++) {
        const Expansion *include = &record->expansions.items[i];
        if (include->line == line && include->target_line == 0 &&
            file_named(scope->workspace, include->file) == scope->file) {
            return (Position){workspace_path(scope->workspace, include->target_file), 1, 1, 0};
        }
    }
    return (Position){0};
}

Position editor_definition(Workspace *workspace, Position place) {
    Scope scope = scope_of(workspace, file_named(workspace, place.file));
    const Lexeme *word = lexeme_at(workspace, scope.file, place);
    Target target = word ? nearest_target(&scope, word) : (Target){0};
    Position found = included_file(&scope, place.line);
    if (target.file) {
        Slice name = {word->text.start, word->text.length - (word->kind == LEXEME_NUMBERED_LABEL)};
        found = position_of_name(workspace, target.file, target.line, name);
    }
    scope_free(&scope);
    return found;
}

Outline editor_outline(Workspace *workspace, const char *path) {
    Scope scope = scope_of(workspace, file_named(workspace, path));
    Unit *unit = &scope.root->unit;
    Outline outline = {0};
    index_unit(workspace, unit);
    for (size_t i = 0; i < unit->record.definitions.count; i++) {
        const NameDefinition *name = &unit->record.definitions.items[i];
        if (name->is_expanded || file_named(workspace, name->file) != scope.file) {
            continue;
        }
        Position position =
            position_of_name(workspace, scope.file, name->line, slice_of(name->name));
        OutlineEntry *last = outline.count ? array_last(&outline) : NULL;
        if (last &&
            (position.line < last->position.line ||
             (position.line == last->position.line && position.column <= last->position.column))) {
            continue; // It is being read again, by a .rept or a second .include.
        }
        if (last && last->kind == DEFINES_CODE && name->line > last->last_line) {
            last->last_line = name->line - 1;
        }
        uint32_t last_line = name->kind == DEFINES_MACRO ? name->last_line : name->line;
        array_push(&outline, (OutlineEntry){name->kind, name->name, position, last_line});
    }
    const Lexemes *lexemes = lexemes_of(workspace, scope.file);
    if (outline.count && lexemes->count && array_last(&outline)->kind == DEFINES_CODE &&
        array_last(lexemes)->line > array_last(&outline)->last_line) {
        array_last(&outline)->last_line = array_last(lexemes)->line;
    }
    scope_free(&scope);
    return outline;
}

// ---- References ----

// A file of procedures or macros may serve many programs, and a search covers them all.
typedef struct {
    Workspace *workspace;
    Slice name;
    Target target;
    Positions uses;
    Files searched; // The files that `uses` are in.
    Files roots;    // Of the units that use the name.
    Files linked;   // With any of those.
} Search;

static bool search_file(Search *search, const Scope *scope) {
    const Lexemes *lexemes = lexemes_of(search->workspace, scope->file);
    bool is_new = !has_file(&search->searched, scope->file);
    bool is_used = false;
    for (const Lexeme *word = lexemes->items; word < lexemes->items + lexemes->count; word++) {
        if (!can_be_name(word) || !slices_equal(word->text, search->name)) {
            continue;
        }
        Target target = target_of(scope, word);
        bool is_same = target.file == search->target.file && target.line == search->target.line;
        if (is_same && is_new) {
            array_push(&search->uses, lexeme_position(scope->file, word));
        }
        is_used |= is_same;
    }
    if (is_used) {
        add_file_once(&search->searched, scope->file);
    }
    return is_used;
}

static void search_unit(Search *search, Scope scope) {
    const Files *files = &scope.root->unit.files;
    for (size_t i = 0; i < files->count; i++) {
        scope.file = files->items[i];
        if (search_file(search, &scope)) {
            add_file_once(&search->roots, scope.root);
        }
    }
    for (size_t i = 0; has_file(&search->roots, scope.root) && i < scope.members.count; i++) {
        add_file_once(&search->linked, scope.members.items[i]);
    }
}

static void search_other_programs(Search *search) {
    Files near = files_near(search->workspace, search->target.file);
    for (size_t i = 0; i < near.count; i++) {
        const Unit *unit = unit_of(search->workspace, near.items[i]);
        if (!has_file(&search->roots, near.items[i]) &&
            (unit->imports.count || has_file(&unit->files, search->target.file))) {
            Scope scope = scope_within(search->workspace, near.items[i], near.items[i]);
            search_unit(search, scope);
            scope_free(&scope);
        }
    }
    array_free(&near);
}

static Search search_for(Workspace *workspace, Position place) {
    Scope scope = scope_of(workspace, file_named(workspace, place.file));
    const Lexeme *word = lexeme_at(workspace, scope.file, place);
    Search search = {.workspace = workspace};
    if (word && can_be_name(word)) {
        search.name = word->text;
        search.target = target_of(&scope, word);
        for (size_t i = 0; i < scope.members.count; i++) {
            Scope member = scope;
            member.root = scope.members.items[i];
            search_unit(&search, member);
        }
    }
    if (search.target.definition) {
        search_other_programs(&search);
    }
    scope_free(&scope);
    return search;
}

static void search_free(Search *search) {
    array_free(&search->uses);
    array_free(&search->searched);
    array_free(&search->roots);
    array_free(&search->linked);
}

Positions editor_references(Workspace *workspace, Position place, bool with_definition) {
    Search search = search_for(workspace, place);
    Position definition = {0};
    if (search.target.file && !with_definition) {
        definition =
            position_of_name(workspace, search.target.file, search.target.line, search.name);
    }
    Positions found = {0};
    for (size_t i = 0; i < search.uses.count; i++) {
        Position use = search.uses.items[i];
        if (use.file != definition.file || use.line != definition.line ||
            use.column != definition.column) {
            array_push(&found, use);
        }
    }
    search_free(&search);
    return found;
}

// ---- Renaming ----

PRINTF_LIKE(2) static bool refuse(Buffer *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(problem, format, arguments);
    va_end(arguments);
    return false;
}

static bool check_old_name(const Scope *scope, const Lexeme *word, Buffer *problem) {
    Target target = word && can_be_name(word) ? target_of(scope, word) : (Target){0};
    const Lexeme *defining =
        target.file ? lexeme_named(scope->workspace, target.file, target.line, word->text) : NULL;
    if (!target.file || (defining && defining->kind == LEXEME_PARAMETER)) {
        return refuse(problem, "only a label, a constant or a macro that the program defines can "
                               "be renamed");
    }
    int length = (int)word->text.length;
    if (!defining) {
        return refuse(problem, "%.*s is defined by a macro; rename it by hand", length,
                      word->text.start);
    }
    bool is_macro = target.definition && target.definition->kind == DEFINES_MACRO;
    if (is_macro && !is_free_for_programs(word->text)) {
        return refuse(problem, "%.*s is also an instruction; rename it by hand", length,
                      word->text.start);
    }
    if (!is_macro && is_entry_name(word->text)) {
        return refuse(problem, "the program starts at %.*s, so that label must keep its name",
                      length, word->text.start);
    }
    return true;
}

bool editor_may_rename(Workspace *workspace, Position place, Position *word, Buffer *problem) {
    Scope scope = scope_of(workspace, file_named(workspace, place.file));
    const Lexeme *lexeme = lexeme_at(workspace, scope.file, place);
    bool may_rename = check_old_name(&scope, lexeme, problem);
    if (may_rename) {
        *word = lexeme_position(scope.file, lexeme);
    }
    scope_free(&scope);
    return may_rename;
}

// The assembler takes more, but a dollar sign or an instruction's name can change a file's dialect.
static bool check_new_name(const char *name, Buffer *problem) {
    Lexemes lexemes = {0};
    scan_text(slice_of(name), &lexemes);
    bool is_name = lexemes.count == 1 && lexemes.items[0].kind == LEXEME_OPERATION &&
                   slice_is(lexemes.items[0].text, name) && !strchr(name, '$') && name[0] != '.';
    array_free(&lexemes);
    if (!is_name) {
        return refuse(problem,
                      "'%s' cannot be a name; use letters, digits and _, and do not start with a "
                      "digit",
                      name);
    }
    if (!is_free_for_programs(slice_of(name))) {
        return refuse(problem, "%s is the name of an instruction", name);
    }
    if (is_entry_name(slice_of(name))) {
        return refuse(problem, "a label called %s would change where the program starts", name);
    }
    return true;
}

static bool refuse_clash(Buffer *problem, const char *name, const char *path, uint32_t line) {
    return refuse(problem, "%s is already used, at %s:%u", name, base_name(path), line);
}

static bool check_unit_for_clash(Workspace *workspace, const Unit *unit, const char *name,
                                 Buffer *problem) {
    for (size_t i = 0; i < unit->files.count; i++) {
        const Lexemes *lexemes = lexemes_of(workspace, unit->files.items[i]);
        for (size_t j = 0; j < lexemes->count; j++) {
            const Lexeme *word = &lexemes->items[j];
            if (can_be_name(word) && slice_is(word->text, name)) {
                return refuse_clash(problem, name, unit->files.items[i]->path, word->line);
            }
        }
    }
    return true;
}

static bool check_for_clash(const Search *search, const char *name, Buffer *problem) {
    const NameDefinition *definition = search->target.definition;
    bool is_global = definition && definition->binding != BINDING_LOCAL;
    const Files *roots = is_global ? &search->linked : &search->roots;
    for (size_t i = 0; i < roots->count; i++) {
        if (!check_unit_for_clash(search->workspace, &roots->items[i]->unit, name, problem)) {
            return false;
        }
    }
    return true;
}

// An included file may use a name that each of its includers defines for itself.
static bool check_other_includers(const Search *search, Buffer *problem) {
    Files near = files_near(search->workspace, search->target.file);
    bool is_safe = true;
    for (size_t i = 0; i < near.count && is_safe; i++) {
        Unit *unit = unit_of(search->workspace, near.items[i]);
        bool has_its_own = !has_file(&search->roots, near.items[i]) &&
                           first_definition(search->workspace, unit, search->name);
        for (size_t j = 1; has_its_own && j < unit->files.count && is_safe; j++) {
            if (has_file(&search->searched, unit->files.items[j])) {
                is_safe =
                    refuse(problem,
                           "%s uses this name, and is also included by %s, which has its own; "
                           "rename it by hand",
                           base_name(unit->files.items[j]->path), base_name(near.items[i]->path));
            }
        }
    }
    array_free(&near);
    return is_safe;
}

bool editor_rename(Workspace *workspace, Position place, const char *name, Edits *edits,
                   Buffer *problem) {
    Position word;
    if (!editor_may_rename(workspace, place, &word, problem)) {
        return false;
    }
    Search search = search_for(workspace, place);
    bool is_allowed = slice_is(search.name, name) ||
                      (check_new_name(name, problem) && check_for_clash(&search, name, problem) &&
                       check_other_includers(&search, problem));
    for (size_t i = 0; is_allowed && i < search.uses.count; i++) {
        array_push(edits, (Edit){search.uses.items[i], name});
    }
    search_free(&search);
    return is_allowed;
}
