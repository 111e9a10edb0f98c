// File descriptors, for the course's syscalls and Linux's alike. A program sees only small numbers
// of its own, so it can never name a file that the host has open for some other reason.
// A negative handle is a pipe or a device, which only Linux's syscalls can use.

#include "process/files.h"

#include <errno.h>

enum { LARGEST_TRANSFER = 1 << 20 }; // To or from the host at once.

Descriptor *find_descriptor(Process *process, uint32_t descriptor) {
    Descriptor *descriptors = process->state.descriptors;
    return descriptor < MAX_OPEN_FILES && descriptors[descriptor].is_open ? &descriptors[descriptor]
                                                                          : NULL;
}

uint32_t free_descriptor(Process *process, uint32_t lowest) {
    while (find_descriptor(process, lowest)) {
        lowest++;
    }
    return lowest;
}

int64_t file_open(Process *process, const char *path, unsigned flags, uint32_t permissions) {
    uint32_t descriptor = free_descriptor(process, 0);
    if (descriptor == MAX_OPEN_FILES) {
        return -EMFILE;
    }
    int64_t handle = ask_host(process, (HostRequest){HOST_OPEN, .path = path, .flags = flags,
                                                     .number = permissions & 0777});
    if (handle < 0) {
        return handle;
    }
    process->state.descriptors[descriptor] = (Descriptor){true, flags, (int)handle};
    return descriptor;
}

bool handle_is_in_use(Process *process, int handle, unsigned access) {
    for (uint32_t descriptor = 0; descriptor < MAX_OPEN_FILES; descriptor++) {
        const Descriptor *file = find_descriptor(process, descriptor);
        if (file && file->handle == handle && (file->flags & access) == access) {
            return true;
        }
    }
    return false;
}

int64_t file_close(Process *process, uint32_t descriptor) {
    Descriptor *file = find_descriptor(process, descriptor);
    if (!file) {
        return -EBADF;
    }
    file->is_open = false;
    bool is_shared = file->handle <= HANDLE_ERRORS || handle_is_in_use(process, file->handle, 0);
    return is_shared ? 0 : ask_host(process, (HostRequest){HOST_CLOSE, .handle = file->handle});
}

static uint32_t next_transfer(uint32_t remaining) {
    return remaining < LARGEST_TRANSFER ? remaining : LARGEST_TRANSFER;
}

int64_t read_console(Process *process, unsigned flags, uint32_t address, uint32_t size) {
    Slice input = {0};
    if (size == 0 || !console_peek(process, flags, &input)) {
        return 0;
    }
    uint32_t count = input.length < size ? input.length : size;
    copy_to_program(process, address, input.start, count);
    console_take(process, count);
    return count;
}

int64_t file_read(Process *process, uint32_t descriptor, uint32_t address, uint32_t size) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || !(file->flags & OPEN_READ) || file->handle < 0) {
        return -EBADF;
    }
    // Programs often name a size far larger than the file, or the buffer.
    uint32_t room = memory_extent(process->machine->memory, address, size, MAY_WRITE);
    if (room == 0 && size > 0) {
        return -EFAULT;
    }
    if (file->handle == HANDLE_INPUT) {
        return read_console(process, 0, address, room);
    }
    uint32_t done = 0;
    for (bool is_full = true; is_full && done < room;) {
        HostRequest request = {HOST_READ, .handle = file->handle,
                               .size = next_transfer(room - done)};
        process->scratch.length = 0;
        request.into = buffer_extend(&process->scratch, request.size);
        int64_t count = ask_host(process, request);
        if (count < 0) {
            return done ? done : count;
        }
        copy_to_program(process, address + done, request.into, count);
        done += count;
        is_full = (size_t)count == request.size;
    }
    return done;
}

static int64_t write_bytes(Process *process, int handle, const char *bytes, uint32_t size) {
    if (handle == HANDLE_OUTPUT) {
        console_print(process, bytes, size);
        return size;
    }
    if (handle == HANDLE_INPUT) {
        handle = HANDLE_ERRORS; // Linux's /dev/tty is the keyboard and the screen in one.
    }
    size = claim_output(process, size);
    return ask_host(process,
                    (HostRequest){HOST_WRITE, .handle = handle, .from = bytes, .size = size});
}

int64_t file_write(Process *process, uint32_t descriptor, uint32_t address, uint32_t size) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || !(file->flags & OPEN_WRITE) || file->handle < 0) {
        return -EBADF;
    }
    if (memory_extent(process->machine->memory, address, size, MAY_READ) != size) {
        return -EFAULT;
    }
    uint32_t done = 0;
    while (done < size && !process_has_ended(process)) {
        uint32_t length = next_transfer(size - done);
        process->scratch.length = 0;
        char *bytes = buffer_extend(&process->scratch, length);
        copy_from_program(process, address + done, bytes, length);
        int64_t count = write_bytes(process, file->handle, bytes, length);
        if (count <= 0) {
            return done ? done : count;
        }
        done += count;
    }
    return done;
}
