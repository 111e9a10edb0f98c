// Sorting and searching for lists that are kept in order of address or offset.

#ifndef HILO_SORT_H
#define HILO_SORT_H

#include "hilo/base.h"

// Sorts an Array by a uint32_t member. Equal items keep their order.
#define array_sort_by(array, Type, member)                                                         \
    sort_by_key((array)->items, (array)->count, sizeof(Type), offsetof(Type, member))

// An item with that key in an Array that is sorted so, or NULL.
#define array_find_by(array, Type, member, key)                                                    \
    find_by_key((array)->items, (array)->count, sizeof(Type), offsetof(Type, member), key)

const void *find_by_key(const void *items, size_t count, size_t item_size, size_t key_offset,
                        uint32_t key);
void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset);

#endif
