// Three syscalls for the built-in library alone. SPIM's have no way to put input back, to read a
// number from memory, or to stop with a message.

#include "hilo/runtime.h"
#include "process/course/course.h"

// Puts the byte in $a0 back, where every read syscall will find it.
static void unread(Process *process) {
    SystemState *state = &process->state;
    if (state->input_taken == 0) {
        buffer_extend(&state->input, 1);
        memmove(state->input.bytes + 1, state->input.bytes, state->input.length - 1);
        state->input_taken = 1;
    }
    state->input.bytes[--state->input_taken] = (char)get_argument(process, REGISTER_A0);
}

// Reads the number in the string at $a0 into $f0: a double if $a1 is not 0.
static void parse_real(Process *process) {
    FloatFormat format = get_argument(process, REGISTER_A1) ? FORMAT_DOUBLE : FORMAT_SINGLE;
    const char *text = get_string_argument(process, REGISTER_A0);
    uint64_t bits = 0;
    if (text) {
        parse_float_input(text, format, &bits);
        set_float_result(process, format, bits);
    }
}

// Stops the program with the message at $a0.
static void fail(Process *process) {
    const char *text = get_string_argument(process, REGISTER_A0);
    if (text) {
        fail_syscall(process, ENDING_BAD_ARGUMENT, "%s", text);
    }
}

Service *find_library_service(const Process *process, uint32_t number) {
    static Service *const SERVICES[] = {unread, parse_real, fail};
    if (number < SYSCALL_UNREAD || number > SYSCALL_FAIL) {
        return NULL;
    }
    return image_is_built_in(process->image, process->machine->processor.pc)
               ? SERVICES[number - SYSCALL_UNREAD]
               : NULL;
}
