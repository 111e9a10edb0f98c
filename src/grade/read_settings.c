// Reads the keys that come from the table of settings, which the command line and the workbench
// share.

#include "grade/reader.h"

// An endless loop costs a few milliseconds, and few exercises come near any of these.
static const Limits TEST_LIMITS = {.steps = 1000000, .memory = 64 << 20, .output = 64 << 10};

// A list in a suite is what an option writes with commas.
static bool read_value(Reader *reader, const Setting *row, const Node *node, Slice *value) {
    if (!node || node->kind != NODE_LIST || !row->form || !strstr(row->form, ",...")) {
        return read_yaml_text(reader, node, value);
    }
    Words words = read_yaml_words(reader, node);
    Buffer list = {0};
    for (size_t i = 0; i < words.count; i++) {
        buffer_format(&list, "%s,", words.items[i]);
    }
    *value = slice_of(arena_copy_text(reader->arena, buffer_text(&list)));
    buffer_free(&list);
    return true;
}

static void set_from(Reader *reader, Settings *settings, const Setting *row, const Node *node) {
    Slice value = {0};
    Buffer problem = {0};
    if (node->kind == NODE_LIST && strcmp(row->key, "env") == 0) { // As --env is given many times.
        for (size_t i = 0; i < node->count; i++) {
            set_from(reader, settings, row, node->items[i]);
        }
    } else if (read_value(reader, row, node, &value) &&
               !settings_set(settings, row, value.start, &problem)) {
        mistake(reader, node, "%s: %s", row->key, buffer_text(&problem));
    }
    buffer_free(&problem);
}

static void read_map(Reader *reader, Settings *settings, const Node *map, SuiteMap kind) {
    for (size_t i = 0; i < setting_count(); i++) {
        Setting row = setting_at(i);
        if (row.step == STEP_TIME) {
            break; // The rest belong in `timing`.
        }
        SuiteKey key = key_of_setting(&row);
        const Node *node = key.maps & kind ? node_find(map, key.name) : NULL;
        if (node && !(key.holds && node->kind == NODE_MAP)) {
            set_from(reader, settings, &row, node);
        }
    }
}

// A test's own `check` chooses the kinds afresh, but keeps the suite's calling convention. The
// kinds from `overrun` on are only hints, until a suite names them or lists what it skips.
static void read_check(Reader *reader, Settings *settings, const Node *node) {
    CheckOptions *check = &settings->check;
    check->only = check->skipped = 0;
    check->hinted = UINT32_MAX << FINDING_OVERRUN;
    if (node && node->kind == NODE_MAP &&
        read_yaml_keys(reader, node, "check", keys_of(reader, MAP_CHECK))) {
        settings->is_checked = true;
        read_map(reader, settings, node, MAP_CHECK);
        if (check->only || (node_find(node, "skip") && !node_find(reader->test, "findings"))) {
            check->hinted = 0;
        }
    }
}

static void read_level(Reader *reader, Plan *plan, const Node *level) {
    const Node *limits = node_find(level, "limits");
    read_map(reader, &plan->settings, level, level == reader->top ? MAP_SUITE : MAP_TEST);
    if (level == reader->top || node_find(level, "check")) {
        read_check(reader, &plan->settings, node_find(level, "check"));
    }
    if (read_yaml_keys(reader, limits, "limits", keys_of(reader, MAP_LIMITS))) {
        read_map(reader, &plan->settings, limits, MAP_LIMITS);
        read_yaml_amount(reader, node_find(limits, "seconds"), &plan->seconds);
    }
}

// A test's `timing` replaces the suite's, and is not added to it.
static void read_timing(Reader *reader, Settings *settings) {
    const Node *node = setting(reader, "timing");
    NamedTexts values = read_named_texts(reader, node);
    Buffer problem = {0};
    for (size_t i = 0; i < values.count; i++, problem.length = 0) {
        const char *value = values.items[i].text.start;
        int truth = find_word("false true", values.items[i].text);
        if (truth >= 0) {
            value = truth ? "on" : "off";
        }
        if (!timing_set(&settings->timing, values.items[i].name, value, &problem)) {
            mistake(reader, node->keys[i], "%s", buffer_text(&problem));
        }
    }
    if (node && !settings_agree(settings, &problem)) {
        mistake(reader, node, "%s", buffer_text(&problem));
    }
    buffer_free(&problem);
}

void read_settings(Reader *reader, Plan *plan) {
    enum { TEST_SECONDS = 10 };
    Settings *settings = &plan->settings;
    *settings = default_settings();
    settings->load.dialect = dialect_settings(DIALECT_SPIM);
    settings->load.limits = TEST_LIMITS;
    plan->seconds = TEST_SECONDS;
    read_level(reader, plan, reader->top);
    read_level(reader, plan, reader->test);
    read_timing(reader, settings);
    // In a suite, `dialect` says how every submission runs. Each is still read in its own syntax.
    settings->build.assembly.has_dialect = false;
}

// ---- Limits that depend on the cases ----

static bool names_limit(const Reader *reader, const char *key) {
    const Node *own = node_find(reader->test, "limits");
    const Node *shared = node_find(reader->top, "limits");
    return (own && node_find(own, key)) || (shared && node_find(shared, key));
}

static size_t expected_length(const Case *test_case) {
    static const char *const KEYS[] = {"stdout", "stderr", "output_files"};
    size_t length = 0;
    for (size_t i = 0; i < test_case->steps.count; i++) {
        for (size_t j = 0; j < COUNT_OF(KEYS); j++) {
            const Node *text = node_find(test_case->steps.items[i].node, KEYS[j]);
            length += text ? text->weight : 0;
        }
    }
    return length;
}

// The default limits are on top of the output that a test expects, of the time that it names,
// and of the work of Linux's loader, which is about 4 million steps for the C++ library.
static void widen_default_limits(const Reader *reader, Plan *plan) {
    enum {
        GAME_STEPS = 2 * STILL_PICTURE_STEPS,
        NANOSECONDS_PER_STEP = 10,
        LOADER_STEPS = 10000000
    };
    Limits *limits = &plan->settings.load.limits;
    size_t length = 0;
    uint64_t time = 0;
    bool is_game = false;
    for (size_t i = 0; i < plan->cases.count; i++) {
        const Case *test_case = &plan->cases.items[i];
        if (expected_length(test_case) > length) {
            length = expected_length(test_case);
        }
        if (test_case->last_time > time) {
            time = test_case->last_time;
        }
        is_game |= test_case->is_game;
    }
    if (!names_limit(reader, "output")) {
        limits->output += length;
    }
    if (!names_limit(reader, "steps")) {
        limits->loader_steps = LOADER_STEPS;
    }
    if (is_game && !names_limit(reader, "steps")) {
        limits->steps = GAME_STEPS + time / NANOSECONDS_PER_STEP;
    }
    if (!names_limit(reader, "seconds")) {
        plan->seconds += 2 * (double)time / 1e9;
    }
}

// An instruction counts for about what it takes on a quick computer. That depends on the test, and
// never on the computer or on hilo's options. Less than a whole millisecond over does not count.
void finish_limits(Reader *reader, Plan *plan) {
    enum { PLAIN_STEP = 1, OBSERVED_STEP = 10 };
    widen_default_limits(reader, plan);
    Settings *settings = &plan->settings;
    Limits *limits = &settings->load.limits;
    limits->time = (uint64_t)(plan->seconds * 1000 + 0.5) * MILLISECOND + MILLISECOND - 1;
    limits->step_time = settings->is_checked || settings->is_timed ? OBSERVED_STEP : PLAIN_STEP;
}

bool test_changes_assembly(const Reader *reader) {
    for (size_t i = 0; i < setting_count(); i++) {
        Setting row = setting_at(i);
        if (row.step == STEP_ASSEMBLE && strcmp(row.key, "dialect") != 0 &&
            node_find(reader->test, row.key)) {
            return true;
        }
    }
    return false;
}
