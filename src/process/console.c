// The console. Output is gathered, and goes to the host before anything else is asked of it, so a
// prompt always shows before the wait for its answer. Input is one stream, whoever reads it.

#include "process/services.h"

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
    length = claim_output(process, length);
    if (length == 1) { // Much output comes a character at a time.
        buffer_append_byte(&process->output, *(const char *)bytes);
    } else {
        buffer_append(&process->output, bytes, length);
    }
    if (process->output.length >= OUTPUT_CHUNK) {
        console_flush(process);
    }
}

static Slice unread_input(SystemState *state) {
    return (Slice){buffer_text(&state->input) + state->input_taken,
                   state->input.length - state->input_taken};
}

// Asks the host for more. Returns its answer.
static int64_t refill(Process *process, HostService service, unsigned flags) {
    SystemState *state = &process->state;
    Slice unread = unread_input(state);
    if (state->input_taken) {
        memmove(state->input.bytes, unread.start, unread.length);
    }
    state->input.length = unread.length;
    state->input_taken = 0;
    char *room = buffer_extend(&state->input, INPUT_CHUNK);
    int64_t count = ask_host(process, (HostRequest){service, .handle = HANDLE_INPUT, .into = room,
                                                    .size = INPUT_CHUNK, .flags = flags});
    state->input.length = unread.length + (count > 0 ? count : 0);
    if (count > 0 && state->input_ended_in_return) {
        state->input_ended_in_return = false;
        state->input_taken = *room == '\n'; // The other half of a CR LF.
    }
    return count;
}

typedef enum { INPUT_CAME, INPUT_ENDED, INPUT_IS_LATE } Arrival;

static Arrival wait_for_input(Process *process, unsigned flags) {
    int64_t count = refill(process, HOST_READ, flags);
    if (count == -EAGAIN) {
        process->state.status = PROCESS_NEEDS_INPUT;
        return INPUT_IS_LATE;
    }
    process->state.reads_past_end += count <= 0;
    return count > 0 ? INPUT_CAME : INPUT_ENDED;
}

bool console_has_input(const Process *process) {
    return process->state.input.length > process->state.input_taken;
}

bool console_peek(Process *process, unsigned flags, Slice *input) {
    Arrival arrival = INPUT_CAME;
    while (!console_has_input(process) && arrival == INPUT_CAME) {
        arrival = wait_for_input(process, flags);
    }
    *input = unread_input(&process->state);
    return arrival != INPUT_IS_LATE;
}

void console_take(Process *process, size_t length) {
    process->state.input_taken += length;
    process->state.input_has_begun = true;
    process->state.follows_character = false;
}

bool console_look(Process *process, uint8_t *key) {
    if (!console_has_input(process)) {
        refill(process, HOST_POLL, 0);
    }
    if (!console_has_input(process)) {
        return false;
    }
    *key = unread_input(&process->state).start[0];
    return true;
}

bool console_poll(Process *process, uint8_t *key) {
    bool has_key = console_look(process, key);
    if (has_key) {
        console_take(process, 1);
    }
    return has_key;
}

// ---- Lines ----

// Splits `input` at its first LF, CR LF or CR. The first `searched` bytes are known to have none.
static InputLine first_line(Slice input, size_t searched, bool only_newline_ends) {
    char other_end = only_newline_ends ? '\n' : '\r';
    const char *bytes = input.start;
    for (size_t i = searched; i < input.length; i++) {
        if (bytes[i] == '\n' || bytes[i] == other_end) {
            bool is_pair = bytes[i] == '\r' && i + 1 < input.length && bytes[i + 1] == '\n';
            return (InputLine){{bytes, i}, is_pair ? 2 : 1};
        }
    }
    return (InputLine){input, 0};
}

static bool wait_for_line(Process *process, bool only_newline_ends, InputLine *line) {
    Arrival arrival = INPUT_CAME;
    for (size_t searched = 0;; searched = line->text.length) {
        *line = first_line(unread_input(&process->state), searched, only_newline_ends);
        if (line->end_length || line->text.length >= LONGEST_LINE || arrival == INPUT_ENDED) {
            return true;
        }
        arrival = wait_for_input(process, 0);
        if (arrival == INPUT_IS_LATE) {
            return false;
        }
    }
}

// Editors on Windows put a byte-order mark before a file's first line.
static bool pass_byte_order_mark(Process *process, InputLine *line) {
    static const char UTF8_MARK[] = "\xef\xbb\xbf";
    if (slice_starts_with(line->text, "\xff\xfe") || slice_starts_with(line->text, "\xfe\xff")) {
        fail_syscall(process, ENDING_NO_INPUT,
                     "the input is UTF-16 text, as PowerShell's > and Notepad's \"Unicode\" write "
                     "it; save it as UTF-8");
        return false;
    }
    if (slice_starts_with(line->text, UTF8_MARK)) {
        process->state.input_taken += strlen(UTF8_MARK);
        line->text.start += strlen(UTF8_MARK);
        line->text.length -= strlen(UTF8_MARK);
    }
    process->state.input_has_begun = true;
    return true;
}

bool console_peek_line(Process *process, bool only_newline_ends, InputLine *line) {
    return wait_for_line(process, only_newline_ends, line) &&
           (process->state.input_has_begun || pass_byte_order_mark(process, line));
}

// A CR at the very end of what has come is taken at once, since waiting to see whether an LF
// follows could wait for ever.
void console_take_line(Process *process, InputLine line) {
    console_take(process, line.text.length + line.end_length);
    process->state.input_ended_in_return = line.end_length == 1 && !console_has_input(process) &&
                                           line.text.start[line.text.length] == '\r';
}
