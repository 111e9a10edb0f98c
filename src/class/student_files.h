// One student's files as a folder in memory, which attempts.c fills and student_files.c searches.

#ifndef HILO_CLASS_STUDENT_FILES_H
#define HILO_CLASS_STUDENT_FILES_H

#include "class/names.h"

typedef struct {
    const char *path; // Within the student's folder. A zip file stands for a folder: hw.zip/a.s.
    HandedKind kind;
    Download *download; // NULL for `text`, which was typed into a page.
    uint32_t entry;
    const char *text;
    bool is_superseded; // By a later upload. It may still be included.
} StudentFile;

struct StudentFiles {
    const Suite *suite;
    const char *folder; // The student's name and a slash, with which messages start its paths.
    Array(StudentFile) list;
    Map by_path;
    Map by_alias; // By what an .include may call it: any case, and no mark of a second copy.
    Array(Download *) zips;
    uint64_t bytes_read;
    StudentStatus status;
    Arena arena;
};

// ---- attempts.c ----

void add_latest_attempt(StudentFiles *files, const Class *class, const Student *student);

// ---- student_files.c ----

// It replaces any file of the same path.
void add_student_file(StudentFiles *files, StudentFile file);
void add_student_note(StudentFiles *files, const char *format, ...) PRINTF_LIKE(2);

#endif
