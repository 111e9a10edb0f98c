// Sorting for the lists that objects keep in order of address or offset.

#ifndef HILO_OBJECT_SORT_H
#define HILO_OBJECT_SORT_H

#include "hilo/base.h"

// Sorts an Array by a uint32_t member. Equal items keep their order.
#define array_sort_by(array, Type, member)                                                         \
    sort_by_key((array)->items, (array)->count, sizeof(Type), offsetof(Type, member))

void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset);

#endif
