// A key at the top of a suite is for every test, but a teacher may have put it there for the hidden
// ones. This keeps only the parts that a visible test or a student's program can need:
//
//     data: |                                       data: |
//       small: .word 1, 2    # easy                   small: .word 1, 2
//       tricky: .word -5, 9                         tests:
//     tests:                                          - {call: sum, args: [small, 2]}
//       - {call: sum, args: [small, 2]}
//       - {call: sum, args: [tricky, 2], hidden: true}

#include "grade/secrets.h"

#include "hilo/asm.h"

#include <ctype.h>

const Node *setting_of(const Suite *suite, const Test *test, const char *key) {
    return setting(&(Reader){.top = suite->document, .test = test->plan->node}, key);
}

Source *open_beside_suite(const Suite *suite, Sources *sources, const char *name) {
    Buffer path = {0};
    const char *problem = NULL;
    buffer_format(&path, "%s%s", is_absolute_path(name) ? "" : suite->folder, name);
    Source *file = sources_open(sources, buffer_text(&path), false, &problem);
    buffer_free(&path);
    return file;
}

const Node *without_descriptions(Arena *arena, const Node *map) {
    static const char *const LISTS[] = {"tests", "cases", "steps"};
    Node *copy = node_copy(arena, map);
    if (map->kind == NODE_LIST) {
        for (size_t i = 0; i < map->count; i++) {
            copy->items[i] = without_descriptions(arena, map->items[i]);
        }
        return copy;
    }
    const Node *result = node_with(arena, map, "description", NULL);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        const Node *list = node_find(map, LISTS[i]);
        if (list) {
            result = node_with(arena, result, LISTS[i], without_descriptions(arena, list));
        }
    }
    return result;
}

// ---- Who uses what ----

// Of the hidden tests; or of the visible ones, and the programs that are to pass them.
typedef struct {
    Map labels;
    Buffer text; // In which to look for a file's name.
} Uses;

typedef struct {
    const Suite *suite;
    Sources *sources;
    Arena *arena;
    Uses visible, hidden;
    Map programs; // Those that have been looked at.
    Buffer left_out;
} Sifter;

static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$", text[length]))) {
        length++;
    }
    return length;
}

// Of the quoted text at the start, or else 1.
static size_t quotation_length(const char *text) {
    if (*text != '"' && *text != '\'') {
        return 1;
    }
    size_t length = 1;
    while (text[length] && text[length] != *text && text[length] != '\n') {
        length += 1 + (text[length] == '\\' && text[length + 1]);
    }
    return text[length] == *text ? length + 1 : 1;
}

static void use_names_in(Map *labels, const char *code) {
    while (*code) {
        size_t length = name_length(code);
        if (length) {
            map_set(labels, (Slice){code, length}, 0);
        } else {
            length = *code == '#' ? strcspn(code, "\n") : quotation_length(code);
        }
        code += length;
    }
}

typedef enum { HOLDS_TEXT, HOLDS_VALUES, HOLDS_CODE, HOLDS_PROSE } Holding;

static Holding holding_of(Slice key) {
    if (find_word("args stack set expect let", key) >= 0) {
        return HOLDS_VALUES;
    }
    if (find_word("name description hint", key) >= 0) {
        return HOLDS_PROSE;
    }
    return find_word("data stubs", key) >= 0 ? HOLDS_CODE : HOLDS_TEXT;
}

static void use_node(Uses *uses, const Node *node, Holding holding) {
    if (holding == HOLDS_PROSE) {
        return;
    }
    buffer_append(&uses->text, node->text.start, node->text.length);
    buffer_append_byte(&uses->text, '\n');
    if (node->text.length && holding == HOLDS_CODE) {
        use_names_in(&uses->labels, node->text.start);
    } else if (node->text.length && holding == HOLDS_VALUES) {
        map_set(&uses->labels, node->text, 0); // Quoted text may be a label.
    }
    for (size_t i = 0; i < node->count; i++) {
        bool has_key = node->kind == NODE_MAP && holding == HOLDS_TEXT;
        use_node(uses, node->items[i], has_key ? holding_of(node->keys[i]->text) : holding);
    }
}

// A label that the program defines is replaced by the suite's, unless some test passes that one.
static void use_program(Sifter *sifter, Source *file, const Build *build) {
    if (!file || has_name(&sifter->programs, file->name)) {
        return;
    }
    map_set(&sifter->programs, slice_of(file->name), 0);
    Diagnostics ignored = {0};
    AssemblyOptions options = build->options;
    options.goes_on_after_errors = true;
    Object *object = file_kind(file) == FILE_SOURCE
                         ? assemble(file, sifter->sources, &options, &ignored)
                         : object_read(file, &ignored);
    for (size_t i = 0; object && i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section == SYMBOL_UNDEFINED ||
            !has_name(&sifter->suite->passed_labels, symbol->name)) {
            map_set(&sifter->visible.labels, slice_of(arena_copy_text(sifter->arena, symbol->name)),
                    0);
        }
    }
    for (size_t i = 0; object && i < object->sections.count; i++) {
        const Buffer *bytes = &object->sections.items[i].bytes;
        buffer_append(&sifter->visible.text, bytes->bytes, bytes->length);
    }
    object_free(object);
    diagnostics_free(&ignored);
}

static void use_test(Sifter *sifter, const Test *test) {
    static const char *const CODE_KEYS[] = {"starter", "program", "reference", "files",
                                            "archive", "shared",  "handler"};
    const Plan *plan = test->plan;
    Uses *uses = test->is_hidden ? &sifter->hidden : &sifter->visible;
    for (size_t i = 0; i < plan->labels.count; i++) {
        map_set(&uses->labels, slice_of(plan->labels.items[i].name), 0);
    }
    use_node(uses, plan->node, HOLDS_TEXT);
    const Node *stubs = setting_of(sifter->suite, test, "stubs");
    if (stubs) {
        use_node(uses, stubs, HOLDS_CODE);
    }
    for (size_t i = 0; !test->is_hidden && i < COUNT_OF(CODE_KEYS); i++) {
        const Node *names = setting_of(sifter->suite, test, CODE_KEYS[i]);
        for (size_t j = 0; j < item_count(names); j++) {
            const char *name = item_at(names, j)->text.start;
            use_program(sifter, open_beside_suite(sifter->suite, sifter->sources, name),
                        plan->build);
        }
    }
}

static void note_left_out(Sifter *sifter, Slice name) {
    buffer_append_text(&sifter->left_out, sifter->left_out.length ? ", " : "");
    buffer_append(&sifter->left_out, name.start, name.length);
}

// ---- The suite's data ----

// One label or constant, and the statements up to the next.
typedef struct {
    Slice name;
    Buffer code; // It has no comments.
    bool is_kept, is_secret;
} Piece;

typedef Array(Piece) Pieces;

static void free_pieces(Pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++) {
        buffer_free(&pieces->items[i].code);
    }
    array_free(pieces);
}

// The name that a statement defines, as in `a:`, `a = 1` and `.eqv a 1`; or else nothing.
static Slice defined_name(const char *statement) {
    Slice first = {statement, name_length(statement)};
    const char *next = statement + first.length + strspn(statement + first.length, " \t");
    if (*next == ':' || *next == '=') {
        return first;
    }
    return (Slice){next, find_word(".eqv .equ .globl", first) >= 0 ? name_length(next) : 0};
}

// What comes before a label, to put it in its place, is a piece with no name.
static void cut_into_pieces(Pieces *pieces, const char *text) {
    array_push(pieces, (Piece){0});
    for (bool is_at_statement = true; *text;) {
        const char *start = text + strspn(text, " \t");
        Slice name = is_at_statement ? defined_name(start) : (Slice){0};
        if (name.length || (is_at_statement &&
                            find_word(".align .data", (Slice){start, name_length(start)}) >= 0)) {
            array_push(pieces, (Piece){.name = name});
        }
        size_t length = start - text;
        while (text[length] && !strchr(":;#\n", text[length])) {
            length += quotation_length(text + length);
        }
        is_at_statement = text[length] != ':' || name.length;
        bool is_comment = text[length] == '#';
        length += !is_comment && text[length];
        buffer_append(&array_last(pieces)->code, text, length);
        text += length + (is_comment ? strcspn(text + length, "\n") : 0);
    }
}

static const char *text_of_data(Arena *arena, const Node *data) {
    Buffer text = {0};
    bool is_map = data->kind == NODE_MAP;
    for (size_t i = 0; i < (is_map ? data->count : item_count(data)); i++) {
        const Node *item = is_map ? data->items[i] : item_at(data, i);
        buffer_format(&text, "%s%s%s%s\n", i ? ".data\n" : "",
                      is_map ? data->keys[i]->text.start : "", is_map ? ": " : "",
                      item->text.start);
    }
    const char *kept = arena_copy_text(arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

// A piece that nothing names goes with the one before it, since a program may run on into it.
// Returns whether it marked any, since the labels that those use must then be marked too.
static bool mark_pieces(Sifter *sifter, Pieces *pieces, bool follows_neighbours) {
    bool has_marked = false;
    const Piece *before = &(Piece){.is_kept = true};
    for (size_t i = 0; i < pieces->count; i++) {
        Piece *piece = &pieces->items[i];
        uint32_t unused = 0;
        bool is_visible =
            !piece->name.length || map_find(&sifter->visible.labels, piece->name, &unused);
        bool is_hidden = !is_visible && map_find(&sifter->hidden.labels, piece->name, &unused);
        if (!piece->is_secret && is_hidden) {
            piece->is_secret = has_marked = true;
            use_names_in(&sifter->hidden.labels, buffer_text(&piece->code));
        }
        if (!piece->is_kept &&
            (is_visible || (follows_neighbours && !is_hidden && before->is_kept))) {
            piece->is_kept = has_marked = true;
            use_names_in(&sifter->visible.labels, buffer_text(&piece->code));
        }
        if (piece->name.length) {
            before = piece;
        }
    }
    return has_marked;
}

static const Node *sift_data(Sifter *sifter, const Node *data, Pieces *pieces) {
    cut_into_pieces(pieces, text_of_data(sifter->arena, data));
    while (mark_pieces(sifter, pieces, false) || mark_pieces(sifter, pieces, true)) {
    }
    Buffer text = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        Piece *piece = &pieces->items[i];
        if (piece->is_kept) {
            buffer_append_text(&text, buffer_text(&piece->code));
        } else {
            note_left_out(sifter, piece->name);
            buffer_append_text(&text,
                               text.length && text.bytes[text.length - 1] != '\n' ? "\n" : "");
        }
    }
    const Node *kept = node_quoted(sifter->arena, data,
                                   slice_of(arena_copy_text(sifter->arena, buffer_text(&text))));
    buffer_append(&sifter->visible.text, text.bytes, text.length);
    buffer_append_text(&sifter->hidden.text, text_of_data(sifter->arena, data));
    buffer_free(&text);
    return kept;
}

void append_data_without_secrets(Buffer *out, const Plan *plan, const char *data) {
    if (!plan->build->suite->has_hidden_tests) {
        buffer_append_text(out, data);
        return;
    }
    Sifter sifter = {0};
    Pieces pieces = {0};
    Arena arena = {0};
    const Node *own = node_find(plan->node, "data");
    use_names_in(&sifter.visible.labels, own ? text_of_data(&arena, own) : "");
    for (size_t i = 0; i < plan->labels.count; i++) {
        map_set(&sifter.visible.labels, slice_of(plan->labels.items[i].name), 0);
    }
    cut_into_pieces(&pieces, data);
    while (mark_pieces(&sifter, &pieces, false)) {
    }
    for (size_t i = 0; i < pieces.count; i++) {
        Piece *piece = &pieces.items[i];
        if (piece->is_kept) {
            buffer_append_text(out, buffer_text(&piece->code));
        } else if (out->length && out->bytes[out->length - 1] != '\n') {
            buffer_append_byte(out, '\n');
        }
    }
    free_pieces(&pieces);
    map_free(&sifter.visible.labels);
    arena_free(&arena);
}

// ---- The other keys ----

static const Node *sift_input_files(Sifter *sifter, const Node *files) {
    const Node *kept = files;
    for (size_t i = 0; i < files->count; i++) {
        const char *name = files->keys[i]->text.start;
        if (slice_find(buffer_slice(&sifter->hidden.text), base_name(name)) &&
            !slice_find(buffer_slice(&sifter->visible.text), base_name(name))) {
            kept = node_with(sifter->arena, kept, name, NULL);
            note_left_out(sifter, slice_of(name));
        }
    }
    return kept;
}

// Whether some visible test has no value of its own for the key, or for that limit in it.
static bool is_inherited(const Suite *suite, const char *key, const char *limit) {
    for (size_t i = 0; i < suite->tests.count; i++) {
        const Plan *plan = suite->tests.items[i].plan;
        for (size_t j = 0; !suite->tests.items[i].is_hidden && j < plan->cases.count; j++) {
            const Node *own = node_find(plan->cases.items[j].node, key);
            if (!own || (limit && !node_find(own, limit))) {
                return true;
            }
        }
    }
    return false;
}

static const Node *sift_top(Sifter *sifter, Pieces *pieces) {
    Arena *arena = sifter->arena;
    const Node *whole = sifter->suite->document;
    const Node *top = whole;
    for (size_t i = 0; i < whole->count; i++) {
        const char *key = whole->keys[i]->text.start;
        if (find_word("name data limits", slice_of(key)) < 0 &&
            !is_inherited(sifter->suite, key, NULL)) {
            top = node_with(arena, top, key, NULL);
        }
    }
    const Node *limits = node_find(top, "limits");
    for (size_t i = 0; limits && i < limits->count; i++) {
        const char *limit = limits->keys[i]->text.start;
        if (!is_inherited(sifter->suite, "limits", limit)) {
            top = node_with(arena, top, "limits",
                            node_with(arena, node_find(top, "limits"), limit, NULL));
        }
    }
    if (node_find(top, "data")) {
        top = node_with(arena, top, "data", sift_data(sifter, node_find(top, "data"), pieces));
    }
    const Node *files = node_find(top, "input_files");
    return files ? node_with(arena, top, "input_files", sift_input_files(sifter, files)) : top;
}

const Node *top_without_secrets(Arena *arena, const Suite *suite, Sources *sources,
                                Diagnostics *diagnostics) {
    Sifter sifter = {suite, sources, .arena = arena};
    Pieces pieces = {0};
    bool has_secrets = suite->has_hidden_tests;
    for (size_t i = 0; has_secrets && i < suite->tests.count; i++) {
        use_test(&sifter, &suite->tests.items[i]);
    }
    const Node *top = has_secrets ? sift_top(&sifter, &pieces) : suite->document;
    if (sifter.left_out.length) {
        report_warning(diagnostics, (Position){0},
                       "only hidden tests use these, so they were left out: %s",
                       buffer_text(&sifter.left_out));
        report_note(diagnostics, "give such data to those tests, and not to the whole suite");
    }
    free_pieces(&pieces);
    map_free(&sifter.visible.labels);
    map_free(&sifter.hidden.labels);
    map_free(&sifter.programs);
    buffer_free(&sifter.visible.text);
    buffer_free(&sifter.hidden.text);
    buffer_free(&sifter.left_out);
    return top;
}
