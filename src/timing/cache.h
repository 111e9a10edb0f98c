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
// Each block that it has met has an entry in `blocks`, numbered from 1.
uint32_t shadow_entry(ShadowCache *shadow, uint32_t block);
uint32_t shadow_victim(const ShadowCache *shadow); // The entry that a miss would evict, or 0.
// Makes the access, and says which kind of miss it is if the real cache misses.
MissKind shadow_access(ShadowCache *shadow, uint32_t entry, bool allocates);

// ---- One cache (cache.c) ----

typedef struct {
    CacheConfig config;
    uint32_t sets, block_bits;
    CacheLine *lines; // NULL if there is no such cache.
    bool is_visited;  // There is such a cache, or a TLB in its place.
    bool has_tlb;
    bool is_watched; // The shadow or `latest` must hear of every access.
    CacheFigures figures;
    uint64_t random_state;
    ShadowCache shadow; // If misses are classified.
    CacheAccess latest;
    CacheLine displaced; // By the latest prefetch.
} Cache;

void cache_open(Cache *cache, const CacheConfig *shape, uint32_t seed, bool classifies_misses);
const CacheAccess *cache_access(Cache *cache, uint32_t address, bool is_write);
CacheLine *cache_find(const Cache *cache, uint32_t address); // Or NULL. This is not an access.
// Brings in a block that is absent, though nothing has asked for it yet.
void cache_prefetch(Cache *cache, uint32_t address);
void cache_forget(Cache *cache, uint32_t address); // Empties its way, if it is there.

// Whether a hit would leave the line itself as it is. A line that is written through is never
// dirty, so such a store is never plain.
ALWAYS_INLINE bool is_plain_hit(const CacheLine *line, uint32_t block, bool is_write) {
    return LIKELY(line->block == block) && LIKELY(line->is_dirty >= is_write) &&
           LIKELY(!line->is_prefetched);
}

// Where the front of each set lies. A loop can keep this in the host's registers.
typedef struct {
    const CacheLine *lines;
    uint32_t block_bits, set_mask, ways;
} CacheFronts;

ALWAYS_INLINE CacheFronts fronts_of(const Cache *cache) {
    return (CacheFronts){cache->lines, cache->block_bits, cache->sets - 1, cache->config.ways};
}

// Most accesses are to the block at the front of its set, and change nothing. Where the number of
// sets is no power of two the mask may pick the wrong set, but the block is then not found.
ALWAYS_INLINE bool is_front_hit(CacheFronts fronts, uint32_t address, bool is_write) {
    uint32_t block = address >> fronts.block_bits;
    return is_plain_hit(&fronts.lines[(block & fronts.set_mask) * fronts.ways], block, is_write);
}

// Whether such a hit needs only to be counted.
ALWAYS_INLINE bool passes_over_hits(const Cache *cache) {
    return LIKELY(!cache->is_watched && !cache->has_tlb);
}

ALWAYS_INLINE bool cache_front_hit(const Cache *cache, uint32_t address, bool is_write) {
    return passes_over_hits(cache) && is_front_hit(fronts_of(cache), address, is_write);
}

// Most others are plain hits further back. This makes such an access, but does not count it. If it
// returns false it has done nothing.
bool cache_take_hit(Cache *cache, uint32_t address, bool is_write);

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
