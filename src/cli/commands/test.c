// hilo test: runs a suite on one program, or marks a class.

#include "cli/grading/debug_test.h"
#include "cli/workbench/page.h"

#include <stdlib.h>

static int test_main(int argc, char **argv);

const Command TEST_COMMAND = {"test", "SUITE [SUBMISSION...]", "Test one program, or grade a class",
                              "hilo test arrays.yaml --class submissions.zip --csv marks.csv",
                              test_main};

static const struct {
    const char *option, *help;
    const Format *format;
} FILE_FORMATS[] = {
    {"report", "Write the marks and feedback as JSON", &JSON_FORMAT},
    {"csv", "Write the marks for a spreadsheet", &CSV_FORMAT},
    {"junit", "Write the results as JUnit XML", &JUNIT_FORMAT},
    {"gradescope", "Write Gradescope's results.json", &GRADESCOPE_FORMAT},
    {"gradebook", "Write the marks of a --class as its site imports them", &GRADEBOOK_FORMAT},
};

typedef struct {
    MarkingOptions marking;
    ClassOptions class;
    GradebookOptions gradebook;
    bool lists_tests, prints_schema, expands;
    const char *paths[COUNT_OF(FILE_FORMATS)];
    const char *debugged, *page;
    uint64_t debugged_step, shard, shard_count;
} TestOptions;

// ---- Options ----

static void read_shard(const char *text, TestOptions *options) {
    char *rest = NULL;
    options->shard = strtoull(text, &rest, 10);
    options->shard_count = *rest == '/' ? strtoull(rest + 1, &rest, 10) : 0;
    if (*rest || options->shard - 1 >= options->shard_count || options->shard_count > UINT32_MAX) {
        usage_error(&TEST_COMMAND, "--shard takes I/N, with I from 1 to N, not '%s'", text);
    }
}

static void add_class_options(CommandLine *line, TestOptions *options, const char **out_of) {
    MarkingOptions *marking = &options->marking;
    add_option(line, "column", "NAME", "The assignment's column in that gradebook",
               .text = &options->gradebook.column);
    add_option(line, "out-of", "N", "Scale the gradebook's marks so that the best is N",
               .text = out_of);
    add_option(line, "class", "PATH", "Mark a zip file or folder from a course's site",
               .text = &options->class.path);
    add_option(line, "layout", LAYOUT_NAMES, "Say which site that is",
               .choice = &options->class.layout);
    add_option(line, "feedback", "DIR", "Write a file there for each student",
               .text = &marking->feedback.folder);
    add_option(line, "similarity", "FILE", "Write the pairs that are most alike, as CSV",
               .text = &marking->similarity.pairs_path);
    add_option(line, "matches", "FILE", "Write their matching lines side by side",
               .text = &marking->similarity.lines_path);
}

// These mark nothing.
static void add_suite_options(CommandLine *line, TestOptions *options) {
    add_option(line, "list", NULL, "Print the suite's tests as JSON, and mark nothing",
               .given = &options->lists_tests);
    add_option(line, "schema", NULL, "Print the JSON Schema of suites",
               .given = &options->prints_schema);
    add_option(line, "expand", NULL, "Print the suite with the reference's results written in",
               .given = &options->expands);
    add_option(line, "page", "FILE",
               "Write a workbench with the starter code and the visible tests",
               .text = &options->page, .output = OUTPUT_RESULTS);
}

static bool wants_format(const TestOptions *options, const Format *format) {
    for (size_t i = 0; i < COUNT_OF(FILE_FORMATS); i++) {
        if (FILE_FORMATS[i].format == format && options->paths[i]) {
            return true;
        }
    }
    return false;
}

static void check_class_options(TestOptions *options, const char *out_of) {
    const Similarity *similarity = &options->marking.similarity;
    bool has_gradebook = wants_format(options, &GRADEBOOK_FORMAT);
    if ((has_gradebook || options->class.layout != LAYOUT_AUTO) && !options->class.path) {
        usage_error(&TEST_COMMAND, "--%s needs --class", has_gradebook ? "gradebook" : "layout");
    }
    if ((out_of || options->gradebook.column) && !has_gradebook) {
        usage_error(&TEST_COMMAND, "--%s needs --gradebook", out_of ? "out-of" : "column");
    }
    if (out_of) {
        char *rest = NULL;
        options->gradebook.out_of = strtod(out_of, &rest);
        if (*rest || !(options->gradebook.out_of > 0 && options->gradebook.out_of < 1e9)) {
            usage_error(&TEST_COMMAND, "--out-of takes a number above 0, not '%s'", out_of);
        }
    }
    if ((similarity->pairs_path || similarity->lines_path) && options->shard_count > 1) {
        usage_error(&TEST_COMMAND, "a shard has only part of the class, so it cannot be compared");
    }
}

// Anything else that was asked for would silently not be done.
static void check_page_options(const CommandLine *line, const TestOptions *options) {
    const MarkingOptions *marking = &options->marking;
    bool marks = line->operands.count > 1 || options->class.path || options->debugged ||
                 options->expands || options->lists_tests || marking->feedback.folder ||
                 marking->similarity.pairs_path || marking->similarity.lines_path;
    for (size_t i = 0; i < COUNT_OF(FILE_FORMATS); i++) {
        marks |= options->paths[i] != NULL;
    }
    if (marks) {
        usage_error(&TEST_COMMAND, "--page takes one suite, and marks nothing");
    }
    if (marking->shows_hidden) {
        usage_error(&TEST_COMMAND, "a page never has hidden tests, since anyone can read it");
    }
    if (!has_ending(options->page, "html|htm")) {
        usage_error(&TEST_COMMAND, "--page takes a name that ends in .html, not '%s'",
                    options->page);
    }
}

static void read_options(CommandLine *line, int argc, char **argv, TestOptions *options) {
    MarkingOptions *marking = &options->marking;
    const char *shard = "1/1";
    const char *out_of = NULL;
    marking->workers = count_cores();
    for (size_t i = 0; i < COUNT_OF(FILE_FORMATS); i++) {
        add_option(line, FILE_FORMATS[i].option, "FILE", FILE_FORMATS[i].help,
                   .text = &options->paths[i]);
    }
    add_class_options(line, options, &out_of);
    add_suite_options(line, options);
    add_option(line, "verbose", NULL, "Show each submission's feedback, even in a class", 'v',
               .given = &marking->is_verbose);
    add_option(line, "coverage", NULL, "Show the lines that no test reached",
               .given = &marking->measures_coverage);
    add_option(line, "debug", "TEST", "Open that test, by name or number, in the debugger",
               .text = &options->debugged);
    add_option(line, "step", "N", "Open that step of the test, and not the one that fails",
               .number = &options->debugged_step);
    add_option(line, "show-hidden", NULL, "Give the details of hidden tests too",
               .given = &marking->shows_hidden);
    add_option(line, "shard", "I/N", "Mark only the Ith of N equal parts of the class",
               .text = &shard);
    add_option(line, "jobs", "N", "Mark N submissions at once (one for each core)", 'j',
               .number = &marking->workers);
    add_engine_option(line, &marking->engine);
    command_line_parse(line, argc, argv);
    for (size_t i = 0; i < line->program_arguments.count; i++) {
        add_typed_paths(&line->operands, line->program_arguments.items[i]);
    }
    if (line->operands.count == 0 && !options->prints_schema) {
        usage_error(&TEST_COMMAND, "no suite was named");
    }
    if (line->operands.count > 1 && (options->lists_tests || options->expands)) {
        usage_error(&TEST_COMMAND, "--%s takes one suite, and no submission",
                    options->expands ? "expand" : "list");
    }
    if (options->page) {
        check_page_options(line, options);
    }
    if (options->debugged_step && !options->debugged) {
        usage_error(&TEST_COMMAND, "--step needs --debug");
    }
    marking->counts_mix = wants_format(options, &JSON_FORMAT);
    if (marking->workers == 0) {
        marking->workers = 1;
    }
    read_shard(shard, options);
    check_class_options(options, out_of);
}

// ---- Marking ----

// Shards are stretches of the list, so that their files joined in order are those of one run.
static void keep_shard(Work *work, const TestOptions *options) {
    size_t first = work->jobs.count * (options->shard - 1) / options->shard_count;
    size_t end = work->jobs.count * options->shard / options->shard_count;
    memmove(work->jobs.items, work->jobs.items + first, (end - first) * sizeof(Job));
    work->jobs.count = end - first;
}

// Says why not, if it fails.
static bool open_outputs(Work *work, TestOptions *options) {
    MarkingOptions *marking = &options->marking;
    bool is_open = add_output(&marking->outputs, &TERMINAL_FORMAT, NULL, NULL);
    for (size_t i = 0; is_open && i < COUNT_OF(FILE_FORMATS); i++) {
        const char *option = arena_format(&work->arena, "--%s", FILE_FORMATS[i].option);
        is_open = !options->paths[i] ||
                  add_output(&marking->outputs, FILE_FORMATS[i].format, option, options->paths[i]);
    }
    return is_open && (!wants_format(options, &GRADEBOOK_FORMAT) || has_gradebook(&work->class)) &&
           similarity_open(&marking->similarity, work->suites.items[0].suite);
}

static int mark(Work *work, TestOptions *options) {
    MarkingOptions *marking = &options->marking;
    Outputs *outputs = &marking->outputs;
    work->gradebook = options->gradebook;
    int status = STATUS_USAGE; // Scripts take 1 to mean that the results are there.
    // The folder comes first, since the other files may be meant to go in it.
    if (feedback_files_open(&marking->feedback, work) && open_outputs(work, options)) {
        keep_shard(work, options);
        begin_outputs(outputs, work);
        Totals totals = mark_jobs(work, marking);
        bool is_written = !totals.has_read_output && finish_outputs(outputs, work, &totals) &&
                          similarity_finish(&marking->similarity, work);
        if (is_written && !totals.has_crashed && !totals.lacks_feedback) {
            status = totals.failures ? STATUS_FAILED : 0;
        }
        array_free(&totals.passes);
    }
    similarity_close(&marking->similarity);
    feedback_files_close(&marking->feedback);
    close_outputs(outputs);
    return status;
}

// The operands after the suite are submissions; or, with --class, the students to mark.
static bool find_jobs(Work *work, const TestOptions *options, const Names *operands) {
    if (options->class.path) {
        return add_class_jobs(work, &options->class, options->marking.feedback.folder,
                              operands->items + 1, operands->count - 1);
    }
    if (operands->count == 2) {
        warn_if_download(operands->items[1]);
    }
    add_jobs(work, operands->items + 1, operands->count - 1);
    return true;
}

static int debug(const Work *work, const TestOptions *options) {
    const Test *test = choose_debugged_test(work, options->debugged, options->marking.shows_hidden);
    return test ? debug_test(work->jobs.items, test, options->debugged_step) : STATUS_USAGE;
}

static int test_main(int argc, char **argv) {
    CommandLine line = {.command = &TEST_COMMAND};
    TestOptions options = {0};
    read_options(&line, argc, argv, &options);
    const Names *operands = &line.operands;
    Work work = {0};
    int status = STATUS_USAGE;
    if (options.prints_schema) {
        status = print_json(describe_suite_schema()) ? 0 : STATUS_USAGE;
    } else if (options.page) {
        status = write_assignment_page(operands->items[0], options.page) ? 0 : STATUS_USAGE;
    } else if (options.lists_tests) {
        status = list_tests(operands->items[0], options.marking.shows_hidden);
    } else if (!read_suites(&work, operands->items[0])) {
        complain("nothing was marked");
    } else if ((operands->count > 1 || options.class.path || options.expands) &&
               work.suites.count > 1) {
        complain("there are %zu suites below %s; name the one to mark with", work.suites.count,
                 operands->items[0]);
    } else if (options.expands) {
        status = expand_suite(work.suites.items[0].suite, options.marking.shows_hidden);
    } else if (find_jobs(&work, &options, operands)) {
        status = options.debugged ? debug(&work, &options) : mark(&work, &options);
    }
    work_free(&work);
    command_line_free(&line);
    return status;
}
