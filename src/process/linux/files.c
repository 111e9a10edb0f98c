// Linux's file syscalls, on the same descriptors and the same host as the course's.

#include "process/linux/linux.h"

#include <errno.h>
#include <stdio.h>

#define WORKING_DIRECTORY ((uint32_t)-100)

// MIPS has its own numbers for these.
enum { MIPS_APPEND = 0x8, MIPS_CREATE = 0x100, MIPS_TRUNCATE = 0x200, MIPS_EXCLUSIVE = 0x400 };

static const char *path_argument(Process *process, unsigned index, Buffer *path) {
    return copy_string_from_program(process, linux_argument(process, index), path)
               ? buffer_text(path)
               : NULL;
}

// Makes a request of the file that is the first argument.
static int64_t ask_about_file(Process *process, HostRequest request) {
    const Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    request.handle = file ? file->handle : 0;
    return file ? ask_host(process, request) : -EBADF;
}

// ---- Reading and writing ----

int64_t linux_read(Process *process) {
    return file_read(process, linux_argument(process, 0), linux_argument(process, 1),
                     linux_argument(process, 2));
}

int64_t linux_write(Process *process) {
    return file_write(process, linux_argument(process, 0), linux_argument(process, 1),
                      linux_argument(process, 2));
}

static int64_t transfer_parts(Process *process, bool is_write) {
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
    const Descriptor *file = find_descriptor(process, descriptor);
    bool reads_console = !is_write && file && file->handle == HANDLE_INPUT;
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (reads_console && total > 0 && !console_has_input(process)) {
            break; // A syscall never waits half done.
        }
        uint32_t address = machine_word(process->machine, parts + 8 * i);
        uint32_t size = machine_word(process->machine, parts + 8 * i + 4);
        int64_t moved = (is_write ? file_write : file_read)(process, descriptor, address, size);
        if (moved != size) {
            return moved < 0 && total ? total : total + moved;
        }
        total += moved;
    }
    return total;
}

int64_t linux_readv(Process *process) {
    return transfer_parts(process, false);
}

int64_t linux_writev(Process *process) {
    return transfer_parts(process, true);
}

// The console is read ahead and written late, so it has no position to give.
static int64_t seek(Process *process, int64_t offset, uint32_t origin) {
    static const unsigned ORIGINS[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    const Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    if (file && file->handle <= HANDLE_ERRORS) {
        return -ESPIPE;
    }
    return origin < COUNT_OF(ORIGINS)
               ? ask_about_file(
                     process, (HostRequest){HOST_SEEK, .number = offset, .flags = ORIGINS[origin]})
               : -EINVAL;
}

int64_t linux_lseek(Process *process) {
    int64_t position =
        seek(process, (int32_t)linux_argument(process, 1), linux_argument(process, 2));
    return position > INT32_MAX ? -EOVERFLOW : position;
}

int64_t linux_llseek(Process *process) {
    uint64_t offset = (uint64_t)linux_argument(process, 1) << 32 | linux_argument(process, 2);
    int64_t position = seek(process, (int64_t)offset, linux_argument(process, 4));
    uint32_t words[2];
    set_long(process, words, position);
    return position < 0 ? position : store_words(process, linux_argument(process, 3), words, 2);
}

static int64_t truncate_to(Process *process, int64_t length) {
    const Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    if (length < 0 || (file && file->handle <= HANDLE_ERRORS)) {
        return -EINVAL;
    }
    return (uint64_t)length > process->limits.output
               ? -EFBIG
               : ask_about_file(process, (HostRequest){HOST_TRUNCATE, .number = length});
}

int64_t linux_ftruncate(Process *process) {
    return truncate_to(process, (int32_t)linux_argument(process, 1));
}

int64_t linux_ftruncate64(Process *process) {
    bool big_endian = process->machine->big_endian;
    uint64_t high = linux_argument(process, 3 - big_endian);
    return truncate_to(process, (int64_t)(high << 32 | linux_argument(process, 2 + big_endian)));
}

// ---- Descriptors ----

// The path is argument `first`; the flags and permissions follow it.
static int64_t open_path(Process *process, unsigned first) {
    static const unsigned ACCESS[] = {OPEN_READ, OPEN_WRITE, OPEN_READ | OPEN_WRITE, 0};
    const char *path = path_argument(process, first, &process->scratch);
    uint32_t flags = linux_argument(process, first + 1);
    unsigned meaning = ACCESS[flags & 3] | (flags & MIPS_APPEND ? OPEN_APPEND : 0) |
                       (flags & MIPS_CREATE ? OPEN_CREATE : 0) |
                       (flags & MIPS_TRUNCATE ? OPEN_TRUNCATE : 0) |
                       (flags & MIPS_EXCLUSIVE ? OPEN_EXCLUSIVE : 0);
    uint32_t permissions = flags & MIPS_CREATE ? linux_argument(process, first + 2) : 0;
    return path ? file_open(process, path, meaning, permissions) : -EFAULT;
}

int64_t linux_open(Process *process) {
    return open_path(process, 0);
}

// An absolute path needs no folder to start from.
int64_t linux_openat(Process *process) {
    const char *path = path_argument(process, 1, &process->scratch);
    bool needs_folder = path && *path != '/' && linux_argument(process, 0) != WORKING_DIRECTORY;
    return needs_folder ? -ENOSYS : open_path(process, 1);
}

int64_t linux_close(Process *process) {
    return file_close(process, linux_argument(process, 0));
}

static int64_t duplicate(Process *process, uint32_t copy) {
    const Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    if (!file || copy >= MAX_OPEN_FILES) {
        return file ? -EMFILE : -EBADF;
    }
    if (file != find_descriptor(process, copy)) {
        file_close(process, copy);
        process->state.descriptors[copy] = *file;
    }
    return copy;
}

int64_t linux_dup(Process *process) {
    return duplicate(process, free_descriptor(process, 0));
}

int64_t linux_dup2(Process *process) {
    uint32_t copy = linux_argument(process, 1);
    return copy < MAX_OPEN_FILES ? duplicate(process, copy) : -EBADF;
}

int64_t linux_dup3(Process *process) {
    return linux_argument(process, 0) == linux_argument(process, 1) ? -EINVAL : linux_dup2(process);
}

int64_t linux_fcntl(Process *process) {
    enum { DUPLICATE, GET_CLOSING, SET_CLOSING, GET_FLAGS, SET_FLAGS, DUPLICATE_CLOSING = 1030 };
    const Descriptor *file = find_descriptor(process, linux_argument(process, 0));
    uint32_t command = linux_argument(process, 1);
    if (command == DUPLICATE_CLOSING) {
        command = DUPLICATE; // There is no exec to close at.
    }
    if (!file || command > SET_FLAGS) {
        return file ? -EINVAL : -EBADF;
    }
    if (command == DUPLICATE) {
        uint32_t lowest = linux_argument(process, 2);
        return lowest < MAX_OPEN_FILES ? duplicate(process, free_descriptor(process, lowest))
                                       : -EINVAL;
    }
    unsigned access = file->flags & OPEN_WRITE ? 1 + (file->flags & OPEN_READ) : 0;
    return command == GET_FLAGS ? access | (file->flags & OPEN_APPEND ? MIPS_APPEND : 0) : 0;
}

// ---- Facts about files ----

static HostRequest status_request(const char *path, FileStatus *status) {
    return (HostRequest){HOST_STATUS, .path = path, .into = status, .size = sizeof *status};
}

int64_t linux_statx(Process *process) {
    // Places in struct statx, counted in words.
    enum { MASK, BLOCK_SIZE, LINKS = 4, MODE = 7, SIZE = 10, BLOCKS = 12, MODIFIED = 28, END = 64 };
    static const uint32_t MODES[] = {[FILE_IS_ORDINARY] = 0100644,
                                     [FILE_IS_FOLDER] = 0040755,
                                     [FILE_IS_TERMINAL] = 0020620,
                                     [FILE_IS_PIPE] = 0010600};
    enum { ALLOWS_EMPTY_PATH = 0x1000 };
    FileStatus status = {0};
    const char *path = path_argument(process, 1, &process->scratch);
    int64_t result = !path   ? -EFAULT
                     : *path ? ask_host(process, status_request(path, &status))
                     : !(linux_argument(process, 2) & ALLOWS_EMPTY_PATH)
                         ? -ENOENT
                         : ask_about_file(process, status_request(NULL, &status));
    if (result < 0) {
        return result;
    }
    uint32_t words[END] = {[MASK] = 0x7ff, [BLOCK_SIZE] = PAGE_BYTES, [LINKS] = 1};
    words[MODE] = MODES[status.type] << (process->machine->big_endian ? 16 : 0);
    set_long(process, words + SIZE, status.size);
    set_long(process, words + BLOCKS, align_up(status.size, 512) / 512);
    set_long(process, words + MODIFIED, status.modified);
    return store_words(process, linux_argument(process, 4), words, END);
}

int64_t linux_access(Process *process) {
    FileStatus status = {0};
    const char *path = path_argument(process, 0, &process->scratch);
    int64_t result = path ? ask_host(process, status_request(path, &status)) : -EFAULT;
    return result < 0 ? result : 0;
}

// Only the request by which glibc asks whether a file is a terminal.
int64_t linux_ioctl(Process *process) {
    enum { GET_SETTINGS = 0x540d, SETTINGS_WORDS = 10 };
    FileStatus status = {0};
    int64_t result = ask_about_file(process, status_request(NULL, &status));
    if (result < 0 || status.type != FILE_IS_TERMINAL ||
        linux_argument(process, 1) != GET_SETTINGS) {
        return result < 0 ? result : -ENOTTY;
    }
    return store_words(process, linux_argument(process, 2), (uint32_t[SETTINGS_WORDS]){0},
                       SETTINGS_WORDS);
}

int64_t linux_unlink(Process *process) {
    const char *path = path_argument(process, 0, &process->scratch);
    return path ? ask_host(process, (HostRequest){HOST_REMOVE, .path = path}) : -EFAULT;
}

int64_t linux_rename(Process *process) {
    Buffer second = {0};
    HostRequest request = {HOST_RENAME, .path = path_argument(process, 0, &process->scratch),
                           .new_path = path_argument(process, 1, &second)};
    int64_t result = request.path && request.new_path ? ask_host(process, request) : -EFAULT;
    buffer_free(&second);
    return result;
}
