// The three kinds of miss. A miss is compulsory if the block was never fetched before. Otherwise it
// is a capacity miss if a fully associative cache of the same size would miss too, and a conflict
// miss if that cache would hit. So such a cache runs in the shadow of the real one.
//
// In a direct-mapped cache of 2 blocks, the blocks 0, 2, 0 all miss. The first two misses are
// compulsory. The third is a conflict miss, because the shadow holds both blocks.

#include "timing/cache.h"

const char *const MISS_KIND_NAMES[MISS_KIND_COUNT] = {"compulsory", "capacity", "conflict"};

// Entry 0 is no block. It closes the ring, between the newest block and the oldest.
enum { ANCHOR = 0 };

uint32_t shadow_entry(ShadowCache *shadow, uint32_t block) {
    uint32_t entry = key_index_number(&shadow->index, block);
    if (entry == shadow->blocks.count) {
        array_push(&shadow->blocks, (ShadowBlock){0});
    }
    return entry;
}

void shadow_open(ShadowCache *shadow, uint32_t block_count) {
    *shadow = (ShadowCache){.room = block_count};
    shadow_entry(shadow, NO_BLOCK);
}

uint32_t shadow_victim(const ShadowCache *shadow) {
    return shadow->room ? ANCHOR : shadow->blocks.items[ANCHOR].newer;
}

static void drop(ShadowCache *shadow, uint32_t entry) {
    ShadowBlock *blocks = shadow->blocks.items;
    blocks[blocks[entry].newer].older = blocks[entry].older;
    blocks[blocks[entry].older].newer = blocks[entry].newer;
    blocks[entry].is_held = false;
    shadow->room++;
}

static void hold_as_newest(ShadowCache *shadow, uint32_t entry) {
    ShadowBlock *blocks = shadow->blocks.items;
    if (shadow->room == 0) {
        drop(shadow, shadow_victim(shadow));
    }
    blocks[entry] = (ShadowBlock){ANCHOR, blocks[ANCHOR].older, true, true};
    blocks[blocks[ANCHOR].older].newer = entry;
    blocks[ANCHOR].older = entry;
    shadow->room--;
}

MissKind shadow_access(ShadowCache *shadow, uint32_t entry, bool allocates) {
    ShadowBlock before = shadow->blocks.items[entry];
    if (before.is_held && before.newer == ANCHOR) {
        return MISS_CONFLICT; // It is the newest already.
    }
    if (before.is_held) {
        drop(shadow, entry);
    }
    if (before.is_held || allocates) {
        hold_as_newest(shadow, entry);
    }
    if (before.is_held) {
        return MISS_CONFLICT;
    }
    return before.was_fetched ? MISS_CAPACITY : MISS_COMPULSORY;
}
