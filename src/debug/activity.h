// What a stretch of the run may have done: the instructions it ran, and the pages and registers it
// wrote. A search of the past skips every stretch whose activity rules it out.

#ifndef HILO_DEBUG_ACTIVITY_H
#define HILO_DEBUG_ACTIVITY_H

#include "hilo/machine.h"

typedef enum { MARK_INSTRUCTION, MARK_PAGE, MARK_REGISTER, MARK_KINDS } MarkKind;

enum { ACTIVITY_BITS = 1 << 14 };

// Distant addresses share a bit, which can only cost a needless search.
typedef struct {
    uint64_t bits[MARK_KINDS][ACTIVITY_BITS / 64];
} Activity;

void activity_mark(Activity *activity, MarkKind kind, uint32_t address_or_register);
void activity_merge(Activity *activity, const Activity *other);
bool activities_meet(const Activity *a, const Activity *b);
// Marks instructions that the machine had decoded, but has just forgotten.
void activity_mark_code(Activity *activity, const Memory *memory, uint32_t address, uint32_t size);
// Marks the instructions that have run since the last harvest. Returns how many there were.
size_t activity_harvest(Activity *activity, Memory *memory);

#endif
