// Makes a Submission of what one student handed in. Nothing is unpacked to disk: the files are a
// list of paths, and each is read from the download only if the grader asks for it. So a video
// costs nothing, and no path can reach beyond this student's own files.

#include "class/student_files.h"

#include <stdlib.h>

enum {
    MOST_BYTES = 64 << 20, // Read for one student, zip files too.
    MOST_FILES = 10000,
    DEEPEST_ZIP = 3,
    MOST_NOTES = 10
};

void add_student_file(StudentFiles *files, StudentFile file) {
    uint32_t index = files->list.count;
    if (map_find(&files->by_path, slice_of(file.path), &index)) {
        files->list.items[index] = file;
        return;
    }
    array_push(&files->list, file);
    map_set(&files->by_path, slice_of(file.path), index);
    map_set(&files->by_alias, slice_of(lower_case_copy(&files->arena, file.path)), index);
}

void add_student_note(StudentFiles *files, const char *format, ...) {
    if (files->status.notes.count < MOST_NOTES) {
        va_list arguments;
        va_start(arguments, format);
        array_push(&files->status.notes, arena_vformat(&files->arena, format, arguments));
        va_end(arguments);
    }
}

// ---- Reading ----

static const char *record_problem(StudentFiles *files, const char *path, const char *problem) {
    if (problem && !files->status.problem) {
        files->status.problem = arena_format(&files->arena, "cannot read %s: %s", path, problem);
    }
    return problem;
}

static uint64_t size_of(const StudentFile *file) {
    return file->download ? file->download->entries.items[file->entry].size : strlen(file->text);
}

static const char *read_entry(StudentFiles *files, const StudentFile *file, Buffer *contents) {
    if (size_of(file) > MOST_BYTES - files->bytes_read) {
        return "a student's sources and zip files may have 64 MiB in all";
    }
    files->bytes_read += size_of(file);
    if (!file->download) {
        buffer_append_text(contents, file->text);
        return NULL;
    }
    return file->download->read(file->download, file->entry, contents);
}

static const char *read_file(StudentFiles *files, const StudentFile *file, Buffer *contents) {
    return record_problem(files, file->path,
                          size_of(file) > LARGEST_SUBMITTED_FILE
                              ? "it is larger than the limit of 8 MiB"
                              : read_entry(files, file, contents));
}

// Follows each "." and "..". Returns false if the path leaves the folder where it starts.
static bool resolve(const char *path, Buffer *resolved) {
    while (*path) {
        Slice part = {path, part_length(path)};
        path += part.length + (path[part.length] == '/');
        if (slice_is(part, "..")) {
            if (resolved->length == 0) {
                return false;
            }
            const char *slash = strrchr(buffer_text(resolved), '/');
            resolved->length = slash ? slash - resolved->bytes : 0;
        } else if (part.length > 0 && !slice_is(part, ".")) {
            buffer_append_text(resolved, resolved->length > 0 ? "/" : "");
            buffer_append(resolved, part.start, part.length);
        }
    }
    return true;
}

const char *student_files_read(StudentFiles *files, const char *path, bool is_include,
                               Buffer *contents) {
    Buffer resolved = {0};
    Arena arena = {0};
    uint32_t index = 0;
    const char *problem = "there is no such file";
    if (!slice_starts_with(slice_of(path), files->folder) ||
        !resolve(path + strlen(files->folder), &resolved)) {
        problem = "it is not in the submission's folder";
    } else if (map_find(&files->by_path, slice_of(buffer_text(&resolved)), &index) ||
               (is_include &&
                map_find(&files->by_alias, slice_of(lower_case_copy(&arena, resolved.bytes)),
                         &index))) {
        problem = read_file(files, &files->list.items[index], contents);
    }
    arena_free(&arena);
    buffer_free(&resolved);
    return problem;
}

// ---- Zip files ----

static const char *add_zip(StudentFiles *files, StudentFile zip) {
    Buffer bytes = {0};
    const char *problem = read_entry(files, &zip, &bytes);
    Download *inner = problem ? NULL : zip.download->unzip(&bytes, &problem);
    buffer_free(&bytes);
    if (!inner) {
        return problem;
    }
    array_push(&files->zips, inner);
    if (files->list.count + inner->entries.count > MOST_FILES) {
        return "a student may hand in 10,000 files in all";
    }
    for (size_t i = 0; i < inner->entries.count; i++) {
        const char *path = tidy_path(&files->arena, inner->entries.items[i].path);
        if (*base_name(path)) {
            path = arena_format(&files->arena, "%s/%s", zip.path, path);
            add_student_file(files, (StudentFile){path, HANDED_FILE, inner, .entry = i});
        }
    }
    return NULL;
}

// The folders that have a source somewhere below them.
static void list_source_folders(const StudentFiles *files, Map *folders) {
    for (size_t i = 0; i < files->list.count; i++) {
        const char *path = files->list.items[i].path;
        const char *slash = may_be_source(path) ? strchr(path, '/') : NULL;
        for (; slash; slash = strchr(slash + 1, '/')) {
            map_set(folders, (Slice){path, slash - path}, 0);
        }
    }
}

// hw.zip is left alone if someone has unpacked it already, as hw/.
static void open_archive(StudentFiles *files, StudentFile file, const Map *unpacked, int depth) {
    Slice stem = {file.path, strrchr(file.path, '.') - file.path};
    if (map_name(unpacked, stem)) {
        add_student_note(files, "%s was left out, since there is a folder of the same name",
                         file.path);
        return;
    }
    const char *problem = !ends_in(file.path, "zip") ? "only archives that are zip files are opened"
                          : depth == DEEPEST_ZIP     ? "zip files may be only 3 deep"
                                                     : add_zip(files, file);
    record_problem(files, file.path, problem);
}

static void open_archives(StudentFiles *files) {
    size_t next = 0;
    for (int depth = 0; next < files->list.count; depth++) {
        Map unpacked = {0};
        list_source_folders(files, &unpacked);
        for (size_t end = files->list.count; next < end; next++) {
            StudentFile file = files->list.items[next];
            if (is_archive_name(file.path) && !file.is_superseded) {
                open_archive(files, file, &unpacked, depth);
            }
        }
        map_free(&unpacked);
    }
}

// ---- Finding the program ----

static bool is_own_work(const StudentFiles *files, const StudentFile *file) {
    return !file->is_superseded && !offered_include(files->suite, file->path);
}

// Returns the file as text, or NULL if it is not a program. The result belongs to `files`.
static const char *read_program(StudentFiles *files, const StudentFile *file) {
    Buffer bytes = {0};
    Buffer typed = {0};
    Sources sources = {0};
    const char *program = NULL;
    Source *source = read_file(files, file, &bytes)
                         ? NULL
                         : sources_add(&sources, "", bytes.bytes, bytes.length);
    if (source && source_make_text(source)) {
        if (file->kind == HANDED_FILE) {
            buffer_append_text(&typed, source->bytes);
        } else {
            append_typed_text(&typed, file->kind, source->bytes);
        }
        if (looks_like_assembly(slice_of(buffer_text(&typed)))) {
            program = arena_copy_text(&files->arena, typed.bytes);
        }
    }
    sources_free(&sources);
    buffer_free(&typed);
    buffer_free(&bytes);
    return program;
}

// A program may be called median.txt, median.spim or just median.
static void find_misnamed_sources(StudentFiles *files, Names *sources) {
    enum { LARGEST_EXAMINED = 1 << 20 };
    for (size_t i = 0; i < files->list.count; i++) {
        const StudentFile *file = &files->list.items[i];
        if (file->kind == HANDED_FILE && is_own_work(files, file) &&
            size_of(file) <= LARGEST_EXAMINED && !is_archive_name(file->path) &&
            !ends_in(file->path, "pdf|doc|docx|odt|rtf|html|md|png|jpg|jpeg|inc") &&
            read_program(files, file)) {
            array_push(sources, file->path);
        }
    }
}

static void find_typed_source(StudentFiles *files, Names *sources) {
    for (size_t i = 0; i < files->list.count && sources->count == 0; i++) {
        const StudentFile *file = &files->list.items[i];
        const char *text = file->kind == HANDED_FILE ? NULL : read_program(files, file);
        if (text) {
            add_student_file(files, (StudentFile){"text-box.s", .text = text});
            array_push(sources, "text-box.s");
        }
    }
}

static Names find_sources(StudentFiles *files) {
    const char *program = files->suite->program; // It may be an object or an executable.
    Names sources = {0};
    for (size_t i = 0; i < files->list.count; i++) {
        const StudentFile *file = &files->list.items[i];
        bool is_program = program && strcmp(base_name(file->path), base_name(program)) == 0;
        if (is_own_work(files, file) && (may_be_source(file->path) || is_program)) {
            array_push(&sources, file->path);
        }
    }
    if (sources.count == 0) {
        find_misnamed_sources(files, &sources);
    }
    if (sources.count == 0) {
        find_typed_source(files, &sources);
    }
    return sources;
}

// Students zip the folder that holds their work, so the work starts at the innermost folder that
// has all of the sources. It starts further out if that is where the suite's src/median.s is.
static Slice find_top_folder(StudentFiles *files, const Names *sources) {
    Slice top = {sources->items[0], base_name(sources->items[0]) - sources->items[0]};
    for (size_t i = 0; i < sources->count; i++) {
        while (top.length > 0 && (top.start[top.length - 1] != '/' ||
                                  strncmp(top.start, sources->items[i], top.length) != 0)) {
            top.length--;
        }
    }
    const char *program = files->suite->program;
    size_t folders = program ? base_name(program) - program : 0;
    if (folders > 0 && folders <= top.length) {
        size_t rest = top.length - folders;
        if (memcmp(top.start + rest, program, folders) == 0 &&
            (rest == 0 || top.start[rest - 1] == '/')) {
            top.length = rest;
        }
    }
    return top;
}

static void list_sources(StudentFiles *files, const Names *sources, Submission *submission) {
    Slice top = find_top_folder(files, sources);
    submission->folder =
        arena_format(&files->arena, "%s%.*s", files->folder, (int)top.length, top.start);
    for (size_t i = 0; i < sources->count; i++) {
        const char *path = sources->items[i];
        bool is_stray = strchr(path + top.length, '/') || !is_source_name(path);
        array_push(is_stray ? &submission->strays : &submission->files,
                   arena_format(&files->arena, "%s%s", files->folder, path));
    }
}

static const char *explain_no_program(StudentFiles *files) {
    enum { MOST_LISTED = 4 };
    Buffer list = {0};
    size_t count = 0;
    for (size_t i = 0; i < files->list.count; i++) {
        const StudentFile *file = &files->list.items[i];
        if (file->kind != HANDED_RECEIPT && count++ < MOST_LISTED) {
            buffer_format(&list, "%s%s", list.length ? ", " : "",
                          file->kind == HANDED_FILE ? file->path : "a text box");
        }
    }
    const char *problem = "no file was handed in";
    if (count > 0) {
        problem = arena_format(&files->arena, "no assembly was handed in, only %s%s",
                               buffer_text(&list), count > MOST_LISTED ? " and more" : "");
    }
    buffer_free(&list);
    return problem;
}

StudentFiles *student_files_open(const Class *class, const Student *student, const Suite *suite,
                                 Submission *submission) {
    StudentFiles *files = allocate(sizeof *files);
    StudentStatus *status = &files->status;
    files->suite = suite;
    files->folder = arena_format(&files->arena, "%s/", student->name);
    submission->folder = files->folder;
    submission->is_one_student = true;
    if (student->files.count > MOST_FILES) {
        status->problem = "a student may hand in 10,000 files in all";
        return files;
    }
    add_latest_attempt(files, class, student);
    open_archives(files);
    Names sources = find_sources(files);
    status->has_program = sources.count > 0;
    if (status->has_program) {
        list_sources(files, &sources, submission);
        if (status->problem) { // The rest of the work may not need that file.
            add_student_note(files, "%s", status->problem);
            status->problem = NULL;
        }
    } else if (!status->problem) {
        status->problem = explain_no_program(files);
    }
    array_free(&sources);
    return files;
}

const StudentStatus *student_files_status(const StudentFiles *files) {
    return &files->status;
}

void student_files_close(StudentFiles *files) {
    if (!files) {
        return;
    }
    for (size_t i = 0; i < files->zips.count; i++) {
        files->zips.items[i]->close(files->zips.items[i]);
    }
    array_free(&files->zips);
    array_free(&files->list);
    array_free(&files->status.notes);
    map_free(&files->by_path);
    map_free(&files->by_alias);
    arena_free(&files->arena);
    free(files);
}
