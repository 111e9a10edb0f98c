// Turns a program's diagnostics into marks and quick fixes. The linker knows only lines, so the
// word to mark is found here. A fix does what a diagnostic's note advises.

#include "editor/workspace.h"

enum { MOST_USES_MARKED = 100 };

typedef struct {
    Workspace *workspace;
    Build *build;
} Marker;

// What stands between `before` and `after` in the text; or nothing.
static Slice text_between(const char *text, const char *before, const char *after) {
    const char *start = strstr(text, before);
    const char *end = start ? strstr(start + strlen(before), after) : NULL;
    return end ? (Slice){start + strlen(before), end - start - strlen(before)} : (Slice){0};
}

// ---- Marks ----

// The label that one of the linker's messages is about.
static Slice label_in(const Diagnostic *diagnostic) {
    return text_between(diagnostic->message, " label ", " is ");
}

static Position place_to_mark(const Marker *marker, Position position, Slice label) {
    File *file = position.file ? file_named(marker->workspace, position.file) : NULL;
    if (!file || !text_of(marker->workspace, file)) {
        return (Position){marker->build->members.items[0]->path, 1, 1, 0};
    }
    position.file = file->path;
    position.line += position.line == 0;
    if (position.column) {
        return position;
    }
    size_t count = 0;
    const Lexeme *words = lexemes_on_line(marker->workspace, file, position.line, &count);
    count -= count > 1 && words[count - 1].kind == LEXEME_COMMENT;
    for (size_t i = count; i-- > 0;) {
        if (slices_equal(words[i].text, label)) {
            return lexeme_position(file, &words[i]);
        }
    }
    position.column = count ? words[0].column : 1;
    position.length =
        count ? words[count - 1].column + words[count - 1].text.length - position.column : 0;
    return position;
}

// ---- Fixes ----

static void add_fix(const Marker *marker, Problem *problem, const char *title, Edit edit) {
    edit.position.file = workspace_path(marker->workspace, edit.position.file);
    array_push(&problem->fixes, (Fix){title, edit});
}

// The mark may cover a whole operand, as in `valeus+4($t0)`, or a whole line.
static const Lexeme *misspelt_word(const Marker *marker, Position mark, const char *meant) {
    size_t count = 0;
    const Lexeme *words = lexemes_on_line(
        marker->workspace, file_named(marker->workspace, mark.file), mark.line, &count);
    for (const Lexeme *word = words; word < words + count; word++) {
        Suggestion suggestion = {.misspelt = word->text};
        bool is_marked = word->column >= mark.column && word->column < mark.column + mark.length;
        if (is_marked && can_be_name(word)) {
            suggestion_offer(&suggestion, meant);
        }
        if (suggestion.best || (word->column == mark.column && word->text.length == mark.length)) {
            return word;
        }
    }
    return NULL;
}

// Takes "move, li or la". Advice in other words, such as "lw and then addi", is not a fix.
static void add_replacements(const Marker *marker, Problem *problem, Slice choices) {
    Arena *arena = &marker->build->arena;
    const char *text = arena_copy(arena, choices.start, choices.length);
    if (strstr(text, " and ") || strstr(text, " with ") || strstr(text, " such as ")) {
        return;
    }
    while (*text) {
        const char *last = strstr(text, " or ");
        size_t length = least(strcspn(text, ","), last ? (size_t)(last - text) : SIZE_MAX);
        const char *meant = arena_copy(arena, text, length);
        const Lexeme *word = misspelt_word(marker, problem->position, meant);
        if (word) {
            Position place = {problem->position.file, word->line, word->column, word->text.length};
            add_fix(marker, problem, arena_format(arena, "Change to %s", meant),
                    (Edit){place, meant});
        }
        text += length;
        text += text == last ? strlen(" or ") : strspn(text, ", ");
    }
}

static void add_line_above(const Marker *marker, Problem *problem, Position place, Slice line) {
    Arena *arena = &marker->build->arena;
    const char *text = arena_copy(arena, line.start, line.length);
    add_fix(marker, problem, arena_format(arena, "Add %s", text),
            (Edit){{place.file, place.line, 1, 0}, arena_format(arena, "        %s\n", text)});
}

static void add_fixes(const Marker *marker, Problem *problem, const Note *note) {
    Position mark = problem->position;
    Slice meant = text_between(note->text, "did you mean ", "?");
    Slice globl = text_between(note->text, "; add '", "'");
    Slice label = text_between(note->text, "a label ends with a colon, as in ", ":");
    Slice directive = text_between(note->text, "add a line with ", " above");
    if (meant.length) {
        add_replacements(marker, problem, meant);
    } else if (globl.length && note->position.line) {
        add_line_above(marker, problem, note->position, globl);
    } else if (directive.length) {
        add_line_above(marker, problem, mark, directive);
    } else if (label.length && label.length == mark.length) {
        add_fix(marker, problem, "Add a colon",
                (Edit){{mark.file, mark.line, mark.column + mark.length, 0}, ":"});
    }
}

// ---- The list ----

static bool lists_other_uses(const Note *note) {
    return strcmp(note->text, "it is also used here") == 0 ||
           strstr(note->text, "and at ") == note->text;
}

static void add_problem(const Marker *marker, const Diagnostic *diagnostic, Position position) {
    Problem problem = {.diagnostic = diagnostic,
                       .position = place_to_mark(marker, position, label_in(diagnostic))};
    for (size_t i = 0; i < diagnostic->notes.count; i++) {
        if (lists_other_uses(&diagnostic->notes.items[i])) {
            problem.first_note = i + 1;
        }
        add_fixes(marker, &problem, &diagnostic->notes.items[i]);
    }
    array_push(&marker->build->problems, problem);
}

static void mark_uses_in(const Marker *marker, const Diagnostic *diagnostic, const Object *object,
                         size_t limit) {
    Slice label = label_in(diagnostic);
    uint32_t index = 0;
    while (index < object->symbols.count &&
           (object->symbols.items[index].section != SYMBOL_UNDEFINED ||
            !slice_is(label, object->symbols.items[index].name))) {
        index++;
    }
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        Position latest = {0};
        for (size_t j = 0; j < section->relocations.count; j++) {
            const Relocation *relocation = &section->relocations.items[j];
            if (relocation->symbol != index || marker->build->problems.count == limit) {
                continue;
            }
            Position use = section_position(object, section, relocation->offset);
            if (use.line != latest.line || use.file != latest.file) {
                add_problem(marker, diagnostic, use);
            }
            latest = use;
        }
    }
}

// The linker reports an undefined label once, but each use of it deserves a mark.
static void add_link_problem(const Marker *marker, const Diagnostic *diagnostic) {
    const Build *build = marker->build;
    size_t before = build->problems.count;
    bool is_undefined = text_between(diagnostic->message, "the label ", " is undefined").length;
    for (size_t i = 0; is_undefined && i < build->members.count; i++) {
        mark_uses_in(marker, diagnostic, build->members.items[i]->unit.object,
                     before + MOST_USES_MARKED);
    }
    if (build->problems.count == before) {
        add_problem(marker, diagnostic, diagnostic->position);
    }
}

const Problems *editor_problems(Workspace *workspace, const char *path) {
    Scope scope = scope_of(workspace, file_named(workspace, path));
    Build *build = build_of(&scope);
    Marker marker = {workspace, build};
    for (size_t i = 0; !build->has_problems && i < build->members.count; i++) {
        const Diagnostics *found = &build->members.items[i]->unit.diagnostics;
        for (size_t j = 0; j < found->list.count; j++) {
            add_problem(&marker, &found->list.items[j], found->list.items[j].position);
        }
    }
    for (size_t i = 0; !build->has_problems && i < build->diagnostics.list.count; i++) {
        add_link_problem(&marker, &build->diagnostics.list.items[i]);
    }
    build->has_problems = true;
    scope_free(&scope);
    return &build->problems;
}
