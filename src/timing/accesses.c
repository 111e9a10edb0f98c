// The visits to the caches that may miss, and so freeze the processor.

#include "timing/accesses.h"

void time_fetch(Timing *timing, uint32_t address) {
    if (!fetch_quickly(timing, address)) {
        timing->fetched_block = address & timing->fetch_mask;
        stall(timing, STALL_FETCH_MISS,
              hierarchy_access(&timing->hierarchy, CACHE_INSTRUCTION, (Access){address, 4}, false));
    }
}

// A scalar is one access, and a vector is one for each block that it touches.
void access_data_slowly(Timing *timing, Access access, bool is_write) {
    uint32_t block = timing->config.caches[CACHE_DATA].block;
    bool is_vector = access.size > WIDEST_SCALAR;
    while (access.size) {
        uint32_t room = block - (access.address & (block - 1));
        Access part = {access.address, is_vector && room < access.size ? room : access.size};
        stall(timing, STALL_DATA_MISS,
              hierarchy_access(&timing->hierarchy, CACHE_DATA, part, is_write));
        access = (Access){access.address + part.size, access.size - part.size};
    }
}
