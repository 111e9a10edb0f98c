// Linux's memory syscalls. The heap grows up from the program, and mappings down from the stack.

#include "process/linux/linux.h"

#include <errno.h>

enum { PROTECTION_BITS = MAY_READ | MAY_WRITE | MAY_EXECUTE }; // Linux numbers them the same.
enum {
    MAP_IS_SHARED = 1,
    MAP_IS_FIXED = 0x10,
    MAP_IS_ANONYMOUS = 0x800,
    MAP_KEEPS_OTHERS = 0x100000
};

// Keeps a page mapped even when the program may do nothing with it.
enum { IS_RESERVED = 16 };

// Each of these syscalls looks through all the mappings. Linux too gives ENOMEM for too many.
static bool has_too_many_mappings(const Process *process) {
    enum { MOST_MAPPINGS = 4096 };
    return memory_regions(process->machine->memory)->count >= MOST_MAPPINGS;
}

static uint64_t mapped_bytes(const Memory *memory, uint64_t start, uint64_t end) {
    uint64_t total = 0;
    const Regions *regions = memory_regions(memory);
    for (size_t i = 0; i < regions->count; i++) {
        uint64_t first = (uint64_t)regions->items[i].first_page << PAGE_BITS;
        uint64_t last = (uint64_t)regions->items[i].end_page << PAGE_BITS;
        uint64_t low = first > start ? first : start;
        uint64_t high = least(last, end);
        total += high > low ? high - low : 0;
    }
    return total;
}

int64_t linux_brk(Process *process) {
    const SystemState *state = &process->state;
    uint32_t end = linux_argument(process, 0);
    if (end >= state->heap_start && end < MAPPINGS_END &&
        mapped_bytes(process->machine->memory, align_up(state->heap_end, PAGE_BYTES), end) == 0) {
        move_heap_end(process, end);
    }
    return state->heap_end;
}

// The highest gap that is large enough, or 0.
static uint32_t find_room(const Process *process, uint64_t size) {
    const Regions *regions = memory_regions(process->machine->memory);
    const DynamicLinking *dynamic = &process->image->dynamic;
    uint64_t end = MAPPINGS_END;
    if (dynamic->found_count) { // Their places are kept for them.
        end = dynamic->found[dynamic->found_count - 1].address;
    }
    for (size_t i = regions->count; i-- > 0;) {
        uint64_t first = (uint64_t)regions->items[i].first_page << PAGE_BITS;
        if (((uint64_t)regions->items[i].end_page << PAGE_BITS) + size <= end) {
            break;
        }
        end = least(end, first);
    }
    return end >= process->state.heap_end + size ? end - size : 0;
}

static bool is_user_range(uint32_t address, uint64_t size) {
    return address % PAGE_BYTES == 0 && size > 0 && address + size <= STACK_END;
}

static bool is_free(const Process *process, uint32_t address, uint64_t size) {
    return is_user_range(address, size) &&
           mapped_bytes(process->machine->memory, address, address + size) == 0;
}

static void unmap(Process *process, uint32_t address, uint64_t size) {
    uint64_t freed = mapped_bytes(process->machine->memory, address, address + size);
    uint64_t *used = &process->state.memory_used;
    *used -= least(freed, *used);
    memory_map(process->machine->memory, address, size, 0);
}

static unsigned permissions_for(uint32_t protection) {
    protection &= PROTECTION_BITS;
    return protection ? protection | MAY_READ : IS_RESERVED;
}

// The loader first asks for room anywhere, while it has the library open. The image has that
// library's labels at one address, so that is the room that it gets.
static uint32_t place_of_library(Process *process, uint64_t size) {
    for (uint32_t descriptor = 0; descriptor < MAX_OPEN_FILES; descriptor++) {
        const Descriptor *file = find_descriptor(process, descriptor);
        const LinuxLibrary *library =
            file && file->handle < 0 ? find_opening(process, descriptor)->library : NULL;
        if (library && size >= library->size && is_free(process, library->address, size)) {
            return library->address;
        }
    }
    return 0;
}

static uint32_t choose_address(Process *process, uint64_t size) {
    uint32_t hint = linux_argument(process, 0);
    uint32_t flags = linux_argument(process, 3);
    if (flags & (MAP_IS_FIXED | MAP_KEEPS_OTHERS)) {
        return hint;
    }
    bool may_be_library = !(flags & MAP_IS_ANONYMOUS) || !(linux_argument(process, 2) & MAY_WRITE);
    uint32_t address = may_be_library ? place_of_library(process, size) : 0;
    if (!address && hint >= process->state.heap_end && is_free(process, hint, size)) {
        address = hint;
    }
    return address ? address : find_room(process, size);
}

// A mapping of a file is a copy of it, so the program's changes could not be shared.
static int64_t check_file(Process *process, uint32_t descriptor) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || !(file->flags & OPEN_READ)) {
        return file ? -EACCES : -EBADF;
    }
    OpeningKind kind = find_opening(process, descriptor)->kind;
    bool is_file = kind == OPENING_LIBRARY || (kind == OPENING_HOST && !is_console(file));
    bool shares_changes =
        linux_argument(process, 3) & MAP_IS_SHARED && linux_argument(process, 2) & MAY_WRITE;
    return kind == OPENING_ZERO || (is_file && !shares_changes) ? 0 : -ENODEV;
}

static int64_t map(Process *process, int64_t offset) {
    Memory *memory = process->machine->memory;
    uint64_t size = align_up(linux_argument(process, 1), PAGE_BYTES);
    uint32_t flags = linux_argument(process, 3);
    uint32_t address = choose_address(process, size);
    bool has_file = !(flags & MAP_IS_ANONYMOUS);
    int64_t refusal = has_file ? check_file(process, linux_argument(process, 4)) : 0;
    if (refusal) {
        return refusal;
    }
    if (!address || !is_user_range(address, size) || offset % PAGE_BYTES) {
        return address ? -EINVAL : -ENOMEM;
    }
    if (flags & MAP_KEEPS_OTHERS && !is_free(process, address, size)) {
        return -EEXIST;
    }
    if (has_too_many_mappings(process)) {
        return -ENOMEM;
    }
    unmap(process, address, size);
    if (!claim_memory(process, size)) {
        return -ENOMEM;
    }
    record_effect(process, (Effect){EFFECT_MAPS_ZEROS, address, size});
    if (has_file) {
        memory_map(memory, address, size, DATA_PERMISSIONS);
        read_at(process, linux_argument(process, 4), (Access){address, size}, offset);
    }
    memory_map(memory, address, size, permissions_for(linux_argument(process, 2)));
    return address;
}

int64_t linux_mmap(Process *process) {
    return map(process, linux_argument(process, 5));
}

int64_t linux_mmap2(Process *process) {
    return map(process, (int64_t)linux_argument(process, 5) * PAGE_BYTES);
}

int64_t linux_munmap(Process *process) {
    uint32_t address = linux_argument(process, 0);
    uint64_t size = align_up(linux_argument(process, 1), PAGE_BYTES);
    if (!is_user_range(address, size)) {
        return -EINVAL;
    }
    unmap(process, address, size);
    return 0;
}

int64_t linux_mprotect(Process *process) {
    Memory *memory = process->machine->memory;
    uint32_t address = linux_argument(process, 0);
    uint64_t size = align_up(linux_argument(process, 1), PAGE_BYTES);
    if (!is_user_range(address, size) || mapped_bytes(memory, address, address + size) != size) {
        return address % PAGE_BYTES ? -EINVAL : size ? -ENOMEM : 0;
    }
    if (has_too_many_mappings(process)) {
        return -ENOMEM;
    }
    memory_map(memory, address, size, permissions_for(linux_argument(process, 2)));
    return 0;
}

// ---- Changing a mapping that is there ----

// Its Permissions, or 0 if the range is not all of one kind.
static unsigned permissions_throughout(const Memory *memory, uint32_t address, uint64_t size) {
    const Regions *regions = memory_regions(memory);
    for (size_t i = 0; is_user_range(address, size) && i < regions->count; i++) {
        const Region *region = &regions->items[i];
        if (region->first_page <= address >> PAGE_BITS &&
            region->end_page >= (address + size) >> PAGE_BITS) {
            return region->permissions;
        }
    }
    return 0;
}

// Pages that were never touched hold zeros in both places already.
static void copy_pages(Process *process, uint32_t from, uint32_t to, uint64_t size) {
    char page[PAGE_BYTES];
    for (uint32_t done = 0; done < size; done += PAGE_BYTES) {
        const uint8_t *bytes =
            memory_peek_page(process->machine->memory, (from + done) >> PAGE_BITS);
        if (bytes) {
            copy_to_program(process, to + done, memcpy(page, bytes, PAGE_BYTES), PAGE_BYTES);
        }
    }
}

int64_t linux_mremap(Process *process) {
    enum { MAY_MOVE = 1 };
    Memory *memory = process->machine->memory;
    uint32_t old = linux_argument(process, 0);
    uint64_t old_size = align_up(linux_argument(process, 1), PAGE_BYTES);
    uint64_t size = align_up(linux_argument(process, 2), PAGE_BYTES);
    uint32_t flags = linux_argument(process, 3);
    unsigned permissions = permissions_throughout(memory, old, old_size);
    if (flags > MAY_MOVE || size == 0 || !permissions) {
        return permissions ? -EINVAL : -EFAULT;
    }
    if (size <= old_size) {
        unmap(process, old + size, old_size - size);
        return old;
    }
    bool stays = old + size <= MAPPINGS_END && is_free(process, old + old_size, size - old_size);
    uint32_t address = stays ? old : find_room(process, size);
    if (!address || (!stays && !flags) || has_too_many_mappings(process) ||
        !claim_memory(process, size - old_size)) {
        return -ENOMEM;
    }
    uint32_t kept = stays ? old_size : 0;
    record_effect(process, (Effect){EFFECT_MAPS_ZEROS, address + kept, size - kept});
    if (!stays) {
        memory_map(memory, address, size, DATA_PERMISSIONS);
        copy_pages(process, old, address, old_size);
        memory_map(memory, old, old_size, 0);
    }
    memory_map(memory, address + kept, size - kept, permissions);
    return address;
}

// Of all the advice, only "these pages are not needed" can be seen: they hold zeros afterwards.
int64_t linux_madvise(Process *process) {
    enum { NOT_NEEDED = 4 };
    Memory *memory = process->machine->memory;
    uint32_t address = linux_argument(process, 0);
    uint64_t size = align_up(linux_argument(process, 1), PAGE_BYTES);
    if (linux_argument(process, 2) == NOT_NEEDED &&
        permissions_throughout(memory, address, size) == DATA_PERMISSIONS) {
        memory_map(memory, address, size, 0);
        memory_map(memory, address, size, DATA_PERMISSIONS);
        record_effect(process, (Effect){EFFECT_MAPS_ZEROS, address, size});
    }
    return 0;
}
