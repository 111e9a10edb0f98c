// What students may be given of a suite: the starter code, and the visible tests with the
// reference's results written in. docs/assignments.md has the rule on what stays secret.

#ifndef HILO_HANDOUT_H
#define HILO_HANDOUT_H

#include "hilo/grade.h"

typedef enum {
    HANDED_STARTER,
    HANDED_INCLUDE, // Any submission may .include it.
    HANDED_SUITE,
    HANDED_LINKED, // The teacher's code for the first test.
    HANDED_OTHER   // The suite reads it.
} HandoutRole;

typedef struct {
    const char *name; // From the suite's folder. A starter's is the one that the suite asks for.
    Slice contents;
    HandoutRole role;
} HandoutFile;

typedef struct {
    const char *name, *value;
} HandoutSetting;

typedef struct {
    Array(HandoutFile) files;       // In the order of their roles, as far as the suite.
    Array(HandoutSetting) settings; // With which a program runs as it does in the tests.
    Arena arena;
} Handout;

// `sources` are those that the suite was read from. A handout that `is_private` stays with whoever
// has the suite: it may hold the teacher's code, and begins with the suite's own program if there
// is no starter. Returns false after reporting why there can be none. Free it either way.
bool handout_make(Handout *handout, const Suite *suite, Sources *sources, bool is_private,
                  Diagnostics *diagnostics);
void handout_free(Handout *handout);

#endif
