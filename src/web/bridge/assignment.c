// Reads a program's suite, and marks the program with the grader that the command uses.

#include "web/bridge/workbench.h"

#define TESTS_FOLDER ".tests/" // marking.ts knows it too.

bool assignment_take_file(Assignment *assignment, const char *name, Slice contents) {
    bool is_the_suites = slice_starts_with(slice_of(name), TESTS_FOLDER);
    if (is_the_suites) {
        disk_put(&assignment->disk, name + strlen(TESTS_FOLDER), contents);
    }
    return is_the_suites;
}

// Files that a user has chosen come with no folders, and so each is found in any.
static Names list_any_folder(Sources *sources, const char *folder, Arena *arena) {
    (void)folder;
    const Disk *disk = sources->context;
    Names names = {.count = disk->files.count};
    names.items = (const char **)arena_allocate(arena, names.count * sizeof *names.items);
    for (size_t i = 0; i < names.count; i++) {
        names.items[i] = base_name(disk->files.items[i]->name);
    }
    return names;
}

static const char *read_submission(void *context, const char *path, bool is_include,
                                   Buffer *contents) {
    Assignment *assignment = context;
    const char *offered = is_include ? offered_include(assignment->suite, path) : NULL;
    Sources disk = disk_sources(offered ? &assignment->disk : assignment->work);
    return disk.read(disk.context, offered ? offered : path, is_include, contents);
}

bool assignment_open(Assignment *assignment, Disk *work, const Names *inputs, Sources *sources,
                     Diagnostics *diagnostics) {
    if (assignment->disk.files.count == 0) {
        report_error(diagnostics, (Position){0}, "this program has no suite");
        return false;
    }
    assignment->sources = disk_sources(&assignment->disk);
    Source *file = sources_open_named(&assignment->sources, assignment->disk.files.items[0]->name,
                                      diagnostics);
    assignment->suite = suite_read(file, &assignment->sources, list_any_folder, diagnostics);
    assignment->work = work;
    *sources = (Sources){.read = read_submission, .context = assignment};
    assignment->submission = (Submission){sources, "", .is_handed_in = true};
    for (size_t i = 0; assignment->suite && i < inputs->count; i++) {
        if (!offered_include(assignment->suite, inputs->items[i])) {
            array_push(&assignment->submission.files, inputs->items[i]);
        }
    }
    return assignment->suite != NULL;
}

void assignment_free(Assignment *assignment) {
    trial_free(assignment->trial);
    buffer_free(&assignment->news);
    array_free(&assignment->submission.files);
    suite_free(assignment->suite);
    sources_free(&assignment->sources);
    disk_free(&assignment->disk);
}

// ---- Marking the draft ----

// The starter is read by the suite too, but is the student's.
static void describe_teachers_files(const Assignment *assignment, Buffer *json) {
    const SourceList *starter = &assignment->suite->starter;
    json_open(json, "teachersFiles", '[');
    for (size_t i = 0; i < assignment->sources.files.count; i++) {
        const char *name = assignment->sources.files.items[i]->name;
        bool is_starter = false;
        for (size_t j = 0; j < starter->count; j++) {
            is_starter |= strcmp(starter->items[j]->name, name) == 0;
        }
        bool is_shared = is_starter || offered_include(assignment->suite, name);
        json_text(json, NULL, is_shared ? NULL : base_name(name));
    }
    json_close(json, ']');
}

static void describe_tests(const Suite *suite, Buffer *json) {
    json_open(json, "tests", '[');
    for (size_t i = 0; i < suite->tests.count; i++) {
        Buffer points = {0};
        buffer_format(&points, "%.10g", suite->tests.items[i].points);
        json_open(json, NULL, '{');
        json_text(json, "name", suite->tests.items[i].name);
        json_take(json, "points", &points);
        json_close(json, '}');
    }
    json_close(json, ']');
}

EXPORT("openSuite") const char *page_open_suite(Workbench *workbench) {
    Project *draft = workbench->draft;
    Assignment *assignment = &draft->assignment;
    Buffer *json = begin_answer(workbench, '{');
    if (assignment_open(assignment, &draft->disk, &draft->inputs, &draft->sources,
                        &draft->diagnostics)) {
        describe_tests(assignment->suite, json);
        describe_teachers_files(assignment, json);
    } else {
        Buffer problem = {0};
        diagnostics_format(&problem, &draft->diagnostics, &assignment->sources, false);
        json_take(json, "problem", &problem);
    }
    return end_answer(workbench);
}

static double seconds_now(void) {
    return page_now() / 1000;
}

// One test at a time, so that the page can show each result as it comes.
EXPORT("mark") const char *page_mark(Workbench *workbench, size_t index) {
    const Assignment *assignment = &workbench->draft->assignment;
    Suite one = *assignment->suite;
    one.tests.items += index;
    one.tests.count = 1;
    Grader grader = {&workbench->session, .processor_time = seconds_now};
    Marks marks = grade_submission(&grader, &one, &assignment->submission);
    Buffer notes = {0};
    feedback_format(&notes, &marks.feedback);
    Buffer *json = begin_answer(workbench, '{');
    json_flag(json, "passed", marks.verdicts->passed);
    json_flag(json, "ran", marks.verdicts->ran);
    json_text(json, "message", marks.verdicts->message);
    json_take(json, "notes", &notes);
    marks_free(&marks);
    return end_answer(workbench);
}
