// A stable sort by a key of 32 bits. It is a radix sort: the keys are put in order of their lowest
// byte, then of the next, and so on. Each pass keeps the order of the one before among equals.
//
//     at first          0x0201  0x0102  0x0101
//     by the low byte   0x0201  0x0101  0x0102
//     by the next       0x0101  0x0102  0x0201

#include "hilo/sort.h"

#include <stdlib.h>

typedef struct {
    uint32_t key, index;
} Ticket;

static void sort_by_byte(Ticket *to, const Ticket *from, size_t count, unsigned shift) {
    uint32_t next[256] = {0}; // How many have each byte, and then where the next of those goes.
    for (size_t i = 0; i < count; i++) {
        next[from[i].key >> shift & 0xff]++;
    }
    for (uint32_t byte = 0, place = 0; byte < 256; byte++) {
        uint32_t with_byte = next[byte];
        next[byte] = place;
        place += with_byte;
    }
    for (size_t i = 0; i < count; i++) {
        to[next[from[i].key >> shift & 0xff]++] = from[i];
    }
}

void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset) {
    char *bytes = items;
    Ticket *tickets = allocate(2 * count * sizeof *tickets);
    Ticket *from = tickets;
    Ticket *to = tickets + count;
    bool is_sorted = true;
    uint32_t differences = 0; // The bits in which some keys differ.
    for (size_t i = 0; i < count; i++) {
        from[i] = (Ticket){read_number(bytes + i * item_size + key_offset, 4, false), i};
        is_sorted &= i == 0 || from[i - 1].key <= from[i].key;
        differences |= from[i].key ^ from[0].key;
    }
    if (!is_sorted) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            if (differences >> shift & 0xff) {
                sort_by_byte(to, from, count, shift);
                Ticket *sorted = to;
                to = from;
                from = sorted;
            }
        }
        char *unsorted = memcpy(reallocate(NULL, count * item_size), bytes, count * item_size);
        for (size_t i = 0; i < count; i++) {
            memcpy(bytes + i * item_size, unsorted + from[i].index * item_size, item_size);
        }
        free(unsorted);
    }
    free(tickets);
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
