// Chooses the files of a student's latest attempt.
//
// Blackboard's download may have every attempt, each with its time. Canvas's has only the latest,
// but a file that was uploaded before has a new name there: median-1.s for median.s. And a teacher
// may unpack a second download, with the late work, over the first.

#include "class/student_files.h"

static void add_handed_file(StudentFiles *files, Download *download, const HandedFile *file,
                            const char *path) {
    add_student_file(files, (StudentFile){path, file->kind, download, .entry = file->entry});
}

// ---- By time ----

static void add_by_time(StudentFiles *files, Download *download, const Student *student) {
    uint64_t latest = 0;
    bool has_earlier = false;
    for (size_t i = 0; i < student->files.count; i++) {
        uint64_t attempt = student->files.items[i].attempt;
        has_earlier |= i > 0 && attempt != latest;
        if (attempt > latest) {
            latest = attempt;
        }
    }
    for (size_t i = 0; i < student->files.count; i++) {
        const HandedFile *file = &student->files.items[i];
        if (file->attempt == latest) {
            add_handed_file(files, download, file, file->path);
        }
    }
    if (has_earlier) {
        const char *time = arena_format(&files->arena, "%014llu", (unsigned long long)latest);
        add_student_note(files, "the latest attempt was marked, from %.4s-%.2s-%.2s at %.2s:%.2s",
                         time, time + 4, time + 6, time + 8, time + 10);
    }
}

// ---- By upload ----

static bool is_asked_for(const StudentFiles *files, const char *path) {
    return map_name(&files->suite->program_names, slice_of(path)) != NULL;
}

static const char *first_name_of(StudentFiles *files, const char *path) {
    return is_asked_for(files, path) ? path : name_before_upload(&files->arena, path);
}

// part-1.s and part-2.s need not be two uploads of part.s. They are if the suite asks for part.s,
// if there is a part.s too, or if the suite has room for only one source.
static bool are_versions(const StudentFiles *files, const Map *paths, const char *first_name) {
    return is_asked_for(files, first_name) || map_name(paths, slice_of(first_name)) ||
           (files->suite->program_names.count == 1 && may_be_source(first_name));
}

static void add_by_upload(StudentFiles *files, Download *download, const Student *student) {
    const HandedFile *handed = student->files.items;
    Map paths = {0};
    Map latest = {0}; // For each first name, the index of the latest upload.
    for (size_t i = 0; i < student->files.count; i++) {
        Slice first_name = slice_of(first_name_of(files, handed[i].path));
        uint32_t other = 0;
        if (!map_find(&latest, first_name, &other) || handed[i].upload >= handed[other].upload) {
            map_set(&latest, first_name, i);
        }
        map_set(&paths, slice_of(handed[i].path), 0);
    }
    for (size_t i = 0; i < student->files.count; i++) {
        const char *first_name = first_name_of(files, handed[i].path);
        uint32_t index = 0;
        map_find(&latest, slice_of(first_name), &index);
        const char *path = is_asked_for(files, first_name) ? first_name : handed[i].path;
        if (index == i || !are_versions(files, &paths, first_name)) {
            add_handed_file(files, download, &handed[i], path);
            continue;
        }
        if (may_be_source(path) || is_archive_name(path)) {
            add_student_note(files, "%s is the latest upload of %s, so an earlier one was left out",
                             handed[index].path, first_name);
        }
        if (strcmp(path, first_name) != 0 && strcmp(path, handed[index].path) != 0) {
            add_student_file(files, (StudentFile){path, handed[i].kind, download, handed[i].entry,
                                                  .is_superseded = true});
        }
    }
    map_free(&paths);
    map_free(&latest);
}

void add_latest_attempt(StudentFiles *files, const Class *class, const Student *student) {
    bool is_canvas = class->layout == LAYOUT_CANVAS;
    if (is_canvas) {
        add_by_upload(files, class->download, student);
    } else {
        add_by_time(files, class->download, student);
    }
    // `.include "macros.s"` must still find macros-1.s, or "macros (1).s".
    for (size_t i = 0; i < files->list.count; i++) {
        const char *path = files->list.items[i].path;
        const char *alias = is_canvas ? name_before_upload(&files->arena, path) : path;
        alias = name_before_copy(&files->arena, alias);
        if (alias != path && !files->list.items[i].is_superseded) {
            map_set(&files->by_alias, slice_of(lower_case_copy(&files->arena, alias)), i);
        }
    }
}
