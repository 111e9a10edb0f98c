// Says what a test did, at the top of the feedback on its failure.

#include "grade/secrets.h"
#include "grade/text.h"
#include "grade/trial.h"

enum { MOST_DATA_LINES = 6, MOST_STEPS_SHOWN = 8, MOST_KEYS_SHOWN = 12 };

// The fixture also has the code of stubs.
static void append_data_lines(Buffer *out, const char *text) {
    bool is_data = false;
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        Slice line = {text, length};
        if (slice_is(line, ".data") || slice_is(line, ".text")) {
            is_data = slice_is(line, ".data");
        } else if (is_data && length) {
            buffer_append(out, text, length);
            buffer_append_byte(out, '\n');
        }
    }
}

static void describe_data(Buffer *out, const Plan *plan) {
    enum { WIDEST = 100 };
    Buffer all = {0};
    Buffer allowed = {0};
    append_data_lines(&all, plan->fixture_text ? plan->fixture_text : "");
    append_data_without_secrets(&allowed, plan, buffer_text(&all));
    const char *text = buffer_text(&allowed);
    for (size_t shown = 0; *text && shown <= MOST_DATA_LINES; shown++) {
        size_t length = strcspn(text, "\n");
        Slice line = {text, least(length, WIDEST)};
        buffer_append_text(out, "  ");
        buffer_append_printable(out, shown < MOST_DATA_LINES ? line : slice_of("..."));
        buffer_append_text(out, length > WIDEST ? "...\n" : "\n");
        text += length + strspn(text + length, "\n");
    }
    buffer_free(&all);
    buffer_free(&allowed);
}

// Each of these goes on with a list, and leaves `joint` as what goes before its next item.

static void describe_input(Buffer *out, Slice input, const char **joint) {
    if (input.length) {
        buffer_format(out, "%sthe input ", *joint);
        quote_text(out, input);
        *joint = ", ";
    }
}

static void describe_values(Buffer *out, const TestStep *step, const char **joint) {
    for (size_t i = 0; i < step->set.count; i++, *joint = ", ") {
        const PlaceValue *entry = &step->set.items[i];
        buffer_format(out, "%s%s = %s", *joint, entry->place.name, entry->value.written);
    }
    describe_input(out, step->input, joint);
}

static void describe_world(Buffer *out, const Trial *trial, const char **joint) {
    const Case *test_case = trial->test_case;
    for (size_t i = 0; i < test_case->arguments.count; i++, *joint = ", ") {
        buffer_format(out, "%s%s", i ? "" : *joint, i ? " " : "the arguments ");
        quote_text(out, slice_of(test_case->arguments.items[i]));
    }
    describe_input(out, test_case->input, joint);
    for (size_t i = 0; test_case->space && i < test_case->input_files.count; i++, *joint = ", ") {
        buffer_format(out, "%s%s = ", *joint, test_case->input_files.items[i].name);
        quote_text(out, test_case->input_files.items[i].text);
    }
    for (size_t i = 0; i < trial->game.next_keys; i++, *joint = ", ") {
        const TimedKeys *keys = &test_case->keys.items[i];
        buffer_format(out, "%s%s", *joint, i ? "" : "the keys ");
        if (i == MOST_KEYS_SHOWN) {
            buffer_append_text(out, "...");
            break;
        }
        quote_text(out, keys->keys);
        buffer_format(out, " at %s", keys->time_text);
    }
    for (size_t i = 0; i < trial->plan->stubs.count; i++, *joint = ", ") {
        buffer_format(out, "%sa stub for %s", *joint, trial->plan->stubs.items[i]);
    }
}

static void describe_action(Buffer *out, const TestStep *step, const char **joint) {
    *joint = " with ";
    if (step->action == ACTION_CALL) {
        buffer_format(out, "called %s", step->call);
    } else if (step->action == ACTION_RUN) {
        buffer_format(out, "ran the program%s%s", step->time_text ? " until " : "",
                      step->time_text ? step->time_text : "");
    } else {
        buffer_append_text(out, step->set.count ? "set" : "looked at the results");
        *joint = step->set.count ? " " : " with ";
    }
    describe_values(out, step, joint);
}

static void describe_steps(Buffer *out, const Trial *trial) {
    const TestStep *step = trial->test_case->steps.items;
    if (trial->step - step >= MOST_STEPS_SHOWN) {
        step = trial->step - (MOST_STEPS_SHOWN - 1);
        buffer_append_text(out, "...\n");
    }
    for (; step <= trial->step; step++) {
        const char *joint = NULL;
        if (step->name) {
            buffer_format(out, "step %zu (%s): ", step->number, step->name);
        } else if (step->number) {
            buffer_format(out, "step %zu: ", step->number);
        } else {
            buffer_append_text(out, step == trial->test_case->steps.items ? "first: " : "last: ");
        }
        describe_action(out, step, &joint);
        for (size_t i = 0; step < trial->step && i < step->savings.count; i++) {
            const Saving *saving = &step->savings.items[i];
            buffer_format(out, "%s %s as %s", i ? "," : "; saved", saving->place.name,
                          saving->name);
        }
        buffer_append_byte(out, '\n');
    }
}

void describe_case(Buffer *out, const Trial *trial) {
    const char *joint = "the test has ";
    size_t start = out->length;
    bool has_steps = node_find(trial->test_case->node, "steps") != NULL;
    if (!has_steps) {
        describe_action(out, trial->step, &joint);
    }
    describe_world(out, trial, &joint);
    buffer_append_text(out, out->length > start ? "\n" : "");
    if (has_steps) {
        describe_steps(out, trial);
    }
    describe_data(out, trial->plan);
}
