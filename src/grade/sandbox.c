// A Host that touches nothing real. No path leads out of it, so a submission can neither read nor
// harm anything, and it gives the same answers on every run.

#include "grade/sandbox.h"

#include <errno.h>
#include <stdio.h>

enum { MOST_FILES = 1024, LONGEST_PATH = 4096, SEED = 1 };
enum { START_OF_TIME = 946684800, NANOSECONDS = 1000000000 }; // The first second of 2000.
enum { READING_NANOSECONDS = 1000000 }; // So that a loop that waits for the clock comes to an end.

// ---- Files ----

static const char *plain_name(const char *path) {
    while (strncmp(path, "./", 2) == 0) {
        path += 2;
    }
    return path;
}

const MemoryFile *sandbox_file(const Sandbox *sandbox, const char *path) {
    for (size_t i = 0; i < sandbox->files.count; i++) {
        const MemoryFile *file = &sandbox->files.items[i];
        if (file->name && strcmp(file->name, plain_name(path)) == 0) {
            return file;
        }
    }
    return NULL;
}

static MemoryFile *find_file(Sandbox *sandbox, const char *path) {
    return (MemoryFile *)sandbox_file(sandbox, path);
}

static MemoryFile *create_file(Sandbox *sandbox, const char *path) {
    array_push(&sandbox->files,
               (MemoryFile){.name = arena_copy_text(&sandbox->arena, plain_name(path))});
    return array_last(&sandbox->files);
}

static bool can_create(const Sandbox *sandbox, const char *path) {
    return sandbox->files.count < MOST_FILES && strlen(path) < LONGEST_PATH;
}

static int64_t resize(Sandbox *sandbox, Buffer *contents, uint64_t size) {
    uint64_t growth = size > contents->length ? size - contents->length : 0;
    if (growth > sandbox->room) {
        return -ENOSPC;
    }
    sandbox->room -= growth;
    buffer_append_repeated(contents, 0, growth);
    contents->length = size;
    return 0;
}

static int64_t open_file(Sandbox *sandbox, const HostRequest *request) {
    MemoryFile *file = find_file(sandbox, request->path);
    if (file && request->flags & OPEN_CREATE && request->flags & OPEN_EXCLUSIVE) {
        return -EEXIST;
    }
    if (!file && (!(request->flags & OPEN_CREATE) || !*request->path)) {
        return -ENOENT;
    }
    if (!file && !can_create(sandbox, request->path)) {
        return -ENOSPC;
    }
    file = file ? file : create_file(sandbox, request->path);
    file->contents.length = request->flags & OPEN_TRUNCATE ? 0 : file->contents.length;
    for (size_t handle = HANDLE_ERRORS + 1; handle < COUNT_OF(sandbox->open); handle++) {
        if (!sandbox->open[handle].flags) {
            sandbox->open[handle] =
                (OpenFile){request->flags | OPEN_READ, file - sandbox->files.items, 0};
            return (int64_t)handle;
        }
    }
    return -EMFILE;
}

static int64_t describe(const HostRequest *request, const MemoryFile *file) {
    FileStatus status = {file ? FILE_IS_ORDINARY : FILE_IS_PIPE,
                         file ? (int64_t)file->contents.length : 0, START_OF_TIME};
    memcpy(request->into, &status, sizeof status);
    return sizeof status;
}

static int64_t serve_path(Sandbox *sandbox, const HostRequest *request) {
    MemoryFile *file = find_file(sandbox, request->path);
    if (!file) {
        return -ENOENT;
    }
    if (request->service == HOST_STATUS) {
        return describe(request, file);
    }
    if (request->service == HOST_RENAME) {
        if (!can_create(sandbox, request->new_path)) {
            return -ENOSPC;
        }
        MemoryFile *replaced = find_file(sandbox, request->new_path);
        if (replaced) {
            replaced->name = NULL;
        }
        // An empty entry holds the new name, so that names count towards MOST_FILES.
        size_t index = file - sandbox->files.items;
        file = create_file(sandbox, request->new_path);
        sandbox->files.items[index].name = file->name;
    }
    file->name = NULL;
    return 0;
}

static int64_t read_from(Slice source, size_t position, const HostRequest *request) {
    size_t left = position < source.length ? source.length - position : 0;
    size_t count = left < request->size ? left : request->size;
    if (count) {
        memcpy(request->into, source.start + position, count);
    }
    return (int64_t)count;
}

static int64_t write_file(Sandbox *sandbox, OpenFile *open, const HostRequest *request) {
    Buffer *contents = &sandbox->files.items[open->file].contents;
    size_t position = open->flags & OPEN_APPEND ? contents->length : open->position;
    size_t end = position + request->size;
    if (end > contents->length && resize(sandbox, contents, end) < 0) {
        return -ENOSPC;
    }
    if (request->size) {
        memcpy(contents->bytes + position, request->from, request->size);
    }
    open->position = end;
    return (int64_t)request->size;
}

static int64_t seek(OpenFile *open, size_t length, const HostRequest *request) {
    size_t origin = request->flags == SEEK_END ? length : open->position;
    int64_t position = (int64_t)((request->flags == SEEK_SET ? 0 : origin) + request->number);
    if (position < 0) {
        return -EINVAL;
    }
    open->position = position;
    return position;
}

static int64_t serve_file(Sandbox *sandbox, const HostRequest *request) {
    OpenFile *open = &sandbox->open[request->handle];
    MemoryFile *file = &sandbox->files.items[open->file];
    int64_t count = 0;
    switch (request->service) {
    case HOST_READ:
        count = read_from(buffer_slice(&file->contents), open->position, request);
        open->position += count;
        return count;
    case HOST_WRITE:
        return write_file(sandbox, open, request);
    case HOST_SEEK:
        return seek(open, file->contents.length, request);
    case HOST_STATUS:
        return describe(request, file);
    case HOST_TRUNCATE:
        return resize(sandbox, &file->contents, request->number);
    case HOST_CLOSE:
        open->flags = 0;
        return 0;
    default:
        return -EINVAL;
    }
}

// ---- The console and the clock ----

static int64_t serve_console(Sandbox *sandbox, const HostRequest *request) {
    int64_t count = 0;
    switch (request->service) {
    case HOST_READ:
    case HOST_POLL:
        count = read_from(sandbox->input, 0, request);
        sandbox->input = (Slice){sandbox->input.start + count, sandbox->input.length - count};
        return count;
    case HOST_WRITE:
        buffer_append(request->handle == HANDLE_ERRORS ? &sandbox->errors : &sandbox->output,
                      request->from, request->size);
        return (int64_t)request->size;
    case HOST_STATUS:
        return describe(request, NULL);
    default:
        return -ESPIPE;
    }
}

static int64_t serve(void *context, const HostRequest *request) {
    Sandbox *sandbox = context;
    switch (request->service) {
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
    case HOST_OPEN:
        return open_file(sandbox, request);
    default:
        return request->path                      ? serve_path(sandbox, request)
               : request->handle <= HANDLE_ERRORS ? serve_console(sandbox, request)
                                                  : serve_file(sandbox, request);
    }
}

Host sandbox_host(Sandbox *sandbox) {
    return (Host){serve, sandbox};
}

void sandbox_reset(Sandbox *sandbox, const Plan *plan) {
    sandbox_free(sandbox);
    *sandbox = (Sandbox){.input = plan->input, .room = plan->limits.memory};
    for (size_t i = 0; i < plan->input_files.count; i++) {
        const NamedText *file = &plan->input_files.items[i];
        buffer_append(&create_file(sandbox, file->name)->contents, file->text.start,
                      file->text.length);
    }
}

void sandbox_free(Sandbox *sandbox) {
    for (size_t i = 0; i < sandbox->files.count; i++) {
        buffer_free(&sandbox->files.items[i].contents);
    }
    array_free(&sandbox->files);
    buffer_free(&sandbox->output);
    buffer_free(&sandbox->errors);
    arena_free(&sandbox->arena);
}
