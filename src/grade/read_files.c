// Reads the other files that a suite names for their text: {file: 1.in}, and a folder of pairs.

#include "grade/reader.h"

#include <stdlib.h>

Source *read_file_name(Reader *reader, const Node *node) {
    const char *name = read_yaml_name(reader, node);
    if (!name) {
        return NULL;
    }
    const char *path = arena_format(reader->arena, "%s%s",
                                    is_absolute_path(name) ? "" : reader->suite->folder, name);
    const char *problem = NULL;
    Source *file = sources_open(reader->sources, path, false, &problem);
    if (!file) {
        mistake(reader, node, "cannot read %s: %s", path, problem);
    }
    return file;
}

// ---- {file: NAME} ----

// The console's text is the same however an editor saved it. A program's files keep every byte.
static const Node *contents_of(Reader *reader, const Node *node, bool is_text) {
    const Node *name = node->count == 1 ? node_find(node, "file") : NULL;
    if (!name && node->kind == NODE_MAP && !node_find(node, "random") && !node_find(node, "pick")) {
        mistake(reader, node, "this must be text, in quotes, or {file: NAME}");
    }
    if (!name) {
        return node;
    }
    const Source *file = read_file_name(reader, name);
    if (!file) {
        return node_quoted(reader->arena, node, slice_of(""));
    }
    Sources scratch = {0};
    Source *copy = sources_add(&scratch, file->name, file->bytes, file->length);
    if (is_text && source_make_text(copy)) {
        file = copy;
    }
    const Node *contents = node_quoted(reader->arena, node, (Slice){file->bytes, file->length});
    sources_free(&scratch);
    return contents;
}

static const Node *item_with_files_read(Reader *reader, Slice key, const Node *item) {
    if (find_word("stdin stdout stderr picture", key) >= 0) {
        return contents_of(reader, item, true);
    }
    bool has_files = item->kind == NODE_MAP && find_word("input_files output_files", key) >= 0;
    bool has_maps = item->kind == NODE_LIST && find_word("steps cases", key) >= 0;
    if (!has_files && !has_maps) {
        return item;
    }
    Node *copy = node_copy(reader->arena, item);
    for (size_t i = 0; i < item->count; i++) {
        copy->items[i] = has_files ? contents_of(reader, item->items[i], false)
                                   : with_files_read(reader, item->items[i]);
        copy->weight += copy->items[i]->weight - item->items[i]->weight;
    }
    return copy;
}

const Node *with_files_read(Reader *reader, const Node *map) {
    const Node *result = map;
    for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++) {
        const Node *item = item_with_files_read(reader, map->keys[i]->text, map->items[i]);
        if (item != map->items[i]) {
            result = node_with(reader->arena, result, map->keys[i]->text.start, item);
        }
    }
    return result;
}

// ---- A folder of pairs ----

// As people count: 2.in comes before 10.in.
static int compare_names(const void *first, const void *second) {
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    for (; *a && *b; a++, b++) {
        size_t a_digits = strspn(a, "0123456789");
        size_t b_digits = strspn(b, "0123456789");
        if (a_digits && b_digits && a_digits != b_digits) {
            return a_digits < b_digits ? -1 : 1;
        }
        if (*a != *b) {
            break;
        }
    }
    return (unsigned char)*a - (unsigned char)*b;
}

typedef struct {
    const Node *test, *origin;
    const char *folder; // From the suite's, with a slash at its end.
    Map files;
} Pairs;

// The name without that ending, or NULL if it has another.
static const char *stem_of(Arena *arena, const char *name, const char *ending) {
    const char *dot = strrchr(name, '.');
    return *name != '.' && dot && strcmp(dot, ending) == 0 ? arena_copy(arena, name, dot - name)
                                                           : NULL;
}

static const Node *with_file(Arena *arena, const Pairs *pairs, const Node *test, const char *key,
                             const char *name) {
    const Node *path = node_plain(arena, pairs->origin, "%s%s", pairs->folder, name);
    return node_with(arena, test, key, node_pair(arena, path, "file", path));
}

// With no NAME.out, the reference supplies the output.
static const Node *test_of_pair(Reader *reader, const Pairs *pairs, const char *stem) {
    Arena *arena = reader->arena;
    const char *name = read_yaml_name(reader, node_find(pairs->test, "name"));
    const char *output = arena_format(arena, "%s.out", stem);
    const Node *test = node_with(arena, pairs->test, "pairs", NULL);
    test = node_with(arena, test, "name",
                     node_plain(arena, test, "%s%s%s", name ? name : "", name ? ": " : "", stem));
    test = with_file(arena, pairs, test, "stdin", arena_format(arena, "%s.in", stem));
    if (has_name(&pairs->files, output)) {
        return with_file(arena, pairs, test, "stdout", output);
    }
    if (!item_count(setting(reader, "reference"))) {
        mistake(reader, pairs->origin, "%s%s.in has no %s, and the suite has no reference",
                pairs->folder, stem, output);
    } else if (!node_find(test, "compare")) {
        test = node_with(arena, test, "compare", node_plain(arena, pairs->origin, "stdout"));
    }
    return test;
}

static Names list_pairs(Reader *reader, Pairs *pairs, const char *name) {
    Arena *arena = reader->arena;
    pairs->folder = arena_format(arena, "%s%s", name, name[strlen(name) - 1] == '/' ? "" : "/");
    const char *path = arena_format(
        arena, "%s%s", is_absolute_path(name) ? "" : reader->suite->folder, pairs->folder);
    Names names = {0};
    if (reader->list_folder) {
        names = reader->list_folder(reader->sources, path, arena);
    }
    if (names.count > 1) {
        qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    }
    for (size_t i = 0; i < names.count; i++) {
        map_set(&pairs->files, slice_of(names.items[i]), 0);
    }
    return names;
}

const Node *read_pairs(Reader *reader, const Node *test) {
    Arena *arena = reader->arena;
    Pairs pairs = {test, .origin = node_find(test, "pairs")};
    const char *folder = read_yaml_name(reader, pairs.origin);
    if (node_find(test, "stdin") || node_find(test, "stdout")) {
        mistake(reader, pairs.origin, "pairs give stdin and stdout, so the test cannot have them");
    }
    Names names = folder ? list_pairs(reader, &pairs, folder) : (Names){0};
    Node *tests = node_list(arena, test, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const char *input = stem_of(arena, names.items[i], ".in");
        const char *output = stem_of(arena, names.items[i], ".out");
        if (input) {
            node_append(tests, test_of_pair(reader, &pairs, input));
        } else if (output && !has_name(&pairs.files, arena_format(arena, "%s.in", output))) {
            mistake(reader, pairs.origin, "%s%s.out has no %s.in", pairs.folder, output, output);
        }
    }
    if (folder && tests->count == 0) {
        mistake(reader, pairs.origin, "there is no folder %s with a file whose name ends in .in",
                folder);
    }
    map_free(&pairs.files);
    return tests;
}
