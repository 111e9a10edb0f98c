// The caches, and the memory behind them. They hold no data, only which blocks are where.

#ifndef HILO_TIMING_CACHE_H
#define HILO_TIMING_CACHE_H

#include "hilo/timing.h"
#include "timing/tables.h"

// ---- Kinds of miss (miss_kinds.c) ----

typedef struct {
    uint32_t newer, older; // The held blocks form a ring, in order of use.
    bool is_held, was_fetched;
} ShadowBlock;

// A fully associative cache with lru replacement, which also remembers every block it has met.
typedef struct {
    KeyIndex index;
    Array(ShadowBlock) blocks;
    uint32_t room; // For more blocks, before one must go.
} ShadowCache;

void shadow_open(ShadowCache *shadow, uint32_t block_count);
// Makes the access, and says which kind of miss it is if the real cache misses.
MissKind shadow_access(ShadowCache *shadow, uint32_t block, bool allocates);

// ---- One cache (cache.c) ----

typedef struct {
    CacheConfig config;
    uint32_t sets, block_bits;
    CacheLine *lines; // NULL if there is no such cache.
    bool is_watched;  // The shadow or `latest` must hear of every access.
    CacheFigures figures;
    uint64_t random_state;
    ShadowCache shadow; // If misses are classified.
    CacheAccess latest;
} Cache;

void cache_open(Cache *cache, const TimingConfig *config, CacheName name);
const CacheAccess *cache_access(Cache *cache, uint32_t address, bool is_write);
CacheLine *cache_find(const Cache *cache, uint32_t address); // Or NULL. This is not an access.

// Most accesses are to the block at the front of its set, and move nothing. Returns its line, or
// NULL if the access needs cache_access. Where the number of sets is no power of two the mask may
// pick the wrong set, but the block is then not found.
ALWAYS_INLINE CacheLine *cache_front_hit(const Cache *cache, uint32_t address) {
    uint32_t block = address >> cache->block_bits;
    CacheLine *front = &cache->lines[(block & (cache->sets - 1)) * cache->config.ways];
    return LIKELY(front->block == block && !cache->is_watched) ? front : NULL;
}

// ---- All the levels (hierarchy.c) ----

typedef struct {
    Cache caches[CACHE_COUNT];
    uint32_t fetch_cycles[CACHE_COUNT]; // For one of that cache's blocks, from the level below.
    uint64_t memory_bytes_read, memory_bytes_written;
} Hierarchy;

void hierarchy_open(Hierarchy *hierarchy, const TimingConfig *config);
// Makes one access to a first-level cache, and returns how long the pipeline freezes.
uint32_t hierarchy_access(Hierarchy *hierarchy, CacheName name, Access access, bool is_write);

#endif
