// Reads one case: its input, and its steps. A test with no `steps` is one step itself. In a test
// that has them, its own `set` makes a step before them, and what it expects makes one after.

#include "grade/reader.h"
#include "grade/text.h"

#include <stdlib.h>

#define EXPECTING_KEYS                                                                             \
    "stdout stdout_matches stderr expect output_files pixels picture digits compare status"

// ---- Times ----

// 250ms or 1.5s.
static uint64_t read_time(Reader *reader, const Node *node, Case *test_case) {
    enum { LATEST = 3600 * 1000 };
    char *unit = NULL;
    double milliseconds = strtod(node->text.start, &unit);
    bool has_number = unit != node->text.start;
    unit += strspn(unit, " ");
    if (strcmp(unit, "s") == 0) {
        milliseconds *= 1000;
    } else if (strcmp(unit, "ms") != 0 && (*unit || milliseconds != 0)) {
        has_number = false;
    }
    if (!has_number || !(milliseconds >= 0 && milliseconds <= LATEST)) {
        mistake(reader, node, "this must be a time of up to an hour, such as 250ms or 1.5s");
        return 0;
    }
    uint64_t time = (uint64_t)(milliseconds * MILLISECOND + 0.5);
    test_case->is_game = true;
    if (time > test_case->last_time) {
        test_case->last_time = time;
    }
    return time;
}

static void read_keys(Reader *reader, Case *test_case) {
    const Node *node = node_find(test_case->node, "keys");
    if (node && node->kind != NODE_MAP) {
        mistake(reader, node, "this must be times with their keys, as in {100ms: w, 1s: q}");
        return;
    }
    list_allocate(reader->arena, &test_case->keys, node ? node->count : 0);
    for (size_t i = 0; node && i < node->count; i++) {
        TimedKeys *keys = &test_case->keys.items[test_case->keys.count++];
        keys->time = read_time(reader, node->keys[i], test_case);
        keys->time_text = node->keys[i]->text.start;
        if (read_yaml_text(reader, node->items[i], &keys->keys) && keys->keys.length == 0) {
            mistake(reader, node->keys[i], "a key is missing here; write the space bar as \" \"");
        }
        if (i > 0 && keys->time < keys[-1].time) {
            mistake(reader, node->keys[i], "this is earlier than %s; put the times in order",
                    keys[-1].time_text);
        }
    }
}

// ---- Steps ----

bool expects_anything(const Node *map) {
    for (size_t i = 0; i < map->count; i++) {
        if (find_word(EXPECTING_KEYS, map->keys[i]->text) >= 0) {
            return true;
        }
    }
    return false;
}

static void read_step_time(Reader *reader, const Plan *plan, Case *test_case, TestStep *step) {
    const Node *node = node_find(step->node, "at");
    if (!node) {
        return;
    }
    step->time = read_time(reader, node, test_case);
    step->time_text = node->text.start;
    if (plan->call) {
        mistake(reader, node, "'at' is for a whole program, and this test calls %s", plan->call);
    }
    const TestStep *last = &test_case->steps.items[test_case->last_action];
    if (last != step && last->action == ACTION_RUN && last->time > step->time) {
        mistake(reader, node, "this is earlier than the step before it, which runs %s%s",
                last->time_text ? "until " : "to the end", last->time_text ? last->time_text : "");
    }
}

// In a test that calls nothing, a step with no time lets the program run to its end.
static Action choose_action(const Plan *plan, const Case *test_case, const TestStep *step) {
    const TestStep *last = &test_case->steps.items[test_case->last_action];
    bool has_ended = last != step && last->action == ACTION_RUN && last->time == NO_LIMIT;
    if (plan->call) {
        return step->call ? ACTION_CALL : ACTION_NONE;
    }
    return has_ended ? ACTION_NONE : ACTION_RUN;
}

static TestStep *add_step(Reader *reader, Case *test_case, const Node *node, size_t number) {
    TestStep *step = &test_case->steps.items[test_case->steps.count++];
    *step = (TestStep){node, number, .time = NO_LIMIT};
    step->hint = read_yaml_name(reader, node_find(node, "hint"));
    return step;
}

static void read_step(Reader *reader, const Plan *plan, Case *test_case, TestStep *step) {
    step->call = read_yaml_name(reader, node_find(step->node, "call"));
    read_step_time(reader, plan, test_case, step);
    step->action = choose_action(plan, test_case, step);
    if (step->action != ACTION_NONE) {
        test_case->last_action = step - test_case->steps.items;
    }
    if (step->number) {
        step->name = read_yaml_name(reader, node_find(step->node, "name"));
        read_yaml_lines(reader, node_find(step->node, "stdin"), &step->input);
        if (!step->call && node_find(step->node, "args")) {
            mistake(reader, node_find(step->node, "args"), "a step with 'args' needs 'call:'");
        }
    }
    read_step_places(reader, plan, step);
    for (size_t i = 0; !plan->call && step->number > 1 && i < step->set.count; i++) {
        if (room_for(&step->set.items[i].value)) {
            mistake(reader, node_find(step->node, "set"),
                    "a running program has no room for new data; give it a label under 'data'");
        }
    }
    read_step_expectations(reader, plan, step);
}

static void note_names_to_be_saved(Reader *reader, const Node *steps) {
    for (size_t i = 0; i < item_count(steps); i++) {
        const Node *save = node_find(item_at(steps, i), "save");
        for (size_t j = 0; save && save->kind == NODE_MAP && j < save->count; j++) {
            map_set(&reader->saved, save->keys[j]->text, false);
        }
    }
}

static void read_steps(Reader *reader, const Plan *plan, Case *test_case, const Node *steps) {
    const Node *test = test_case->node;
    for (size_t i = 0; i < test->count; i++) {
        Slice key = test->keys[i]->text;
        if (find_word(plan->call ? "call stack at args" : "call stack at", key) >= 0) {
            mistake(reader, test->keys[i], "this test has steps, so put '%s' in one of them",
                    key.start);
        }
    }
    if (item_count(steps) == 0 || steps->kind == NODE_SCALAR) {
        mistake(reader, steps,
                "steps is a list, as in [{call: push, args: [5]}, {call: pop}]; "
                "the most instructions go in limits: {steps: N}");
        return;
    }
    note_names_to_be_saved(reader, steps);
    if (node_find(test, "set")) {
        const Node *set = node_pair(reader->arena, test, "set", node_find(test, "set"));
        read_step_places(reader, plan, add_step(reader, test_case, set, 0));
    }
    for (size_t i = 0; i < item_count(steps); i++) {
        const Node *node = item_at(steps, i);
        if (read_yaml_keys(reader, node, "a step", keys_of(reader, MAP_STEP))) {
            read_step(reader, plan, test_case, add_step(reader, test_case, node, i + 1));
        }
    }
    if (expects_anything(test) || (plan->fault && !plan->call)) {
        const Node *rest = node_with(reader->arena, test, "set", NULL);
        read_step(reader, plan, test_case, add_step(reader, test_case, rest, 0));
    }
}

// ---- The case ----

// A list is its words. One line of text is cut at its spaces, as a shell would cut it.
static Words read_program_arguments(Reader *reader, const Node *node) {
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

Case read_case(Reader *reader, const Plan *plan, const Node *node) {
    const Node *test = reader->test;
    const Node *steps = node_find(node, "steps");
    Case test_case = {node, .input = slice_of(""), .status = NO_LIMIT};
    size_t errors = mistakes_met(reader);
    reader->test = node;
    read_yaml_lines(reader, node_find(node, "stdin"), &test_case.input);
    test_case.input_files = read_named_texts(reader, setting(reader, "input_files"));
    if (!plan->call) {
        test_case.arguments = read_program_arguments(reader, node_find(node, "args"));
    }
    read_keys(reader, &test_case);
    read_yaml_count(reader, node_find(node, "status"), UINT8_MAX, &test_case.status);
    list_allocate(reader->arena, &test_case.steps, item_count(steps) + 2);
    if (steps) {
        test_case.hint = read_yaml_name(reader, node_find(node, "hint"));
        read_steps(reader, plan, &test_case, steps);
    } else {
        read_step(reader, plan, &test_case, add_step(reader, &test_case, node, 0));
    }
    if (plan->call && mistakes_met(reader) == errors &&
        test_case.steps.items[test_case.last_action].action != ACTION_CALL) {
        mistake(reader, steps ? steps : node, "another case calls %s, but this one calls nothing",
                plan->call);
    }
    map_free(&reader->saved);
    reader->test = test;
    return test_case;
}

void case_free(const Case *test_case) {
    for (size_t i = 0; i < test_case->steps.count; i++) {
        pattern_free(test_case->steps.items[i].pattern);
    }
}
