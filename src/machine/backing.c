// Keeps pages in a Backing, where the translator reaches any address with one host instruction.
// It is only ever an optimisation: whatever is awkward there moves the pages back to the heap.

#include "machine/memory.h"

#include <stdlib.h>

static const Region EVERYTHING = {0, PAGE_COUNT, 0};

static bool protect(const Memory *memory, Region region, unsigned permissions) {
    uint64_t size = (uint64_t)(region.end_page - region.first_page) * PAGE_BYTES;
    return memory->backing.protect(backed_bytes(memory, region.first_page), size, permissions);
}

// Translated code touches pages unseen, so every page in the backing counts as touched.
static void move_in(Memory *memory, uint32_t number) {
    Page *page = &memory->pages[number];
    uint8_t *bytes = backed_bytes(memory, number);
    if (!page->bytes) {
        array_push(&memory->touched, number);
    } else if (page->bytes != bytes) {
        memcpy(bytes, page->bytes, PAGE_BYTES);
        free(page->bytes);
    }
    *page = (Page){.read = bytes, .code = page->code, .bytes = bytes};
}

static void move_out(Page *page) {
    static const uint8_t ZEROS[PAGE_BYTES];
    uint8_t *bytes = NULL;
    if (page->code || memcmp(page->bytes, ZEROS, PAGE_BYTES) != 0) {
        bytes = memcpy(allocate(PAGE_BYTES), page->bytes, PAGE_BYTES);
    }
    *page = (Page){.read = page->read ? bytes : NULL, .code = page->code, .bytes = bytes};
}

static bool back_readable_region(Memory *memory, Region region) {
    if (!protect(memory, region, MAY_READ | MAY_WRITE)) {
        return false;
    }
    bool is_writable = region.permissions & MAY_WRITE;
    for (uint32_t number = region.first_page; number < region.end_page; number++) {
        move_in(memory, number);
        if (is_writable && memory->pages[number].code &&
            !protect(memory, (Region){number, number + 1, 0}, MAY_READ)) {
            return false;
        }
    }
    return is_writable || protect(memory, region, MAY_READ);
}

static bool back_region(Memory *memory, Region region) {
    if (region.permissions & MAY_READ && !(region.permissions & IS_DEVICE)) {
        return back_readable_region(memory, region);
    }
    // A page that is mapped but unreadable keeps its bytes, which it cannot do here.
    for (uint32_t number = region.first_page; region.permissions && number < region.end_page;
         number++) {
        if (is_backed(memory, number)) {
            return false;
        }
    }
    return protect(memory, region, 0);
}

void backing_update(Memory *memory, Region region) {
    if (memory->backing.base && !back_region(memory, region)) {
        backing_leave(memory);
    }
}

void backing_leave(Memory *memory) {
    for (size_t i = 0; i < memory->touched.count; i++) {
        if (is_backed(memory, memory->touched.items[i])) {
            move_out(&memory->pages[memory->touched.items[i]]);
        }
    }
    memory_drop_freed_pages(memory);
    memory_guard_writes(memory);
    protect(memory, EVERYTHING, 0);
    memory->backing.base = NULL;
}

// A stack has megabytes that it never reaches, and each checkpoint would have to look through them.
// So a region's untouched start is left out, until the slow path first comes there.
static Region part_in_use(const Memory *memory, Region region) {
    enum { SPARE_PAGES = 32 };
    uint32_t first = region.first_page;
    while (first < region.end_page && !memory->pages[first].bytes) {
        first++;
    }
    if (may_be_backed_late(&region) && first > region.first_page + SPARE_PAGES) {
        region.first_page = first - SPARE_PAGES;
    }
    return region;
}

void memory_use_backing(Memory *memory, Backing backing) {
    memory->backing = backing;
    backing_update(memory, EVERYTHING);
    for (size_t i = 0; i < memory->regions.count; i++) {
        backing_update(memory, part_in_use(memory, memory->regions.items[i]));
    }
}
