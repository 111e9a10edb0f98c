// Results as JSON: hilo's own report, and the results.json that Gradescope reads.

#include "cli/grading/grading.h"

#include <stdlib.h>

static json_t *json_points(double points) {
    json_int_t whole = (json_int_t)points;
    return (double)whole == points ? json_integer(whole) : json_real(points);
}

static void append_value(Buffer *out, json_t *value) {
    char *text = json_dumps(value, JSON_REAL_PRECISION(10));
    buffer_append_text(out, text);
    free(text);
    json_decref(value);
}

// ---- --report ----

static void open_report(Buffer *out, const Work *work) {
    (void)work;
    buffer_append_text(out, "{\"submissions\": [");
}

static json_t *describe_student(const Student *student) {
    return student ? json_pack("{s:o, s:o, s:b}", "name", json_text(student->person), "id",
                               json_text(student->id), "late", student->is_late)
                   : NULL;
}

// Adds its mix to the total.
static json_t *describe_test(const Result *result, size_t index, Mix *total) {
    const Verdict *verdict = &result->marks->verdicts[index];
    const char *name = result->job->suite->suite->tests.items[index].name;
    Buffer feedback = {0};
    format_feedback(&feedback, result, index);
    json_t *test = json_pack("{s:o, s:b, s:o}", "name", json_text(name), "passed", verdict->passed,
                             "message", json_text(buffer_text(&feedback)));
    buffer_free(&feedback);
    if (verdict->mix) {
        json_object_set_new(test, "mix", describe_mix(verdict->mix));
        for (size_t i = 0; i < OPERATION_COUNT; i++) {
            total->counts[i] += verdict->mix->counts[i];
        }
    }
    if (verdict->mix && verdict->cost != NO_LIMIT) {
        json_object_set_new(test, "cost", json_integer((json_int_t)verdict->cost));
    }
    return test;
}

static void add_to_report(Buffer *out, const Result *result) {
    const Suite *suite = result->job->suite->suite;
    json_t *tests = json_array();
    Mix total = {0};
    for (size_t i = 0; i < suite->tests.count; i++) {
        json_array_append_new(tests, describe_test(result, i, &total));
    }
    buffer_append_text(out, result->is_first ? "\n" : ",\n");
    Buffer notes = {0};
    feedback_format(&notes, &result->marks->feedback);
    append_value(out,
                 json_pack("{s:o, s:o*, s:o, s:o, s:o, s:o, s:o*}", "name",
                           json_text(result->job->name), "student",
                           describe_student(result->job->student), "points",
                           json_points(result->marks->points), "possible",
                           json_points(suite->points), "tests", tests, "mix", describe_mix(&total),
                           "notes", notes.length ? json_text(buffer_text(&notes)) : NULL));
    buffer_free(&notes);
}

static void close_report(Buffer *out, const Work *work, const Totals *totals) {
    buffer_append_text(out, "\n]");
    if (work->class.download) {
        json_t *summary = json_array();
        for (size_t i = 0; i < totals->passes.count; i++) {
            const Test *test = &work->suites.items[0].suite->tests.items[i];
            json_array_append_new(summary,
                                  json_pack("{s:o, s:I}", "name", json_text(test->name), "passed",
                                            (json_int_t)totals->passes.items[i]));
        }
        buffer_append_text(out, ",\n\"summary\": ");
        append_value(out, summary);
    }
    buffer_append_text(out, "}\n");
}

const Format JSON_FORMAT = {open_report, add_to_report, close_report};

// ---- --gradescope ----

// Gradescope marks one submission at a time. The tests of several go into one list, by name.
static void open_gradescope(Buffer *out, const Work *work) {
    (void)work;
    buffer_append_text(out, "{\"test_output_format\": \"text\", \"test_name_format\": \"text\", "
                            "\"tests\": [");
}

// The submission's notes go with the first test that the student can see.
static size_t test_for_notes(const Suite *suite) {
    for (size_t i = 0; i < suite->tests.count; i++) {
        if (!suite->tests.items[i].is_hidden) {
            return i;
        }
    }
    return 0;
}

static void add_to_gradescope(Buffer *out, const Result *result) {
    const Suite *suite = result->job->suite->suite;
    size_t noted = test_for_notes(suite);
    for (size_t i = 0; i < suite->tests.count; i++) {
        const Test *test = &suite->tests.items[i];
        const Verdict *verdict = &result->marks->verdicts[i];
        Buffer name = {0};
        if (result->work->jobs.count > 1) {
            buffer_format(&name, "%s: ", result->job->name);
        }
        buffer_append_text(&name, test->name);
        Buffer output = {0};
        if (i == noted) {
            feedback_format(&output, &result->marks->feedback);
        }
        buffer_append_text(&output, verdict->message);
        buffer_append_text(out, result->is_first && i == 0 ? "\n" : ",\n");
        append_value(out, json_pack("{s:o, s:o, s:o, s:s, s:o, s:s}", "name",
                                    json_text(buffer_text(&name)), "score",
                                    json_points(verdict->passed ? test->points : 0), "max_score",
                                    json_points(test->points), "status",
                                    verdict->passed ? "passed" : "failed", "output",
                                    json_text(buffer_text(&output)), "visibility",
                                    test->is_hidden ? "after_published" : "visible"));
        buffer_free(&name);
        buffer_free(&output);
    }
}

static void close_gradescope(Buffer *out, const Work *work, const Totals *totals) {
    (void)work;
    buffer_append_text(out, "\n], \"score\": ");
    format_points(out, totals->points);
    buffer_append_text(out, "}\n");
}

const Format GRADESCOPE_FORMAT = {open_gradescope, add_to_gradescope, close_gradescope};
