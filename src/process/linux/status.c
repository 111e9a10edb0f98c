// Facts about files: stat and its kin, and changing a file's permissions and its time.

#include "process/linux/linux.h"

#include <errno.h>

// Flags of the syscalls whose names end in "at".
enum { OF_LINK = 0x100, OF_DESCRIPTOR = 0x1000 };

// ---- Asking ----

// The identities of hilo's own files are small numbers, apart from the host's.
static FileStatus own_status(FileType type, uint32_t identity) {
    return (FileStatus){type, .identity = (uint64_t)UINT32_MAX << 32 | identity,
                        .permissions = type == FILE_IS_DEVICE ? 0666 : 0755};
}

static bool holds_library(const Process *process, const char *folder) {
    const DynamicLinking *dynamic = &process->image->dynamic;
    for (size_t i = 0; i < dynamic->found_count; i++) {
        const char *path = dynamic->found[i].path;
        if (*path == '/' && slice_starts_with(slice_of(path), folder) &&
            path[strlen(folder)] == '/') {
            return true;
        }
    }
    return false;
}

static int64_t ask_status(Process *process, HostRequest request, FileStatus *status) {
    *status = (FileStatus){0};
    request.into = status;
    request.size = sizeof *status;
    int64_t result = ask_host(process, request);
    return result < 0 ? result : 0;
}

int64_t path_status(Process *process, const char *path, unsigned flags, FileStatus *status) {
    if (descriptor_named(path) >= 0) {
        return descriptor_status(process, descriptor_named(path), status) < 0 ? -ENOENT : 0;
    }
    if (device_named(path)) {
        *status = own_status(FILE_IS_DEVICE, device_named(path));
        return 0;
    }
    // The loader never looks again in a folder that it has found missing.
    if (strcmp(path, "/dev") == 0 || holds_library(process, path)) {
        *status = own_status(FILE_IS_FOLDER, OPENING_FOLDER);
        return 0;
    }
    return ask_status(process, (HostRequest){HOST_STATUS, .path = path, .flags = flags}, status);
}

int64_t descriptor_status(Process *process, uint32_t descriptor, FileStatus *status) {
    Opening *opening = find_opening(process, descriptor);
    if (!opening) {
        return -EBADF;
    }
    switch (opening->kind) {
    case OPENING_HOST:
        return ask_status(process, (HostRequest){HOST_STATUS, .handle = opening->handle}, status);
    case OPENING_FOLDER:
        return path_status(process, buffer_text(&opening->path), 0, status);
    case OPENING_LIBRARY:
        *status = own_status(FILE_IS_ORDINARY, opening->library->address);
        status->size = (int64_t)opening->library->file.length;
        return 0;
    case OPENING_PIPE:
        *status = own_status(FILE_IS_PIPE, PAGE_BYTES + opening->handle);
        return 0;
    default:
        *status = own_status(FILE_IS_DEVICE, opening->kind);
        return 0;
    }
}

static int64_t status_at(Process *process, uint32_t folder, uint32_t address, uint32_t flags,
                         FileStatus *status) {
    Path path;
    int64_t result = take_path(process, folder, address, &path);
    if (result == -ENOENT && flags & OF_DESCRIPTOR) { // The path is empty.
        return descriptor_status(process, folder, status);
    }
    return result < 0 ? result
                      : path_status(process, path.text, flags & OF_LINK ? PATH_OF_LINK : 0, status);
}

// ---- Answering ----

static uint32_t mode_of(const FileStatus *status) {
    static const uint32_t TYPES[] = {
        [FILE_IS_ORDINARY] = 0100000, [FILE_IS_FOLDER] = 0040000, [FILE_IS_TERMINAL] = 0020000,
        [FILE_IS_PIPE] = 0010000,     [FILE_IS_LINK] = 0120000,   [FILE_IS_DEVICE] = 0020000};
    return TYPES[status->type] | status->permissions;
}

// A program that was built for small files fails on an inode's number that needs over 32 bits.
static uint32_t inode_of(const FileStatus *status) {
    return (uint32_t)status->identity;
}

static uint32_t device_of(const FileStatus *status) {
    return 1 + (status->identity >> 32) % 255;
}

static uint64_t blocks_of(const FileStatus *status) {
    return align_up(status->size, 512) / 512;
}

int64_t linux_statx(Process *process) {
    // Places in struct statx, counted in words.
    enum { MASK, BLOCK_SIZE, LINKS = 4, USER, GROUP, MODE, INODE, SIZE = 10, BLOCKS = 12 };
    enum { FIRST_TIME = 16, END_OF_TIMES = 32, DEVICE = 35, END = 64 };
    FileStatus status;
    int64_t result = status_at(process, linux_argument(process, 0), linux_argument(process, 1),
                               linux_argument(process, 2), &status);
    if (result < 0) {
        return result;
    }
    uint32_t words[END] = {
        [MASK] = 0x7ff,   [BLOCK_SIZE] = PAGE_BYTES, [LINKS] = 1,
        [USER] = USER_ID, [GROUP] = USER_ID,         [DEVICE] = device_of(&status)};
    words[MODE] = mode_of(&status) << (process->machine->big_endian ? 16 : 0);
    set_long(process, words + INODE, inode_of(&status));
    set_long(process, words + SIZE, status.size);
    set_long(process, words + BLOCKS, blocks_of(&status));
    for (unsigned time = FIRST_TIME; time < END_OF_TIMES; time += 4) {
        set_long(process, words + time, status.modified);
    }
    return store_words(process, linux_argument(process, 4), words, END);
}

static int64_t store_stat64(Process *process, uint32_t address, const FileStatus *status) {
    enum { DEVICE, INODE = 4, MODE = 6, LINKS, USER, GROUP, SIZE = 14 };
    enum { FIRST_TIME = 16, BLOCK_SIZE = 22, BLOCKS = 24, END = 26 };
    uint32_t words[END] = {[DEVICE] = device_of(status),
                           [MODE] = mode_of(status),
                           [LINKS] = 1,
                           [USER] = USER_ID,
                           [GROUP] = USER_ID,
                           [BLOCK_SIZE] = PAGE_BYTES};
    set_long(process, words + INODE, inode_of(status));
    set_long(process, words + SIZE, status->size);
    set_long(process, words + BLOCKS, blocks_of(status));
    for (unsigned time = FIRST_TIME; time < BLOCK_SIZE; time += 2) {
        words[time] = status->modified;
    }
    return store_words(process, address, words, END);
}

// The path is argument `first`, and the structure is the next.
static int64_t stat64_at(Process *process, uint32_t folder, unsigned first, uint32_t flags) {
    FileStatus status;
    int64_t result = status_at(process, folder, linux_argument(process, first), flags, &status);
    return result < 0 ? result : store_stat64(process, linux_argument(process, first + 1), &status);
}

int64_t linux_stat64(Process *process) {
    return stat64_at(process, WORKING_FOLDER, 0, 0);
}

int64_t linux_lstat64(Process *process) {
    return stat64_at(process, WORKING_FOLDER, 0, OF_LINK);
}

int64_t linux_fstatat64(Process *process) {
    return stat64_at(process, linux_argument(process, 0), 1, linux_argument(process, 3));
}

int64_t linux_fstat64(Process *process) {
    FileStatus status;
    int64_t result = descriptor_status(process, linux_argument(process, 0), &status);
    return result < 0 ? result : store_stat64(process, linux_argument(process, 1), &status);
}

// The program is taken to own every file.
static int64_t check_access(Process *process, uint32_t folder, unsigned first) {
    FileStatus status;
    int64_t result = status_at(process, folder, linux_argument(process, first), 0, &status);
    if (result < 0) {
        return result;
    }
    return linux_argument(process, first + 1) & ~(status.permissions >> 6) ? -EACCES : 0;
}

int64_t linux_access(Process *process) {
    return check_access(process, WORKING_FOLDER, 0);
}

int64_t linux_faccessat(Process *process) {
    return check_access(process, linux_argument(process, 0), 1);
}

// ---- Changing ----

// The host is asked by path, so that it can apply the confinement. The file may have lost that path
// since it was opened.
static int64_t change_open_file(Process *process, uint32_t descriptor, HostRequest request) {
    FileStatus open, named;
    int64_t result = descriptor_status(process, descriptor, &open);
    if (result < 0) {
        return result;
    }
    request.path = buffer_text(&find_opening(process, descriptor)->path);
    bool has_path = *request.path && path_status(process, request.path, 0, &named) == 0 &&
                    named.identity == open.identity;
    return has_path ? ask_host(process, request) : -EPERM;
}

static int64_t change_path(Process *process, uint32_t folder, uint32_t address,
                           HostRequest request) {
    Path path;
    int64_t result = take_path(process, folder, address, &path);
    request.path = path.text;
    return result < 0 ? result : ask_host(process, request);
}

static HostRequest permissions_request(Process *process, unsigned index) {
    return (HostRequest){HOST_SET_PERMISSIONS, .number = linux_argument(process, index) & 0777};
}

int64_t linux_chmod(Process *process) {
    return change_path(process, WORKING_FOLDER, linux_argument(process, 0),
                       permissions_request(process, 1));
}

int64_t linux_fchmodat(Process *process) {
    return change_path(process, linux_argument(process, 0), linux_argument(process, 1),
                       permissions_request(process, 2));
}

int64_t linux_fchmod(Process *process) {
    return change_open_file(process, linux_argument(process, 0), permissions_request(process, 1));
}

// It is given the times of the last access and the last change. Only the second is kept.
int64_t linux_utimensat(Process *process) {
    enum { LEAVE_IT = (1 << 30) - 2, TAKE_THE_PRESENT };
    uint32_t folder = linux_argument(process, 0);
    uint32_t address = linux_argument(process, 1);
    uint32_t times = linux_argument(process, 2);
    uint32_t half = time_bytes(process) / 2;
    uint64_t part = TAKE_THE_PRESENT;
    if (times && !machine_read(process->machine, times + 3 * half, half, &part)) {
        return -EFAULT;
    }
    if ((uint32_t)part == LEAVE_IT) {
        return 0;
    }
    int64_t time = (uint32_t)part == TAKE_THE_PRESENT
                       ? read_clock(process, CLOCK_OF_CALENDAR)
                       : load_time(process, times + 2 * half, IN_NANOSECONDS);
    if (time < 0) {
        return time;
    }
    HostRequest request = {HOST_SET_MODIFIED, .number = time / NANOSECONDS};
    return address ? change_path(process, folder, address, request)
                   : change_open_file(process, folder, request);
}
