// What the parts of a comparison share.
//
//     statements.c  reads instructions, and forgets how they were spelt
//     outline.c     joins each few of them into a phrase, which no renaming changes
//     pairs.c       finds the submissions that share rare phrases, and scores them
//     matches.c     turns a pair's shared phrases back into lines

#ifndef HILO_SIMILARITY_COMPARISON_H
#define HILO_SIMILARITY_COMPARISON_H

#include "hilo/similarity.h"

static inline uint32_t mix_hash(uint32_t hash, uint32_t value) {
    uint64_t product = (((uint64_t)hash << 32 | value) + 1) * 0x9e3779b97f4a7c15U;
    product = (product ^ product >> 32) * 0x9e3779b97f4a7c15U;
    return product >> 32;
}

// ---- Statements ----

enum { MOST_REGISTERS = 4, MOST_STATEMENTS = 20000 };

typedef struct {
    uint32_t shape; // A hash of its operation and its number, and of whether it names a label.
    uint32_t line;
    uint16_t file;
    uint8_t registers[MOST_REGISTERS], register_count;
    bool commutes;   // Its last two registers may change places.
    bool starts_run; // It is the first of a procedure, so what comes before it is an accident.
} Statement;

typedef Array(Statement) Statements;

Statements read_statements(const SourceList *files);

// ---- Outlines ----

enum { PHRASE_LENGTH = 4 };

// An instruction, and the phrase that starts there.
typedef struct {
    uint32_t phrase; // Its hash; once the class is complete, its index.
    uint32_t line;
    uint16_t file;
    uint8_t length; // Of the phrase, or 0 if none starts here.
    bool is_given;
} Step;

// As bytes: this, then the steps, then each file's name with a NUL.
typedef struct {
    uint32_t step_count, file_count;
} OutlineHeader;

// ---- The class ----

typedef struct {
    Step *steps;
    uint32_t step_count;
    const char **files;
    uint32_t own_count; // The steps that were not given.
    float weight;       // Of those steps.
} Outline;

struct Comparison {
    Array(Outline) outlines;
    uint32_t phrase_count;
    uint32_t *places; // For each phrase: 0, but while an outline is marked, where it first has it.
    float *weights;   // For each phrase.
    Arena arena;
};

// Sets `places` to 1 more than the index of each phrase's first step; and back to 0.
void mark_phrases(Comparison *comparison, const Outline *outline);
void unmark_phrases(Comparison *comparison, const Outline *outline);

#endif
