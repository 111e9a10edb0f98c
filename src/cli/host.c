// Serves a process from the real console, disk and clock, within its confinement. The requests
// that name a path go on to host_paths.c.

#include "cli/real_host.h"

#include <errno.h>

static int64_t result_of(int64_t value) {
    return value < 0 ? -errno : value;
}

static int descriptor_of(const RealHost *host, int handle) {
    return handle == HANDLE_INPUT ? host->input : handle;
}

// ---- The console ----

static int64_t read_bytes(RealHost *host, const HostRequest *request) {
    if (pending_interruption()) {
        return -EAGAIN;
    }
    int descriptor = descriptor_of(host, request->handle);
    return result_of(descriptor_read(descriptor, request->into, request->size));
}

// Returns whether keys now come singly.
static bool set_reading_mode(const RealHost *host, unsigned flags) {
    if (flags & READ_ONE_KEY && read_single_keys(host->input, !(flags & READ_UNSEEN))) {
        return true;
    }
    restore_terminal();
    return false;
}

static int64_t read_console(RealHost *host, const HostRequest *request) {
    bool is_by_keys = set_reading_mode(host, request->flags);
    int64_t count = read_bytes(host, request);
    return is_by_keys && count == 1 && is_end_of_input_key(*(const char *)request->into) ? 0
                                                                                         : count;
}

static int64_t await_input(const RealHost *host, const HostRequest *request) {
    enum { MILLISECOND = NANOSECONDS / 1000 };
    int64_t patience = pending_interruption() ? 0 : (int64_t)least(request->number, NANOSECONDS);
    set_reading_mode(host, request->flags);
    return input_is_ready(host->input, (int)((patience + MILLISECOND - 1) / MILLISECOND));
}

// A loop that waits for a key asks millions of times a second, and nobody types that fast. A pipe's
// writer gets a moment to start, so that piped keys arrive at the same instructions on every run.
static int64_t poll_keys(RealHost *host, const HostRequest *request) {
    enum { PATIENCE_MILLISECONDS = 200, NANOSECONDS_BETWEEN_LOOKS = 20000 };
    int64_t now = steady_time();
    if (host->idle_since && now - host->idle_since < NANOSECONDS_BETWEEN_LOOKS) {
        return -EAGAIN;
    }
    bool is_patient = !read_single_keys(host->input, false) && !host->idle_since;
    bool is_ready = input_is_ready(host->input, is_patient ? PATIENCE_MILLISECONDS : 0);
    int64_t count = is_ready ? read_bytes(host, request) : -EAGAIN;
    host->idle_since = count > 0 ? 0 : now;
    return count;
}

static int64_t write_bytes(RealHost *host, const HostRequest *request) {
    bool is_console = request->handle <= HANDLE_ERRORS;
    if (request->handle == HANDLE_OUTPUT && request->size) {
        host->line_is_open = ((const char *)request->from)[request->size - 1] != '\n';
    }
    size_t done = 0;
    while (done < request->size && !(is_console && host->output_failed)) {
        int64_t count = descriptor_write(request->handle, (const char *)request->from + done,
                                         request->size - done);
        if (count >= 0) {
            done += count;
        } else if (!is_console || errno == EINTR || errno == EAGAIN) {
            return done ? (int64_t)done : -errno;
        } else {
            complain("cannot write the program's output: %s", error_text(errno));
            host->output_failed = true;
        }
    }
    return (int64_t)done;
}

// ---- Files ----

static int64_t describe_handle(const RealHost *host, const HostRequest *request) {
    FileFacts found;
    int descriptor = descriptor_of(host, request->handle);
    if (!examine_descriptor(descriptor, &found)) {
        return -errno;
    }
    FileStatus *status = request->into;
    *status = status_from(&found);
    if (is_terminal(descriptor)) {
        status->type = FILE_IS_TERMINAL;
        measure_terminal(descriptor, &status->rows, &status->columns);
    } else if (request->handle <= HANDLE_ERRORS && status->type == FILE_IS_ORDINARY) {
        status->type = FILE_IS_PIPE;
    }
    return sizeof *status;
}

// ---- The door ----

static int64_t dispatch(RealHost *host, const HostRequest *request) {
    if (request->path) {
        return serve_path(host, request);
    }
    if (request->handle >= FIRST_TEMPORARY_HANDLE) {
        return serve_temporary(host, *request);
    }
    switch (request->service) {
    case HOST_AWAIT_INPUT:
        return await_input(host, request);
    case HOST_READ:
        return request->handle == HANDLE_INPUT ? read_console(host, request)
                                               : read_bytes(host, request);
    case HOST_POLL:
        return poll_keys(host, request);
    case HOST_WRITE:
        return write_bytes(host, request);
    case HOST_CLOSE:
        return result_of(descriptor_close(request->handle));
    case HOST_SEEK:
        return result_of(descriptor_seek(request->handle, request->number, (int)request->flags));
    case HOST_TRUNCATE:
        return result_of(descriptor_truncate(request->handle, request->number));
    case HOST_TIME:
        return calendar_time();
    case HOST_SLEEP:
        return pending_interruption() ? -EINTR : result_of(sleep_for(request->number));
    case HOST_SEED:
        return (int64_t)(random_seed() >> 1);
    case HOST_NOTE:
        return 0; // A terminal has no sound.
    default:
        return describe_handle(host, request);
    }
}

static int64_t serve(void *context, const HostRequest *request) {
    RealHost *host = context;
    if (host->pending_errors && host->pending_errors->length) {
        fwrite(host->pending_errors->bytes, 1, host->pending_errors->length, stderr);
        host->pending_errors->length = 0;
    }
    HostRequest rest = *request;
    int64_t drawing = display_before_request(host->display, host->machine, request);
    if (rest.service == HOST_SLEEP) {
        rest.number -= (int64_t)least(drawing, rest.number);
    }
    int64_t result = dispatch(host, &rest);
    if (pending_interruption() || host->output_failed) {
        host->machine->stop_requested = true;
    }
    return result;
}

Host real_host(RealHost *host) {
    return (Host){serve, host};
}
