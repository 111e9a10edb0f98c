// A class as a course's site hands it over: who the students are, and what each one's program is.
// docs/classes.md describes the layouts.

#ifndef HILO_CLASS_H
#define HILO_CLASS_H

#include "hilo/grade.h"

// ---- Downloads ----

typedef struct {
    const char *path; // As it is stored, so it may lead anywhere. A folder's ends in a slash.
    uint64_t size;
} DownloadEntry;

// A zip file or a folder, which a front end has listed.
typedef struct Download Download;

struct Download {
    const char *name; // Of the zip file or the folder itself.
    Array(DownloadEntry) entries;
    // Appends the entry and returns NULL, or returns why it cannot be read.
    const char *(*read)(Download *download, size_t entry, Buffer *contents);
    // Opens a zip file that a student handed in, and takes its bytes. Or sets `problem`.
    Download *(*unzip)(Buffer *bytes, const char **problem);
    void (*close)(Download *download);
};

enum { LARGEST_SUBMITTED_FILE = 8 << 20 };

bool is_source_name(const char *path);
bool may_be_source(const char *path); // Notepad saves median.s as median.s.txt.

// ---- Students ----

typedef enum {
    LAYOUT_AUTO,
    LAYOUT_CANVAS,
    LAYOUT_MOODLE,
    LAYOUT_BLACKBOARD,
    LAYOUT_GITHUB,
    LAYOUT_PLAIN // A folder, a source or a zip file for each student.
} ClassLayout;

#define LAYOUT_NAMES "auto|canvas|moodle|blackboard|github|plain"

typedef enum {
    HANDED_FILE,
    HANDED_TEXT_BOX, // A page of HTML that holds what the student typed.
    HANDED_RECEIPT   // Blackboard's record of an attempt, which holds the text box too.
} HandedKind;

typedef struct {
    HandedKind kind;
    const char *path; // Without what the site put before it.
    uint32_t entry;
    uint64_t attempt; // Blackboard's time of it, as in 20240131235900.
    uint64_t upload;  // Canvas's number for the file. A later upload has a greater one.
} HandedFile;

#define FEEDBACK_SUFFIX "_feedback.txt"

typedef struct {
    const char *name;   // No other student has it.
    const char *person; // As the site spells it; two students may share it.
    const char *id;     // What the gradebook calls the student. Empty if the site hides that.
    // After `name`, this makes a file's name that the site can return to this student.
    const char *feedback_suffix;
    bool is_late;
    Array(HandedFile) files;
} Student;

typedef struct {
    Download *download; // It must outlive the class.
    ClassLayout layout;
    Array(Student) students; // In order of name.
    Names unclaimed;         // The paths that belong to no student.
    Arena arena, paths;
} Class;

Class class_find(Download *download, const Suite *suite, ClassLayout layout);
void class_free(Class *class);

// `name` and `suffix`, changed so that every system takes them for one ordinary file's name. It
// differs from each name in `taken` by more than case, and is added there.
const char *portable_file_name(const char *name, const char *suffix, Map *taken, Arena *arena);

// ---- One student's files ----

typedef struct StudentFiles StudentFiles;

typedef struct {
    bool has_program;
    const char *problem; // Why there is none; or else the first file that was damaged or too large.
    Names notes;         // What was decided on the way, for the student and the teacher to see.
} StudentStatus;

// Takes the latest attempt, opens the zip files in it, and lists its sources in `submission`.
StudentFiles *student_files_open(const Class *class, const Student *student, const Suite *suite,
                                 Submission *submission);
// For the `read` of that submission's Sources.
const char *student_files_read(StudentFiles *files, const char *path, bool is_include,
                               Buffer *contents);
const StudentStatus *student_files_status(const StudentFiles *files);
void student_files_close(StudentFiles *files); // Takes NULL.

#endif
