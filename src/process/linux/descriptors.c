// Linux's descriptors, which are those of the course's syscalls with an Opening behind each:
// copying and closing them, their flags, and making pipes.

#include "process/linux/linux.h"

#include <errno.h>

// MIPS has its own numbers for these flags of open.
static const uint32_t FLAGS[][2] = {{0x8, OPEN_APPEND},      {0x80, NEVER_WAITS},
                                    {0x100, OPEN_CREATE},    {0x200, OPEN_TRUNCATE},
                                    {0x400, OPEN_EXCLUSIVE}, {0x80000, CLOSES_AT_EXEC}};

unsigned descriptor_flags(uint32_t linux_flags) {
    static const unsigned ACCESS[] = {OPEN_READ, OPEN_WRITE, OPEN_READ | OPEN_WRITE, 0};
    unsigned flags = ACCESS[linux_flags & 3];
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (linux_flags & FLAGS[i][0]) {
            flags |= FLAGS[i][1];
        }
    }
    return flags;
}

static uint32_t status_flags(unsigned flags) {
    uint32_t linux_flags = flags & OPEN_WRITE ? 1 + (flags & OPEN_READ) : 0;
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (flags & FLAGS[i][1] & (OPEN_APPEND | NEVER_WAITS)) {
            linux_flags |= FLAGS[i][0];
        }
    }
    return linux_flags;
}

bool is_console(const Descriptor *file) {
    return file->handle >= HANDLE_INPUT && file->handle <= HANDLE_ERRORS;
}

// ---- Openings ----

static Opening *opening_with(Process *process, int handle) {
    Opening *openings = kernel_of(process)->openings;
    for (size_t i = 0; i < MAX_OPEN_FILES; i++) {
        if (openings[i].kind != OPENING_UNUSED && openings[i].handle == handle) {
            return &openings[i];
        }
    }
    return NULL;
}

static Opening *empty(Opening *opening, OpeningKind kind, int handle) {
    buffer_free(&opening->path);
    buffer_free(&opening->data);
    *opening = (Opening){kind, .handle = handle};
    return opening;
}

// There are as many as there are descriptors, so one that needs an opening always finds one.
static Opening *spare_opening(Process *process) {
    Opening *opening = kernel_of(process)->openings;
    while (opening->kind != OPENING_UNUSED && handle_is_in_use(process, opening->handle, 0)) {
        opening++;
    }
    return opening;
}

Opening *note_opening(Process *process, int handle) {
    Opening *stale = opening_with(process, handle);
    return empty(stale ? stale : spare_opening(process), OPENING_HOST, handle);
}

// The console has none at first, nor has a file that one of the course's syscalls opened.
Opening *find_opening(Process *process, uint32_t descriptor) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file) {
        return NULL;
    }
    Opening *opening = opening_with(process, file->handle);
    return opening ? opening : note_opening(process, file->handle);
}

int64_t copy_descriptor(Process *process, Descriptor file, uint32_t lowest) {
    uint32_t descriptor = free_descriptor(process, lowest);
    if (descriptor >= MAX_OPEN_FILES) {
        return -EMFILE;
    }
    process->state.descriptors[descriptor] = file;
    return descriptor;
}

int64_t open_inside(Process *process, OpeningKind kind, unsigned flags) {
    if (free_descriptor(process, 0) >= MAX_OPEN_FILES) {
        return -EMFILE;
    }
    Opening *opening = spare_opening(process);
    empty(opening, kind, -1 - (int)(opening - kernel_of(process)->openings));
    return copy_descriptor(process, (Descriptor){true, flags, opening->handle}, 0);
}

// ---- The syscalls ----

int64_t linux_close(Process *process) {
    return file_close(process, linux_argument(process, 0));
}

// For a syscall that has nothing else to do, such as fsync.
int64_t linux_check_descriptor(Process *process) {
    return find_descriptor(process, linux_argument(process, 0)) ? 0 : -EBADF;
}

static int64_t duplicate(Process *process, uint32_t lowest, bool replaces, unsigned closing) {
    const Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    if (!file || lowest >= MAX_OPEN_FILES) {
        return file && !replaces ? -EINVAL : -EBADF;
    }
    if (replaces && file == find_descriptor(process, lowest)) {
        return lowest;
    }
    if (replaces) {
        file_close(process, lowest);
    }
    Descriptor copy = *file;
    copy.flags = (copy.flags & ~CLOSES_AT_EXEC) | (closing & CLOSES_AT_EXEC);
    return copy_descriptor(process, copy, lowest);
}

int64_t linux_dup(Process *process) {
    return duplicate(process, 0, false, 0);
}

int64_t linux_dup2(Process *process) {
    return duplicate(process, linux_argument(process, 1), true, 0);
}

int64_t linux_dup3(Process *process) {
    uint32_t copy = linux_argument(process, 1);
    return linux_argument(process, 0) == copy
               ? -EINVAL
               : duplicate(process, copy, true, descriptor_flags(linux_argument(process, 2)));
}

static int64_t set_status_flags(Process *process, Descriptor file, unsigned flags) {
    enum { ACCESS = OPEN_READ | OPEN_WRITE };
    if (file.handle > HANDLE_ERRORS && (file.flags ^ flags) & OPEN_APPEND) {
        return -EINVAL; // The host decided that when it opened the file.
    }
    for (uint32_t i = 0; i < MAX_OPEN_FILES; i++) {
        Descriptor *copy = find_descriptor(process, i);
        if (copy && copy->handle == file.handle && !((copy->flags ^ file.flags) & ACCESS)) {
            copy->flags = (copy->flags & ~NEVER_WAITS) | (flags & NEVER_WAITS);
        }
    }
    return 0;
}

// No other process can hold a lock.
static int64_t say_unlocked(Process *process) {
    enum { UNLOCKED = 2 };
    char type[2];
    write_number(type, 2, process->machine->big_endian, UNLOCKED);
    return copy_to_program(process, linux_argument(process, 2), type, 2) ? 0 : -EFAULT;
}

int64_t linux_fcntl(Process *process) {
    enum { DUPLICATE, GET_CLOSING, SET_CLOSING, GET_FLAGS, SET_FLAGS, LOCK = 6, AWAIT_LOCK };
    enum { GET_LOCK = 14, GET_LOCK64 = 33, LOCK64, AWAIT_LOCK64, DUPLICATE_CLOSING = 1030 };
    Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    uint32_t command = linux_argument(process, 1);
    if (!file) {
        return -EBADF;
    }
    switch (command) {
    case DUPLICATE:
    case DUPLICATE_CLOSING:
        return duplicate(process, linux_argument(process, 2), false,
                         command == DUPLICATE ? 0 : CLOSES_AT_EXEC);
    case GET_CLOSING:
        return (file->flags & CLOSES_AT_EXEC) != 0;
    case SET_CLOSING:
        file->flags &= ~CLOSES_AT_EXEC;
        file->flags |= linux_argument(process, 2) & 1 ? CLOSES_AT_EXEC : 0;
        return 0;
    case GET_FLAGS:
        return status_flags(file->flags);
    case SET_FLAGS:
        return set_status_flags(process, *file, descriptor_flags(linux_argument(process, 2)));
    case GET_LOCK:
    case GET_LOCK64:
        return say_unlocked(process);
    case LOCK:
    case AWAIT_LOCK:
    case LOCK64:
    case AWAIT_LOCK64:
        return 0;
    default:
        return -EINVAL;
    }
}

// ---- Pipes. The two ends have one handle, and differ only in their flags ----

static int64_t make_pipe(Process *process, unsigned flags, uint32_t ends[2]) {
    if (free_descriptor(process, free_descriptor(process, 0) + 1) >= MAX_OPEN_FILES) {
        return -EMFILE;
    }
    ends[0] = open_inside(process, OPENING_PIPE, flags | OPEN_READ);
    int handle = find_descriptor(process, ends[0])->handle;
    ends[1] = copy_descriptor(process, (Descriptor){true, flags | OPEN_WRITE, handle}, 0);
    return 0;
}

// On MIPS alone, this gives its two results in registers.
int64_t linux_pipe(Process *process) {
    uint32_t ends[2];
    if (make_pipe(process, 0, ends)) {
        return -EMFILE;
    }
    set_result(process, REGISTER_V1, ends[1]);
    return ends[0];
}

int64_t linux_pipe2(Process *process) {
    uint32_t ends[2];
    uint32_t address = linux_argument(process, 0);
    unsigned flags = descriptor_flags(linux_argument(process, 1)) & (NEVER_WAITS | CLOSES_AT_EXEC);
    if (memory_extent(process->machine->memory, address, sizeof ends, MAY_WRITE) != sizeof ends) {
        return -EFAULT;
    }
    return make_pipe(process, flags, ends) ? -EMFILE : store_words(process, address, ends, 2);
}
