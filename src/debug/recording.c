// The debugger's Host. It passes each request to the world the first time, and answers from the
// Record ever after. Console output is counted in bytes, and only bytes past those already shown
// are printed.

#include "debug/recording.h"

static int64_t ask_world(Recording *recording, HostRequest request) {
    return recording->world.serve(recording->world.context, &request);
}

static int64_t print_what_is_new(Recording *recording, HostRequest request) {
    int64_t size = (int64_t)request.size;
    record_replay(&recording->record, &recording->now, &request);
    if (recording->now.output > recording->output_shown) {
        request.size = recording->now.output - recording->output_shown;
        request.from = (const char *)request.from + (size - request.size);
        recording->output_shown = recording->now.output;
        ask_world(recording, request);
    }
    return size;
}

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

static int64_t serve(void *context, const HostRequest *request) {
    Recording *recording = context;
    if (is_console_output(request)) {
        return print_what_is_new(recording, *request);
    }
    if (recording->now.requests == recording->requests_made) {
        int64_t result = pass_on(recording, *request);
        if (is_asked_again(request, result)) {
            return result;
        }
        record_add(&recording->record, &recording->now, request, result);
        recording->requests_made++;
    }
    return record_replay(&recording->record, &recording->now, request);
}

Host recording_host(Recording *recording) {
    enum {
        TICK_NANOSECONDS = 100000
    }; // So that a loop that waits on the clock does not fill memory.
    recording->record.clock_tick = TICK_NANOSECONDS;
    recording->record.has_digests = true;
    recording->files.world = recording->world;
    return (Host){serve, recording};
}

// ---- A new future ----

static void keep_typed_input(Recording *recording) {
    Buffer typed = {0};
    size_t data = recording->now.data;
    for (size_t i = recording->now.answers; i < recording->record.answers.count; i++) {
        const Answer *answer = &recording->record.answers.items[i];
        if (answer->has_data && is_console_input(answer->service, answer->handle)) {
            buffer_append(&typed, recording->record.data.bytes + data, answer->result);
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
    recording->record.answers.count = recording->now.answers;
    recording->record.data.length = recording->now.data;
    recording->requests_made = recording->now.requests;
    recording->output_shown = recording->now.output;
}

void recording_free(Recording *recording) {
    file_log_free(&recording->files);
    record_free(&recording->record);
    buffer_free(&recording->typed_ahead);
}
