// The inside of Memory, for the rest of the machine and for the translator.

#ifndef HILO_MACHINE_MEMORY_H
#define HILO_MACHINE_MEMORY_H

#include "hilo/memory.h"

enum { PAGE_WORDS = PAGE_BYTES / 4, GAPS_KEPT = 4 };

// A null `read` or `write` sends the access down the slow path, which serves first touches, text,
// devices and guards alike.
typedef struct {
    uint8_t *read, *write;
    Decoded *code;
    uint8_t *bytes; // In the machine's byte order. NULL until the page is touched.
} Page;

// 4 GiB of the host's addresses, in which each readable page lies at its own address. The host
// allows there only what the program may do with no slow path.
typedef struct {
    uint8_t *base; // NULL while pages lie anywhere.
    // Sets MAY_READ and MAY_WRITE. With neither, the bytes become zeros.
    bool (*protect)(uint8_t *start, uint64_t size, unsigned permissions);
} Backing;

struct Memory {
    Page *pages; // PAGE_COUNT of them. The host provides only the parts that are touched.
    Regions regions;
    PageNumbers touched;    // The pages that have bytes.
    const Memory *original; // Where untouched pages get their bytes from; or NULL, for zeros.
    WriteGuard guard;
    Gap gaps[GAPS_KEPT]; // The latest that the guard has given, in pages that are otherwise plain.
    CodeWatcher code_watcher;
    uint64_t code_version; // Goes up whenever a decoded instruction is forgotten.
    Backing backing;

    Mirror mirrors[MOST_MIRRORS];
    size_t mirror_count;
    PageNumbers mirrored_code; // The pages of mirrors that have decoded instructions.
    bool code_is_apart;
};

static inline uint32_t home_of(const Memory *memory, uint32_t address) {
    return mirrored_address(memory->mirrors, memory->mirror_count, address);
}

// Whether nothing needs to see a write, though its page has no `write` pointer.
static inline bool is_in_gap(const Memory *memory, uint32_t address, uint32_t size) {
    for (const Gap *gap = memory->gaps; gap < memory->gaps + GAPS_KEPT && gap->size; gap++) {
        if ((uint64_t)(address - gap->start) + size <= gap->size) {
            return true;
        }
    }
    return false;
}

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

// ---- mirrors.c ----

// Lists each address at which the byte at `home` is seen, that one first. Returns how many.
size_t list_views(const Memory *memory, uint32_t home, uint32_t views[MOST_MIRRORS + 1]);
void drop_mirrors(Memory *memory);

// ---- The backing ----

static inline uint8_t *backed_bytes(const Memory *memory, uint32_t page_number) {
    return memory->backing.base + (size_t)page_number * PAGE_BYTES;
}

static inline bool is_backed(const Memory *memory, uint32_t page_number) {
    return memory->backing.base &&
           memory->pages[page_number].bytes == backed_bytes(memory, page_number);
}

static inline bool may_be_backed_late(const Region *region) {
    return region && (region->permissions & ~MAY_EXECUTE) == (MAY_READ | MAY_WRITE);
}

// Moves the pages into `backing`. They move out again, and the memory's `backing.base` is NULL, as
// soon as it cannot serve: when a page of code is written to, say, or the host refuses.
void memory_use_backing(Memory *memory, Backing backing);
// Makes the backing, if there is one, agree with a region that has changed.
void backing_update(Memory *memory, Region region);
void backing_leave(Memory *memory);

#endif
