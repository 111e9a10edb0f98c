// `hilo test --list`: a suite's tests, or its mistakes, as JSON for an editor. And `--expand`: the
// suite again, as one that needs no reference.

#include "cli/grading/grading.h"

static json_t *describe_tests(const Suite *suite, bool shows_hidden) {
    json_t *tests = json_array();
    for (size_t i = 0; suite && i < suite->tests.count; i++) {
        const Test *test = &suite->tests.items[i];
        bool is_secret = test->is_hidden && !shows_hidden;
        json_array_append_new(tests, json_pack("{s:o, s:b, s:o}", "name", json_text(test->name),
                                               "hidden", test->is_hidden, "line",
                                               is_secret ? json_null() : json_integer(test->line)));
    }
    return tests;
}

static json_t *describe_mistakes(const Diagnostics *diagnostics) {
    json_t *mistakes = json_array();
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].severity == SEVERITY_ERROR) {
            json_array_append_new(mistakes, describe_diagnostic(&diagnostics->list.items[i]));
        }
    }
    return mistakes;
}

int list_tests(const char *path, bool shows_hidden) {
    Confinement confinement = {0};
    confinement_allow_beside(&confinement, path);
    Sources sources = sources_on_disk(&confinement);
    Diagnostics diagnostics = {0};
    Source *file = sources_open_named(&sources, path, &diagnostics);
    Suite *suite = file ? suite_read(file, &sources, list_suites_folder, &diagnostics) : NULL;
    bool is_printed =
        print_json(json_pack("{s:o, s:o}", "tests", describe_tests(suite, shows_hidden), "mistakes",
                             describe_mistakes(&diagnostics)));
    int status = suite && is_printed ? 0 : STATUS_USAGE;
    suite_free(suite);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    confinement_free(&confinement);
    return status;
}

int expand_suite(const Suite *suite, bool shows_hidden) {
    bool has_tests = shows_hidden;
    for (size_t i = 0; i < suite->tests.count; i++) {
        has_tests |= !suite->tests.items[i].is_hidden;
    }
    if (!has_tests) {
        complain("every test is hidden; --show-hidden prints them all the same");
        return STATUS_USAGE;
    }
    Buffer text = {0};
    Confinement confinement = {0};
    confinement_allow(&confinement, *suite->folder ? suite->folder : ".");
    Sources sources = sources_on_disk(&confinement);
    Diagnostics warnings = {0};
    suite_write(&text, suite, &sources, shows_hidden ? WRITE_EVERY_TEST : WRITE_VISIBLE_TESTS,
                &warnings);
    show_diagnostics(&warnings, &sources);
    sources_free(&sources);
    confinement_free(&confinement);
    return print_buffer(&text) ? 0 : STATUS_USAGE;
}
