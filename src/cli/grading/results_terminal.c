// Results for people. One submission gets a line for each test; a class, or a folder of suites, a
// line for each of those. A student's feedback file is like the first.

#include "cli/grading/grading.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_NAMES_LISTED = 3 };

void format_points(Buffer *out, double points) {
    buffer_format(out, "%.10g", points);
}

// ---- Feedback ----

static void format_path(Buffer *out, const char *path) {
    buffer_append_text(out, *path == '-' ? " ./" : " ");
    format_shell_word(out, path);
}

static const Test *numbered_test(const Suite *suite, const char *text) {
    char *rest = NULL;
    size_t number = strtoul(text, &rest, 10);
    bool is_number = isdigit((unsigned char)*text) && !*rest && number - 1 < suite->tests.count;
    return is_number ? &suite->tests.items[number - 1] : NULL;
}

void format_feedback(Buffer *out, const Result *result, size_t test) {
    const Suite *suite = result->job->suite->suite;
    const Test *tests = suite->tests.items;
    buffer_append_text(out, result->marks->verdicts[test].message);
    if (result->marks->verdicts[test].passed || !result->marks->verdicts[test].ran ||
        result->is_for_student) {
        return;
    }
    buffer_append_text(out, "\nto debug it: hilo test");
    format_path(out, result->job->suite->path);
    if (result->job->student) {
        buffer_append_text(out, " --class");
        format_path(out, result->job->path);
        format_path(out, result->job->name);
    } else if (result->job->path) {
        format_path(out, result->job->path);
    }
    buffer_append_text(out, tests[test].is_hidden ? " --show-hidden --debug " : " --debug ");
    if (!tests[test].repeats_name && !numbered_test(suite, tests[test].name) &&
        shell_can_quote(tests[test].name)) {
        format_shell_word(out, tests[test].name);
    } else {
        buffer_format(out, "%zu", test + 1);
    }
}

const Test *find_test(const Suite *suite, const char *name) {
    const Test *numbered = numbered_test(suite, name);
    if (numbered || !suite->tests.items) {
        return numbered;
    }
    for (size_t i = 0; i < suite->tests.count; i++) {
        if (strcmp(suite->tests.items[i].name, name) == 0) {
            return &suite->tests.items[i];
        }
    }
    return NULL;
}

// ---- Lines ----

static void format_outcome(Buffer *out, const Result *result, bool passed) {
    const char *word = passed ? "pass" : "FAIL";
    if (result->has_colour) {
        buffer_format(out, "\033[1;%dm%s\033[0m  ", passed ? 32 : 31, word);
    } else {
        buffer_format(out, "%s  ", word);
    }
}

static void format_indented(Buffer *out, const char *text, int indent) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        buffer_append_repeated(out, ' ', indent);
        buffer_append_printable(out, (Slice){text, length});
        buffer_append_byte(out, '\n');
        text += length + (text[length] == '\n');
    }
}

// A submission that does not assemble fails every test for one reason, which is shown once.
static void format_tests(Buffer *out, const Result *result, bool shows_passes, int indent) {
    const Suite *suite = result->job->suite->suite;
    const char *previous = "";
    for (size_t i = 0; i < suite->tests.count; i++) {
        const Verdict *verdict = &result->marks->verdicts[i];
        if (verdict->passed && !shows_passes) {
            continue;
        }
        buffer_append_repeated(out, ' ', indent);
        format_outcome(out, result, verdict->passed);
        buffer_append_printable(out, slice_of(suite->tests.items[i].name));
        bool is_repeat = !verdict->ran && !verdict->passed && !strcmp(verdict->message, previous);
        buffer_append_text(out, is_repeat ? " (for the same reason)\n" : "\n");
        previous = verdict->message;
        if (!is_repeat) {
            Buffer feedback = {0};
            format_feedback(&feedback, result, i);
            format_indented(out, buffer_text(&feedback), indent + (int)strlen("FAIL  "));
            buffer_free(&feedback);
        }
    }
}

static void format_score(Buffer *out, const Result *result) {
    const Suite *suite = result->job->suite->suite;
    buffer_append_printable(out, slice_of(result->job->name));
    buffer_append_text(out, ": ");
    format_points(out, result->marks->points);
    buffer_append_text(out, " of ");
    format_points(out, suite->points);
    buffer_append_text(out, suite->points == 1 ? " point" : " points");
    if (result->job->student && result->job->student->is_late) {
        buffer_append_text(out, ", handed in late");
    }
}

static void format_failed_names(Buffer *out, const Result *result) {
    const Suite *suite = result->job->suite->suite;
    if (result->problem && result->marks->failures > 0) {
        buffer_append_text(out, " (");
        buffer_append_printable(out, slice_of(result->problem));
        buffer_append_byte(out, ')');
        return;
    }
    size_t listed = 0;
    for (size_t i = 0; i < suite->tests.count && listed < MOST_NAMES_LISTED; i++) {
        if (!result->marks->verdicts[i].passed) {
            buffer_append_text(out, listed++ ? "; " : " (failed: ");
            buffer_append_printable(out, slice_of(suite->tests.items[i].name));
        }
    }
    if (result->marks->failures > listed) {
        buffer_format(out, "; and %zu more", result->marks->failures - listed);
    }
    buffer_append_text(out, listed ? ")" : "");
}

// A guess could give the wrong mark, so the teacher sees it even in a class's short list.
static void format_notes(Buffer *out, const Result *result, bool shows_clashes) {
    Buffer notes = {0};
    notes_format(&notes, &result->marks->feedback.guesses);
    if (shows_clashes) {
        notes_format(&notes, &result->marks->feedback.clashes);
    }
    format_indented(out, buffer_text(&notes), (int)strlen("FAIL  "));
    buffer_free(&notes);
}

// ---- A feedback file ----

void format_student_feedback(Buffer *out, const Result *result) {
    Result own = *result;
    own.is_for_student = true;
    own.has_colour = false;
    const char *title = result->job->suite->suite->name;
    if (title && *title) {
        format_indented(out, title, 0);
    }
    format_score(out, &own);
    buffer_append_text(out, "\n\n");
    Buffer notes = {0};
    feedback_format(&notes, &result->marks->feedback);
    format_indented(out, buffer_text(&notes), 0);
    buffer_append_text(out, notes.length ? "\n" : "");
    buffer_free(&notes);
    format_tests(out, &own, true, 0);
    coverage_format(out, &result->marks->coverage, result->sources);
}

// ---- The terminal ----

static void open_terminal(Buffer *out, const Work *work) {
    size_t count = work->class.students.count;
    if (work->class.download && work->is_class) {
        buffer_format(out, "%zu student%s, %s\n\n", count, count == 1 ? "" : "s",
                      describe_layout(work->class.layout));
    }
}

static void add_to_terminal(Buffer *out, const Result *result) {
    const Work *work = result->work;
    if (!work->is_class && work->suites.count == 1) {
        format_tests(out, result, true, 0);
        buffer_append_byte(out, '\n');
        feedback_format(out, &result->marks->feedback);
        coverage_format(out, &result->marks->coverage, result->sources);
        format_score(out, result);
        buffer_append_byte(out, '\n');
        return;
    }
    bool shows_details = result->is_verbose || !work->is_class;
    format_outcome(out, result, result->marks->failures == 0);
    format_score(out, result);
    if (!shows_details) {
        format_failed_names(out, result);
    }
    buffer_append_byte(out, '\n');
    format_notes(out, result, shows_details);
    if (shows_details) {
        format_tests(out, result, result->is_verbose, 2);
    }
    coverage_format(out, &result->marks->coverage, result->sources);
}

static void format_passes(Buffer *out, const Work *work, const Totals *totals) {
    buffer_append_text(out, totals->passes.count ? "\nPassed        Test\n" : "");
    for (size_t i = 0; i < totals->passes.count; i++) {
        size_t passes = totals->passes.items[i];
        buffer_format(out, "%6zu  %3zu%%  ", passes, 100 * passes / work->jobs.count);
        buffer_append_printable(out, slice_of(work->suites.items[0].suite->tests.items[i].name));
        buffer_append_byte(out, '\n');
    }
}

static void close_terminal(Buffer *out, const Work *work, const Totals *totals) {
    if (work->is_class) {
        format_passes(out, work, totals);
        buffer_format(out, "\n%zu of %zu submissions passed every test", totals->perfect_jobs,
                      work->jobs.count);
        if (totals->possible > 0) {
            buffer_format(out, "; the mean mark is %.0f%%",
                          100 * totals->points / totals->possible);
        }
        buffer_append_byte(out, '\n');
    } else if (work->suites.count > 1) {
        buffer_format(out, "\n%zu suites: %zu tests passed, %zu failed\n", work->jobs.count,
                      totals->tests - totals->failures, totals->failures);
    }
}

const Format TERMINAL_FORMAT = {open_terminal, add_to_terminal, close_terminal};
