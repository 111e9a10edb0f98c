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

// What passes through blocks add to the figures, apart from the work of memory. The first numbers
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
} Costs;

// How a block's branch or jump ended. It is never 0.
typedef uint8_t BlockEnding;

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
    const Costs *costs;  // If a profile is kept, they begin a BlockProfile.
    uint64_t fetched_at; // Its fetches were all hits that moved nothing, at these `slow_fetches`.
} MemoEntry;

typedef struct {
    Costs costs;
    uint64_t passes;  // That are not yet in the profile.
    Charge charges[]; // One for each instruction.
} BlockProfile;

struct Memo {
    MemoEntry *slots; // A hash table, with open addressing.
    uint32_t mask, count;
    uint64_t code_version;

    // Each different state, and each different Costs, is kept once.
    Arena arena;
    size_t bytes; // In the arena.
    Array(const uint32_t *) states;
    Map state_numbers, known_costs;

    Array(BlockProfile *) passed; // Those that have `passes`.
    uint64_t blocks, misses;      // In all.
    Words words;                  // Scratch.
    Array(BlockEnding) endings;   // Of the batch in hand.
};

// The entry for that case, or else the free slot where it belongs. Each state comes from the entry
// before, so the host waits least if that is added last.
ALWAYS_INLINE MemoEntry *memo_slot(MemoEntry *slots, uint32_t mask, uint32_t state, Place start,
                                   BlockEnding ending) {
    uint64_t place = 0;
    memcpy(&place, &start, sizeof place);
    for (uint32_t at = ((place + ending) * 0x9e3779b97f4a7c15U >> 40) + state;; at++) {
        MemoEntry *slot = &slots[at & mask];
        if (LIKELY(slot->state_and_ending == (state << ENDING_BITS | ending) &&
                   is_same_place(slot->start, start)) ||
            !slot->state_and_ending) {
            return slot;
        }
    }
}

static inline void memo_count_for_profile(Memo *memo, const MemoEntry *entry) {
    BlockProfile *profile = (BlockProfile *)entry->costs;
    if (profile->passes++ == 0) {
        array_push(&memo->passed, profile);
    }
}

// Between these two, the model's own state and its figures are out of date, and a state's number
// stands for them. Each comes just after a branch or jump.
uint32_t memo_enter(Timing *timing, const Batch *batch);
void memo_leave(Timing *timing, uint32_t state, Costs sum);
// Has the model time a case that the memo lacks. This adds nothing to the figures.
MemoEntry *memo_work_out(Timing *timing, const Machine *machine, const Batch *batch,
                         const BatchBlock *block, uint32_t state, BlockEnding ending);
// Times the hazards of a block's instructions, one by one. If a profile is kept, their `charges`
// are noted there, or if that is NULL are added to the profile.
void time_block_hazards(Timing *timing, const Machine *machine, const Batch *batch,
                        const BatchBlock *block, BlockEnding ending, Charge *charges);

#endif
