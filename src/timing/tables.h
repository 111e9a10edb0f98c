// Helpers for the tables that the model's parts keep.

#ifndef HILO_TIMING_TABLES_H
#define HILO_TIMING_TABLES_H

#include "hilo/base.h"

// index mod count. Most tables have a power of two of entries, which spares a slow division.
ALWAYS_INLINE uint32_t wrap_index(uint32_t index, uint32_t count) {
    return LIKELY((count & (count - 1)) == 0) ? index & (count - 1) : index % count;
}

ALWAYS_INLINE uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

ALWAYS_INLINE uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

// Numbers the keys that it is given 0, 1, 2 and so on, to index an Array. It holds no pointer but
// its own, so it is cheap to copy. Ready to use when zeroed.
typedef struct {
    struct KeySlot {
        uint32_t key, place; // The place is the key's number plus 1, or 0 in a free slot.
    } * slots;
    uint32_t count, capacity;
} KeyIndex;

uint32_t key_index_number(KeyIndex *index, uint32_t key); // A new key gets the next number.

#endif
