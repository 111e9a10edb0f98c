// Virtual memory, as in Patterson and Hennessy's chapter 5. An address is a page number and an
// offset. The TLB is a small cache of page numbers. On a miss there, the page table is read. If it
// says that the page is not in memory, that is a page fault, and the page gets a frame: a free one,
// or that of the page which was least recently used. That page then leaves the TLBs too.
//
// With pages of 4 KiB, a TLB of 1 entry, and 2 frames:
//
//     address   page   TLB    page table                   frames 0 and 1
//     0x5010    5      miss   fault                        5
//     0x5ffc    5      hit                                 5
//     0x7000    7      miss   fault                        5  7
//     0x5000    5      miss   hit                          5  7
//     0x9000    9      miss   fault, which evicts page 7   5  9

#include "timing/paging.h"

void paging_open(Paging *paging, const TimingConfig *config) {
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        cache_open(&paging->tlbs[name], &config->tlbs[name], config->seed, false);
    }
    if (config->tlbs[TLB_INSTRUCTION].size || config->tlbs[TLB_DATA].size) {
        paging->page_bits = __builtin_ctz(config->page_size);
        paging->evicts = config->frames != 0;
        shadow_open(&paging->frames, config->frames ? config->frames : UINT32_MAX);
        array_push(&paging->pages, (Page){.page = NO_PAGE});
    }
}

static uint32_t entry_of_page(Paging *paging, uint32_t page) {
    uint32_t entry = shadow_entry(&paging->frames, page);
    if (entry == paging->pages.count) {
        array_push(&paging->pages, (Page){.page = page});
        paging->figures.touched++;
    }
    return entry;
}

// Finds a frame for a page that is about to come in.
static uint32_t take_frame(Paging *paging, Page *evicted) {
    uint32_t victim = shadow_victim(&paging->frames);
    if (!victim) {
        return paging->next_frame++;
    }
    *evicted = paging->pages.items[victim];
    paging->pages.items[victim] = (Page){.page = evicted->page};
    paging->figures.write_backs += evicted->is_dirty;
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        if (paging->tlbs[name].lines) {
            cache_forget(&paging->tlbs[name], evicted->page);
        }
    }
    return evicted->frame;
}

// Makes it the page that was used last, and brings it into memory if it is not there.
ALWAYS_INLINE Translation use_page(Paging *paging, uint32_t number, bool is_write) {
    Translation found = {.evicted.page = NO_PAGE};
    if (paging->pages.items[paging->latest].page != number) {
        paging->latest = entry_of_page(paging, number);
        found.is_fault = !paging->pages.items[paging->latest].is_resident;
        if (found.is_fault) {
            paging->figures.faults++;
            paging->pages.items[paging->latest] =
                (Page){number, take_frame(paging, &found.evicted), .is_resident = true};
        }
        shadow_access(&paging->frames, paging->latest, true);
    }
    Page *page = &paging->pages.items[paging->latest];
    page->is_dirty |= is_write;
    found.frame = page->frame;
    return found;
}

Translation translate_address(Paging *paging, TlbName name, uint32_t address, bool is_write) {
    uint32_t number = address >> paging->page_bits;
    Translation found = use_page(paging, number, is_write);
    found.lookup = *cache_access(&paging->tlbs[name], number, false);
    return found;
}

// The order of use and the dirty bits matter only to a page that is evicted.
bool translate_if_hit(Paging *paging, TlbName name, uint32_t address, bool is_write) {
    uint32_t number = address >> paging->page_bits;
    if (!cache_take_hit(&paging->tlbs[name], number, false)) {
        return false;
    }
    if (paging->evicts) {
        use_page(paging, number, is_write);
    }
    return true;
}

bool place_page(Paging *paging, uint32_t page, uint32_t frame, bool is_in_tlb) {
    paging->latest = entry_of_page(paging, page);
    paging->pages.items[paging->latest] = (Page){page, frame, .is_resident = true};
    paging->next_frame = later(paging->next_frame, frame + 1);
    shadow_access(&paging->frames, paging->latest, true);
    if (!is_in_tlb) {
        return true;
    }
    const CacheAccess *access = cache_access(&paging->tlbs[TLB_DATA], page, false);
    paging->tlbs[TLB_DATA].figures = (CacheFigures){0};
    return access->evicted.block == NO_BLOCK;
}
