// The `bounds` finding. An address alone cannot show an overrun, because the next buffer begins
// where this one ends. So the mark of a pointer says what it was made to point to:
//
//     name: .space 8
//     age:  .word 0
//           la    $t0, name       $t0 points to name
//           addiu $t0, $t0, 8     it still points to name, although it holds the address of age
//           sb    $zero, 0($t0)   a finding: name has room for only 8 bytes
//
// The mark stays with the pointer when it is stored and loaded. A block from sbrk is like a buffer.

#include "check/checker.h"

// ---- Pointers to .space buffers ----

// An address late in a buffer is more likely `next - 4`, made for indexes that count from 1.
static Mark find_buffer(const Checker *checker, uint32_t address) {
    const Symbol *symbol = image_symbol_at(checker->image, address);
    if (!symbol || symbol->type != SYMBOL_BUFFER || address - symbol->value > symbol->size / 2 ||
        symbol - checker->image->symbols.items >= DETAIL_LIMIT) {
        return 0;
    }
    return make_mark(POINTS_TO_BUFFER, symbol - checker->image->symbols.items);
}

static Mark pointer_to(Checker *checker, uint32_t address) {
    unsigned slot = address_slot(address);
    if (checker->known_addresses[slot].address != address) {
        checker->known_addresses[slot].address = address;
        Mark buffer = find_buffer(checker, address);
        checker->known_addresses[slot].mark = buffer ? buffer : find_data(checker, address);
    }
    return checker->known_addresses[slot].mark;
}

Mark complete_pointer(Checker *checker, Mark base, uint32_t lower_half) {
    return mark_kind(base) == POINTS_BY_UPPER_HALF
               ? pointer_to(checker, (mark_detail(base) << 16) + lower_half)
               : base;
}

static bool check_buffer(Checker *checker, const MemoryAccess *access) {
    const Symbol *buffer = &checker->image->symbols.items[mark_detail(access->pointer)];
    uint32_t end = buffer->value + buffer->size;
    if (!access->is_store || access->bytes.address + access->bytes.size <= end) {
        return true;
    }
    if (begin_finding_about(checker, FINDING_BOUNDS, access->site, buffer->value)) {
        describe_finding(checker, "%s at %s+%u%s, but %s has room for only %s",
                         access_text(checker, access), buffer->name,
                         access->bytes.address - buffer->value, base_text(checker, access),
                         buffer->name, bytes_text(checker, buffer->size));
        report_note_at(checker->findings, symbol_position(checker->image, buffer),
                       "%s is reserved here", buffer->name);
        const Symbol *victim =
            image_symbol_at(checker->image, access->bytes.address + access->bytes.size - 1);
        if (victim && victim->value >= end) {
            report_note(checker->findings, "the store overwrites %s", victim->name);
        }
        note_loop_test(checker);
        finish_finding(checker, "reserve more, or stop sooner: .space counts bytes, a word takes "
                                "4, and a string takes one more for its NUL");
    }
    return false;
}

// ---- Pointers to sbrk blocks ----

// A program that throws the address away is making its last block longer, and so is the library's
// malloc, which cuts up the heap in its own way.
Mark add_block(Checker *checker, uint32_t site, Access bytes) {
    if (bytes.size == 0) {
        return 0;
    }
    Range words = {bytes.address, bytes.address + align_up(bytes.size, 4)};
    checker->shadow.fresh.heap.end = words.end;
    shadow_renew(&checker->shadow, words, MARK_UNSET);
    checker->state.heap_limit = bytes.address + bytes.size;

    uint32_t index = checker->blocks.count;
    if (index == DETAIL_LIMIT) {
        return 0;
    }
    bool lengthens = index > 0 && next_use(checker, site, REGISTER_V0) == NEXT_USE_WRITE;
    uint32_t first = lengthens ? array_last(&checker->blocks)->first : index;
    array_push(&checker->blocks, (HeapBlock){bytes.address, bytes.size, site, first});
    return is_built_in_code(checker, site) ? 0 : make_mark(POINTS_TO_BLOCK, index);
}

// The last block that starts at or before `address`.
static const HeapBlock *block_near(const Checker *checker, uint32_t address) {
    size_t low = 0;
    for (size_t high = checker->blocks.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (checker->blocks.items[middle].start <= address) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &checker->blocks.items[low];
}

// Some programs grow an array by asking sbrk for each element, and later read it from the start.
static bool is_inside(const Checker *checker, const HeapBlock *block, const MemoryAccess *access) {
    uint32_t last = access->bytes.address + access->bytes.size - 1;
    const HeapBlock *reached = block_near(checker, last);
    if (last < block->start + block->size) {
        return true;
    }
    return last - reached->start < reached->size &&
           (reached->first == block->first || (!access->is_store && reached->site == block->site));
}

static bool check_block(Checker *checker, const HeapBlock *block, const MemoryAccess *access) {
    if (is_inside(checker, block, access)) {
        return true;
    }
    if (begin_finding_about(checker, FINDING_BOUNDS, access->site, block->start)) {
        describe_finding(checker, "%s%s at offset %d of the sbrk block from %s, which has only %s",
                         access_text(checker, access), base_text(checker, access),
                         (int32_t)(access->bytes.address - block->start),
                         line_text(checker, block->site), bytes_text(checker, block->size));
        note_line(checker, block->site, "the block at 0x%08x was allocated here", block->start);
        note_loop_test(checker);
        finish_finding(checker, "ask for more, or stop sooner: sbrk counts bytes, a word takes 4, "
                                "and a size that is a product may have overflowed");
    }
    return false;
}

bool check_bounds(Checker *checker, const MemoryAccess *access) {
    if (mark_kind(access->pointer) == POINTS_TO_BLOCK) {
        return check_block(checker, &checker->blocks.items[mark_detail(access->pointer)], access);
    }
    if (mark_kind(access->pointer) == POINTS_TO_BUFFER && !check_buffer(checker, access)) {
        return false;
    }
    unsigned kind = mark_kind(access->pointer);
    if ((kind == POINTS_TO_BUFFER || kind == POINTS_TO_DATA) && !access->is_string) {
        check_overrun(checker, symbol_of(checker, access->pointer), access);
    } else if (kind == POINTS_TO_ALLOCATION) {
        check_allocation(checker, &checker->allocations.items[mark_detail(access->pointer)],
                         access);
    }
    uint32_t last = access->bytes.address + access->bytes.size - 1;
    return checker->blocks.count == 0 || last - checker->state.heap_limit >= HEAP_MARGIN ||
           check_block(checker, array_last(&checker->blocks), access);
}
