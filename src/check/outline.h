// The outline of a program: what can be told of its code without running it. outline.c makes it,
// and paths.c follows the ways that control may go through it.

#ifndef HILO_CHECK_OUTLINE_H
#define HILO_CHECK_OUTLINE_H

#include "check/marks.h"
#include "hilo/check.h"

// What is known of one instruction.
enum {
    IS_HAND_WRITTEN = 1 << 0, // Not by a compiler, and not in hilo's library.
    IS_TARGET = 1 << 1,       // Of a branch or jump.
    IS_CALLED = 1 << 2,
    IS_PROCEDURE = 1 << 3, // It is called from outside itself, and can return. Or it is main.
    IS_END_OF_TEXT = 1 << 4,
    IS_IN_LOOP = 1 << 5, // Only while endless_loops.c examines that loop.

    // These need a closer look when they run.
    RUNS_ON = 1 << 6,      // Into another procedure, or off the end of the text.
    SKIPS_RETURN = 1 << 7, // It branches to a label that has no instruction of its own.
    JUMPS_IN = 1 << 8,     // To a procedure, without linking.
    LOSES_RESULT = 1 << 9,
    STARTS_EARLY = 1 << 10, // The program starts in a procedure, since one runs on into main.
    IS_SUSPECT = STARTS_EARLY | RUNS_ON | SKIPS_RETURN | JUMPS_IN | LOSES_RESULT
};

typedef struct {
    uint16_t flags;
    uint8_t labels;       // How many it has.
    uint8_t is_visited;   // Only during a search.
    uint32_t first, last; // The lowest and highest address that call or branch here, or 0.
    uint32_t procedure;   // The nearest address above it that is called, or else the text's start.
} CodeFacts;

typedef Array(uint32_t) Addresses;

typedef struct {
    uint32_t start, count; // Of the user's instructions, with the end of the text.
    CodeFacts *facts;
    uint32_t main;     // Its address, or 0.
    Addresses calls;   // Each hand-written one.
    bool has_suspects; // Other than syscalls and j, which are always looked at.
} Outline;

// NULL if the address is not in the user's text.
ALWAYS_INLINE CodeFacts *facts_at(const Outline *outline, uint32_t address) {
    uint32_t index = (address - outline->start) / 4;
    return index < outline->count ? &outline->facts[index] : NULL;
}

ALWAYS_INLINE unsigned flags_at(const Outline *outline, uint32_t address) {
    uint32_t index = (address - outline->start) / 4;
    return index < outline->count ? outline->facts[index].flags : 0;
}

void make_outline(Checker *checker, LatestOutline *latest);
void outline_free(Outline *outline);
void suspect(Checker *checker, uint32_t address, unsigned flag);

// ---- paths.c ----

bool always_jumps(const Decoded *decoded); // j, jr, b and their like, but not a call.
bool has_fixed_target(const Decoded *decoded);
bool is_return_jump(const Decoded *decoded); // jr $ra
bool is_exit(const Checker *checker, const Decoded *decoded);
uint32_t after_jump(const Checker *checker, uint32_t address); // Past any delay slot.

typedef enum { PATH_GOES_ON, PATH_ENDS, PATH_FOUND } PathVerdict;
typedef enum { SEARCH_NOTHING, SEARCH_FOUND, SEARCH_UNSURE } SearchResult;

typedef struct {
    PathVerdict (*visit)(Checker *checker, const Decoded *decoded, void *context);
    void *context;
    // Paths go into the procedures that are called, and from a return to after every call.
    bool crosses_calls;
} Search;

// Visits each instruction that may run from `start` on, once.
SearchResult search_paths(Checker *checker, uint32_t start, Search search);
SearchResult search_return(Checker *checker, uint32_t start);
bool may_return(Checker *checker, uint32_t start);
// Whether the value that a register has at `start` may be read before it is replaced.
bool may_be_read(Checker *checker, uint32_t start, Register number);

#endif
