// Decides which of a submission's files make its program. Students hand in "Median (1).s", or the
// folder that holds their work, so a file that is not where the suite says is looked for. A guess
// is made only where one file fits, and the feedback tells of it.

#include "grade/trial.h"

#include <ctype.h>
#include <strings.h>

static const char *within_folder(const Attempt *attempt, const char *path) {
    return path + strlen(attempt->submission->folder);
}

static void open_file(Attempt *attempt, const char *path) {
    const char *problem = NULL;
    Source *file = sources_open(attempt->submission->sources, path, false, &problem);
    if (file) {
        array_push(&attempt->files, file);
    } else {
        report_error(&attempt->diagnostics, (Position){0}, "cannot read %s: %s", path, problem);
    }
}

static bool are_copies(const Attempt *attempt, const char *first, const char *second) {
    const char *problem = NULL;
    return have_same_text(sources_open(attempt->submission->sources, first, false, &problem),
                          sources_open(attempt->submission->sources, second, false, &problem));
}

// ---- A file that the suite names ----

// The length of what browsers, file managers and course sites add: " (1)", "-2" or " - Copy".
static size_t copy_mark_length(const char *text) {
    size_t gap = strspn(text, " -");
    if (text[gap] == '(' && strchr(text, ')')) {
        return strchr(text, ')') + 1 - text;
    }
    if (gap > 0 && strncasecmp(text + gap, "copy", strlen("copy")) == 0) {
        return gap + strlen("copy");
    }
    return gap > 0 && isdigit((unsigned char)text[gap]) ? gap + strspn(text + gap, "0123456789")
                                                        : 0;
}

// median.s is fitted by Median.S, median.asm, "median (1).s", median.s.txt and hw/median.s.
static bool name_fits(const char *wanted, const char *path) {
    const char *name = base_name(path);
    size_t stem = strrchr(wanted, '.') - wanted;
    if (strncasecmp(name, wanted, stem) != 0) {
        return false;
    }
    for (name += stem; copy_mark_length(name) > 0;) {
        name += copy_mark_length(name);
    }
    Slice ending = {name + 1, *name == '.' ? strcspn(name + 1, ".") : 0};
    return *name == '.' && place_among(ending, "s|asm|mips") >= 0;
}

// The files that could be the one called `name`, leaving out those that the suite asks for.
static Names find_fitting(const Attempt *attempt, const char *name) {
    const Submission *submission = attempt->submission;
    const Map *programs = &attempt->build->suite->program_names;
    const Names *lists[] = {&submission->files, &submission->strays};
    const char *wanted = base_name(name);
    Names fitting = {0};
    if (!strchr(wanted, '.') || !name_fits(wanted, wanted)) {
        return fitting; // It is an object or an executable.
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            const char *path = lists[i]->items[j];
            const char *base = base_name(path);
            if (name_fits(wanted, path) && !has_name(programs, within_folder(attempt, path)) &&
                (strcmp(base, wanted) == 0 || !has_name(programs, base))) {
                array_push(&fitting, path);
            }
        }
    }
    return fitting;
}

// The only source that is left without the untouched starter code, second copies, and the files
// that another includes. NULL if there are more, or none.
static const char *only_own_source(const Attempt *attempt) {
    const Submission *submission = attempt->submission;
    const Names *lists[] = {&submission->files, &submission->strays};
    SourceList own = {0};
    bool are_read = true;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; are_read && j < lists[i]->count; j++) {
            const char *problem = NULL;
            Source *file = sources_open(submission->sources, lists[i]->items[j], false, &problem);
            are_read = file != NULL;
            if (file && !is_among_files(file, &attempt->build->suite->starter) &&
                !is_among_files(file, &own)) {
                array_push(&own, file);
            }
        }
    }
    AssemblyOptions options = submission_options(attempt->build);
    drop_included_files(&own, submission->sources, &options);
    const char *path = are_read && own.count == 1 ? own.items[0]->name : NULL;
    array_free(&own);
    return path;
}

// One file is the program whatever it is called, just as when it is handed in with no folder.
static const char *only_source(const Attempt *attempt) {
    const Submission *submission = attempt->submission;
    if (!submission->is_handed_in || attempt->build->suite->program_names.count != 1) {
        return NULL;
    }
    if (submission->files.count + submission->strays.count != 1) {
        return submission->is_one_student ? only_own_source(attempt) : NULL;
    }
    return submission->files.count ? submission->files.items[0] : submission->strays.items[0];
}

// The first of `paths` that differs from `chosen`, or NULL.
static const char *find_rival(const Attempt *attempt, const char *chosen, const Names *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        if (paths->items[i] != chosen && !are_copies(attempt, chosen, paths->items[i])) {
            return paths->items[i];
        }
    }
    return NULL;
}

static void note_many_submissions(Attempt *attempt) {
    if (attempt->submission->is_handed_in && !attempt->submission->is_one_student) {
        report_note(&attempt->diagnostics, "if this folder holds many submissions, name each: %s*",
                    attempt->submission->folder);
    }
}

static void note_present_files(Attempt *attempt, const char *name) {
    enum { MOST_LISTED = 4 };
    const Names *present = &attempt->submission->files;
    Buffer list = {0};
    for (size_t i = 0; i < least(present->count, MOST_LISTED); i++) {
        buffer_format(&list, "%s%s", i ? ", " : "", within_folder(attempt, present->items[i]));
    }
    report_note(&attempt->diagnostics, "the suite asks for %s, and the folder has %s%s", name,
                buffer_text(&list), present->count > MOST_LISTED ? " and more" : "");
    buffer_free(&list);
}

static void open_missing_file(Attempt *attempt, const char *name, const char *path,
                              Notes *guesses) {
    const Submission *submission = attempt->submission;
    Names fitting = find_fitting(attempt, name);
    const char *guess = fitting.count ? fitting.items[0] : only_source(attempt);
    const char *rival = find_rival(attempt, guess, &fitting);
    if (rival) {
        report_error(&attempt->diagnostics, (Position){0},
                     "there is no %s, and both %s and %s could be meant; keep just one", path,
                     within_folder(attempt, guess), within_folder(attempt, rival));
        note_many_submissions(attempt);
    } else if (guess) {
        add_note(guesses, "there is no %s, so %s was marked", name, within_folder(attempt, guess));
        open_file(attempt, guess);
    } else {
        open_file(attempt, path);
        if (submission->files.count > 0) {
            note_present_files(attempt, name);
            note_many_submissions(attempt);
        }
    }
    array_free(&fitting);
}

static void open_named_file(Attempt *attempt, const char *name, Notes *guesses) {
    const Submission *submission = attempt->submission;
    const char *path = arena_format(&attempt->arena, "%s%s",
                                    is_absolute_path(name) ? "" : submission->folder, name);
    const char *problem = NULL;
    Source *file = sources_open(submission->sources, path, false, &problem);
    if (!file && !is_absolute_path(name) &&
        !has_word(&(Words){submission->files.items, submission->files.count}, path)) {
        open_missing_file(attempt, name, path, guesses);
        return;
    }
    bool is_untouched =
        submission->is_one_student && is_among_files(file, &attempt->build->suite->starter);
    const char *own = is_untouched ? only_source(attempt) : NULL;
    if (own && strcmp(own, path) != 0) {
        add_note(guesses, "%s is still the starter code, so %s was marked", name,
                 within_folder(attempt, own));
        open_file(attempt, own);
        return;
    }
    open_file(attempt, path);
    Names fitting = submission->is_handed_in ? find_fitting(attempt, name) : (Names){0};
    const char *rival = problem ? NULL : find_rival(attempt, path, &fitting);
    if (rival) {
        add_note(guesses, "%s was marked, and %s was not", name, within_folder(attempt, rival));
    }
    array_free(&fitting);
}

// ---- A suite that names no file ----

static Slice folder_of(const char *path) {
    return (Slice){path, base_name(path) - path};
}

static size_t depth_of(const char *path) {
    size_t depth = 0;
    for (; *path; path++) {
        depth += *path == '/';
    }
    return depth;
}

// The work is in the outermost folder that has any source.
static void open_strays(Attempt *attempt, Notes *guesses) {
    const Names *strays = &attempt->submission->strays;
    const char *outermost = strays->items[0];
    for (size_t i = 1; i < strays->count; i++) {
        if (depth_of(strays->items[i]) < depth_of(outermost)) {
            outermost = strays->items[i];
        }
    }
    for (size_t i = 0; i < strays->count; i++) {
        const char *path = strays->items[i];
        if (slices_equal(folder_of(path), folder_of(outermost))) {
            add_note(guesses, "the folder itself has no .s or .asm file, so %s was marked",
                     within_folder(attempt, path));
            open_file(attempt, path);
        } else if (depth_of(path) == depth_of(outermost)) {
            report_error(&attempt->diagnostics, (Position){0},
                         "the folder has no .s or .asm file, and both %s and %s could be meant",
                         within_folder(attempt, outermost), within_folder(attempt, path));
            note_many_submissions(attempt);
            return;
        }
    }
}

// ---- Files that are already in the program ----

// A file that another includes, or a second copy of a file, would define its labels twice.
static void drop_repeated_files(Attempt *attempt, Notes *guesses) {
    SourceList kept = {0};
    for (size_t i = 0; i < attempt->files.count; i++) {
        Source *file = attempt->files.items[i];
        if (is_among_files(file, &kept)) {
            add_note(guesses, "%s is a copy of another file, so it was left out", file->name);
        } else {
            array_push(&kept, file);
        }
    }
    array_free(&attempt->files);
    attempt->files = kept;
    AssemblyOptions options = submission_options(attempt->build);
    drop_included_files(&attempt->files, attempt->submission->sources, &options);
}

void choose_files(Attempt *attempt, Notes *guesses) {
    const Submission *submission = attempt->submission;
    const Words *program = &attempt->build->program;
    if (submission->folder && program->count > 0) {
        for (size_t i = 0; i < program->count; i++) {
            open_named_file(attempt, program->items[i], guesses);
        }
    } else if (submission->files.count > 0) {
        for (size_t i = 0; i < submission->files.count; i++) {
            open_file(attempt, submission->files.items[i]);
        }
    } else if (submission->folder && submission->strays.count > 0) {
        open_strays(attempt, guesses);
    } else {
        report_error(&attempt->diagnostics, (Position){0}, "the folder has no .s or .asm file");
    }
    if (attempt->files.count > 1 && attempt->diagnostics.error_count == 0) {
        drop_repeated_files(attempt, guesses);
    }
}
