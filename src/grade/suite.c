// Reads a suite. Most keys may stand at its top, for every test, or in a test, for that one alone.

#include "grade/reference.h"

#include <stdlib.h>

static void read_test(Reader *reader, Reference *reference, const Node *node) {
    Suite *suite = reader->suite;
    size_t errors = mistakes_met(reader);
    Plan *plan = arena_allocate(reader->arena, sizeof *plan);
    Test test = {.name = read_yaml_name(reader, node_find(node, "name")),
                 .line = node->position.line,
                 .points = 1,
                 .plan = plan};
    if (!test.name) {
        test.name = arena_format(reader->arena, "test %zu", suite->tests.count + 1);
    }
    reader->test = plan->node = node;
    uint32_t earlier = 0;
    test.repeats_name = map_find(&reader->test_names, slice_of(test.name), &earlier);
    map_set(&reader->test_names, slice_of(test.name), 0);
    read_yaml_amount(reader, setting(reader, "points"), &test.points);
    read_yaml_flag(reader, setting(reader, "hidden"), &test.is_hidden);
    read_settings(reader, plan);
    find_calls(plan, node);
    read_building(reader, plan);
    read_rules(reader, plan);
    read_expectations(reader, plan);
    read_cases(reader, plan, &test);
    finish_limits(reader, plan);
    if (plan->build->reference.count && mistakes_met(reader) == errors) {
        ask_reference(reference, reader, &test);
    }
    array_push(&suite->tests, test);
    suite->points += test.points;
    suite->has_hidden_tests |= test.is_hidden;
}

static void read_tests(Reader *reader, const Node *tests) {
    Reference reference = {0};
    for (size_t i = 0; i < tests->count; i++) {
        const Node *node = tests->items[i];
        for (size_t j = 0; node->kind == NODE_MAP && j < node->count; j++) {
            if (slice_is(node->keys[j]->text, "save")) {
                mistake(reader, node->keys[j],
                        "each test has a new machine, so a saved value lasts "
                        "only for the 'steps' of one test; put 'save' in a step");
            }
        }
        if (!read_yaml_keys(reader, node, "a test", keys_of(reader, MAP_TEST))) {
            continue;
        }
        reader->test = node;
        if (node_find(node, "pairs")) {
            node = read_pairs(reader, node);
        }
        for (size_t j = 0; j < item_count(node); j++) {
            read_test(reader, &reference, with_files_read(reader, item_at(node, j)));
        }
    }
    reference_free(&reference);
}

static void read_includes(Reader *reader, const Node *node) {
    for (size_t i = 0; i < item_count(node); i++) {
        const Source *file = read_file_name(reader, item_at(node, i));
        if (file) {
            array_push(&reader->suite->includes, arena_copy_text(reader->arena, file->name));
        }
    }
}

static void read_starter(Reader *reader, const Node *node) {
    Suite *suite = reader->suite;
    for (size_t i = 0; i < item_count(node); i++) {
        const Source *file = read_file_name(reader, item_at(node, i));
        if (file) {
            array_push(&suite->starter,
                       sources_add(&suite->kept, file->name, file->bytes, file->length));
        }
    }
}

static void read_top(Reader *reader) {
    const Node *top = reader->top;
    if (!read_yaml_keys(reader, top, "a suite", keys_of(reader, MAP_SUITE))) {
        return;
    }
    top = reader->top = reader->suite->document = with_files_read(reader, top);
    const char *name = read_yaml_name(reader, node_find(top, "name"));
    if (name) {
        reader->suite->name = name;
    }
    Words program = read_yaml_words(reader, node_find(top, "program"));
    reader->suite->program = program.count ? program.items[0] : NULL;
    read_includes(reader, node_find(top, "includes"));
    read_starter(reader, node_find(top, "starter"));
    const Node *tests = node_find(top, "tests");
    if (!tests || tests->kind != NODE_LIST || tests->count == 0) {
        if (tests || mistakes_met(reader) == 0) {
            mistake(reader, tests ? tests : top,
                    "a suite needs 'tests:' and then a list of them, each starting '- name: ...'");
        }
        return;
    }
    read_tests(reader, tests);
}

Suite *suite_read(Source *file, Sources *sources, FolderLister *list_folder,
                  Diagnostics *diagnostics) {
    Suite *suite = allocate(sizeof *suite);
    const char *slash = strrchr(file->name, '/');
    size_t folder_length = slash ? slash + 1 - file->name : 0;
    suite->folder = arena_copy(&suite->arena, file->name, folder_length);
    suite->name = arena_copy_text(&suite->arena, file->name + folder_length);

    Diagnostics own = {0};
    // The nodes point to their file's name, and are read again when smaller input is tried.
    Source *copy = sources_add(&suite->kept, file->name, file->bytes, file->length);
    Reader reader = {suite,       &suite->arena, sources,
                     list_folder, &own,          .top = document_read(copy, &suite->arena, &own)};
    read_top(&reader);
    map_free(&reader.test_names);
    buffer_free(&reader.mnemonics);
    if (own.error_count > 0) {
        suite_free(suite);
        suite = NULL;
    }
    diagnostics_append(diagnostics, &own);
    diagnostics_free(&own);
    return suite;
}

const char *offered_include(const Suite *suite, const char *path) {
    for (size_t i = 0; i < suite->includes.count; i++) {
        if (strcmp(base_name(suite->includes.items[i]), base_name(path)) == 0) {
            return suite->includes.items[i];
        }
    }
    return NULL;
}

void suite_free(Suite *suite) {
    if (!suite) {
        return;
    }
    for (size_t i = 0; i < suite->tests.count; i++) {
        Plan *plan = (Plan *)suite->tests.items[i].plan;
        teacher_code_free(&plan->fixture);
        map_free(&plan->fixture_labels);
        for (size_t j = 0; j < plan->cases.count; j++) {
            case_free(&plan->cases.items[j]);
        }
        array_free(&plan->cases);
        array_free(&plan->calls);
        array_free(&plan->labels);
        object_free(plan->reference_image);
        map_free(&plan->reference_labels);
    }
    for (size_t i = 0; i < suite->builds.count; i++) {
        teacher_code_free(&suite->builds.items[i]->files);
        array_free(&suite->builds.items[i]->reference);
    }
    map_free(&suite->program_names);
    map_free(&suite->passed_labels);
    array_free(&suite->builds);
    array_free(&suite->tests);
    array_free(&suite->includes);
    array_free(&suite->starter);
    mnemonic_indexes_free(&suite->indexes);
    sources_free(&suite->kept);
    arena_free(&suite->arena);
    free(suite);
}
