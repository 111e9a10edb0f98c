// Syscalls 30 to 59, which only MARS has: time, sound, more ways to print, random numbers, and
// dialogs, which here are prompts on the console.

#include "process/course/course.h"

#include <ctype.h>

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };

// ---- Time and sound ----

static void tell_time(Process *process) {
    uint64_t now = ask_host(process, (HostRequest){.service = HOST_TIME});
    set_result(process, REGISTER_A0, now / NANOSECONDS_PER_MILLISECOND);
    set_result(process, REGISTER_A1, now / NANOSECONDS_PER_MILLISECOND >> 32);
}

static void wait_for(Process *process, int64_t milliseconds) {
    if (milliseconds > 0) {
        ask_host(process,
                 (HostRequest){HOST_SLEEP, .number = milliseconds * NANOSECONDS_PER_MILLISECOND});
        devices_note_sleep(process);
    }
}

static void sleep_a_while(Process *process) {
    wait_for(process, (int32_t)get_argument(process, REGISTER_A0));
}

// MARS puts its default in the place of a value that is out of range. A register that was never set
// changes only the sound, so the checker is not told that these are read.
static uint32_t note_argument(const Process *process, Register number, uint32_t most,
                              uint32_t usual) {
    uint32_t value = process->machine->processor.registers[number];
    return value <= most ? value : usual;
}

// Returns how many milliseconds it lasts.
static uint32_t sound_note(Process *process) {
    MidiNote note;
    note.pitch = note_argument(process, REGISTER_A0, INT8_MAX, 60);
    note.milliseconds = note_argument(process, REGISTER_A1, INT32_MAX, 1000);
    note.instrument = note_argument(process, REGISTER_A2, INT8_MAX, 0);
    note.volume = note_argument(process, REGISTER_A3, INT8_MAX, 100);
    ask_host(process, (HostRequest){HOST_NOTE, .from = &note, .size = sizeof note});
    return note.milliseconds;
}

static void start_note(Process *process) {
    sound_note(process);
}

static void play_note(Process *process) {
    get_argument(process, REGISTER_A1); // But this one is also how long to wait.
    wait_for(process, sound_note(process));
}

// ---- Printing ----

static void print_hexadecimal(Process *process) {
    process->scratch.length = 0;
    buffer_append_text(&process->scratch, "0x");
    buffer_append_hex(&process->scratch, get_argument(process, REGISTER_A0), 8);
    console_print(process, process->scratch.bytes, process->scratch.length);
}

static void print_binary(Process *process) {
    uint32_t value = get_argument(process, REGISTER_A0);
    char digits[32];
    for (unsigned i = 0; i < 32; i++) {
        digits[i] = value >> (31 - i) & 1 ? '1' : '0';
    }
    console_print(process, digits, sizeof digits);
}

static void print_unsigned(Process *process) {
    print_integer(process, get_argument(process, REGISTER_A0));
}

// ---- Random numbers: java.util.Random, bit for bit ----

#define MULTIPLIER 0x5deece66dU
#define STATE_MASK ((1ULL << 48) - 1)
enum { MAX_GENERATORS = 1024 };

// The generator that $a0 names. Programs often leave junk there, so past the limit, names share.
static Generator *find_generator(Process *process) {
    uint32_t name = process->machine->processor.registers[REGISTER_A0];
    SystemState *state = &process->state;
    for (size_t i = 0; i < state->generators.count; i++) {
        if (state->generators.items[i].name == name || i == MAX_GENERATORS - 1) {
            return &state->generators.items[i];
        }
    }
    uint64_t seed = ask_host(process, (HostRequest){.service = HOST_SEED});
    array_push(&state->generators, (Generator){name, seed & STATE_MASK});
    return array_last(&state->generators);
}

static uint32_t next_bits(Generator *generator, unsigned count) {
    generator->state = (generator->state * MULTIPLIER + 11) & STATE_MASK;
    return generator->state >> (48 - count);
}

static void seed_generator(Process *process) {
    int64_t seed = (int32_t)get_argument(process, REGISTER_A1);
    find_generator(process)->state = (seed ^ MULTIPLIER) & STATE_MASK;
}

static void random_int(Process *process) {
    set_result(process, REGISTER_A0, next_bits(find_generator(process), 32));
}

static void random_int_below(Process *process) {
    uint32_t bound = get_argument(process, REGISTER_A1);
    if ((int32_t)bound <= 0) {
        fail_syscall(process, ENDING_BAD_ARGUMENT,
                     "a random number needs an upper bound above 0, but $a1 is %d", (int32_t)bound);
        return;
    }
    Generator *generator = find_generator(process);
    uint32_t bits = next_bits(generator, 31);
    if ((bound & (bound - 1)) == 0) {
        set_result(process, REGISTER_A0, (uint64_t)bound * bits >> 31);
        return;
    }
    // The last, incomplete run of `bound` values would favour the small ones.
    while (bits - bits % bound + bound - 1 > INT32_MAX) {
        bits = next_bits(generator, 31);
    }
    set_result(process, REGISTER_A0, bits % bound);
}

static void random_float(Process *process) {
    double value = next_bits(find_generator(process), 24) * 0x1p-24;
    set_float_result(process, FORMAT_SINGLE, float_bits(FORMAT_SINGLE, value));
}

static void random_double(Process *process) {
    Generator *generator = find_generator(process);
    uint64_t high = next_bits(generator, 26);
    double value = (double)(high << 27 | next_bits(generator, 27)) * 0x1p-53;
    set_float_result(process, FORMAT_DOUBLE, float_bits(FORMAT_DOUBLE, value));
}

// ---- Dialogs ----

enum {
    ANSWER_FINE,
    ANSWER_MALFORMED = -1,
    ANSWER_CANCELLED = -2,
    ANSWER_EMPTY = -3,
    ANSWER_CUT = -4
};

static bool show_string(Process *process, Register number) {
    const char *text = get_string_argument(process, number);
    if (text) {
        print_text(process, text, process->scratch.length);
    }
    return text != NULL;
}

// Shows the prompt in $a0 and reads the answer. The end of the input is the Cancel button.
static const char *ask(Process *process, const char *hint, int *status) {
    if (!process->state.prompt_is_shown) {
        if (!show_string(process, REGISTER_A0)) {
            return NULL;
        }
        const Buffer *prompt = &process->scratch;
        if (prompt->length && !isspace((unsigned char)prompt->bytes[prompt->length - 1])) {
            console_print(process, " ", 1);
        }
        console_print(process, hint, strlen(hint));
    }
    bool ended = false;
    const char *answer = process_has_ended(process) ? NULL : read_line(process, true, &ended);
    process->state.prompt_is_shown = answer == NULL;
    *status = ended ? ANSWER_CANCELLED : answer && !*answer ? ANSWER_EMPTY : ANSWER_FINE;
    return answer;
}

static void confirm_dialog(Process *process) {
    enum { YES, NO, CANCEL };
    int status = 0;
    const char *answer = ask(process, "[yes/no/cancel] ", &status);
    if (answer) {
        int letter = tolower((unsigned char)answer[strspn(answer, " \t")]);
        set_result(process, REGISTER_A0, letter == 'y' ? YES : letter == 'n' ? NO : CANCEL);
    }
}

static void set_answer_status(Process *process, int status, bool is_valid) {
    set_result(process, REGISTER_A1,
               status == ANSWER_FINE && !is_valid ? ANSWER_MALFORMED : status);
}

static void int_dialog(Process *process) {
    int status = 0;
    uint32_t value = 0;
    const char *answer = ask(process, "", &status);
    if (answer) {
        bool is_valid = parse_integer_input(answer, &value);
        set_result(process, REGISTER_A0, is_valid ? value : 0);
        set_answer_status(process, status, is_valid);
    }
}

static void real_dialog(Process *process, FloatFormat format) {
    int status = 0;
    uint64_t bits = 0;
    const char *answer = ask(process, "", &status);
    if (answer) {
        bool is_valid = parse_float_input(answer, format, &bits);
        set_float_result(process, format, is_valid ? bits : 0);
        set_answer_status(process, status, is_valid);
    }
}

static void float_dialog(Process *process) {
    real_dialog(process, FORMAT_SINGLE);
}

static void double_dialog(Process *process) {
    real_dialog(process, FORMAT_DOUBLE);
}

static void string_dialog(Process *process) {
    int status = 0;
    const char *answer = ask(process, "", &status);
    int32_t size = (int32_t)get_argument(process, REGISTER_A2);
    if (answer && (status != ANSWER_FINE || store_line(process, answer, REGISTER_A1, size))) {
        bool is_cut = status == ANSWER_FINE && (int64_t)strlen(answer) >= size;
        set_result(process, REGISTER_A1, is_cut ? ANSWER_CUT : status);
    }
}

// Syscalls 55 to 59: the message in $a0, then a value, on a line of their own.
static void message_dialog(Process *process) {
    enum { WITH_INT = 56, WITH_FLOAT, WITH_DOUBLE, WITH_STRING };
    uint32_t number = process->machine->processor.registers[REGISTER_V0];
    if (!show_string(process, REGISTER_A0) ||
        (number == WITH_STRING && !show_string(process, REGISTER_A1))) {
        return;
    }
    if (number == WITH_INT) {
        print_integer(process, (int32_t)get_argument(process, REGISTER_A1));
    } else if (number == WITH_FLOAT || number == WITH_DOUBLE) {
        print_float_argument(process, number == WITH_FLOAT ? FORMAT_SINGLE : FORMAT_DOUBLE);
    }
    console_print(process, "\n", 1);
}

Service *find_extended_service(uint32_t number) {
    static Service *const SERVICES[] = {
        [30] = tell_time,        [31] = start_note,        [32] = sleep_a_while,
        [33] = play_note,        [34] = print_hexadecimal, [35] = print_binary,
        [36] = print_unsigned,   [40] = seed_generator,    [41] = random_int,
        [42] = random_int_below, [43] = random_float,      [44] = random_double,
        [50] = confirm_dialog,   [51] = int_dialog,        [52] = float_dialog,
        [53] = double_dialog,    [54] = string_dialog,     [55] = message_dialog,
        [56] = message_dialog,   [57] = message_dialog,    [58] = message_dialog,
        [59] = message_dialog};
    return number < COUNT_OF(SERVICES) ? SERVICES[number] : NULL;
}
