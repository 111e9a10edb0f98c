// Linux's memory syscalls. The heap grows up from the program, and mappings down from the stack.

#include "process/linux/linux.h"

#include <errno.h>
#include <stdio.h>

#define MAPPINGS_END 0x7e000000U

enum { PROTECTION_BITS = MAY_READ | MAY_WRITE | MAY_EXECUTE }; // Linux numbers them the same.
enum { MAP_IS_SHARED = 1, MAP_IS_FIXED = 0x10, MAP_IS_ANONYMOUS = 0x800 };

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
    uint64_t end = MAPPINGS_END;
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

// A private mapping of a file is a copy of it.
static void copy_file(Process *process, uint32_t descriptor, int64_t offset, Access range) {
    HostRequest seek = {HOST_SEEK, .handle = find_descriptor(process, descriptor)->handle,
                        .flags = SEEK_CUR};
    int64_t position = ask_host(process, seek);
    seek.flags = SEEK_SET;
    seek.number = offset;
    ask_host(process, seek);
    file_read(process, descriptor, range.address, range.size);
    seek.number = position;
    ask_host(process, seek);
}

static int64_t map(Process *process, int64_t offset) {
    uint64_t size = align_up(linux_argument(process, 1), PAGE_BYTES);
    uint32_t protection = linux_argument(process, 2);
    uint32_t flags = linux_argument(process, 3);
    uint32_t address = flags & MAP_IS_FIXED ? linux_argument(process, 0) : find_room(process, size);
    bool has_file = !(flags & MAP_IS_ANONYMOUS);
    const Descriptor *file = has_file ? find_descriptor(process, linux_argument(process, 4)) : NULL;
    if (file && !(file->flags & OPEN_READ)) {
        return -EACCES;
    }
    if (has_file && (!file || file->handle <= HANDLE_ERRORS ||
                     (flags & MAP_IS_SHARED && protection & MAY_WRITE))) {
        return file ? -ENODEV : -EBADF;
    }
    if (!address || !is_user_range(address, size) || offset % PAGE_BYTES) {
        return address ? -EINVAL : -ENOMEM;
    }
    if (has_too_many_mappings(process)) {
        return -ENOMEM;
    }
    unmap(process, address, size);
    if (!claim_memory(process, size)) {
        return -ENOMEM;
    }
    if (has_file) {
        memory_map(process->machine->memory, address, size, MAY_READ | MAY_WRITE);
        copy_file(process, linux_argument(process, 4), offset, (Access){address, size});
    } else {
        record_effect(process, (Effect){EFFECT_MAPS_ZEROS, address, size});
    }
    memory_map(process->machine->memory, address, size, permissions_for(protection));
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
