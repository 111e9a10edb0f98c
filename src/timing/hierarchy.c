// What passes between the first level, the second level and memory, and how long it takes.
//
// With --l2-latency 10 and --memory-latency 100, a hit in the dcache costs nothing extra. A miss
// there costs 10 cycles if l2 has the block, and 10 + 100 if it does not. Writes wait in a write
// buffer, so they add traffic but no cycles. So does a prefetch, which arrives while the processor
// goes on.

#include "timing/cache.h"

// With banks, it takes a cycle to send the address, the latency for each word that one bank must
// read, and a cycle to send each word back.
static uint32_t memory_cycles(const TimingConfig *config, uint32_t block_bytes) {
    if (!config->banks) {
        return config->memory_latency;
    }
    uint32_t words = block_bytes / 4;
    uint32_t banks_at_work = config->banks_by_high_bits ? 1 : config->banks;
    return 1 + (words + banks_at_work - 1) / banks_at_work * config->memory_latency + words;
}

void hierarchy_open(Hierarchy *hierarchy, const TimingConfig *config) {
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        bool is_last = name == CACHE_SECOND_LEVEL || !config->caches[CACHE_SECOND_LEVEL].size;
        cache_open(&hierarchy->caches[name], &config->caches[name], config->seed,
                   config->classifies_misses);
        hierarchy->fetch_cycles[name] = is_last ? memory_cycles(config, config->caches[name].block)
                                                : config->second_level_latency;
    }
}

static Cache *cache_below(Hierarchy *hierarchy, const Cache *cache) {
    Cache *second = &hierarchy->caches[CACHE_SECOND_LEVEL];
    return cache != second && second->lines ? second : NULL;
}

// A buffered write stops in the second level if its block is there, and never brings one in.
static void write_below(Hierarchy *hierarchy, Cache *cache, Access access) {
    cache->figures.bytes_written += access.size;
    Cache *below = cache_below(hierarchy, cache);
    if (!below) {
        hierarchy->memory_bytes_written += access.size;
        return;
    }
    CacheLine *line = below->config.writes_through ? NULL : cache_find(below, access.address);
    if (line) {
        line->is_dirty = true;
    } else {
        write_below(hierarchy, below, access);
    }
}

// Fetches a block in place of the one that was evicted, and returns how long that takes.
ALWAYS_INLINE uint32_t replace_block(Hierarchy *hierarchy, CacheName name, Access access,
                                     CacheLine evicted) {
    Cache *cache = &hierarchy->caches[name];
    uint32_t block_bytes = cache->config.block;
    if (evicted.is_dirty) {
        cache->figures.write_backs++;
        write_below(hierarchy, cache, (Access){evicted.block * block_bytes, block_bytes});
    }
    uint32_t cycles = hierarchy->fetch_cycles[name];
    if (cache_below(hierarchy, cache)) {
        cycles += hierarchy_access(hierarchy, CACHE_SECOND_LEVEL, access, false);
    } else {
        hierarchy->memory_bytes_read += block_bytes;
    }
    cache->figures.bytes_read += block_bytes;
    return cycles;
}

static void prefetch_next_block(Hierarchy *hierarchy, CacheName name, uint32_t address) {
    Cache *cache = &hierarchy->caches[name];
    uint32_t next = address + cache->config.block;
    if (next > address && !cache_find(cache, next)) {
        cache_prefetch(cache, next);
        replace_block(hierarchy, name, (Access){next, 4}, cache->displaced);
    }
}

uint32_t hierarchy_access(Hierarchy *hierarchy, CacheName name, Access access, bool is_write) {
    Cache *cache = &hierarchy->caches[name];
    const CacheAccess *result = cache_access(cache, access.address, is_write);
    uint32_t cycles = 0;
    if (result->is_fetched) {
        cycles = replace_block(hierarchy, name, access, result->evicted);
        cache->figures.miss_cycles += cycles;
        if (cache->config.prefetches) {
            prefetch_next_block(hierarchy, name, access.address);
        }
    }
    if (is_write && (cache->config.writes_through || !(result->is_hit || result->is_fetched))) {
        write_below(hierarchy, cache, access);
    }
    return cycles;
}
