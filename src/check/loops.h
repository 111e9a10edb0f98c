// What loops.c, which records one round of a loop, hands to endless_loops.c, which judges it.

#ifndef HILO_CHECK_LOOPS_H
#define HILO_CHECK_LOOPS_H

#include "hilo/check.h"

typedef struct {
    uint32_t address;
    uint32_t word, value; // The first word that a load or store reached, and what it then held.
    uint32_t next_value;  // Of the word after, for a double.
    bool is_taken;
    bool is_in_callee;
    bool takes_input; // From a device, or by a syscall that changes a register or memory.
} LoopStep;

typedef Array(LoopStep) LoopSteps;
typedef Array(uint32_t) RegisterValues;

typedef struct {
    uint64_t next_look; // The count of instructions at which to begin again.
    uint32_t steps_left;
    uint32_t bottom, top; // The backward branch that is being watched, or 0; and its target.
    uint32_t depth;       // Of calls.
    bool is_recording;
} LoopWatch;

void watch_loops(Checker *checker, const Step *step);
void stop_watching_loops(Checker *checker);
// Returns whether the round that has just been recorded must repeat for ever.
bool judge_loop(Checker *checker);

#endif
