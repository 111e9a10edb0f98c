// Blocks from malloc. The checker notes the size when the program enters malloc, calloc or realloc,
// and at the return it marks $v0 as a pointer to a block of that size. To go past the block's end
// is an `overrun`.
//
// A program's own allocator may keep anything around its blocks, so only a library's is followed.

#include "check/checker.h"

enum { MALLOC, CALLOC, REALLOC };
enum { MOST_ALLOCATIONS = 1 << 20 }; // Later blocks are not checked.

void find_allocators(Checker *checker) {
    static const char *const NAMES[] = {"malloc", "calloc", "realloc"};
    uint32_t *entries = checker->allocators.entries;
    Range *range = &checker->allocators.range;
    for (size_t i = 0; i < COUNT_OF(NAMES) && is_wanted(checker, FINDING_OVERRUN); i++) {
        const Symbol *symbol = object_find_symbol(checker->image, slice_of(NAMES[i]));
        bool is_librarys = symbol && (process_has_own_runtime(checker->process)
                                          ? !image_position(checker->image, symbol->value).line
                                          : is_built_in_code(checker, symbol->value));
        if (is_librarys) {
            entries[i] = symbol->value;
            if (!range->end || entries[i] < range->start) {
                range->start = entries[i];
            }
            if (entries[i] >= range->end) {
                range->end = entries[i] + 1;
            }
        }
    }
}

void enter_allocator(Checker *checker, uint32_t site, uint32_t target) {
    const uint32_t *entries = checker->allocators.entries;
    uint64_t first = register_value(checker, REGISTER_A0);
    uint64_t second = register_value(checker, REGISTER_A1);
    Activation *call = checker->calls.count ? array_last(&checker->calls) : NULL;
    if (!call ||
        (target != entries[MALLOC] && target != entries[CALLOC] && target != entries[REALLOC])) {
        return;
    }
    uint64_t size = first;
    if (target != entries[MALLOC]) {
        size = target == entries[CALLOC] ? first * second : second;
    }
    call->is_watched = call->is_allocating = true;
    call->request = (Allocation){.size = least(size, INT32_MAX), .site = site};
}

// What realloc does with the block that it gets from malloc is its own affair.
static bool is_inside_allocator(const Checker *checker) {
    enum { DEEPEST = 3 };
    for (size_t i = 1; i <= DEEPEST && i <= checker->calls.count; i++) {
        if (checker->calls.items[checker->calls.count - i].is_allocating) {
            return true;
        }
    }
    return false;
}

void leave_allocator(Checker *checker, Allocation request) {
    request.start = register_value(checker, REGISTER_V0);
    if (!facts_at(&checker->outline, request.site) && !is_inside_allocator(checker)) {
        request.site = find_user_address(checker, request.site);
    }
    checker->state.marks[REGISTER_V0] = 0;
    if (request.start && !is_inside_allocator(checker) &&
        checker->allocations.count < MOST_ALLOCATIONS) {
        checker->state.marks[REGISTER_V0] =
            make_mark(POINTS_TO_ALLOCATION, array_push(&checker->allocations, request));
    }
}

// A C library looks beyond a block: free at the next one, and strlen at the rest of a word.
static bool is_librarys_affair(const Checker *checker, const MemoryAccess *access) {
    if (process_has_own_runtime(checker->process)) {
        return !image_position(checker->image, access->site).line;
    }
    return is_built_in_code(checker, access->site) &&
           (is_inside_allocator(checker) || (!access->is_store && access->bytes.size > 1));
}

void check_allocation(Checker *checker, const Allocation *block, const MemoryAccess *access) {
    if (access->bytes.address + access->bytes.size <= block->start + block->size ||
        is_librarys_affair(checker, access) ||
        !begin_finding_about(checker, FINDING_OVERRUN, access->site, block->start)) {
        return;
    }
    describe_finding(checker, "%s%s at offset %u of the block from %s, which has only %s",
                     access_text(checker, access), base_text(checker, access),
                     access->bytes.address - block->start, line_text(checker, block->site),
                     bytes_text(checker, block->size));
    note_line(checker, block->site, "the block at 0x%08x was allocated here", block->start);
    note_loop_test(checker);
    finish_finding(checker, "ask for more, or stop sooner: malloc counts bytes, a word takes 4, "
                            "and a string takes one more for its NUL");
}
