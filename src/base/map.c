// A hash map from names to numbers, with open addressing.

#include "hilo/base.h"

#include <stdlib.h>

struct MapEntry {
    const char *name; // NULL in an empty entry.
    uint32_t length, hash, value;
};

// FNV-1a. Its low bits, which pick the entry, are its weakest, so the high ones are folded in.
static uint32_t hash_of(Slice name) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < name.length; i++) {
        hash = (hash ^ (unsigned char)name.start[i]) * 16777619U;
    }
    return hash ^ hash >> 16;
}

// The entry that holds `name`, or the empty one where it belongs.
static struct MapEntry *entry_for(const Map *map, Slice name, uint32_t hash) {
    for (size_t i = hash;; i++) {
        struct MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->name ||
            (entry->hash == hash && slices_equal((Slice){entry->name, entry->length}, name))) {
            return entry;
        }
    }
}

static void grow(Map *map) {
    Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = allocate(grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < map->capacity; i++) {
        struct MapEntry entry = map->entries[i];
        if (entry.name) {
            *entry_for(&grown, (Slice){entry.name, entry.length}, entry.hash) = entry;
        }
    }
    free(map->entries);
    *map = grown;
}

bool map_find(const Map *map, Slice name, uint32_t *value) {
    if (map->count == 0) {
        return false;
    }
    const struct MapEntry *entry = entry_for(map, name, hash_of(name));
    if (entry->name) {
        *value = entry->value;
    }
    return entry->name != NULL;
}

const char *map_name(const Map *map, Slice name) {
    return map->count ? entry_for(map, name, hash_of(name))->name : NULL;
}

void map_set(Map *map, Slice name, uint32_t value) {
    if (map->count * 4 >= map->capacity * 3) {
        grow(map);
    }
    uint32_t hash = hash_of(name);
    struct MapEntry *entry = entry_for(map, name, hash);
    map->count += entry->name == NULL;
    *entry = (struct MapEntry){name.start ? name.start : "", (uint32_t)name.length, hash, value};
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
