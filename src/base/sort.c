// A stable sort, made from qsort by letting each item's index break ties.

#include "hilo/sort.h"

#include <stdlib.h>

static int compare_numbers(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset) {
    char *bytes = items;
    uint64_t *keys = allocate(count * sizeof *keys);
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        keys[i] = read_number(bytes + i * item_size + key_offset, 4, false) << 32 | i;
        is_sorted &= i == 0 || keys[i - 1] < keys[i];
    }
    if (!is_sorted) {
        qsort(keys, count, sizeof *keys, compare_numbers);
        char *unsorted = memcpy(reallocate(NULL, count * item_size), bytes, count * item_size);
        for (size_t i = 0; i < count; i++) {
            memcpy(bytes + i * item_size, unsorted + (uint32_t)keys[i] * item_size, item_size);
        }
        free(unsorted);
    }
    free(keys);
}

const void *find_by_key(const void *items, size_t count, size_t item_size, size_t key_offset,
                        uint32_t key) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const char *item = (const char *)items + middle * item_size;
        uint32_t found = read_number(item + key_offset, 4, false);
        if (found == key) {
            return item;
        }
        if (found < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}
