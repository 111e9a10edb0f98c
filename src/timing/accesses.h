// An instruction's visits to the caches, which are the same in every kind of processor.

#ifndef HILO_TIMING_ACCESSES_H
#define HILO_TIMING_ACCESSES_H

#include "timing/model.h"

ALWAYS_INLINE void time_fetch(Timing *timing, uint32_t address) {
    if (LIKELY((address & timing->fetch_mask) == timing->fetched_block)) {
        return;
    }
    Hierarchy *hierarchy = &timing->hierarchy;
    timing->fetched_block = address & timing->fetch_mask;
    if (UNLIKELY(!cache_hit_quickly(&hierarchy->caches[CACHE_INSTRUCTION], address, false))) {
        stall(timing, STALL_FETCH_MISS,
              hierarchy_access(hierarchy, CACHE_INSTRUCTION, (Access){address, 4}, false));
    }
}

// A scalar is one access, and a vector is one for each block that it touches.
static inline uint64_t access_data_slowly(Hierarchy *hierarchy, Access access, bool is_write) {
    enum { WIDEST_SCALAR = 8 };
    uint32_t block = hierarchy->caches[CACHE_DATA].config.block;
    bool is_vector = access.size > WIDEST_SCALAR;
    uint64_t cycles = 0;
    while (access.size) {
        uint32_t room = block - access.address % block;
        Access part = {access.address, is_vector && room < access.size ? room : access.size};
        cycles += hierarchy_access(hierarchy, CACHE_DATA, part, is_write);
        access = (Access){access.address + part.size, access.size - part.size};
    }
    return cycles;
}

ALWAYS_INLINE void time_data_access(Timing *timing, const Machine *machine, const Step *step,
                                    bool is_write) {
    Cache *cache = &timing->hierarchy.caches[CACHE_DATA];
    if (!cache->lines) {
        return;
    }
    Access access = step_access(machine, step);
    if (UNLIKELY(access.size > 8 || !cache_hit_quickly(cache, access.address, is_write))) {
        stall(timing, STALL_DATA_MISS, access_data_slowly(&timing->hierarchy, access, is_write));
    }
}

#endif
