// Reads a suite. Most keys may stand at its top, for every test, or in a test, for that one alone.

#include "grade/reader.h"
#include "grade/text.h"

#include <stdlib.h>

#define SHARED_KEYS                                                                                \
    "program files archive shared handler delay_slots big_endian bare text_base data_base entry "  \
    "writable_text library forbid data stubs dialect limits budget timing check whitespace "       \
    "tolerance "                                                                                   \
    "bitmap colours input_files points hidden"

static const char SUITE_KEYS[] = "tests name description includes " SHARED_KEYS;
static const char TEST_KEYS[] =
    "name description stdin args call set stack stdout stdout_matches stderr status expect "
    "output_files fault findings pixels picture " SHARED_KEYS;

// An endless loop costs a few milliseconds, and few exercises come near any of these.
static const Limits TEST_LIMITS = {.steps = 1000000, .memory = 64 << 20, .output = 64 << 10};
enum { TEST_SECONDS = 10 };

static void read_limits(Reader *reader, const Node *limits, Plan *plan) {
    if (read_yaml_keys(reader, limits, "limits", "steps memory output seconds")) {
        read_yaml_count(reader, node_find(limits, "steps"), INT64_MAX, &plan->limits.steps);
        read_yaml_size(reader, node_find(limits, "memory"), &plan->limits.memory);
        read_yaml_size(reader, node_find(limits, "output"), &plan->limits.output);
        read_yaml_amount(reader, node_find(limits, "seconds"), &plan->seconds);
    }
}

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

// The default limit on output is on top of this.
static size_t expected_length(const Node *test) {
    static const char *const KEYS[] = {"stdout", "stderr", "output_files"};
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        length += node_find(test, KEYS[i]) ? node_find(test, KEYS[i])->weight : 0;
    }
    return length;
}

static void read_running(Reader *reader, Plan *plan) {
    int dialect =
        read_yaml_choice(reader, setting(reader, "dialect"), "a dialect", "spim mars gnu auto");
    plan->dialect_is_automatic = dialect == DIALECT_COUNT;
    plan->dialect = dialect < 0 || dialect == DIALECT_COUNT ? DIALECT_SPIM : dialect;
    read_yaml_flag(reader, setting(reader, "writable_text"), &plan->writable_text);
    plan->limits = TEST_LIMITS;
    plan->limits.output += expected_length(reader->test);
    plan->seconds = TEST_SECONDS;
    read_limits(reader, node_find(reader->top, "limits"), plan);
    read_limits(reader, node_find(reader->test, "limits"), plan);
    plan->input = slice_of("");
    read_yaml_lines(reader, node_find(reader->test, "stdin"), &plan->input);
    plan->input_files = read_named_texts(reader, setting(reader, "input_files"));
    plan->call = read_yaml_name(reader, node_find(reader->test, "call"));
    if (!plan->call) {
        plan->arguments = read_arguments(reader, node_find(reader->test, "args"));
    }
}

static void read_test(Reader *reader, const Node *node) {
    Suite *suite = reader->suite;
    if (!read_yaml_keys(reader, node, "a test", TEST_KEYS)) {
        return;
    }
    reader->test = node;
    Plan *plan = arena_allocate(reader->arena, sizeof *plan);
    Test test = {
        .name = read_yaml_name(reader, node_find(node, "name")), .points = 1, .plan = plan};
    if (!test.name) {
        test.name = arena_format(reader->arena, "test %zu", suite->tests.count + 1);
    }
    uint32_t earlier = 0;
    test.repeats_name = map_find(&reader->test_names, slice_of(test.name), &earlier);
    map_set(&reader->test_names, slice_of(test.name), 0);
    read_yaml_amount(reader, setting(reader, "points"), &test.points);
    read_yaml_flag(reader, setting(reader, "hidden"), &test.is_hidden);
    read_running(reader, plan);
    read_building(reader, plan);
    read_place_values(reader, plan);
    read_expectations(reader, plan);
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

static void read_top(Reader *reader) {
    const Node *top = reader->top;
    if (!read_yaml_keys(reader, top, "a suite", SUITE_KEYS)) {
        return;
    }
    const char *name = read_yaml_name(reader, node_find(top, "name"));
    if (name) {
        reader->suite->name = name;
    }
    Words program = read_yaml_words(reader, node_find(top, "program"));
    reader->suite->program = program.count ? program.items[0] : NULL;
    read_includes(reader, node_find(top, "includes"));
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
    Reader reader = {suite, &suite->arena, sources, &own,
                     .top = document_read(file, &suite->arena, &own)};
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
    arena_free(&suite->arena);
    free(suite);
}
