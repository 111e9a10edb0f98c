// Finds the suites and submissions that a command line names.

#include "cli/grading/grading.h"

#include <stdlib.h>

void add_to_fingerprint(Work *work, Slice text) {
    for (size_t i = 0; i <= text.length; i++) { // With its NUL, which parts it from the next.
        work->fingerprint = work->fingerprint * 1000003 + (uint8_t)text.start[i];
    }
}

static bool is_suite_name(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcmp(ending, ".yaml") == 0 || strcmp(ending, ".yml") == 0);
}

// Links to folders are not followed, so the search ends.
void list_files(const char *folder, bool (*is_wanted)(const char *path), bool recurses,
                Names *paths, Arena *arena) {
    Names names = list_folder(folder, arena);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = join_path(arena, folder, names.items[i]);
        FileFacts facts;
        if (names.items[i][0] != '.' && examine_name(path, &facts)) {
            if (facts.kind == ENTRY_FOLDER && recurses) {
                list_files(path, is_wanted, true, paths, arena);
            } else if (facts.kind != ENTRY_FOLDER && is_wanted(path)) {
                array_push(paths, path);
            }
        }
    }
}

// ---- Suites ----

// A folder may hold thousands of suites, so it is listed only once.
static Names list_sources_beside(Work *work, const Suite *suite) {
    uint32_t first = 0;
    if (map_find(&work->listed_folders, slice_of(suite->folder), &first)) {
        return work->suites.items[first].sources;
    }
    map_set(&work->listed_folders, slice_of(suite->folder), work->suites.count);
    Names paths = {0};
    list_files(suite->folder, is_source_name, false, &paths, &work->arena);
    Names kept = {.count = paths.count};
    kept.items = (const char **)arena_copy(&work->arena, (const void *)paths.items,
                                           paths.count * sizeof *paths.items);
    array_free(&paths);
    return kept;
}

Names list_suites_folder(Sources *sources, const char *folder, Arena *arena) {
    (void)sources;
    return list_folder(folder, arena);
}

// The starter can be marked like any submission. But beside a suite that names no program, it would
// be taken for a part of the program.
static bool is_handed_out(const Suite *suite, const char *path) {
    for (size_t i = 0; suite && i < suite->starter.count; i++) {
        if (strcmp(suite->starter.items[i]->name, path) == 0) {
            return suite->program || base_name(path) != path + strlen(suite->folder);
        }
    }
    return false;
}

// A search of a folder also finds the files of boards, and passes over them.
static bool read_suite(Work *work, const char *path, bool is_named) {
    Confinement confinement = {0};
    confinement_allow_beside(&confinement, path);
    Sources sources = sources_on_disk(&confinement);
    Diagnostics diagnostics = {0};
    Source *file = sources_open_named(&sources, path, &diagnostics);
    SuiteFile suite = {
        path, .suite = file ? suite_read(file, &sources, list_suites_folder, &diagnostics) : NULL};
    if (file && !suite.suite && !is_named && is_board_file(file)) {
        diagnostics_free(&diagnostics);
        sources_free(&sources);
        confinement_free(&confinement);
        return true;
    }
    show_diagnostics(&diagnostics, &sources);
    for (size_t i = 0; i < sources.files.count; i++) {
        const Source *source = sources.files.items[i];
        add_to_fingerprint(work, slice_of(source->name));
        add_to_fingerprint(work, (Slice){source->bytes, source->length});
        char *real =
            i > 0 && is_handed_out(suite.suite, source->name) ? NULL : real_path(source->name);
        array_push(&suite.secrets, arena_copy_text(&work->arena, real ? real : ""));
        free(real);
    }
    if (suite.suite) {
        suite.sources = list_sources_beside(work, suite.suite);
    }
    array_push(&work->suites, suite);
    sources_free(&sources);
    confinement_free(&confinement);
    return suite.suite != NULL;
}

bool read_suites(Work *work, const char *path) {
    Names paths = {0};
    if (is_folder(path)) {
        list_files(path, is_suite_name, true, &paths, &work->arena);
    } else {
        array_push(&paths, path);
    }
    bool are_sound = true;
    size_t earlier = work->suites.count;
    for (size_t i = 0; i < paths.count; i++) {
        are_sound &= read_suite(work, paths.items[i], paths.items[i] == path);
    }
    if (work->suites.count == earlier) {
        complain("there is no suite below %s; their names end in .yaml", path);
        are_sound = false;
    }
    array_free(&paths);
    return are_sound;
}

// ---- Submissions ----

static const char *without_final_slashes(Arena *arena, const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    return arena_copy(arena, path, length);
}

// The length of the folder that they are all in, which their names leave out.
static size_t common_folder(const Work *work) {
    const char *first = work->jobs.items[0].path;
    size_t length = strlen(first);
    for (size_t i = 0; i < work->jobs.count; i++) {
        while (length > 0 && (first[length - 1] != '/' ||
                              strncmp(first, work->jobs.items[i].path, length) != 0)) {
            length--;
        }
    }
    return length;
}

void add_jobs(Work *work, const char *const *submissions, size_t count) {
    for (size_t i = 0; count == 0 && i < work->suites.count; i++) {
        const SuiteFile *suite = &work->suites.items[i];
        const char *program = suite->suite->program;
        array_push(
            &work->jobs,
            (Job){suite, NULL, .name = work->suites.count == 1 && program ? program : suite->path});
    }
    for (size_t i = 0; i < count; i++) {
        array_push(&work->jobs, (Job){.suite = &work->suites.items[0],
                                      .path = without_final_slashes(&work->arena, submissions[i])});
    }
    size_t skipped = count ? common_folder(work) : 0;
    for (size_t i = 0; i < count; i++) {
        work->jobs.items[i].name = work->jobs.items[i].path + skipped;
        note_input(work->jobs.items[i].path);
        add_to_fingerprint(work, slice_of(work->jobs.items[i].path));
    }
    work->is_class = count > 1;
}

void work_free(Work *work) {
    for (size_t i = 0; i < work->suites.count; i++) {
        suite_free(work->suites.items[i].suite);
        array_free(&work->suites.items[i].secrets);
    }
    if (work->class.download) {
        work->class.download->close(work->class.download);
    }
    class_free(&work->class);
    map_free(&work->listed_folders);
    array_free(&work->suites);
    array_free(&work->jobs);
    arena_free(&work->arena);
}
