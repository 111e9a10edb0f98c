// Decides whose label a name means, when a submission is linked with the teacher's code.

#ifndef HILO_GRADE_LABELS_H
#define HILO_GRADE_LABELS_H

#include "grade/trial.h"

typedef enum {
    OWNER_TEST,            // Its data and stubs.
    OWNER_TEACHER,         // The suite's `files`.
    OWNER_TEACHER_ARCHIVE, // The suite's `archive`, which is linked only where it is needed.
    OWNER_STUDENT
} Owner;

// An object with its own copy of the symbols, which may be changed for one test.
typedef struct {
    Object *object;
    Owner owner;
    bool is_member; // Of an archive.
} View;

// What is linked for one test.
typedef struct {
    const Plan *plan;
    ProgramParts parts; // Borrows its objects.
    Array(View) views;
    const char *entry; // Where it must start, if that is not for the linker to choose.
    Feedback *feedback;
    Objects made;
    Arena arena;
} TestLink;

// A replaced procedure keeps its place in the program, with this added to its name.
#define REPLACED_SUFFIX ".replaced"

// Changes the views' symbols so that the linker gives each name its rightful meaning. Returns false
// after reporting a name that could mean two things.
bool settle_labels(TestLink *link, Diagnostics *diagnostics);
// The part of that in ambiguity.c. `wanted` has the names that the teacher's code uses.
bool check_ambiguity(TestLink *link, const Map *wanted, Diagnostics *diagnostics);

// Links a program that has undefined labels, and gives the trial their names. Returns NULL if it
// has other errors too. In unfinished.c.
Object *link_unfinished(TestLink *link, BuildOptions options, Trial *trial);

// Where the symbol is defined, for a note. It belongs to the link.
const char *describe_definition(TestLink *link, const Object *object, const Symbol *symbol);

#endif
