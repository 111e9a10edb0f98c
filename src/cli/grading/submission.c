// Decides which files a submission may read. Every way to name one comes through here: the suite's
// `program`, an .include, and a line table whose lines a message quotes.

#include "cli/grading/grading.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 8 << 20 };

bool is_source_name(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ".s") == 0 || strcasecmp(ending, ".asm") == 0 ||
                      strcasecmp(ending, ".mips") == 0);
}

// The suite's own program is the teacher's, and may use all but the suite itself.
static bool is_secret(const Job *job, const char *real_path) {
    const Names *secrets = &job->suite->secrets;
    for (size_t i = 0; i < (job->path ? secrets->count : 1); i++) {
        if (strcmp(secrets->items[i], real_path) == 0) {
            return true;
        }
    }
    return false;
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
    size_t length = strcmp(open->root, "/") == 0 ? 0 : strlen(open->root);
    const char *problem = !real || strncmp(real, open->root, length) != 0 || real[length] != '/'
                              ? "it is not in the submission's folder"
                          : is_secret(open->job, real) ? "it belongs to the suite"
                                                       : NULL;
    free(real);
    return problem;
}

// The suite's file of the same name, if it offers one.
static const char *offered_include(const Suite *suite, const char *path) {
    for (size_t i = 0; i < suite->includes.count; i++) {
        if (strcmp(basename(suite->includes.items[i]), basename(path)) == 0) {
            return suite->includes.items[i];
        }
    }
    return NULL;
}

static const char *read_file(void *context, const char *path, bool is_include, Buffer *contents) {
    const OpenSubmission *open = context;
    const char *offered = is_include ? offered_include(open->job->suite->suite, path) : NULL;
    const char *problem = offered ? NULL : check_path(open, path, is_include);
    if (problem) {
        return problem;
    }
    path = offered ? offered : path;
    struct stat status;
    if (stat(path, &status) != 0) {
        return strerror(errno);
    }
    Sources disk = sources_on_disk(NULL);
    return !S_ISREG(status.st_mode)        ? "it is not an ordinary file"
           : status.st_size > LARGEST_FILE ? "it is larger than the limit of 8 MiB"
                                           : disk.read(disk.context, path, false, contents);
}

void submission_open(OpenSubmission *open, const Job *job, Sources *sources) {
    *open = (OpenSubmission){.submission.sources = sources, .job = job};
    *sources = (Sources){.read = read_file, .context = open};
    Submission *submission = &open->submission;
    struct stat status = {0};
    if (job->path && lstat(job->path, &status) == 0 && S_ISLNK(status.st_mode)) {
        open->refusal = "it is a symbolic link, which could lead to someone else's work";
    }
    if (job->path && !S_ISDIR(status.st_mode)) {
        array_push(&submission->files, job->path);
        return;
    }
    submission->folder =
        job->path ? arena_format(&open->arena, "%s/", job->path) : job->suite->suite->folder;
    open->root = realpath(*submission->folder ? submission->folder : ".", NULL);
    list_files(submission->folder, is_source_name, false, &submission->files, &open->arena);
}

void submission_close(OpenSubmission *open) {
    free(open->root);
    array_free(&open->submission.files);
    arena_free(&open->arena);
    *open = (OpenSubmission){0};
}
