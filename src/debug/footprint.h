// What a stretch of the run may have done: the instructions it ran, and the pages and registers it
// wrote. A search of the past skips every stretch whose footprint rules it out.

#ifndef HILO_DEBUG_FOOTPRINT_H
#define HILO_DEBUG_FOOTPRINT_H

#include "hilo/machine.h"

typedef enum { MARK_INSTRUCTION, MARK_PAGE, MARK_REGISTER, MARK_KINDS } MarkKind;

enum { FOOTPRINT_BITS = 1 << 14 };

// Distant addresses share a bit, which can only cost a needless search.
typedef struct {
    uint64_t bits[MARK_KINDS][FOOTPRINT_BITS / 64];
} Footprint;

void footprint_mark(Footprint *footprint, MarkKind kind, uint32_t address_or_register);
void footprint_merge(Footprint *footprint, const Footprint *other);
bool footprints_meet(const Footprint *a, const Footprint *b);
// Marks instructions that the machine had decoded, but has just forgotten.
void footprint_mark_code(Footprint *footprint, const Memory *memory, uint32_t address,
                         uint32_t size);
// Marks the instructions that have run since the last harvest. Returns how many there were.
size_t footprint_harvest(Footprint *footprint, Memory *memory);

#endif
