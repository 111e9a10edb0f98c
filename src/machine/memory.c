// Memory is one table of 4 KiB pages. A short list of regions says what the program may do where.
// A page gets its bytes when it is first touched, and its fast pointers as far as they are safe.
//
// The top 20 bits of an address are the number of its page, and the low 12 are the offset in it.
// So `sw $t0, 0x10010004` looks at the `write` pointer of page 0x10010:
//
//     the first time   It is NULL, so the store takes the slow path. The regions allow writing, so
//                      the page gets its bytes, and `write` is made to point at them.
//     from then on     The store goes straight to write + 4. Nothing else is checked.
//
// Whatever needs to see a store keeps that pointer NULL, and so costs the other pages nothing:
//
//     a page that is unmapped or read-only   the slow path raises an exception
//     a device                               it calls the DeviceBus
//     a page with decoded instructions       it forgets those that are overwritten
//     a page that the debugger watches       it shows the store to the WriteGuard first, unless
//                                            it falls in a known Gap between the watched bytes
//
// Loads use the `read` pointer in the same way. The slow paths begin in access.c.

#include "machine/memory.h"

#include <stdlib.h>

void memory_open(Memory *memory) {
    *memory = (Memory){.pages = allocate(PAGE_COUNT * sizeof(Page))};
}

void memory_clear(Memory *memory) {
    memory->guard = (WriteGuard){0};
    memory->code_is_apart = false;
    drop_mirrors(memory);
    memory_map(memory, 0, (uint64_t)PAGE_COUNT * PAGE_BYTES, 0);
    memory->backing.base = NULL;
}

void memory_close(Memory *memory) {
    memory_clear(memory);
    array_free(&memory->regions);
    array_free(&memory->touched);
    free(memory->pages);
}

// ---- Regions ----

static const Region *region_at(const Memory *memory, uint32_t address) {
    uint32_t number = address >> PAGE_BITS;
    for (size_t low = 0, high = memory->regions.count; low < high;) {
        const Region *middle = &memory->regions.items[(low + high) / 2];
        if (number < middle->first_page) {
            high = (low + high) / 2;
        } else if (number >= middle->end_page) {
            low = (low + high) / 2 + 1;
        } else {
            return middle;
        }
    }
    return NULL;
}

const Regions *memory_regions(const Memory *memory) {
    return &memory->regions;
}

unsigned memory_permissions(const Memory *memory, uint32_t address) {
    const Region *region = region_at(memory, home_of(memory, address));
    return region ? region->permissions : 0;
}

uint32_t memory_extent(const Memory *memory, uint32_t address, uint32_t size,
                       Permission permission) {
    uint64_t end = address;
    while (end - address < size && end <= UINT32_MAX) {
        uint32_t home = home_of(memory, end);
        const Region *region = region_at(memory, home);
        if (!region || !(region->permissions & permission)) {
            break;
        }
        // A mirror may show only a part of the region.
        end = home == end ? (uint64_t)region->end_page << PAGE_BITS : align_up(end + 1, PAGE_BYTES);
    }
    return end - address < size ? end - address : size;
}

static void append_region(Regions *regions, Region region) {
    if (region.first_page >= region.end_page || !region.permissions) {
        return;
    }
    Region *last = regions->count ? array_last(regions) : NULL;
    if (last && last->end_page == region.first_page && last->permissions == region.permissions) {
        last->end_page = region.end_page;
    } else {
        array_push(regions, region);
    }
}

// Keeps what lies below the new region and what lies above it.
static void replace_regions(Regions *regions, Region new) {
    Regions result = {0};
    for (size_t i = 0; i < regions->count; i++) {
        Region below = regions->items[i];
        below.end_page = least(below.end_page, new.first_page);
        append_region(&result, below);
    }
    append_region(&result, new);
    for (size_t i = 0; i < regions->count; i++) {
        Region above = regions->items[i];
        if (above.first_page < new.end_page) {
            above.first_page = new.end_page;
        }
        append_region(&result, above);
    }
    array_free(regions);
    *regions = result;
}

// ---- Pages ----

// Whatever takes a `write` pointer away must do this too.
static void close_gaps(Memory *memory) {
    memset(memory->gaps, 0, sizeof memory->gaps);
}

static void open_gap(Memory *memory, uint32_t address) {
    if (!memory->guard.gap_around || memory->mirror_count || is_in_gap(memory, address, 1)) {
        return;
    }
    Gap gap = memory->guard.gap_around(memory->guard.context, address);
    if (gap.size) {
        memmove(memory->gaps + 1, memory->gaps, (GAPS_KEPT - 1) * sizeof gap);
        memory->gaps[0] = gap;
    }
}

void memory_forget_code(Memory *memory, uint32_t address, uint32_t size) {
    Decoded *code = memory->pages[address >> PAGE_BITS].code;
    if (!code) {
        return;
    }
    uint32_t first = address % PAGE_BYTES / 4;
    uint32_t end = (address % PAGE_BYTES + size + 3) / 4;
    for (uint32_t word = first; word < end; word++) {
        memory->code_version += code[word].instruction.operation != OP_INVALID;
        code[word].instruction.operation = OP_INVALID;
        code[word].route = code[word].lone_route = 0;
    }
    if (first > 0) {
        code[first - 1].route = code[first - 1].lone_route; // It has lost its partner.
    }
    if (memory->code_watcher.forgotten) {
        memory->code_watcher.forgotten(memory->code_watcher.context, code + first, end - first);
    }
}

static size_t forget_pages(Memory *memory, const PageNumbers *numbers) {
    size_t count = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        const Decoded *code = memory->pages[numbers->items[i]].code;
        for (size_t word = 0; code && word < PAGE_WORDS; word++) {
            if (code[word].instruction.operation != OP_INVALID) {
                memory_forget_code(memory, code[word].instruction.address, 4);
                count++;
            }
        }
    }
    return count;
}

size_t memory_forget_all_code(Memory *memory) {
    return forget_pages(memory, &memory->touched) + forget_pages(memory, &memory->mirrored_code);
}

void memory_set_code_watcher(Memory *memory, CodeWatcher watcher) {
    memory->code_watcher = watcher;
}

void memory_set_guard(Memory *memory, WriteGuard guard) {
    memory->guard = guard;
    close_gaps(memory);
}

const PageNumbers *memory_touched_pages(const Memory *memory) {
    return &memory->touched;
}

const uint8_t *memory_peek_page(const Memory *memory, uint32_t number) {
    return memory->pages[home_of(memory, number << PAGE_BITS) >> PAGE_BITS].bytes;
}

void memory_copy_on_touch(Memory *memory, const Memory *original) {
    memory->original = original;
}

static bool guard_lets_go(const Memory *memory, uint32_t address, uint32_t size) {
    return !memory->guard.before_write ||
           memory->guard.before_write(memory->guard.context, address, size);
}

// Makes a page that has bytes obey new permissions.
static void restrict_page(Memory *memory, uint32_t number, unsigned permissions) {
    Page *page = &memory->pages[number];
    memory_forget_code(memory, number << PAGE_BITS, PAGE_BYTES);
    free(page->code);
    if (!permissions) {
        guard_lets_go(memory, number << PAGE_BITS, PAGE_BYTES);
        if (!is_backed(memory, number)) {
            free(page->bytes);
        }
        page->bytes = NULL;
    }
    *page = (Page){.bytes = page->bytes};
    close_gaps(memory);
}

void memory_drop_freed_pages(Memory *memory) {
    size_t kept = 0;
    for (size_t i = 0; i < memory->touched.count; i++) {
        if (memory->pages[memory->touched.items[i]].bytes) {
            memory->touched.items[kept++] = memory->touched.items[i];
        }
    }
    memory->touched.count = kept;
}

void memory_map(Memory *memory, uint32_t address, uint64_t size, unsigned permissions) {
    if (size == 0) {
        return;
    }
    uint64_t end_page = align_up(address + size, PAGE_BYTES) >> PAGE_BITS;
    Region region = {address >> PAGE_BITS, least(end_page, PAGE_COUNT), permissions};
    // Visit whichever is fewer: the pages in the range, or those with bytes.
    uint32_t length = region.end_page - region.first_page;
    bool by_range = length < memory->touched.count;
    bool any_changed = false;
    for (size_t i = 0, count = by_range ? length : memory->touched.count; i < count; i++) {
        uint32_t number = by_range ? region.first_page + i : memory->touched.items[i];
        if (number - region.first_page < length && memory->pages[number].bytes &&
            (!permissions || memory_permissions(memory, number << PAGE_BITS) != permissions)) {
            restrict_page(memory, number, permissions);
            any_changed = true;
        }
    }
    if (any_changed && !permissions) {
        memory_drop_freed_pages(memory);
    }
    replace_regions(&memory->regions, region);
    backing_update(memory, region);
}

static void map_pages(Memory *memory, uint32_t first, uint32_t end, unsigned permissions) {
    memory_map(memory, first << PAGE_BITS, (uint64_t)(end - first) << PAGE_BITS, permissions);
}

void memory_set_regions(Memory *memory, const Regions *regions) {
    if (memory->regions.count == regions->count &&
        memcmp(memory->regions.items, regions->items, regions->count * sizeof(Region)) == 0) {
        return;
    }
    uint32_t done = 0;
    for (size_t i = 0; i < regions->count; i++) {
        Region region = regions->items[i];
        map_pages(memory, done, region.first_page, 0);
        map_pages(memory, region.first_page, region.end_page, region.permissions);
        done = region.end_page;
    }
    map_pages(memory, done, PAGE_COUNT, 0);
}

static bool has_plainly(const Memory *memory, uint32_t address, Permission permission) {
    return (memory_permissions(memory, address) & (permission | IS_DIVIDED)) == permission;
}

static Page *touch(Memory *memory, uint32_t address) {
    address = home_of(memory, address);
    Page *page = &memory->pages[address >> PAGE_BITS];
    if (!page->bytes && memory->backing.base && may_be_backed_late(region_at(memory, address))) {
        backing_update(memory, *region_at(memory, address));
    }
    if (!page->bytes) {
        page->bytes = allocate(PAGE_BYTES);
        array_push(&memory->touched, address >> PAGE_BITS);
        if (memory->original && memory_peek_page(memory->original, address >> PAGE_BITS)) {
            memcpy(page->bytes, memory_peek_page(memory->original, address >> PAGE_BITS),
                   PAGE_BYTES);
        }
    }
    if (!page->read && has_plainly(memory, address, MAY_READ)) {
        page->read = page->bytes;
    }
    return page;
}

// Tells the guard and the decoded instructions. Returns whether the guard lets the page go.
static bool announce_write(Memory *memory, uint32_t home, uint32_t size) {
    uint32_t views[MOST_MIRRORS + 1];
    bool unguarded = true;
    for (size_t i = 0, count = list_views(memory, home, views); i < count; i++) {
        unguarded &= guard_lets_go(memory, views[i], size);
        if (!memory->code_is_apart) {
            memory_forget_code(memory, views[i], size);
        }
    }
    return unguarded;
}

// Returns where to write `size` bytes, which lie in one page.
static uint8_t *touch_for_writing(Memory *memory, uint32_t address, uint32_t size) {
    address = home_of(memory, address);
    Page *page = &memory->pages[address >> PAGE_BITS];
    if (!page->write) {
        bool is_plain =
            (!page->code || memory->code_is_apart) && has_plainly(memory, address, MAY_WRITE);
        if (!is_plain && is_backed(memory, address >> PAGE_BITS)) {
            backing_leave(memory);
        }
        touch(memory, address);
        if (announce_write(memory, address, size) && is_plain) {
            page->write = page->bytes;
        } else if (is_plain) {
            open_gap(memory, address);
        }
    }
    return page->bytes + address % PAGE_BYTES;
}

void memory_guard_writes(Memory *memory) {
    for (size_t i = 0; i < memory->touched.count; i++) {
        memory->pages[memory->touched.items[i]].write = NULL;
    }
    close_gaps(memory);
}

static Decoded *make_code(uint32_t address) {
    Decoded *code = reallocate(NULL, (PAGE_WORDS + 2) * sizeof(Decoded));
    for (uint32_t word = 0; word < PAGE_WORDS + 2; word++) {
        code[word] = (Decoded){.instruction.address = address - address % PAGE_BYTES + word * 4};
    }
    return code;
}

// A mirror's home gets decoded instructions too, so that stores to it take the slow path.
Decoded *memory_code(Memory *memory, uint32_t address) {
    Page *page = touch(memory, address);
    if (!page->code) {
        page->code = make_code(home_of(memory, address));
        page->write = NULL;
        close_gaps(memory);
        unsigned permissions = memory_permissions(memory, address);
        if (permissions & MAY_WRITE) {
            uint32_t number = address >> PAGE_BITS;
            backing_update(memory, (Region){number, number + 1, permissions});
        }
    }
    page = &memory->pages[address >> PAGE_BITS];
    if (!page->code) {
        page->code = make_code(address);
        array_push(&memory->mirrored_code, address >> PAGE_BITS);
    }
    return page->code;
}

// ---- Copying ----

static uint32_t length_in_page(uint32_t address, uint32_t size) {
    uint32_t room = PAGE_BYTES - address % PAGE_BYTES;
    return size < room ? size : room;
}

bool memory_read(Memory *memory, uint32_t address, void *bytes, uint32_t size) {
    if (memory_extent(memory, address, size, MAY_READ) != size) {
        return false;
    }
    for (uint32_t done = 0, length; done < size; done += length, address += length) {
        length = length_in_page(address, size - done);
        memcpy((char *)bytes + done, touch(memory, address)->bytes + address % PAGE_BYTES, length);
    }
    return true;
}

void memory_poke(Memory *memory, uint32_t address, const void *bytes, uint32_t size) {
    for (uint32_t done = 0, length; done < size; done += length, address += length) {
        length = length_in_page(address, size - done);
        memcpy(touch_for_writing(memory, address, length), (const char *)bytes + done, length);
    }
}

bool memory_write(Memory *memory, uint32_t address, const void *bytes, uint32_t size) {
    if (memory_extent(memory, address, size, MAY_WRITE) != size) {
        return false;
    }
    memory_poke(memory, address, bytes, size);
    return true;
}

bool memory_read_string(Memory *memory, uint32_t address, Buffer *text) {
    while (memory->pages[address >> PAGE_BITS].read ||
           memory_permissions(memory, address) & MAY_READ) {
        const char *start = (const char *)touch(memory, address)->bytes + address % PAGE_BYTES;
        uint32_t room = length_in_page(address, PAGE_BYTES);
        size_t length = strnlen(start, room);
        buffer_append(text, start, length);
        if (length < room) {
            return true;
        }
        address += room;
    }
    return false;
}
