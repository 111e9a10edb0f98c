// What the rest of the machine needs from its memory.

#ifndef HILO_MACHINE_MEMORY_H
#define HILO_MACHINE_MEMORY_H

#include "hilo/machine.h"

enum { PAGE_WORDS = PAGE_BYTES / 4 };

void memory_open(Memory *memory);
void memory_clear(Memory *memory); // Unmaps everything.
void memory_close(Memory *memory);

// The decoded instructions of the page at `address`, and after them two that are never decoded and
// so lead on to the next page.
Decoded *memory_code(Memory *memory, uint32_t address);
// Has the words in the range, which lies in one page, decoded again when they are next run.
void memory_forget_code(Memory *memory, uint32_t address, uint32_t size);

#endif
