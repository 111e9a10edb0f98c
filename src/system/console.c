// The console. Output is gathered, and goes to the host before anything else is asked of it, so a
// prompt always shows before the wait for its answer. Input is one stream, whoever reads it.

#include "system/services.h"

#include <errno.h>

enum { OUTPUT_CHUNK = 1 << 16, INPUT_CHUNK = 1 << 12, LONGEST_LINE = 16 << 20 };

void console_flush(Process *process) {
    Buffer *output = &process->output;
    if (output->length) {
        HostRequest request = {HOST_WRITE, .handle = HANDLE_OUTPUT, .from = output->bytes,
                               .size = output->length};
        output->length = 0;
        process->host.serve(process->host.context, &request);
    }
}

size_t claim_output(Process *process, size_t length) {
    uint64_t room = process->limits.output - process->state.output_used;
    if (length > room) {
        length = room;
        end_process(process, PROCESS_LIMITED, ENDING_OUTPUT_LIMIT);
    }
    process->state.output_used += length;
    return length;
}

void console_print(Process *process, const void *bytes, size_t length) {
    buffer_append(&process->output, bytes, claim_output(process, length));
    if (process->output.length >= OUTPUT_CHUNK) {
        console_flush(process);
    }
}

static Slice unread_input(SystemState *state) {
    return (Slice){buffer_text(&state->input) + state->input_taken,
                   state->input.length - state->input_taken};
}

// Asks the host for more. Returns its answer.
static int64_t refill(Process *process, HostService service) {
    SystemState *state = &process->state;
    Slice unread = unread_input(state);
    if (state->input_taken) {
        memmove(state->input.bytes, unread.start, unread.length);
    }
    state->input.length = unread.length;
    state->input_taken = 0;
    char *room = buffer_extend(&state->input, INPUT_CHUNK);
    int64_t count = ask_host(
        process, (HostRequest){service, .handle = HANDLE_INPUT, .into = room, .size = INPUT_CHUNK});
    state->input.length = unread.length + (count > 0 ? count : 0);
    return count;
}

bool console_peek(Process *process, bool whole_line, Slice *input) {
    for (size_t searched = 0;;) {
        *input = unread_input(&process->state);
        const char *newline =
            whole_line ? memchr(input->start + searched, '\n', input->length - searched) : NULL;
        if (newline) {
            input->length = newline + 1 - input->start;
            return true;
        }
        if (input->length >= (whole_line ? LONGEST_LINE : 1)) {
            return true;
        }
        searched = input->length;
        int64_t count = refill(process, HOST_READ);
        if (count == -EAGAIN) {
            process->state.status = PROCESS_NEEDS_INPUT;
            return false;
        }
        if (count <= 0) {
            *input = unread_input(&process->state);
            return true;
        }
    }
}

void console_take(Process *process, size_t length) {
    process->state.input_taken += length;
}

bool console_poll(Process *process, uint8_t *key) {
    if (unread_input(&process->state).length == 0 && refill(process, HOST_POLL) <= 0) {
        return false;
    }
    *key = unread_input(&process->state).start[0];
    console_take(process, 1);
    return true;
}
