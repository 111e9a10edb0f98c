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
// Takes the pages that no longer have bytes off the list of those touched.
void memory_drop_freed_pages(Memory *memory);

// ---- The backing ----

static inline uint8_t *backed_bytes(const Memory *memory, uint32_t page_number) {
    return memory->backing.base + (size_t)page_number * PAGE_BYTES;
}

static inline bool is_backed(const Memory *memory, uint32_t page_number) {
    return memory->backing.base &&
           memory->pages[page_number].bytes == backed_bytes(memory, page_number);
}

// Makes the backing, if there is one, agree with a region that has changed.
void backing_update(Memory *memory, Region region);
void backing_leave(Memory *memory);

#endif
