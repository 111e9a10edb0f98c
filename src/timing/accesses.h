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
    if (block == timing->vector_block || (cache->is_visited && !cache_front_hit(cache, address))) {
        return false;
    }
    timing->fetched_block = block;
    return true;
}

void time_fetch_slowly(Timing *timing, uint32_t address);
void access_data_slowly(Timing *timing, Access access, bool is_write);

ALWAYS_INLINE void time_fetch(Timing *timing, uint32_t address) {
    if (!fetch_quickly(timing, address)) {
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

// Only for a dcache that is_visited.
ALWAYS_INLINE void access_data(Timing *timing, Access access, bool is_write) {
    Cache *cache = &timing->hierarchy.caches[CACHE_DATA];
    CacheLine *line = cache_front_hit(cache, access.address);
    if (LIKELY(line && access.size <= WIDEST_SCALAR &&
               !(is_write && cache->config.writes_through))) {
        line->is_dirty |= is_write;
        cache->figures.accesses++;
    } else {
        access_data_slowly(timing, access, is_write);
    }
}

ALWAYS_INLINE void time_data_access(Timing *timing, const Machine *machine, const Step *step,
                                    bool is_write) {
    if (timing->hierarchy.caches[CACHE_DATA].is_visited) {
        access_data(timing, access_of(machine, step), is_write);
    }
}

#endif
