// Shadow memory: a Mark for each word that the program has touched. It is a page table of two
// levels. The mark of 0x7fffeff8 is in table 0x1ff (the top 10 bits), page 0x3fe (the next 10),
// word 0x3fe.
//
// A snapshot shares the pages, and a shared page is copied before it is written (copy on write).

#include "check/marks.h"

#include <stdlib.h>

static ShadowPage **entry_of(Shadow *shadow, uint32_t number) {
    ShadowPage ***table = &shadow->tables[number >> TABLE_BITS];
    if (!*table) {
        *table = allocate(TABLE_SIZE * sizeof(ShadowPage *));
    }
    return &(*table)[number % TABLE_SIZE];
}

static void fill_within(ShadowPage *page, Range range, Mark mark) {
    uint64_t first = (uint64_t)page->number << PAGE_BITS;
    uint64_t end = range.end < first + PAGE_BYTES ? range.end : first + PAGE_BYTES;
    uint64_t start = range.start > first ? range.start : first;
    size_t count = start < end ? (end - start + 3) / 4 : 0;
    Mark *words = page_word(page, start);
    if (mark == 0) {
        memset(words, 0, count * sizeof *words);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = mark;
    }
}

static ShadowPage *readable_page(Shadow *shadow, uint32_t address) {
    ShadowPage **entry = entry_of(shadow, address >> PAGE_BITS);
    if (!*entry) {
        *entry = allocate(sizeof **entry);
        (*entry)->number = address >> PAGE_BITS;
        (*entry)->owners = 1;
        fill_within(*entry, shadow->fresh.stack, MARK_UNSET);
        fill_within(*entry, shadow->fresh.heap, MARK_UNSET);
        array_push(&shadow->page_numbers, address >> PAGE_BITS);
    }
    return *entry;
}

static ShadowPage *writable_page(Shadow *shadow, uint32_t address) {
    ShadowPage *page = readable_page(shadow, address);
    if (page->owners > 1) {
        page->owners--;
        page = memcpy(allocate(sizeof *page), page, sizeof *page);
        page->owners = 1;
        *entry_of(shadow, page->number) = page;
    }
    return page;
}

// ---- Reading and writing ----

// How many of the word's bytes are less significant than these.
static unsigned lane_of(const Shadow *shadow, Access bytes) {
    return shadow->big_endian ? 4 - bytes.size - bytes.address % 4 : bytes.address % 4;
}

Mark shadow_read(Shadow *shadow, Access bytes) {
    Mark word = *page_word(readable_page(shadow, bytes.address), bytes.address);
    if (bytes.size == 4) {
        return word;
    }
    unsigned unset = (word & MARK_UNSET) >> lane_of(shadow, bytes);
    return with_unset_bytes(word, unset & ((1U << bytes.size) - 1));
}

void shadow_write(Shadow *shadow, Access bytes, Mark mark) {
    Mark *word = page_word(writable_page(shadow, bytes.address), bytes.address);
    if (bytes.size == 4) {
        *word = mark;
        return;
    }
    unsigned lane = lane_of(shadow, bytes);
    unsigned covered = ((1U << bytes.size) - 1) << lane;
    unsigned unset = (mark & MARK_UNSET) << lane & covered;
    *word = with_unset_bytes(unset ? mark : *word, (*word & ~covered) | unset);
}

// Takes a whole word from the front of `bytes` if it can, or else one byte.
static Access take_piece(Access *bytes) {
    Access piece = {bytes->address, bytes->address % 4 == 0 && bytes->size >= 4 ? 4 : 1};
    *bytes = (Access){bytes->address + piece.size, bytes->size - piece.size};
    return piece;
}

void shadow_set(Shadow *shadow, Access bytes) {
    while (bytes.size > 0) {
        shadow_write(shadow, take_piece(&bytes), 0);
    }
}

void shadow_renew(Shadow *shadow, Range words, Mark mark) {
    for (uint64_t address = words.start & -PAGE_BYTES; address < words.end; address += PAGE_BYTES) {
        if (shadow_find(shadow, address)) {
            fill_within(writable_page(shadow, address), words, mark);
        }
    }
}

bool shadow_find_unset(Shadow *shadow, Access bytes, uint32_t *address, Mark *mark) {
    for (uint32_t i = 0; i < bytes.size; i++) {
        *address = bytes.address + i;
        if (!(*page_word(readable_page(shadow, *address), *address) & MARK_UNSET)) {
            i += 3 - *address % 4; // The rest of the word is set too.
            continue;
        }
        *mark = shadow_read(shadow, (Access){*address, 1});
        if (*mark & MARK_UNSET) {
            return true;
        }
    }
    return false;
}

// ---- Sharing ----

static void release(ShadowPage *page) {
    if (--page->owners == 0) {
        free(page);
    }
}

static void release_all(Shadow *shadow) {
    for (size_t i = 0; i < shadow->page_numbers.count; i++) {
        ShadowPage **entry = entry_of(shadow, shadow->page_numbers.items[i]);
        release(*entry);
        *entry = NULL;
    }
    shadow->page_numbers.count = 0;
}

void shadow_share(const Shadow *shadow, ShadowPages *pages) {
    for (size_t i = 0; i < shadow->page_numbers.count; i++) {
        ShadowPage *page = shadow_find(shadow, shadow->page_numbers.items[i] << PAGE_BITS);
        page->owners++;
        array_push(pages, page);
    }
}

void shadow_adopt(Shadow *shadow, const ShadowPages *pages) {
    release_all(shadow);
    for (size_t i = 0; i < pages->count; i++) {
        ShadowPage *page = pages->items[i];
        page->owners++;
        *entry_of(shadow, page->number) = page;
        array_push(&shadow->page_numbers, page->number);
    }
}

void shadow_pages_free(ShadowPages *pages) {
    for (size_t i = 0; i < pages->count; i++) {
        release(pages->items[i]);
    }
    array_free(pages);
}

void shadow_free(Shadow *shadow) {
    release_all(shadow);
    array_free(&shadow->page_numbers);
    for (size_t i = 0; i < TABLE_SIZE; i++) {
        if (shadow->tables[i]) {
            free((void *)shadow->tables[i]);
        }
    }
}
