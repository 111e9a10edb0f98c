// Finds the submissions of a class whose code is most alike, whatever their comments, labels,
// registers and order of procedures. docs/classes.md says what a score means.

#ifndef HILO_SIMILARITY_H
#define HILO_SIMILARITY_H

#include "hilo/program.h"

// ---- One submission (outline.c) ----

// The code that every student was given. A zeroed one holds none.
typedef struct {
    Map phrases;
    Arena arena;
} GivenCode;

void given_code_add(GivenCode *given, Source *file);
void given_code_free(GivenCode *given);

// Appends all that a comparison needs of these files, as bytes that may go to another process.
void outline_make(Buffer *out, const SourceList *files, const GivenCode *given);

// ---- A class (pairs.c, matches.c) ----

typedef struct Comparison Comparison;

typedef struct {
    uint32_t first, second; // Submissions are numbered from 0, in the order that they were added.
    float score;            // From 0 to 1.
    float evidence;         // How much they share that others do not. It breaks ties.
} SimilarPair;

typedef Array(SimilarPair) SimilarPairs;

// An instruction of the first submission, and the one of the second that it matches.
typedef struct {
    const char *files[2]; // They belong to the comparison.
    uint32_t lines[2];
    bool starts_stretch; // It does not simply follow the match before it.
} Match;

typedef Array(Match) Matches;

Comparison *comparison_new(void);
void comparison_add(Comparison *comparison, Slice outline); // An empty one is like no other.
// The most alike first. Call it once, after the last submission has been added.
SimilarPairs comparison_find_pairs(Comparison *comparison);
// In the order of the first submission's lines.
Matches comparison_match_lines(Comparison *comparison, SimilarPair pair);
void comparison_free(Comparison *comparison); // Takes NULL.

#endif
