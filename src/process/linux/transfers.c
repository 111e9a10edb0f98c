// Reading, writing and seeking, in files, pipes and devices.

#include "process/linux/signals.h"

#include <errno.h>
#include <stdio.h>

// ---- Pipes ----

static int64_t read_pipe(Process *process, const Descriptor *file, Buffer *data, Access range) {
    if (data->length == 0) {
        if (!handle_is_in_use(process, file->handle, OPEN_WRITE)) {
            return 0;
        }
        Wait wait = {NEVER, .may_restart = true,
                     .cause = "to read an empty pipe, whose other end it has not closed"};
        return file->flags & NEVER_WAITS ? -EAGAIN : wait_in_syscall(process, wait);
    }
    uint32_t count = least(data->length, range.size);
    copy_to_program(process, range.address, data->bytes, count);
    data->length -= count;
    memmove(data->bytes, data->bytes + count, data->length);
    return count;
}

// A write of a page or less is never split.
static int64_t write_pipe(Process *process, const Descriptor *file, Buffer *data, Access range) {
    if (!handle_is_in_use(process, file->handle, OPEN_READ)) {
        send_signal(process, (Signal){SIGNAL_PIPE, .code = FROM_KERNEL});
        return -EPIPE;
    }
    uint32_t count = least(PIPE_BYTES - data->length, range.size);
    if (count < range.size && !(file->flags & NEVER_WAITS)) {
        Wait wait = {NEVER, .may_restart = true, .cause = "to put more than 64 KiB in a pipe"};
        return wait_in_syscall(process, wait);
    }
    if (count == 0 || (count < range.size && range.size <= PAGE_BYTES)) {
        return -EAGAIN;
    }
    copy_from_program(process, range.address, buffer_extend(data, count), count);
    return count;
}

// ---- Devices and libraries ----

static int64_t read_endless(Process *process, bool is_random, Access range) {
    char page[PAGE_BYTES] = {0};
    for (uint32_t done = 0; done < range.size; done += PAGE_BYTES) {
        uint32_t count = least(PAGE_BYTES, range.size - done);
        if (is_random) {
            fill_randomly(process, page, count);
        }
        copy_to_program(process, range.address + done, page, count);
    }
    return range.size;
}

static int64_t read_library(Process *process, Opening *opening, Access range) {
    Slice file = opening->library->file;
    size_t start = least(opening->position, file.length);
    uint32_t count = least(file.length - start, range.size);
    copy_to_program(process, range.address, file.start + start, count);
    opening->position += count;
    return count;
}

// ---- Reading and writing ----

static int64_t read_from(Process *process, uint32_t descriptor, Access range) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || !(file->flags & OPEN_READ) || file->handle > HANDLE_INPUT) {
        return file_read(process, descriptor, range.address, range.size);
    }
    uint32_t wanted = range.size;
    range.size = memory_extent(process->machine->memory, range.address, wanted, MAY_WRITE);
    if (range.size == 0) {
        return wanted ? -EFAULT : 0;
    }
    Opening *opening = find_opening(process, descriptor);
    switch (opening->kind) {
    case OPENING_HOST:
        return read_from_console(process, file, range);
    case OPENING_FOLDER:
        return -EISDIR;
    case OPENING_LIBRARY:
        return read_library(process, opening, range);
    case OPENING_PIPE:
        return read_pipe(process, file, &opening->data, range);
    case OPENING_NULL:
        return 0;
    default:
        return read_endless(process, opening->kind == OPENING_RANDOM, range);
    }
}

static int64_t write_to(Process *process, uint32_t descriptor, Access range) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || !(file->flags & OPEN_WRITE) || file->handle >= 0) {
        return file_write(process, descriptor, range.address, range.size);
    }
    if (memory_extent(process->machine->memory, range.address, range.size, MAY_READ) !=
        range.size) {
        return -EFAULT;
    }
    Opening *opening = find_opening(process, descriptor);
    if (opening->kind == OPENING_PIPE && range.size) {
        return write_pipe(process, file, &opening->data, range);
    }
    return opening->kind == OPENING_FULL ? -ENOSPC : (int64_t)range.size;
}

typedef int64_t Transfer(Process *process, uint32_t descriptor, Access range);

static Access range_argument(Process *process) {
    return (Access){linux_argument(process, 1), linux_argument(process, 2)};
}

int64_t linux_read(Process *process) {
    return read_from(process, linux_argument(process, 0), range_argument(process));
}

int64_t linux_write(Process *process) {
    return write_to(process, linux_argument(process, 0), range_argument(process));
}

// A syscall never waits half done.
static bool would_wait(Process *process, uint32_t descriptor, bool is_write, uint32_t size) {
    const Opening *opening = find_opening(process, descriptor);
    if (opening->kind == OPENING_PIPE) {
        return is_write ? opening->data.length + size > PIPE_BYTES : opening->data.length == 0;
    }
    return !is_write && opening->handle == HANDLE_INPUT && !console_has_input(process);
}

static int64_t transfer_parts(Process *process, Transfer *transfer) {
    enum { MOST_PARTS = 1024 };
    uint32_t descriptor = linux_argument(process, 0);
    uint32_t parts = linux_argument(process, 1);
    uint32_t count = linux_argument(process, 2);
    if (count > MOST_PARTS) {
        return -EINVAL;
    }
    if (memory_extent(process->machine->memory, parts, 8 * count, MAY_READ) != 8 * count) {
        return -EFAULT;
    }
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        Access part = {machine_word(process->machine, parts + 8 * i),
                       machine_word(process->machine, parts + 8 * i + 4)};
        if (total > 0 && would_wait(process, descriptor, transfer == write_to, part.size)) {
            break;
        }
        int64_t moved = transfer(process, descriptor, part);
        if (moved != part.size) {
            return moved < 0 && total ? total : total + moved;
        }
        total += moved;
    }
    return total;
}

int64_t linux_readv(Process *process) {
    return transfer_parts(process, read_from);
}

int64_t linux_writev(Process *process) {
    return transfer_parts(process, write_to);
}

// ---- Positions ----

static int64_t seek_inside(Opening *opening, int64_t offset, unsigned origin) {
    if (opening->kind != OPENING_FOLDER && opening->kind != OPENING_LIBRARY) {
        return opening->kind == OPENING_PIPE ? -ESPIPE : 0;
    }
    uint64_t end = opening->library ? opening->library->file.length : opening->data.length;
    uint64_t start = origin == SEEK_END ? end : (uint64_t)opening->position;
    int64_t position = (int64_t)((origin == SEEK_SET ? 0 : start) + offset);
    if (position < 0 || position > INT32_MAX) {
        return -EINVAL;
    }
    opening->position = position;
    return position;
}

// The console is read ahead and written late, so it has no position to give.
static int64_t seek(Process *process, uint32_t descriptor, int64_t offset, unsigned origin) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || is_console(file)) {
        return file ? -ESPIPE : -EBADF;
    }
    if (file->handle < 0) {
        return seek_inside(find_opening(process, descriptor), offset, origin);
    }
    return ask_host(process,
                    (HostRequest){HOST_SEEK, file->handle, .number = offset, .flags = origin});
}

static int64_t seek_as_asked(Process *process, int64_t offset, uint32_t origin) {
    static const unsigned ORIGINS[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    return origin < COUNT_OF(ORIGINS)
               ? seek(process, linux_argument(process, 0), offset, ORIGINS[origin])
               : -EINVAL;
}

int64_t linux_lseek(Process *process) {
    int64_t position =
        seek_as_asked(process, (int32_t)linux_argument(process, 1), linux_argument(process, 2));
    return position > INT32_MAX ? -EOVERFLOW : position;
}

int64_t linux_llseek(Process *process) {
    uint64_t offset = (uint64_t)linux_argument(process, 1) << 32 | linux_argument(process, 2);
    int64_t position = seek_as_asked(process, (int64_t)offset, linux_argument(process, 4));
    uint32_t words[2];
    set_long(process, words, position);
    return position < 0 ? position : store_words(process, linux_argument(process, 3), words, 2);
}

static int64_t transfer_at(Process *process, Transfer *transfer, uint32_t descriptor, Access range,
                           int64_t offset) {
    int64_t position = seek(process, descriptor, 0, SEEK_CUR);
    int64_t result = position < 0 ? position : seek(process, descriptor, offset, SEEK_SET);
    if (result >= 0) {
        result = transfer(process, descriptor, range);
        seek(process, descriptor, position, SEEK_SET);
    }
    return result;
}

int64_t read_at(Process *process, uint32_t descriptor, Access range, int64_t offset) {
    return transfer_at(process, read_from, descriptor, range, offset);
}

int64_t linux_pread(Process *process) {
    return read_at(process, linux_argument(process, 0), range_argument(process),
                   long_argument(process, 4));
}

int64_t linux_pwrite(Process *process) {
    return transfer_at(process, write_to, linux_argument(process, 0), range_argument(process),
                       long_argument(process, 4));
}
