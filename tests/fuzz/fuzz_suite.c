// Any bytes as a suite, with which the sample program is then marked.

#include "fuzz.h"
#include "hilo/handout.h"
#include "sample.h"

// A suite may allow any number of steps, so time is made to fly.
static double hasty_clock(void) {
    static double seconds;
    return seconds += 1e11;
}

// The teacher's only file is helper.s, and every other name is the sample's.
static const char *read_file(void *context, const char *path, bool is_include, Buffer *contents) {
    (void)context;
    bool is_helper = strcmp(path, "helper.s") == 0;
    buffer_append_text(contents, is_helper ? ".globl helper\nhelper: jr $ra\n" : SAMPLE);
    return is_include ? "there is no such file" : NULL;
}

static void mark_sample(const Suite *suite, size_t variant) {
    Sources sources = {.read = read_file};
    Submission submission = {.sources = &sources,
                             .folder = variant % 2 ? "student/" : NULL,
                             .files = {(const char *[]){"student/sample.s"}, 1, 1}};
    Session session = {.machine = shared_machine()};
    Grader grader = {&session, hasty_clock, .shows_hidden = variant % 3 == 0,
                     .measures_coverage = variant % 5 == 0};
    Marks marks = grade_submission(&grader, suite, &submission);
    for (size_t i = 0; i < suite->tests.count; i++) {
        Verdict verdict = marks.verdicts[i];
        require(verdict.passed == !verdict.message[0], "failures, and they alone, say why");
    }
    Buffer text = {0};
    coverage_format(&text, &marks.coverage, &sources);
    buffer_free(&text);
    marks_free(&marks);
    sources_free(&sources);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sources sources = {.read = read_file};
    Diagnostics diagnostics = {0};
    Source *file = sources_add(&sources, "fuzz.yaml", data, size);
    Suite *suite = suite_read(file, &sources, NULL, &diagnostics);
    require(suite || diagnostics.error_count, "a suite is not refused without a reason");
    if (suite) {
        Buffer written = {0};
        Handout handout;
        suite_write(&written, suite, &sources, WRITE_EVERY_TEST, &diagnostics);
        handout_make(&handout, suite, &sources, size % 2, &diagnostics);
        handout_free(&handout);
        buffer_free(&written);
        mark_sample(suite, size);
    }
    suite_free(suite);
    format_and_free(&diagnostics, &sources);
    sources_free(&sources);
    return 0;
}
