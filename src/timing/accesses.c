// The visits to the caches that may miss, and so freeze the processor.

#include "timing/accesses.h"

void time_fetch_slowly(Timing *timing, uint32_t address) {
    uint32_t block = address & timing->fetch_mask;
    timing->fetched_block = block == timing->vector_block ? NO_BLOCK : block;
    if (timing->config.caches[CACHE_INSTRUCTION].size) {
        stall(timing, STALL_FETCH_MISS,
              hierarchy_access(&timing->hierarchy, CACHE_INSTRUCTION, (Access){address, 4}, false));
    }
}

static void access_once(Timing *timing, Access access, bool is_write) {
    stall(timing, STALL_DATA_MISS,
          hierarchy_access(&timing->hierarchy, CACHE_DATA, access, is_write));
}

static OUT_OF_LINE void access_each_block(Timing *timing, Access access, bool is_write) {
    uint32_t block = timing->config.caches[CACHE_DATA].block;
    while (access.size) {
        uint32_t size = earlier(access.size, block - access.address % block);
        access_once(timing, (Access){access.address, size}, is_write);
        access = (Access){access.address + size, access.size - size};
    }
}

// A scalar is one access, and a vector is one for each block that it touches.
void access_data_slowly(Timing *timing, Access access, bool is_write) {
    if (UNLIKELY(access.size > WIDEST_SCALAR)) {
        access_each_block(timing, access, is_write);
    } else {
        access_once(timing, access, is_write);
    }
}
