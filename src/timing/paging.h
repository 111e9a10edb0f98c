// The TLBs and the page table. They only count: the program's addresses are never changed.

#ifndef HILO_TIMING_PAGING_H
#define HILO_TIMING_PAGING_H

#include "timing/cache.h"

typedef struct {
    Cache tlbs[TLB_COUNT];
    uint32_t page_bits, next_frame;
    bool evicts;        // Memory has not room for every page.
    ShadowCache frames; // Memory is a fully associative lru cache of pages.
    Array(Page) pages;  // One for each of its entries.
    uint32_t latest;    // The entry of the page that was used last.
    PageFigures figures;
} Paging;

void paging_open(Paging *paging, const TimingConfig *config);
Translation translate_address(Paging *paging, TlbName name, uint32_t address, bool is_write);
// For a hit in the TLB, does the same but does not count it. Otherwise it does nothing.
bool translate_if_hit(Paging *paging, TlbName name, uint32_t address, bool is_write);
bool place_page(Paging *paging, uint32_t page, uint32_t frame, bool is_in_tlb);

#endif
