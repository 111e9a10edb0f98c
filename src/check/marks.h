// Marks: what the checker knows about a value. Every register and every word of memory has one, and
// it travels with the value.

#ifndef HILO_CHECK_MARKS_H
#define HILO_CHECK_MARKS_H

#include "hilo/machine.h"

// 0 is a plain number, all of whose bytes are set. The bits above the flags hold a detail, whose
// meaning the MARK_KIND bits give.
typedef uint32_t Mark;

enum {
    MARK_UNSET = 0x0f,     // A bit for each byte that was never set, the least significant first.
    MARK_CLOBBERED = 0x10, // In a register only: a call may have overwritten it.
    MARK_UNUSABLE = MARK_UNSET | MARK_CLOBBERED,
    MARK_KIND = 0xe0,
    DETAIL_SHIFT = 8,
    DETAIL_LIMIT = 1 << (32 - DETAIL_SHIFT),

    // A value that is set may be a pointer:
    POINTS_TO_BUFFER = 0x20, // The detail is the symbol's index.
    POINTS_TO_BLOCK = 0x40,  // The detail is the index of the sbrk block.
    POINTS_BY_UPPER_HALF =
        0x60, // The detail is an address's upper half; its lower half is to come.
    // These give way to the three above, if two marks meet in a sum.
    MARK_WEAK = 0x80,
    POINTS_TO_DATA = 0x80,       // Any other label's. The detail is the symbol's index.
    POINTS_TO_ALLOCATION = 0xa0, // The detail is the index of the malloc block.
    POINTS_NOWHERE = 0xc0,       // It is the distance from one thing to another.

    // Or it may be a number that is known to be of one type:
    HOLDS_NUMBER = 0xe0,
    HOLDS_INTEGER = HOLDS_NUMBER | 1 << DETAIL_SHIFT,
    HOLDS_SINGLE = HOLDS_NUMBER | 2 << DETAIL_SHIFT,
    HOLDS_DOUBLE = HOLDS_NUMBER | 4 << DETAIL_SHIFT, // Both of its words have this.
    HOLDS_HALF = HOLDS_NUMBER | 8 << DETAIL_SHIFT,   // One word of a .double, loaded by itself.

    // One that is not set says where it began. With neither of these, it is still in that memory.
    BEGAN_AT_LOAD = 0x20,     // The detail is the load's address, in words.
    BEGAN_IN_REGISTERS = 0x40 // The detail is up to three Registers, a byte each.
};

// With POINTS_TO_DATA, the top bit of the detail says that the label names a single number.
#define MARK_SCALAR 0x80000000U

static inline Mark make_mark(unsigned flags, uint32_t detail) {
    return flags | detail << DETAIL_SHIFT;
}

static inline uint32_t mark_detail(Mark mark) {
    return mark >> DETAIL_SHIFT;
}

static inline unsigned mark_kind(Mark mark) {
    return mark & MARK_KIND;
}

static inline Mark never_set_register(Register number) {
    return make_mark(MARK_UNSET | BEGAN_IN_REGISTERS, number);
}

// A value with these bytes unset, for the same reason as `source`.
static inline Mark with_unset_bytes(Mark source, unsigned bytes) {
    bytes &= MARK_UNSET;
    return bytes ? (source & ~(Mark)MARK_UNUSABLE) | bytes : 0;
}

// A pointer, plus or minus a number, points to the same thing.
static inline Mark sum_mark(Mark left, Mark right) {
    if (!left || !right) {
        return left | right;
    }
    if (!((left ^ right) & MARK_WEAK)) {
        return 0;
    }
    return left & MARK_WEAK ? right : left;
}

// `to - from` added to a pointer into `from` gives a pointer into `to`, so it must lose its mark.
static inline Mark difference_mark(Mark left, Mark right) {
    if (!right || (left && right & ~left & MARK_WEAK)) {
        return left;
    }
    return left == right || !(right & MARK_WEAK) ? 0 : POINTS_NOWHERE;
}

// ---- The marks of memory (shadow.c) ----

enum { TABLE_BITS = 10, TABLE_SIZE = 1 << TABLE_BITS };

typedef struct {
    Mark words[PAGE_BYTES / 4];
    uint32_t number;
    uint32_t owners; // It is copied before a write, if a snapshot has it too.
} ShadowPage;

typedef Array(ShadowPage *) ShadowPages;

typedef struct {
    uint32_t start, end;
} Range;

static inline bool range_contains(Range range, uint32_t address) {
    return address - range.start < range.end - range.start;
}

static inline bool lies_within(Access bytes, uint32_t start, uint32_t size) {
    return (uint64_t)(bytes.address - start) + bytes.size <= size;
}

// A page is made when it is first touched. Its words are then set, except in these two ranges.
typedef struct {
    Range stack, heap;
} FreshMemory;

typedef struct {
    ShadowPage **tables[TABLE_SIZE];
    Array(uint32_t) page_numbers;
    FreshMemory fresh;
    bool big_endian;
} Shadow;

ALWAYS_INLINE ShadowPage *shadow_find(const Shadow *shadow, uint32_t address) {
    ShadowPage **table = shadow->tables[address >> (PAGE_BITS + TABLE_BITS)];
    return table ? table[(address >> PAGE_BITS) % TABLE_SIZE] : NULL;
}

ALWAYS_INLINE Mark *page_word(ShadowPage *page, uint32_t address) {
    return &page->words[address % PAGE_BYTES / 4];
}

// These take up to four bytes that lie in one word, as a number in the machine's byte order.
Mark shadow_read(Shadow *shadow, Access bytes);
void shadow_write(Shadow *shadow, Access bytes, Mark mark);

void shadow_set(Shadow *shadow, Access bytes);
// Makes words as they were when first touched, which `mark` must match. It adds no pages.
void shadow_renew(Shadow *shadow, Range words, Mark mark);
bool shadow_find_unset(Shadow *shadow, Access bytes, uint32_t *address, Mark *mark);

void shadow_share(const Shadow *shadow, ShadowPages *pages);
void shadow_adopt(Shadow *shadow, const ShadowPages *pages); // In place of those that it has.
void shadow_pages_free(ShadowPages *pages);
void shadow_free(Shadow *shadow);

#endif
