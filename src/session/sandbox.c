// A Host that touches nothing real, and gives the same answers on every run.

#include "hilo/disk.h"

#include <errno.h>

enum { SEED = 1, NANOSECONDS = 1000000000 };
enum { READING_NANOSECONDS = 1000000 }; // So that a loop that waits for the clock comes to an end.

static int64_t read_input(Slice *input, const HostRequest *request) {
    size_t count = least(input->length, request->size);
    if (count) {
        memcpy(request->into, input->start, count);
        *input = (Slice){input->start + count, input->length - count};
    }
    return (int64_t)count;
}

// A library that dlopen asks for is copied from the sysroot to the disk.
static void fetch_library(Sandbox *sandbox, const char *path) {
    bool is_system = slice_starts_with(slice_of(path), "/lib/") ||
                     slice_starts_with(slice_of(path), "/usr/lib/");
    if (!is_system || strstr(path, "..") || disk_find(&sandbox->disk, path)) {
        return;
    }
    Buffer real = {0};
    const char *problem = NULL;
    buffer_format(&real, "%s%s", sandbox->sysroot, path);
    const Source *file = sources_open(sandbox->system_files, buffer_text(&real), false, &problem);
    if (file) {
        disk_put(&sandbox->disk, path, (Slice){file->bytes, file->length});
    }
    buffer_free(&real);
}

static int64_t serve(void *context, const HostRequest *request) {
    Sandbox *sandbox = context;
    if (request->path && sandbox->sysroot && sandbox->system_files) {
        fetch_library(sandbox, request->path);
    }
    if (is_disk_request(request)) {
        return disk_serve(&sandbox->disk, request);
    }
    switch (request->service) {
    case HOST_READ:
    case HOST_POLL:
        return read_input(&sandbox->input, request);
    case HOST_WRITE:
        buffer_append(request->handle == HANDLE_ERRORS ? &sandbox->errors : &sandbox->output,
                      request->from, request->size);
        return (int64_t)request->size;
    case HOST_STATUS:
        *(FileStatus *)request->into = (FileStatus){FILE_IS_PIPE, .modified = START_OF_TIME};
        return sizeof(FileStatus);
    case HOST_TIME:
        return (int64_t)((uint64_t)START_OF_TIME * NANOSECONDS + sandbox->slept +
                         sandbox->clock_readings++ * READING_NANOSECONDS);
    case HOST_SLEEP:
        if (__builtin_add_overflow(sandbox->slept, request->number, &sandbox->slept)) {
            sandbox->slept = UINT64_MAX;
        }
        return 0;
    case HOST_SEED:
        return SEED;
    default:
        return -ESPIPE;
    }
}

Host sandbox_host(Sandbox *sandbox) {
    return (Host){serve, sandbox};
}

void sandbox_free(Sandbox *sandbox) {
    disk_free(&sandbox->disk);
    buffer_free(&sandbox->output);
    buffer_free(&sandbox->errors);
    *sandbox = (Sandbox){0};
}
