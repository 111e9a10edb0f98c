// Opening files by name, and cutting them to a length. Most paths go to the host. The devices are
// hilo's own, and the libraries that the program starts with come from its image.

#include "process/linux/linux.h"

#include <errno.h>

// Flags of open that a descriptor does not keep.
enum { ONLY_FOLDER = 0x10000, NO_LINK = 0x20000, NAMELESS = 0x400000 };

// ---- Devices ----

OpeningKind device_named(const char *path) {
    static const struct {
        const char *path;
        OpeningKind kind;
    } DEVICES[] = {{"/dev/null", OPENING_NULL},
                   {"/dev/zero", OPENING_ZERO},
                   {"/dev/full", OPENING_FULL},
                   {"/dev/random", OPENING_RANDOM},
                   {"/dev/urandom", OPENING_RANDOM}};
    for (size_t i = 0; i < COUNT_OF(DEVICES); i++) {
        if (strcmp(path, DEVICES[i].path) == 0) {
            return DEVICES[i].kind;
        }
    }
    return OPENING_UNUSED;
}

int descriptor_named(const char *path) {
    static const char *const STANDARD[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/"};
    for (int i = 0; i < (int)COUNT_OF(STANDARD); i++) {
        if (strcmp(path, STANDARD[i]) == 0) {
            return i;
        }
    }
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        uint64_t number = 0;
        if (slice_starts_with(slice_of(path), FOLDERS[i]) &&
            text_to_count(path + strlen(FOLDERS[i]), &number)) {
            return (int)least(number, MAX_OPEN_FILES);
        }
    }
    return -1;
}

static int64_t open_terminal(Process *process, unsigned flags) {
    FileStatus status = {0};
    ask_host(process,
             (HostRequest){HOST_STATUS, HANDLE_INPUT, .into = &status, .size = sizeof status});
    return status.type == FILE_IS_TERMINAL
               ? copy_descriptor(process, (Descriptor){true, flags, HANDLE_INPUT}, 0)
               : -ENXIO;
}

// ---- Libraries ----

bool library_is_mapped(const Process *process, const LinuxLibrary *library) {
    return memory_permissions(process->machine->memory, library->address) & MAY_READ;
}

// The library of that name, if the loader is still looking for it.
static const LinuxLibrary *wanted_library(const Process *process, const char *path) {
    const DynamicLinking *dynamic = &process->image->dynamic;
    for (size_t i = 0; i < dynamic->found_count; i++) {
        const LinuxLibrary *library = &dynamic->found[i];
        if (strcmp(base_name(library->path), base_name(path)) == 0 &&
            !library_is_mapped(process, library)) {
            return library;
        }
    }
    return NULL;
}

// The loader tries one folder after another, and gdb later asks it which one worked.
static int64_t open_library(Process *process, const LinuxLibrary *library, const char *path) {
    if (*library->path == '/' ? strcmp(path, library->path) != 0 : strstr(path, "/tls/") != NULL) {
        return -ENOENT;
    }
    int64_t descriptor = open_inside(process, OPENING_LIBRARY, OPEN_READ);
    if (descriptor >= 0) {
        find_opening(process, descriptor)->library = library;
    }
    return descriptor;
}

// ---- Files and folders ----

static int64_t open_on_host(Process *process, const char *path, unsigned flags, uint32_t mode) {
    enum { OURS = NEVER_WAITS | CLOSES_AT_EXEC };
    uint32_t permissions = mode & ~kernel_of(process)->creation_mask;
    int64_t descriptor = file_open(process, path, flags & ~OURS, permissions);
    if (descriptor >= 0) {
        Descriptor *file = find_descriptor(process, descriptor);
        file->flags = flags;
        buffer_append_text(&note_opening(process, file->handle)->path, path);
    }
    return descriptor;
}

// It is made in the program's own /tmp, and removed at once.
static int64_t open_nameless(Process *process, unsigned flags) {
    static const char PATH[] = "/tmp/.hilo-nameless";
    int64_t descriptor = open_on_host(process, PATH, flags | OPEN_CREATE | OPEN_EXCLUSIVE, 0600);
    if (descriptor >= 0) {
        ask_host(process, (HostRequest){HOST_REMOVE, .path = PATH});
    }
    return descriptor;
}

static int64_t open_file(Process *process, const char *path, uint32_t linux_flags, uint32_t mode) {
    unsigned flags = descriptor_flags(linux_flags);
    FileStatus status = {0};
    if (linux_flags & (ONLY_FOLDER | NO_LINK) || !(flags & (OPEN_WRITE | OPEN_CREATE))) {
        int64_t result =
            path_status(process, path, linux_flags & NO_LINK ? PATH_OF_LINK : 0, &status);
        if (result < 0 && !(flags & OPEN_CREATE)) {
            return result;
        }
    }
    if (status.type != FILE_IS_FOLDER) {
        if (linux_flags & ONLY_FOLDER || status.type == FILE_IS_LINK) {
            return linux_flags & ONLY_FOLDER ? -ENOTDIR : -ELOOP;
        }
        return open_on_host(process, path, flags, mode);
    }
    if (flags & OPEN_WRITE) {
        return linux_flags & NAMELESS ? open_nameless(process, flags) : -EISDIR;
    }
    int64_t descriptor = open_inside(process, OPENING_FOLDER, flags);
    if (descriptor >= 0) {
        buffer_append_text(&find_opening(process, descriptor)->path, path);
    }
    return descriptor;
}

static int64_t open_path(Process *process, uint32_t folder, uint32_t address, uint32_t linux_flags,
                         uint32_t mode) {
    Path path;
    int64_t result = take_path(process, folder, address, &path);
    if (result < 0) {
        return result;
    }
    const LinuxLibrary *library = wanted_library(process, path.text);
    if (library) {
        return open_library(process, library, path.text);
    }
    if (device_named(path.text)) {
        return open_inside(process, device_named(path.text), descriptor_flags(linux_flags));
    }
    if (descriptor_named(path.text) >= 0) {
        const Descriptor *file = find_descriptor(process, descriptor_named(path.text));
        return file ? copy_descriptor(process, *file, 0) : -ENOENT;
    }
    if (strcmp(path.text, "/dev/tty") == 0) {
        return open_terminal(process, descriptor_flags(linux_flags));
    }
    return open_file(process, path.text, linux_flags, mode);
}

// The path is argument `first`. The flags follow it, and then the permissions of a new file.
static int64_t open_as_asked(Process *process, uint32_t folder, unsigned first) {
    uint32_t flags = linux_argument(process, first + 1);
    uint32_t mode = descriptor_flags(flags) & OPEN_CREATE ? linux_argument(process, first + 2) : 0;
    return open_path(process, folder, linux_argument(process, first), flags, mode);
}

int64_t linux_open(Process *process) {
    return open_as_asked(process, WORKING_FOLDER, 0);
}

int64_t linux_openat(Process *process) {
    return open_as_asked(process, linux_argument(process, 0), 1);
}

enum { ONLY_TO_WRITE = 1, TO_REPLACE = 0x301 };

int64_t linux_creat(Process *process) {
    return open_path(process, WORKING_FOLDER, linux_argument(process, 0), TO_REPLACE,
                     linux_argument(process, 1));
}

int64_t linux_memfd_create(Process *process) {
    return open_nameless(process, OPEN_READ | OPEN_WRITE);
}

// ---- Lengths ----

static int64_t truncate_descriptor(Process *process, uint32_t descriptor, int64_t length) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file || length < 0 || file->handle <= HANDLE_ERRORS || !(file->flags & OPEN_WRITE)) {
        return file ? -EINVAL : -EBADF;
    }
    return (uint64_t)length > process->limits.output
               ? -EFBIG
               : ask_host(process, (HostRequest){HOST_TRUNCATE, file->handle, .number = length});
}

static int64_t truncate_path(Process *process, int64_t length) {
    int64_t descriptor =
        open_path(process, WORKING_FOLDER, linux_argument(process, 0), ONLY_TO_WRITE, 0);
    if (descriptor < 0) {
        return descriptor;
    }
    int64_t result = truncate_descriptor(process, descriptor, length);
    file_close(process, descriptor);
    return result;
}

int64_t linux_truncate(Process *process) {
    return truncate_path(process, (int32_t)linux_argument(process, 1));
}

int64_t linux_truncate64(Process *process) {
    return truncate_path(process, long_argument(process, 2));
}

int64_t linux_ftruncate(Process *process) {
    return truncate_descriptor(process, linux_argument(process, 0),
                               (int32_t)linux_argument(process, 1));
}

int64_t linux_ftruncate64(Process *process) {
    return truncate_descriptor(process, linux_argument(process, 0), long_argument(process, 2));
}
