// What the topics that take a list of addresses share: cache.c and tlb.c.

#ifndef HILO_EXPLAIN_ADDRESSES_H
#define HILO_EXPLAIN_ADDRESSES_H

#include "explain/topics.h"
#include "hilo/timing.h"

typedef struct {
    uint32_t address;
    bool is_write;
} Reference;

typedef struct {
    Array(Reference) list;
    bool is_hex; // The user wrote some in hexadecimal, so answers are written that way too.
    bool has_writes;
    uint32_t highest;
} References;

// Reads all the lesson's words after the first. Free the list either way.
bool read_references(Lesson *lesson, References *references);
Phrase in_their_base(const References *references, uint64_t number);
Phrase reference_phrase(const References *references, Reference reference); // "w 0x40"

unsigned bits_below(uint32_t count); // How many it takes to number that many things from 0.
bool has_index_bits(CacheView view); // Its sets are a power of two.
// The line in that way of that set.
CacheLine line_in_way(CacheView view, uint32_t set, uint32_t way);

// "Direct-mapped", or "2-way set-associative, lru".
Phrase organisation(const CacheConfig *cache);
// Says how an address is cut up. False after reporting that it has too few bits for that.
bool describe_fields(Lesson *lesson, CacheView view, unsigned offset_bits);
void describe_hits(Buffer *out, const CacheFigures *figures); // With no end of line.

#endif
