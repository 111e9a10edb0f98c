// A hash table of addresses or block numbers, with open addressing.

#include "timing/tables.h"

#include <stdlib.h>

static struct KeySlot *slot_for(const KeyIndex *index, uint32_t key) {
    uint32_t at = (uint32_t)(key * 0x9e3779b97f4a7c15U >> 32) & (index->capacity - 1);
    while (index->slots[at].place && index->slots[at].key != key) {
        at = (at + 1) & (index->capacity - 1);
    }
    return &index->slots[at];
}

static void grow(KeyIndex *index) {
    KeyIndex old = *index;
    index->capacity = old.capacity ? 2 * old.capacity : 256;
    index->slots = allocate(index->capacity * sizeof *index->slots);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].place) {
            *slot_for(index, old.slots[i].key) = old.slots[i];
        }
    }
    free(old.slots);
}

uint32_t key_index_number(KeyIndex *index, uint32_t key) {
    if (index->count >= index->capacity / 2) {
        grow(index);
    }
    struct KeySlot *slot = slot_for(index, key);
    if (!slot->place) {
        *slot = (struct KeySlot){key, ++index->count};
    }
    return slot->place - 1;
}
