// Results as JUnit's XML, which CI services show: a <testsuite> for each submission. It holds no
// real times or dates, so it is the same on every run.

#include "cli/grading/grading.h"

static void format_xml(Buffer *out, const char *text, size_t length) {
    Arena arena = {0};
    json_t *valid = json_text(arena_copy(&arena, text, length)); // XML too must be UTF-8.
    for (const char *next = json_string_value(valid); *next; next++) {
        if (strchr("<>&\"", *next)) {
            buffer_format(out, "&#%d;", *next);
        } else if (strncmp(next, "\xef\xbf", 2) == 0 && (uint8_t)next[2] >= 0xbe) {
            buffer_append_byte(out, '?'); // XML has no U+FFFE or U+FFFF.
            next += 2;
        } else {
            buffer_append_byte(out, (uint8_t)*next < ' ' && !strchr("\n\t", *next) ? '?' : *next);
        }
    }
    json_decref(valid);
    arena_free(&arena);
}

static void format_attribute(Buffer *out, const char *name, const char *value) {
    buffer_format(out, " %s=\"", name);
    format_xml(out, value, strcspn(value, "\n"));
    buffer_append_byte(out, '"');
}

static void open_junit(Buffer *out, const Work *work) {
    (void)work;
    buffer_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
}

static void add_case(Buffer *out, const Result *result, size_t test) {
    buffer_append_text(out, "    <testcase");
    format_attribute(out, "classname", result->job->name);
    format_attribute(out, "name", result->job->suite->suite->tests.items[test].name);
    if (result->marks->verdicts[test].passed) {
        buffer_append_text(out, " time=\"0\"/>\n");
        return;
    }
    Buffer feedback = {0};
    format_feedback(&feedback, result, test);
    buffer_append_text(out, " time=\"0\">\n      <failure type=\"failed\"");
    format_attribute(out, "message", buffer_text(&feedback));
    buffer_append_byte(out, '>');
    format_xml(out, feedback.bytes, feedback.length);
    buffer_append_text(out, "</failure>\n    </testcase>\n");
    buffer_free(&feedback);
}

static void add_to_junit(Buffer *out, const Result *result) {
    size_t count = result->job->suite->suite->tests.count;
    buffer_append_text(out, "  <testsuite");
    format_attribute(out, "name", result->job->name);
    buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"0\" time=\"0\">\n",
                  count, result->marks->failures);
    for (size_t i = 0; i < count; i++) {
        add_case(out, result, i);
    }
    Buffer notes = {0};
    feedback_format(&notes, &result->marks->feedback);
    if (notes.length) {
        buffer_append_text(out, "    <system-out>");
        format_xml(out, notes.bytes, notes.length);
        buffer_append_text(out, "</system-out>\n");
    }
    buffer_free(&notes);
    buffer_append_text(out, "  </testsuite>\n");
}

static void close_junit(Buffer *out, const Work *work, const Totals *totals) {
    (void)work;
    (void)totals;
    buffer_append_text(out, "</testsuites>\n");
}

const Format JUNIT_FORMAT = {open_junit, add_to_junit, close_junit};
