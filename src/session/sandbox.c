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

static int64_t serve(void *context, const HostRequest *request) {
    Sandbox *sandbox = context;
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
