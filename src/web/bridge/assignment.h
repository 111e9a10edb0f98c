// The suite that came with a program, and the program as a submission to it.

#ifndef HILO_WEB_ASSIGNMENT_H
#define HILO_WEB_ASSIGNMENT_H

#include "hilo/disk.h"
#include "hilo/grade.h"

// It must stay where it is once the suite has been read. Zeroed, it has no files.
typedef struct {
    Disk disk; // The suite, which comes first, and the files that it names.
    Sources sources;
    Suite *suite;
    Submission submission;
    Disk *work; // The student's files.

    // For the debugger.
    uint64_t test, step; // From 1. Without a test, the program runs by itself.
    Trial *trial;
    Buffer news; // What the trial has chosen, or why there is none.
} Assignment;

// The browser's clock, in milliseconds since 1970.
__attribute__((import_module("page"), import_name("now"))) double page_now(void);

// Returns false if the file is the student's.
bool assignment_take_file(Assignment *assignment, const char *name, Slice contents);
// `sources` are made to read the submission. Returns false after reporting the suite's mistakes.
bool assignment_open(Assignment *assignment, Disk *work, const Names *inputs, Sources *sources,
                     Diagnostics *diagnostics);
void assignment_free(Assignment *assignment);

#endif
