// Reads a suite. Most keys may stand at its top, for every test, or in a test, for that one alone.

#include "grade/reader.h"
#include "grade/text.h"

#include <stdlib.h>

// A list is its words. One line of text is cut at its spaces, as a shell would cut it.
static Words read_arguments(Reader *reader, const Node *node) {
    if (!node || node->kind != NODE_SCALAR) {
        return read_yaml_words(reader, node);
    }
    Words words = {0};
    list_allocate(reader->arena, &words, node->text.length);
    char *rest = arena_copy_text(reader->arena, node->text.start);
    for (const char *word; (word = strtok_r(rest, " \n", &rest));) {
        words.items[words.count++] = word;
    }
    return words;
}

static void read_running(Reader *reader, Plan *plan) {
    plan->input = slice_of("");
    read_yaml_lines(reader, node_find(reader->test, "stdin"), &plan->input);
    plan->input_files = read_named_texts(reader, setting(reader, "input_files"));
    plan->call = read_yaml_name(reader, node_find(reader->test, "call"));
    if (!plan->call) {
        Words words = read_arguments(reader, node_find(reader->test, "args"));
        plan->settings.load.arguments = (Names){.items = words.items, .count = words.count};
    }
}

// An instruction counts for about what it takes on a quick computer. That depends on the test, and
// never on the computer or on hilo's options. Less than a whole millisecond over does not count.
static void limit_time(Plan *plan) {
    enum { MILLISECOND = 1000000, PLAIN_STEP = 1, OBSERVED_STEP = 10 };
    Settings *settings = &plan->settings;
    Limits *limits = &settings->load.limits;
    limits->time = (uint64_t)(plan->seconds * 1000 + 0.5) * MILLISECOND + MILLISECOND - 1;
    limits->step_time = settings->is_checked || settings->is_timed ? OBSERVED_STEP : PLAIN_STEP;
}

static void read_test(Reader *reader, const Node *node) {
    Suite *suite = reader->suite;
    if (!read_yaml_keys(reader, node, "a test", reader->test_keys)) {
        return;
    }
    reader->test = node;
    Plan *plan = arena_allocate(reader->arena, sizeof *plan);
    Test test = {.name = read_yaml_name(reader, node_find(node, "name")),
                 .line = node->position.line,
                 .points = 1,
                 .plan = plan};
    if (!test.name) {
        test.name = arena_format(reader->arena, "test %zu", suite->tests.count + 1);
    }
    uint32_t earlier = 0;
    test.repeats_name = map_find(&reader->test_names, slice_of(test.name), &earlier);
    map_set(&reader->test_names, slice_of(test.name), 0);
    read_yaml_amount(reader, setting(reader, "points"), &test.points);
    read_yaml_flag(reader, setting(reader, "hidden"), &test.is_hidden);
    read_settings(reader, plan);
    read_running(reader, plan);
    read_building(reader, plan);
    read_place_values(reader, plan);
    read_expectations(reader, plan);
    limit_time(plan);
    array_push(&suite->tests, test);
    suite->points += test.points;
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
    if (!read_yaml_keys(reader, top, "a suite", keys_of(reader->arena, MAP_SUITE))) {
        return;
    }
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
        if (tests || reader->diagnostics->error_count == 0) {
            mistake(reader, tests ? tests : top,
                    "a suite needs 'tests:' and then a list of them, each starting '- name: ...'");
        }
        return;
    }
    for (size_t i = 0; i < tests->count; i++) {
        read_test(reader, tests->items[i]);
    }
}

Suite *suite_read(Source *file, Sources *sources, Diagnostics *diagnostics) {
    Suite *suite = allocate(sizeof *suite);
    const char *slash = strrchr(file->name, '/');
    size_t folder_length = slash ? slash + 1 - file->name : 0;
    suite->folder = arena_copy(&suite->arena, file->name, folder_length);
    suite->name = arena_copy_text(&suite->arena, file->name + folder_length);

    Diagnostics own = {0};
    Reader reader = {suite,
                     &suite->arena,
                     sources,
                     &own,
                     .top = document_read(file, &suite->arena, &own),
                     .test_keys = keys_of(&suite->arena, MAP_TEST),
                     .limit_keys = keys_of(&suite->arena, MAP_LIMITS),
                     .budget_keys = keys_of(&suite->arena, MAP_BUDGET),
                     .diagnostic_keys = keys_of(&suite->arena, MAP_DIAGNOSTIC)};
    read_top(&reader);
    map_free(&reader.test_names);
    if (own.error_count > 0) {
        suite_free(suite);
        suite = NULL;
    }
    diagnostics_append(diagnostics, &own);
    diagnostics_free(&own);
    return suite;
}

void suite_free(Suite *suite) {
    if (!suite) {
        return;
    }
    for (size_t i = 0; i < suite->tests.count; i++) {
        Plan *plan = (Plan *)suite->tests.items[i].plan;
        teacher_code_free(&plan->fixture);
        map_free(&plan->fixture_labels);
        pattern_free(plan->pattern);
    }
    for (size_t i = 0; i < suite->builds.count; i++) {
        teacher_code_free(&suite->builds.items[i]->files);
    }
    map_free(&suite->program_names);
    map_free(&suite->passed_labels);
    array_free(&suite->builds);
    array_free(&suite->tests);
    array_free(&suite->includes);
    array_free(&suite->starter);
    sources_free(&suite->kept);
    arena_free(&suite->arena);
    free(suite);
}
