// Results for a spreadsheet: a row for each submission, and a column for each test.

#include "cli/grading/grading.h"

// A spreadsheet would run text that starts like a formula, so that gets an apostrophe first.
void format_csv_field(Buffer *out, const char *text) {
    const char *first = text + strspn(text, " ");
    bool is_formula = *first && strchr("=+-@\t\r\n", *first);
    bool needs_quotes = strpbrk(text, ",;\"\t\r\n") != NULL;
    buffer_append_text(out, needs_quotes ? "\"" : "");
    buffer_append_text(out, is_formula ? "'" : "");
    for (; *text; text++) {
        // A row stays one line, so that files can be joined by their lines.
        buffer_append_printable(out, *text == '"' ? slice_of("\"\"") : (Slice){text, 1});
    }
    buffer_append_text(out, needs_quotes ? "\"" : "");
}

// Several suites have no tests in common.
static size_t test_columns(const Work *work) {
    return work->suites.count == 1 ? work->suites.items[0].suite->tests.count : 0;
}

static void open_csv(Buffer *out, const Work *work) {
    buffer_append_text(out, "name,points,possible");
    for (size_t i = 0; i < test_columns(work); i++) {
        buffer_append_byte(out, ',');
        format_csv_field(out, work->suites.items[0].suite->tests.items[i].name);
    }
    buffer_append_byte(out, '\n');
}

static void add_to_csv(Buffer *out, const Result *result) {
    const Suite *suite = result->job->suite->suite;
    format_csv_field(out, result->job->name);
    buffer_append_byte(out, ',');
    format_points(out, result->marks->points);
    buffer_append_byte(out, ',');
    format_points(out, suite->points);
    for (size_t i = 0; i < test_columns(result->work); i++) {
        buffer_append_byte(out, ',');
        format_points(out, result->marks->verdicts[i].passed ? suite->tests.items[i].points : 0);
    }
    buffer_append_byte(out, '\n');
}

const Format CSV_FORMAT = {.open = open_csv, .add = add_to_csv};
