// Remembers what a block of instructions costs in an in-order processor.
//
// A block's hazards depend on three things: its instructions, the hazards that were still open when
// it began, and how its branch ended. So the model works each such case out once:
//
//     open at the start     block           ending          costs               open at the end
//     nothing               0x100 to 0x10c  guessed right   4 instructions      $f2 for 3 cycles
//     $f2 for 3 cycles      0x100 to 0x10c  guessed right   4, and 2 stalls     $f2 for 3 cycles
//     $f2 for 3 cycles      0x100 to 0x10c  mispredicted    4, and 2 stalls     a wrong fetch
//
// After its first two passes, this loop needs only a look at the second row. Caches and predictors
// have too many states to be remembered in this way, so batches.c asks them every time.

#ifndef HILO_TIMING_MEMO_H
#define HILO_TIMING_MEMO_H

#include "hilo/batch.h"
#include "timing/model.h"

// What a pass through a block adds to the figures, apart from the work of memory. The first numbers
// are the stalls of an in-order processor, by StallCause.
enum {
    COST_OF_STALLS = STALL_DATAPATH + 1,
    COST_INSTRUCTIONS = COST_OF_STALLS,
    COST_SHARED_CYCLES,
    COST_BRANCHES,
    COST_TAKEN,
    COST_MISPREDICTED,
    COST_COUNT
};

typedef struct {
    uint32_t items[COST_COUNT];
    Charge charges[]; // One for each instruction, if a profile is kept.
} Costs;

// How a block's branch or jump ended. It is never 0.
typedef unsigned BlockEnding;

enum { ENDING_OUTCOME = 7, ENDING_MISPREDICTED = 8, ENDING_MISSES_TARGET = 16, ENDING_BITS = 5 };

ALWAYS_INLINE BlockEnding ending_of(Outcome outcome, Guess guess) {
    return outcome | guess.is_mispredicted * ENDING_MISPREDICTED |
           guess.misses_target * ENDING_MISSES_TARGET;
}

// One row of the table above. A state is known by its number in the memo's `states`.
typedef struct {
    Place start;
    uint32_t state_and_ending; // It is 0 in a free slot.
    uint32_t next_state;
    const Costs *costs;

    // These are 0 until it is used in the batch in hand.
    uint32_t passes;
    uint32_t fetched_at; // The `fetch_changes` just before its fetches were last made.
} MemoEntry;

struct Memo {
    MemoEntry *slots; // A hash table, with open addressing.
    uint32_t mask, count;
    uint64_t code_version;

    // Each different state, and each different Costs, is kept once.
    Arena arena;
    size_t bytes; // In the arena.
    Array(const uint32_t *) states;
    Map state_numbers, known_costs;

    Array(MemoEntry *) used; // The entries that have `passes`.
    uint64_t blocks, misses; // In all.
    Words words;             // Scratch.
};

// Where the search for an entry begins. Each state comes from the entry before, so the host waits
// least if that is added last.
ALWAYS_INLINE MemoEntry *first_slot(const Memo *memo, uint32_t state, Place start,
                                    BlockEnding ending) {
    uint64_t place = 0;
    memcpy(&place, &start, sizeof place);
    uint32_t hash = (place + ending) * 0x9e3779b97f4a7c15U >> 40;
    return &memo->slots[(hash + state) & memo->mask];
}

ALWAYS_INLINE bool is_entry_for(const MemoEntry *entry, uint32_t state, Place start,
                                BlockEnding ending) {
    return LIKELY(entry->state_and_ending == (state << ENDING_BITS | ending)) &&
           LIKELY(is_same_place(entry->start, start));
}

// Between these two, the model's own state and its figures are out of date, and a state's number
// stands for them. Each comes just after a branch or jump.
uint32_t memo_enter(Timing *timing, const Batch *batch);
void memo_leave(Timing *timing, uint32_t state);
// If the memo lacks the entry, the model works it out. That adds nothing to the figures.
MemoEntry *memo_find(Timing *timing, const Machine *machine, const Batch *batch,
                     const BatchBlock *block, uint32_t state, BlockEnding ending);
// Times the hazards of a block's instructions, one by one. If a profile is kept, their `charges`
// are noted there, or if that is NULL are added to the profile.
void time_block_hazards(Timing *timing, const Machine *machine, const Batch *batch,
                        const BatchBlock *block, BlockEnding ending, Charge *charges);

#endif
