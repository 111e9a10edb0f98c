// Taking a snapshot copies only the pages that were written since the last, and restoring one, from
// earlier or later, writes only the pages that differ. If the program writes only to its stack:
//
//                    text      data      stack
//     snapshot 1     copy A    copy B    copy C
//     snapshot 2     copy A    copy B    copy D
//
// Going from the second to the first then rewrites one page.

#include "debug/snapshot.h"

#include <stdlib.h>

struct PageCopy {
    size_t users;
    uint8_t bytes[PAGE_BYTES];
};

static PageCopy *share(PageCopy *copy) {
    copy->users++;
    return copy;
}

static void release(PageStore *store, PageCopy *copy) {
    if (copy && --copy->users == 0) {
        store->bytes -= sizeof *copy;
        free(copy);
    }
}

static PageCopy *copy_page(PageStore *store, const uint8_t *bytes) {
    PageCopy *copy = reallocate(NULL, sizeof *copy);
    copy->users = 1;
    memcpy(copy->bytes, bytes, PAGE_BYTES);
    store->bytes += sizeof *copy;
    return copy;
}

void page_store_open(PageStore *store, Memory *memory) {
    *store = (PageStore){.memory = memory, .twins = allocate(PAGE_COUNT * sizeof(PageCopy *))};
    store->zeros = copy_page(store, (uint8_t[PAGE_BYTES]){0});
}

void page_store_close(PageStore *store) {
    const PageNumbers *touched = memory_touched_pages(store->memory);
    for (size_t i = 0; i < touched->count; i++) {
        release(store, store->twins[touched->items[i]]);
    }
    release(store, store->zeros);
    free(store->twins);
}

void page_store_note_write(PageStore *store, uint32_t address) {
    PageCopy **twin = &store->twins[address >> PAGE_BITS];
    store->pages_written += *twin != NULL;
    release(store, *twin);
    *twin = NULL;
}

static void watch_for_writes(PageStore *store) {
    memory_guard_writes(store->memory);
    store->pages_written = 0;
}

void snapshot_take(Snapshot *snapshot, PageStore *store) {
    const Memory *memory = store->memory;
    *snapshot = (Snapshot){0};
    const Regions *regions = memory_regions(memory);
    for (size_t i = 0; i < regions->count; i++) {
        array_push(&snapshot->regions, regions->items[i]);
    }
    const PageNumbers *touched = memory_touched_pages(memory);
    for (size_t i = 0; i < touched->count; i++) {
        uint32_t number = touched->items[i];
        if (!store->twins[number]) {
            store->twins[number] = copy_page(store, memory_peek_page(memory, number));
        }
        array_push(&snapshot->pages, (SavedPage){number, share(store->twins[number])});
    }
    store->bytes += snapshot->pages.count * sizeof(SavedPage);
    watch_for_writes(store);
}

// ---- Restoring ----

static void restore_page(PageStore *store, uint32_t number, PageCopy *copy) {
    if (store->twins[number] != copy) {
        page_store_note_write(store, number << PAGE_BITS);
        memory_poke(store->memory, number << PAGE_BITS, copy->bytes, PAGE_BYTES);
        store->twins[number] = share(copy);
    }
}

void snapshot_restore(const Snapshot *snapshot, PageStore *store) {
    Memory *memory = store->memory;
    memory_set_regions(memory, &snapshot->regions);
    uint8_t *is_saved = allocate(PAGE_COUNT / 8);
    for (size_t i = 0; i < snapshot->pages.count; i++) {
        SavedPage page = snapshot->pages.items[i];
        restore_page(store, page.number, page.copy);
        is_saved[page.number / 8] |= 1 << page.number % 8;
    }
    const PageNumbers *touched = memory_touched_pages(memory);
    for (size_t i = 0; i < touched->count; i++) {
        uint32_t number = touched->items[i];
        if (!(is_saved[number / 8] >> number % 8 & 1)) {
            restore_page(store, number, store->zeros);
        }
    }
    free(is_saved);
    watch_for_writes(store);
}

void snapshot_free(Snapshot *snapshot, PageStore *store) {
    for (size_t i = 0; i < snapshot->pages.count; i++) {
        release(store, snapshot->pages.items[i].copy);
    }
    store->bytes -= snapshot->pages.count * sizeof(SavedPage);
    array_free(&snapshot->pages);
    array_free(&snapshot->regions);
}
