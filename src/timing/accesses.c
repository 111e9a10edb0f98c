// The visits to the TLBs and caches that may miss, and so freeze the processor.

#include "timing/accesses.h"

// Makes a plain hit in the TLB, if there is one, and in the cache behind it, if there is one.
ALWAYS_INLINE bool take_hits(Timing *timing, CacheName name, uint32_t address, bool is_write) {
    Cache *cache = &timing->hierarchy.caches[name];
    if (is_recording(timing) ||
        (cache->has_tlb && !translate_if_hit(&timing->paging, (TlbName)name, address, is_write))) {
        return false;
    }
    return !cache->lines || cache_take_hit(cache, address, is_write);
}

// Then each fetch counts in the order of use of the pages, along with loads and stores.
static bool shares_frames(const Timing *timing) {
    return timing->config.tlbs[TLB_INSTRUCTION].size && timing->config.frames;
}

bool fetch_if_hit(Timing *timing, uint32_t address) {
    uint32_t block = address & timing->fetch_mask;
    if (block == timing->vector_block || shares_frames(timing) ||
        !take_hits(timing, CACHE_INSTRUCTION, address, false)) {
        return false;
    }
    const TimingConfig *config = &timing->config;
    timing->fetch_changes += config->tlbs[TLB_INSTRUCTION].size || config->classifies_misses ||
                             config->caches[CACHE_INSTRUCTION].replacement == REPLACE_LRU;
    timing->fetched_block = block;
    return true;
}

bool access_if_hit(Timing *timing, Access access, bool is_write) {
    Cache *cache = &timing->hierarchy.caches[CACHE_DATA];
    if (access.size > WIDEST_SCALAR || !take_hits(timing, CACHE_DATA, access.address, is_write)) {
        return false;
    }
    cache->figures.accesses += cache->lines != NULL;
    timing->paging.tlbs[TLB_DATA].figures.accesses += cache->has_tlb;
    return true;
}

static void translate(Timing *timing, TlbName name, uint32_t address, bool is_write) {
    Translation found = translate_address(&timing->paging, name, address, is_write);
    if (!found.lookup.is_hit) {
        stall(timing, name == TLB_DATA ? STALL_DATA_TLB_MISS : STALL_FETCH_TLB_MISS,
              timing->config.tlb_latency);
    }
    if (found.is_fault) {
        stall(timing, name == TLB_DATA ? STALL_DATA_FAULT : STALL_FETCH_FAULT,
              timing->config.page_fault_latency);
    }
}

void time_fetch_slowly(Timing *timing, uint32_t address) {
    const Cache *cache = &timing->hierarchy.caches[CACHE_INSTRUCTION];
    uint32_t block = address & timing->fetch_mask;
    timing->fetch_changes++;
    // The next fetch from this block may be passed over, unless it could change an order of use.
    bool must_see_next = block == timing->vector_block || shares_frames(timing);
    if (cache->has_tlb && !translate_if_hit(&timing->paging, TLB_INSTRUCTION, address, false)) {
        translate(timing, TLB_INSTRUCTION, address, false);
    }
    if (cache->lines && (cache->is_watched || !is_front_hit(fronts_of(cache), address, false))) {
        stall(timing, STALL_FETCH_MISS,
              hierarchy_access(&timing->hierarchy, CACHE_INSTRUCTION, (Access){address, 4}, false));
        must_see_next |= cache->config.prefetches && !cache->latest.is_hit;
    }
    timing->fetched_block = must_see_next ? NO_BLOCK : block;
}

static OUT_OF_LINE void translate_data(Timing *timing, Access access, bool is_write) {
    uint32_t page_size = timing->config.page_size;
    translate(timing, TLB_DATA, access.address, is_write);
    if (access.size > WIDEST_SCALAR && access.address % page_size + access.size > page_size) {
        translate(timing, TLB_DATA, access.address + page_size, is_write);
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

// A scalar is one access, and a vector is one for each page, and each block, that it touches.
void access_data_slowly(Timing *timing, Access access, bool is_write) {
    if (access_if_hit(timing, access, is_write)) {
        return;
    }
    if (UNLIKELY(timing->config.tlbs[TLB_DATA].size)) {
        translate_data(timing, access, is_write);
        if (!timing->config.caches[CACHE_DATA].size) {
            return;
        }
    }
    if (UNLIKELY(access.size > WIDEST_SCALAR)) {
        access_each_block(timing, access, is_write);
    } else {
        access_once(timing, access, is_write);
    }
}
