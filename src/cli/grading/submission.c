// Decides which files a submission may read. Every way to name one comes through here: the suite's
// `program`, an .include, and a line table whose lines a message quotes.

#include "cli/grading/grading.h"

#include <errno.h>
#include <stdlib.h>

static bool is_in_suite(const SuiteFile *suite, size_t count, const char *real) {
    for (size_t i = 0; real && i < count; i++) {
        if (same_path(slice_of(suite->secrets.items[i]), slice_of(real))) {
            return true;
        }
    }
    return false;
}

// The suite's own program is the teacher's, and may use all but the suite itself.
static bool is_secret(const Job *job, const char *real) {
    return is_in_suite(job->suite, job->path ? job->suite->secrets.count : 1, real);
}

// Returns NULL, or why the submission may not read it. Whether a file outside exists is not told.
static const char *check_path(const OpenSubmission *open, const char *path, bool is_include) {
    if (open->refusal || (!is_include && (!open->job->path || !open->submission.folder))) {
        return open->refusal; // Else the user or the suite named this very file.
    }
    if (!open->root) {
        return "a submission that is one file can include no other; name its folder instead";
    }
    char *real = resolve_path(path);
    const char *problem = !real || !is_within(real, open->root)
                              ? "it is not in the submission's folder"
                          : is_secret(open->job, real) ? "it belongs to the suite"
                                                       : NULL;
    free(real);
    return problem;
}

// Besides the submission's own files, only the libraries in a Linux program's sysroot are opened
// without being included.
static bool is_system_library(const OpenSubmission *open, const char *path, bool is_include) {
    const char *folder = open->submission.folder;
    return !is_include && !open->refusal && strstr(path, "/lib/") &&
           strstr(base_name(path), ".so") && !(folder && slice_starts_with(slice_of(path), folder));
}

static const char *read_file(void *context, const char *path, bool is_include, Buffer *contents) {
    const OpenSubmission *open = context;
    const char *offered = is_include ? offered_include(open->job->suite->suite, path) : NULL;
    if (is_system_library(open, path, is_include)) {
        offered = path;
    }
    if (open->student_files && !offered) {
        return student_files_read(open->student_files, path, is_include, contents);
    }
    const char *problem = offered ? NULL : check_path(open, path, is_include);
    if (problem) {
        return problem;
    }
    if (offered) {
        path = offered;
    }
    FileFacts facts;
    if (!examine_path(path, &facts)) {
        return error_text(errno);
    }
    Sources disk = sources_on_disk(NULL);
    return facts.kind != ENTRY_FILE              ? "it is not an ordinary file"
           : facts.size > LARGEST_SUBMITTED_FILE ? "it is larger than the limit of 8 MiB"
                                                 : disk.read(disk.context, path, false, contents);
}

// The teacher's files are not the submission's work, though they may lie in its folder. Nor is its
// copy of a file that the suite offers for .include.
static bool is_teachers(const SuiteFile *suite, const char *path) {
    char *real = suite->secrets.count > 1 ? real_path(path) : NULL;
    bool is_found = is_in_suite(suite, suite->secrets.count, real);
    free(real);
    return is_found || offered_include(suite->suite, path);
}

static void list_handed_in(OpenSubmission *open) {
    Submission *submission = &open->submission;
    Names paths = {0};
    list_files(submission->folder, may_be_source, true, &paths, &open->arena);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_stray = strchr(path + strlen(submission->folder), '/') || !is_source_name(path);
        if (!is_teachers(open->job->suite, path)) {
            array_push(is_stray ? &submission->strays : &submission->files, path);
        }
    }
    array_free(&paths);
}

// Its subfolders are left alone: they hold students' work, or other suites.
static void list_beside_suite(OpenSubmission *open) {
    const SuiteFile *suite = open->job->suite;
    Names *files = &open->submission.files;
    for (size_t i = 0; i < suite->sources.count; i++) {
        if (suite->suite->program || !is_teachers(suite, suite->sources.items[i])) {
            array_push(files, suite->sources.items[i]);
        }
    }
    if (files->count == 0 && suite->sources.count > 0) { // The suite tests its own `files`.
        array_push(files, suite->sources.items[0]);
    }
}

void submission_open(OpenSubmission *open, const Job *job, Sources *sources) {
    *open = (OpenSubmission){.submission.sources = sources, .job = job};
    *sources = (Sources){.read = read_file, .context = open};
    Submission *submission = &open->submission;
    submission->is_handed_in = job->path != NULL;
    if (job->student) {
        open->student_files =
            student_files_open(job->class, job->student, job->suite->suite, submission);
        return;
    }
    FileFacts facts = {0};
    if (job->path && examine_name(job->path, &facts) && facts.kind == ENTRY_LINK) {
        open->refusal = "it is a symbolic link, which could lead to someone else's work";
    }
    if (job->path && facts.kind != ENTRY_FOLDER) {
        array_push(&submission->files, job->path);
        return;
    }
    submission->folder =
        job->path ? arena_format(&open->arena, "%s/", job->path) : job->suite->suite->folder;
    open->root = real_path(*submission->folder ? submission->folder : ".");
    if (job->path) {
        list_handed_in(open);
    } else {
        list_beside_suite(open);
    }
}

void submission_close(OpenSubmission *open) {
    student_files_close(open->student_files);
    free(open->root);
    array_free(&open->submission.files);
    array_free(&open->submission.strays);
    arena_free(&open->arena);
    *open = (OpenSubmission){0};
}
