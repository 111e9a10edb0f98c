// Each request goes to the world once, and its answer is kept. When the program is run over the
// same stretch again it makes the same requests in the same order, and is given the same answers.
//
// Console output is cut into requests wherever a run happened to stop, so it is counted in bytes
// instead. And a program may ask millions of times only to hear that nothing has happened, so that
// answer is not kept: it is what any request with no Answer got.

#include "debug/recording.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_FILE = HANDLE_ERRORS + 1 };

static int64_t ask_world(Recording *recording, HostRequest request) {
    return recording->world.serve(recording->world.context, &request);
}

static int64_t print_what_is_new(Recording *recording, HostRequest request) {
    int64_t size = (int64_t)request.size;
    recording->now.output += request.size;
    if (recording->now.output > recording->output_shown) {
        request.size = recording->now.output - recording->output_shown;
        request.from = (const char *)request.from + (size - request.size);
        recording->output_shown = recording->now.output;
        ask_world(recording, request);
    }
    return size;
}

// ---- The first time ----

static bool is_console_input(HostService service, int handle) {
    return (service == HOST_READ || service == HOST_POLL) && handle == HANDLE_INPUT;
}

static int64_t type_again(Recording *recording, const HostRequest *request) {
    size_t count = recording->typed_ahead.length - recording->typed_taken;
    count = count < request->size ? count : request->size;
    memcpy(request->into, recording->typed_ahead.bytes + recording->typed_taken, count);
    recording->typed_taken += count;
    return (int64_t)count;
}

static int64_t open_and_note(Recording *recording, HostRequest request) {
    int64_t handle = ask_world(recording, request);
    if (handle < 0) {
        return handle;
    }
    FileStatus status = {.size = -1};
    ask_world(recording, (HostRequest){HOST_STATUS, .handle = (int)handle, .into = &status,
                                       .size = sizeof status});
    array_push(&recording->files,
               (RecordedFile){strdup(request.path), request.flags, (int)handle, status.size});
    return FIRST_FILE + (int64_t)recording->files.count - 1;
}

static int64_t pass_on(Recording *recording, HostRequest request) {
    if (is_console_input(request.service, request.handle) &&
        recording->typed_taken < recording->typed_ahead.length) {
        return type_again(recording, &request);
    }
    if (request.service == HOST_OPEN) {
        return open_and_note(recording, request);
    }
    if (request.handle >= FIRST_FILE) {
        RecordedFile *file = &recording->files.items[request.handle - FIRST_FILE];
        if (file->handle < 0) {
            return -EBADF; // It could not be opened again for a new future.
        }
        request.handle = file->handle;
        file->handle = request.service == HOST_CLOSE ? -1 : file->handle;
    }
    return ask_world(recording, request);
}

// The clock is coarse, so that a loop that waits on it does not fill the record.
static bool is_nothing_new(const Recording *recording, const HostRequest *request, int64_t result) {
    enum { TICK_NANOSECONDS = 100000 };
    switch (request->service) {
    case HOST_TIME:
        return (uint64_t)result - recording->now.time < TICK_NANOSECONDS;
    case HOST_POLL:
        return result <= 0;
    case HOST_READ:
    case HOST_SLEEP:
        return result == 0;
    default:
        return false;
    }
}

// Adds the answer to the record, from which it is then replayed like any other.
static void record(Recording *recording, const HostRequest *request, int64_t result) {
    if (!is_nothing_new(recording, request, result)) {
        bool has_data = request->into && result > 0;
        array_push(&recording->answers, (Answer){recording->requests_made, result, request->handle,
                                                 request->service, has_data});
        if (has_data) {
            buffer_append(&recording->data, request->into, result);
        }
    }
    recording->requests_made++;
}

// ---- Every time ----

static int64_t replay(Recording *recording, const HostRequest *request) {
    RecordPosition *now = &recording->now;
    uint64_t number = now->requests++;
    if (now->answers == recording->answers.count ||
        recording->answers.items[now->answers].request != number) {
        return request->service == HOST_TIME   ? now->time
               : request->service == HOST_POLL ? -EAGAIN
                                               : 0;
    }
    const Answer *answer = &recording->answers.items[now->answers++];
    if (answer->has_data) {
        memcpy(request->into, recording->data.bytes + now->data, answer->result);
        now->data += answer->result;
    }
    now->time = request->service == HOST_TIME ? answer->result : now->time;
    return answer->result;
}

static int64_t serve(void *context, const HostRequest *request) {
    Recording *recording = context;
    if (request->service == HOST_WRITE && request->handle == HANDLE_OUTPUT) {
        return print_what_is_new(recording, *request);
    }
    if (recording->now.requests == recording->requests_made) {
        int64_t result = pass_on(recording, *request);
        if (request->service == HOST_READ && request->handle == HANDLE_INPUT && result == -EAGAIN) {
            return result; // The syscall starts again, so this never happened.
        }
        record(recording, request, result);
    }
    return replay(recording, request);
}

Host recording_host(Recording *recording) {
    return (Host){serve, recording};
}

// ---- A new future ----

static void keep_typed_input(Recording *recording) {
    Buffer typed = {0};
    size_t data = recording->now.data;
    for (size_t i = recording->now.answers; i < recording->answers.count; i++) {
        const Answer *answer = &recording->answers.items[i];
        if (answer->has_data && is_console_input(answer->service, answer->handle)) {
            buffer_append(&typed, recording->data.bytes + data, answer->result);
        }
        data += answer->has_data ? answer->result : 0;
    }
    buffer_append(&typed, buffer_text(&recording->typed_ahead) + recording->typed_taken,
                  recording->typed_ahead.length - recording->typed_taken);
    buffer_free(&recording->typed_ahead);
    recording->typed_ahead = typed;
    recording->typed_taken = 0;
}

typedef struct {
    bool was_opened, is_open, is_written_later;
    int64_t position, size;
} FileState;

static void follow_answer(FileState *state, const RecordedFile *file, const Answer *answer) {
    switch (answer->service) {
    case HOST_OPEN:
        *state = (FileState){.was_opened = true, .is_open = true, .size = file->size};
        break;
    case HOST_CLOSE:
        state->is_open = false;
        break;
    case HOST_SEEK:
        state->position = answer->result;
        break;
    case HOST_READ:
        state->position += answer->result;
        break;
    case HOST_WRITE:
        if (file->flags & OPEN_APPEND && state->size >= 0) {
            state->position = state->size;
        }
        state->position += answer->result;
        if (state->size >= 0 && state->position > state->size) {
            state->size = state->position;
        }
        break;
    case HOST_TRUNCATE:
        state->size = -1;
        break;
    default:
        break;
    }
}

// How each file stood at this time. The caller frees the list.
static FileState *find_file_states(const Recording *recording) {
    FileState *states = allocate((recording->files.count + 1) * sizeof *states);
    for (size_t i = 0; i < recording->answers.count; i++) {
        const Answer *answer = &recording->answers.items[i];
        int64_t file =
            (answer->service == HOST_OPEN ? answer->result : answer->handle) - FIRST_FILE;
        if (file < 0 || answer->result < 0) {
            continue;
        }
        if (i < recording->now.answers) {
            follow_answer(&states[file], &recording->files.items[file], answer);
        } else {
            states[file].is_written_later |= answer->service == HOST_WRITE;
        }
    }
    return states;
}

static void close_file(Recording *recording, RecordedFile *file) {
    if (file->handle >= 0) {
        ask_world(recording, (HostRequest){HOST_CLOSE, .handle = file->handle});
    }
    file->handle = -1;
}

static void rewind_file(Recording *recording, RecordedFile *file, const FileState *state) {
    if (file->handle < 0) {
        unsigned flags = file->flags & (OPEN_READ | OPEN_WRITE | OPEN_APPEND);
        file->handle =
            (int)ask_world(recording, (HostRequest){HOST_OPEN, .path = file->path, .flags = flags});
    }
    if (file->handle < 0) {
        return;
    }
    if (state->is_written_later && state->size >= 0) {
        ask_world(recording,
                  (HostRequest){HOST_TRUNCATE, .handle = file->handle, .number = state->size});
    }
    ask_world(recording, (HostRequest){HOST_SEEK, .handle = file->handle, .number = state->position,
                                       .flags = SEEK_SET});
}

static void rewind_files(Recording *recording) {
    FileState *states = find_file_states(recording);
    size_t kept = 0;
    for (size_t i = 0; i < recording->files.count; i++) {
        RecordedFile *file = &recording->files.items[i];
        if (states[i].is_open) {
            rewind_file(recording, file, &states[i]);
        } else {
            close_file(recording, file);
        }
        if (states[i].was_opened) {
            kept++;
        } else {
            free(file->path);
        }
    }
    recording->files.count = kept;
    free(states);
}

void recording_drop_future(Recording *recording) {
    if (recording->now.answers < recording->answers.count) {
        if (!recording->world_repeats_input) {
            keep_typed_input(recording);
        }
        rewind_files(recording);
    }
    recording->answers.count = recording->now.answers;
    recording->data.length = recording->now.data;
    recording->requests_made = recording->now.requests;
    recording->output_shown = recording->now.output;
}

void recording_free(Recording *recording) {
    for (size_t i = 0; i < recording->files.count; i++) {
        close_file(recording, &recording->files.items[i]);
        free(recording->files.items[i].path);
    }
    array_free(&recording->files);
    array_free(&recording->answers);
    buffer_free(&recording->data);
    buffer_free(&recording->typed_ahead);
}
