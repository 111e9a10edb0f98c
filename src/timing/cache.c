// One set-associative cache. It holds no data, only the numbers of the blocks that it would hold.
//
// Take 64:16:2, which has 2 sets of 2 blocks of 16 bytes. Address 0x54 is in block 0x54 / 16 = 5,
// and so in set 5 mod 2 = 1. Each set is a queue. A new block joins at the front, and the block at
// the back is evicted: that is fifo. If a hit also moves its block to the front, it is lru:
//
//     access     fifo                  lru
//     block 1    miss  1               miss  1
//     block 3    miss  3 1             miss  3 1
//     block 1    hit   3 1             hit   1 3
//     block 5    miss  5 3, evicts 1   miss  5 1, evicts 3

#include "timing/cache.h"

void cache_open(Cache *cache, const CacheConfig *shape, uint32_t seed, bool classifies_misses) {
    if (!shape->size) {
        return;
    }
    uint32_t blocks = shape->size / shape->block;
    *cache = (Cache){.config = *shape,
                     .sets = blocks / shape->ways,
                     .block_bits = __builtin_ctz(shape->block),
                     .lines = allocate(blocks * sizeof(CacheLine)),
                     .is_visited = true,
                     .random_state = seed};
    for (uint32_t i = 0; i < blocks; i++) {
        cache->lines[i] = (CacheLine){NO_BLOCK, .way = shape->ways - 1 - i % shape->ways};
    }
    if (classifies_misses) {
        shadow_open(&cache->shadow, blocks);
    }
}

static CacheLine *set_of(const Cache *cache, uint32_t block) {
    return &cache->lines[wrap_index(block, cache->sets) * cache->config.ways];
}

static CacheLine *find_in_set(CacheLine *set, uint32_t ways, uint32_t block) {
    for (uint32_t i = 0; i < ways; i++) {
        if (set[i].block == block) {
            return &set[i];
        }
    }
    return NULL;
}

CacheLine *cache_find(const Cache *cache, uint32_t address) {
    uint32_t block = address >> cache->block_bits;
    return find_in_set(set_of(cache, block), cache->config.ways, block);
}

static CacheLine *move_to_front(CacheLine *set, CacheLine *line) {
    CacheLine moved = *line;
    for (CacheLine *place = set; place <= line; place++) {
        CacheLine displaced = *place;
        *place = moved;
        moved = displaced;
    }
    return set;
}

bool cache_take_hit(Cache *cache, uint32_t address, bool is_write) {
    uint32_t block = address >> cache->block_bits;
    CacheLine *set = set_of(cache, block);
    CacheLine *line = find_in_set(set, cache->config.ways, block);
    if (!line || !is_plain_hit(line, block, is_write)) {
        return false;
    }
    if (UNLIKELY(cache->shadow.blocks.count)) {
        shadow_access(&cache->shadow, shadow_entry(&cache->shadow, block), true);
    }
    if (cache->config.replacement == REPLACE_LRU) {
        move_to_front(set, line);
    }
    return true;
}

static CacheLine *choose_victim(Cache *cache, CacheLine *set) {
    CacheLine *back = set + cache->config.ways - 1;
    if (cache->config.replacement != REPLACE_RANDOM || back->block == NO_BLOCK) {
        return back;
    }
    // Knuth's linear congruential generator, whose high bits are the good ones.
    cache->random_state = cache->random_state * 6364136223846793005U + 1442695040888963407U;
    return set + ((cache->random_state >> 32) * cache->config.ways >> 32);
}

static CacheLine *bring_in(Cache *cache, CacheLine *set, uint32_t block, CacheLine *evicted) {
    CacheLine *line = move_to_front(set, choose_victim(cache, set));
    *evicted = *line;
    *line = (CacheLine){block, .way = line->way};
    return line;
}

void cache_prefetch(Cache *cache, uint32_t address) {
    uint32_t block = address >> cache->block_bits;
    bring_in(cache, set_of(cache, block), block, &cache->displaced)->is_prefetched = true;
    cache->figures.prefetches++;
}

void cache_forget(Cache *cache, uint32_t address) {
    CacheLine *line = cache_find(cache, address);
    if (line) {
        CacheLine *back = set_of(cache, line->block) + cache->config.ways - 1;
        CacheLine emptied = {NO_BLOCK, .way = line->way};
        memmove(line, line + 1, (back - line) * sizeof *line);
        *back = emptied;
    }
}

const CacheAccess *cache_access(Cache *cache, uint32_t address, bool is_write) {
    uint32_t block = address >> cache->block_bits;
    bool allocates = !is_write || !cache->config.writes_around;
    CacheAccess *access = &cache->latest;
    access->set = wrap_index(block, cache->sets);
    CacheLine *set = &cache->lines[access->set * cache->config.ways];
    CacheLine *line = find_in_set(set, cache->config.ways, block);
    if (UNLIKELY(cache->shadow.blocks.count)) {
        access->kind =
            shadow_access(&cache->shadow, shadow_entry(&cache->shadow, block), allocates);
        cache->figures.miss_kinds[access->kind] += !line;
    }
    access->address = address;
    access->is_write = is_write;
    access->is_hit = line != NULL;
    access->is_fetched = !line && allocates;
    access->evicted = (CacheLine){.block = NO_BLOCK};
    cache->figures.accesses++;
    cache->figures.misses += !line;

    if (access->is_fetched) {
        line = bring_in(cache, set, block, &access->evicted);
    } else if (line && cache->config.replacement == REPLACE_LRU) {
        line = move_to_front(set, line);
    }
    if (line) {
        line->is_dirty |= is_write && !cache->config.writes_through;
        access->way = line->way;
        if (UNLIKELY(line->is_prefetched)) {
            line->is_prefetched = false;
            cache->figures.useful_prefetches++;
        }
    }
    return access;
}
