// Each request goes to the world once, and its answer is kept. When the program is run over the
// same stretch again it makes the same requests in the same order, and is given the same answers.
//
//     request                     the first time                   every later time
//     0  read the console         the user types "42\n"; kept      "42\n", from the record
//     1  any key yet?             no; not kept                     no, as there is no Answer 1
//     2  write "42" to a file     it is written; "2 bytes" kept    "2 bytes"; nothing is written
//
// A program may ask millions of times only to hear that nothing has happened, which is why that
// answer is not kept. Console output is cut into requests wherever a run happened to stop, so it is
// counted in bytes instead, and only bytes past those already shown are printed.

#include "debug/recording.h"

#include <errno.h>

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
    size_t count = least(recording->typed_ahead.length - recording->typed_taken, request->size);
    memcpy(request->into, recording->typed_ahead.bytes + recording->typed_taken, count);
    recording->typed_taken += count;
    return (int64_t)count;
}

static int64_t pass_on(Recording *recording, HostRequest request) {
    if (is_console_input(request.service, request.handle) &&
        recording->typed_taken < recording->typed_ahead.length) {
        return type_again(recording, &request);
    }
    if (request.path || request.handle >= FIRST_FILE_HANDLE) {
        return file_log_serve(&recording->files, recording->requests_made, request);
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
    if (request->service == HOST_TIME) {
        now->time = answer->result;
    }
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
    recording->files.world = recording->world;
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
        if (answer->has_data) {
            data += answer->result;
        }
    }
    buffer_append(&typed, buffer_text(&recording->typed_ahead) + recording->typed_taken,
                  recording->typed_ahead.length - recording->typed_taken);
    buffer_free(&recording->typed_ahead);
    recording->typed_ahead = typed;
    recording->typed_taken = 0;
}

void recording_drop_future(Recording *recording, Buffer *note) {
    if (!recording->world_repeats_input) {
        keep_typed_input(recording);
    }
    file_log_undo(&recording->files, recording->now.requests, note);
    recording->answers.count = recording->now.answers;
    recording->data.length = recording->now.data;
    recording->requests_made = recording->now.requests;
    recording->output_shown = recording->now.output;
}

void recording_free(Recording *recording) {
    file_log_free(&recording->files);
    array_free(&recording->answers);
    buffer_free(&recording->data);
    buffer_free(&recording->typed_ahead);
}
