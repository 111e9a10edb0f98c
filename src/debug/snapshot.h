// Copies of a machine's memory that share the pages in which they do not differ.

#ifndef HILO_DEBUG_SNAPSHOT_H
#define HILO_DEBUG_SNAPSHOT_H

#include "hilo/machine.h"

typedef struct PageCopy PageCopy;

typedef struct {
    uint32_t number;
    PageCopy *copy;
} SavedPage;

typedef struct {
    Regions regions;
    Array(SavedPage) pages; // Those left out hold zeros.
} Snapshot;

typedef struct {
    Memory *memory;
    // For each page, the copy that it is still the same as, or NULL.
    PageCopy **twins;
    PageCopy *zeros;
    size_t pages_written; // Since the latest snapshot was taken or restored.
    size_t bytes;         // Of all the copies.
} PageStore;

void page_store_open(PageStore *store, Memory *memory);
void page_store_close(PageStore *store); // After its snapshots are freed.
// The memory's guard must pass on the first write to each page.
void page_store_note_write(PageStore *store, uint32_t address);

void snapshot_take(Snapshot *snapshot, PageStore *store);
void snapshot_restore(const Snapshot *snapshot, PageStore *store);
void snapshot_free(Snapshot *snapshot, PageStore *store);

#endif
