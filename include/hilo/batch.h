// A batch: some thousands of instructions that have run, noted down in few words. An observer that
// takes batches is spared a call for each step.
//
// The program's text says what lies between two branches, so only the branches are noted, and the
// address of each load and store. With delay slots, two passes of this loop make three blocks:
//
//     0x100  loop: lw    $t1, 0($t0)        pc     next_pc  last    outcome
//     0x104        bnez  $t1, loop          0x100  0x104    0x104   taken
//     0x108        addiu $t0, $t0, 4        0x108  0x100    0x104   not taken
//     0x10c        ...                      0x108  0x10c    the tail
//
// Nothing unusual happens inside a batch: no trap, no interrupt, no change to the code, and no look
// at the clock. Those come between batches, as steps.

#ifndef HILO_BATCH_H
#define HILO_BATCH_H

#include "hilo/machine.h"

// The addresses of the next two instructions. Any more of the same block follow the second.
typedef struct {
    uint32_t pc, next_pc;
} Place;

static inline bool is_same_place(Place a, Place b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

typedef struct BatchAccess {
    const Decoded *decoded;
    uint32_t address;
    uint8_t size;
    bool is_store;
} BatchAccess;

// The instructions from `start` to the next branch or jump.
typedef struct BatchBlock {
    Place start;
    const BatchAccess *first_access; // Its loads and stores end where the next block's begin.
    const Decoded *last;
    Outcome outcome; // Of `last`.
} BatchBlock;

enum { MOST_IN_BATCH = 1 << 14 }; // Instructions.

struct Batch {
    const BatchBlock *blocks;
    // After the blocks come this many instructions with no branch. Their BatchBlock has no `last`.
    const BatchBlock *tail;
    uint32_t tail_length;
    const BatchAccess *end_of_accesses;
    uint64_t code_version; // While this stays the same, so does the instruction at each address.
};

static inline uint32_t block_length(const Batch *batch, const BatchBlock *block) {
    if (block == batch->tail) {
        return batch->tail_length;
    }
    uint32_t end = block->last->instruction.address;
    return end == block->start.pc ? 1 : 2 + (end - block->start.next_pc) / 4;
}

// Returns the address of the next instruction, and moves past it.
static inline uint32_t move_along(Place *place) {
    uint32_t address = place->pc;
    *place = (Place){place->next_pc, place->next_pc + 4};
    return address;
}

// Where the block's branch or jump went, if it was taken.
static inline uint32_t block_target(const Machine *machine, const BatchBlock *block) {
    return machine->delay_slots ? block[1].start.next_pc : block[1].start.pc;
}

#endif
