// An instruction's visits to the TLBs and caches, which are the same in every kind of processor.

#ifndef HILO_TIMING_ACCESSES_H
#define HILO_TIMING_ACCESSES_H

#include "timing/model.h"

enum { WIDEST_SCALAR = 8 };

// Returns false, having done nothing, unless the fetch is a hit that moves no block. It is always
// false at the exception vector, which has rules of its own.
ALWAYS_INLINE bool fetch_quickly(Timing *timing, uint32_t address) {
    if (LIKELY((address & timing->fetch_mask) == timing->fetched_block)) {
        return true;
    }
    const Cache *cache = &timing->hierarchy.caches[CACHE_INSTRUCTION];
    uint32_t block = address & timing->fetch_mask;
    if (block == timing->vector_block ||
        (cache->is_visited && !cache_front_hit(cache, address, false))) {
        return false;
    }
    timing->fetched_block = block;
    return true;
}

// These two are for any plain hit. If one returns false, the slow way gives the same as if it had
// not been tried.
bool fetch_if_hit(Timing *timing, uint32_t address);
bool access_if_hit(Timing *timing, Access access, bool is_write);

void time_fetch_slowly(Timing *timing, uint32_t address);
void access_data_slowly(Timing *timing, Access access, bool is_write);

ALWAYS_INLINE void time_fetch(Timing *timing, uint32_t address) {
    if (!fetch_quickly(timing, address) && !fetch_if_hit(timing, address)) {
        time_fetch_slowly(timing, address);
    }
}

// As step_access, but with no call for the commonest loads and stores.
ALWAYS_INLINE Access access_of(const Machine *machine, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    if (LIKELY(instruction->operation == OP_LW || instruction->operation == OP_SW)) {
        return (Access){step->rs + instruction->immediate, 4};
    }
    if (instruction->operation == OP_LDC1 || instruction->operation == OP_SDC1) {
        return (Access){step->rs + instruction->immediate, 8};
    }
    return step_access(machine, step);
}

// As fetch_quickly. This and the next are only for a dcache that is_visited.
ALWAYS_INLINE bool access_quickly(Timing *timing, Access access, bool is_write) {
    Cache *cache = &timing->hierarchy.caches[CACHE_DATA];
    if (UNLIKELY(!cache_front_hit(cache, access.address, is_write) ||
                 access.size > WIDEST_SCALAR)) {
        return false;
    }
    cache->figures.accesses++;
    return true;
}

ALWAYS_INLINE void access_data(Timing *timing, Access access, bool is_write) {
    if (!access_quickly(timing, access, is_write)) {
        access_data_slowly(timing, access, is_write);
    }
}

ALWAYS_INLINE void time_data_access(Timing *timing, const Machine *machine, const Step *step,
                                    bool is_write) {
    if (timing->hierarchy.caches[CACHE_DATA].is_visited) {
        access_data(timing, access_of(machine, step), is_write);
    }
}

// ---- One step of an in-order processor ----

// Makes the step's visit to the dcache or the predictors.
ALWAYS_INLINE Guess access_or_guess(Timing *timing, const Machine *machine, const Step *step,
                                    InstructionClass class) {
    if (is_control(class)) {
        return guess_control(&timing->predictor, timing->predictor.form, machine, step->decoded,
                             class, step->outcome, target_of(step));
    }
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        time_data_access(timing, machine, step, class == CLASS_STORE);
    }
    return (Guess){0};
}

ALWAYS_INLINE void time_in_order(Timing *timing, const Machine *machine, const Step *step,
                                 HazardTimer *time_hazards) {
    const Decoded *decoded = step->decoded;
    time_fetch(timing, decoded->instruction.address);
    if (UNLIKELY(step->outcome == OUTCOME_EXCEPTION)) {
        Decoded trapped = without_effects(decoded);
        time_hazards(timing, machine, &trapped, step->outcome, (Guess){0});
    } else {
        Guess guess = access_or_guess(timing, machine, step, decoded->class);
        time_hazards(timing, machine, decoded, step->outcome, guess);
    }
}

#endif
