// Makes the cases of a test: one for each item of `cases`, and one for each random input.

#include "grade/random_input.h"

enum { DEFAULT_REPEAT = 20, MOST_REPEATS = 10000 };

// ---- What the program must have ----

void find_calls(Plan *plan, const Node *test) {
    const Node *call = node_find(test, "call");
    if (call && call->text.length &&
        !has_word(&(Words){plan->calls.items, plan->calls.count}, call->text.start)) {
        array_push(&plan->calls, call->text.start);
        plan->call = plan->calls.items[0];
    }
    const Node *lists[] = {node_find(test, "steps"), node_find(test, "cases")};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < item_count(lists[i]); j++) {
            find_calls(plan, item_at(lists[i], j));
        }
    }
}

typedef struct {
    Plan *plan;
    Map *passed;
    Map seen; // The labels that are listed already, and the names that are saved.
    bool is_passed;
} LabelFinder;

static void need_label(LabelFinder *finder, const char *name, bool may_be_letter) {
    if (name && !slice_starts_with(slice_of(name), "$arg") && !has_name(&finder->seen, name)) {
        map_set(&finder->seen, slice_of(name), 0);
        array_push(&finder->plan->labels, (NeededLabel){name, may_be_letter});
    }
}

static void need_place(LabelFinder *finder, const TestPlace *place) {
    need_label(finder, place->address.label, false);
    for (size_t i = 0; i < place->hops.count; i++) {
        need_label(finder, place->hops.items[i].label, false);
    }
}

static void need_value(LabelFinder *finder, const TestValue *value) {
    for (size_t i = 0; !value->may_be_label && i < value->values.count; i++) {
        SymbolicValue item = value->values.items[i];
        if (item.inner) {
            need_value(finder, item.inner);
        }
        need_label(finder, item.label, item.label && !item.label[1] && !item.bits);
        if (item.label && finder->is_passed && fixture_defines(finder->plan, item.label)) {
            finder->plan->passes_data = true;
            map_set(finder->passed, slice_of(item.label), 0);
        }
    }
    for (size_t i = 0; i < value->parts.count; i++) {
        need_value(finder, &value->parts.items[i]);
    }
}

static void need_entries(LabelFinder *finder, const PlaceValues *entries, bool are_passed) {
    finder->is_passed = are_passed;
    for (size_t i = 0; i < entries->count; i++) {
        need_place(finder, &entries->items[i].place);
        need_value(finder, &entries->items[i].value);
    }
}

static void need_step(LabelFinder *finder, const TestStep *step) {
    need_entries(finder, &step->set, true);
    need_entries(finder, &step->expect, false);
    for (size_t i = 0; i < step->compared.count; i++) {
        need_place(finder, &step->compared.items[i].place);
    }
    for (size_t i = 0; i < step->savings.count; i++) {
        need_place(finder, &step->savings.items[i].place);
        map_set(&finder->seen, slice_of(step->savings.items[i].name), 0);
    }
}

// Every submission would fail for want of such a label.
static void warn_of_misspelt_names(Reader *reader, const Plan *plan) {
    const Case *first = plan->cases.items;
    for (size_t i = 0; plan->cases.count && first->steps.count > 1 && i < plan->labels.count; i++) {
        const char *label = plan->labels.items[i].name;
        Suggestion suggestion = {.misspelt = slice_of(label)};
        for (size_t j = 0; j < first->steps.count; j++) {
            for (size_t k = 0; k < first->steps.items[j].savings.count; k++) {
                suggestion_offer(&suggestion, first->steps.items[j].savings.items[k].name);
            }
        }
        if (suggestion.best && i >= plan->calls.count && !fixture_defines(plan, label)) {
            report_warning(reader->diagnostics, plan->node->position,
                           "no step saves %s, so it is taken as a label; did you mean %s?", label,
                           suggestion.best);
        }
    }
}

static void find_labels(Reader *reader, Plan *plan) {
    LabelFinder finder = {plan, .passed = &reader->suite->passed_labels};
    for (size_t i = 0; i < plan->calls.count; i++) {
        array_push(&plan->labels, (NeededLabel){.name = plan->calls.items[i]});
    }
    for (size_t i = 0; i < plan->cases.count; i++) {
        for (size_t j = 0; j < plan->cases.items[i].steps.count; j++) {
            need_step(&finder, &plan->cases.items[i].steps.items[j]);
        }
    }
    map_free(&finder.seen);
}

// ---- Random cases ----

// The name is part of it, so that a visible test does not give away a hidden one's input.
static uint64_t choose_seed(Reader *reader, const Test *test) {
    uint64_t seed = 0;
    read_yaml_count(reader, setting(reader, "seed"), INT64_MAX, &seed);
    for (const char *letter = test->name; *letter; letter++) {
        seed = seed * 1000003 + (uint8_t)*letter;
    }
    return (seed * 2 + test->is_hidden) * 1000003 + test->plan->cases.count;
}

static void add_random_cases(Reader *reader, Plan *plan, const Test *test,
                             const InputSpace *space) {
    const Node *repeat = node_find(space->test, "repeat");
    uint64_t count = DEFAULT_REPEAT;
    read_yaml_count(reader, repeat, MOST_REPEATS, &count);
    if (count == 0) {
        mistake(reader, repeat, "this must be at least 1");
        return;
    }
    // Each case also has its own copy of the steps.
    const Node *steps = node_find(space->test, "steps");
    reader->values_drawn += count * (space->size + (steps ? steps->weight / 16 : 0) + 8);
    if (reader->values_drawn > MOST_VALUES_DRAWN) {
        mistake(reader, repeat ? repeat : space->test,
                "this takes the suite past its limit of about a million random values");
        return;
    }
    size_t errors = mistakes_met(reader);
    const int64_t **samples = draw_samples(space, choose_seed(reader, test), count, reader->arena);
    for (size_t i = 0; i < count && mistakes_met(reader) == errors; i++) {
        Case drawn = read_case(reader, plan, test_with_sample(space, samples[i], reader->arena));
        drawn.space = space;
        drawn.sample = samples[i];
        array_push(&plan->cases, drawn);
    }
}

// ---- Any case ----

static bool any_step_expects(const Node *test) {
    const Node *steps = node_find(test, "steps");
    for (size_t i = 0; i < item_count(steps); i++) {
        const Node *step = item_at(steps, i);
        if (step->kind == NODE_MAP && expects_anything(step)) {
            return true;
        }
    }
    return expects_anything(test);
}

static void add_cases(Reader *reader, Plan *plan, const Test *test, const Node *node) {
    size_t errors = mistakes_met(reader);
    bool is_silent = plan->build->reference.count && !any_step_expects(node) && !plan->fault &&
                     !plan->findings.count;
    if (is_silent && !plan->call && !node_find(node, "steps")) {
        const char *result = node_find(node, "at") ? "picture" : "stdout";
        node = node_with(reader->arena, node, "compare",
                         node_plain(reader->arena, node, "%s", result));
        is_silent = false;
    }
    const InputSpace *space = read_input_space(reader, node);
    if (mistakes_met(reader) > errors) {
        return;
    }
    if (space && is_silent && !plan->settings.is_checked) {
        mistake(reader, node, "say which results must be the reference's, as in compare: [$v0]");
    } else if (space) {
        add_random_cases(reader, plan, test, space);
    } else {
        array_push(&plan->cases, read_case(reader, plan, node));
    }
    if (!space && node_find(node, "repeat") && mistakes_met(reader) == errors) {
        mistake(reader, node_find(node, "repeat"),
                "every run would be the same; give it random input, as in {random: [1, 100]}");
    }
}

void read_cases(Reader *reader, Plan *plan, const Test *test) {
    const Node *cases = node_find(plan->node, "cases");
    if (!cases) {
        add_cases(reader, plan, test, plan->node);
    } else if (item_count(cases) == 0) {
        mistake(reader, cases, "cases needs at least one, as in [{args: [1], expect: {$v0: 1}}]");
    }
    const Node *common = cases ? node_with(reader->arena, plan->node, "cases", NULL) : NULL;
    for (size_t i = 0; i < item_count(cases); i++) {
        const Node *own = item_at(cases, i);
        if (read_yaml_keys(reader, own, "a case", keys_of(reader, MAP_CASE))) {
            add_cases(reader, plan, test, node_merged(reader->arena, common, own));
        }
    }
    find_labels(reader, plan);
    warn_of_misspelt_names(reader, plan);
}
