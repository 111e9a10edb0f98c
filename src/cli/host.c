// Serves a process from the real console, disk and clock, within its confinement.

#include "cli/real_host.h"

#include <errno.h>
#include <stdlib.h>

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

static int64_t read_console(RealHost *host, const HostRequest *request) {
    if (!(request->flags & READ_ONE_KEY) || !read_single_keys(host->input, true)) {
        restore_terminal();
        return read_bytes(host, request);
    }
    int64_t count = read_bytes(host, request);
    return count == 1 && is_end_of_input_key(*(const char *)request->into) ? 0 : count;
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

// Where `path` leads, if the program may go there. Otherwise NULL, with errno set.
static char *reach(RealHost *host, HostService service, const char *path) {
    // Removing or renaming a link must not touch what it points to.
    bool is_of_name = service == HOST_REMOVE || service == HOST_RENAME;
    char *resolved = is_of_name ? resolve_folders(path) : resolve_path(path);
    if (!resolved || confinement_contains(host->confinement, resolved)) {
        return resolved;
    }
    if (!host->has_refused) {
        Buffer note = {0};
        buffer_append_text(&note, "hilo: note: the program may not use ");
        buffer_append_printable(&note, slice_of(path));
        buffer_append_text(&note, ", which is outside its folders; --allow-dir DIR lets it\n");
        show_message(&note);
    }
    host->has_refused = true;
    free(resolved);
    errno = EACCES;
    return NULL;
}

static int open_file(const char *path, unsigned flags, unsigned permissions) {
    int descriptor = descriptor_open(path, flags | OPEN_NO_LINK, permissions);
    if (descriptor >= 0) {
        note_input(path); // What the program has made must not be overwritten either.
    }
    return descriptor;
}

static int64_t describe_file(const RealHost *host, const char *path, const HostRequest *request) {
    FileFacts found;
    int descriptor = descriptor_of(host, request->handle);
    if (!(path ? examine_path(path, &found) : examine_descriptor(descriptor, &found))) {
        return -1;
    }
    bool is_console = !path && request->handle <= HANDLE_ERRORS;
    FileStatus *status = request->into;
    *status = (FileStatus){.size = found.size, .modified = found.modified};
    status->type = !path && is_terminal(descriptor)          ? FILE_IS_TERMINAL
                   : found.kind == ENTRY_FOLDER              ? FILE_IS_FOLDER
                   : found.kind == ENTRY_FILE && !is_console ? FILE_IS_ORDINARY
                                                             : FILE_IS_PIPE;
    return sizeof *status;
}

static int64_t serve_path(RealHost *host, const HostRequest *request) {
    char *path = reach(host, request->service, request->path);
    char *new_path =
        path && request->new_path ? reach(host, request->service, request->new_path) : NULL;
    int64_t result = -1;
    if (path && request->service == HOST_OPEN) {
        result = open_file(path, request->flags, request->number);
    } else if (path && request->service == HOST_STATUS) {
        result = describe_file(host, path, request);
    } else if (path && request->service == HOST_REMOVE) {
        result = remove_file(path);
    } else if (new_path) {
        result = rename_file(path, new_path);
    }
    result = result_of(result);
    free(path);
    free(new_path);
    return result;
}

// ---- The door ----

static int64_t dispatch(RealHost *host, const HostRequest *request) {
    switch (request->service) {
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
    default:
        return request->path ? serve_path(host, request)
                             : result_of(describe_file(host, NULL, request));
    }
}

static int64_t serve(void *context, const HostRequest *request) {
    RealHost *host = context;
    if (host->pending_errors && host->pending_errors->length) {
        fwrite(host->pending_errors->bytes, 1, host->pending_errors->length, stderr);
        host->pending_errors->length = 0;
    }
    int64_t result = dispatch(host, request);
    if (pending_interruption() || host->output_failed) {
        host->machine->stop_requested = true;
    }
    return result;
}

Host real_host(RealHost *host) {
    return (Host){serve, host};
}
