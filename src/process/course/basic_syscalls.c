// Syscalls 1 to 17, which SPIM and MARS share: the console, sbrk, files and exit.

#include "process/course/course.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

// ---- Printing ----

void print_text(Process *process, const char *text, size_t length) {
    if (!process->dialect->latin1_console) {
        console_print(process, text, length);
        return;
    }
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = text[i];
        uint8_t pair[2] = {0xc0 | byte >> 6, 0x80 | (byte & 0x3f)};
        console_print(process, byte < 0x80 ? &byte : pair, byte < 0x80 ? 1 : 2);
    }
}

void print_integer(Process *process, int64_t value) {
    process->scratch.length = 0;
    buffer_append_decimal(&process->scratch, value);
    console_print(process, process->scratch.bytes, process->scratch.length);
}

void print_float_argument(Process *process, FloatFormat format) {
    process->scratch.length = 0;
    format_float(&process->scratch, process->dialect->float_style, format,
                 get_float_argument(process, format));
    console_print(process, process->scratch.bytes, process->scratch.length);
}

static void print_int(Process *process) {
    print_integer(process, (int32_t)get_argument(process, REGISTER_A0));
}

static void print_float(Process *process) {
    print_float_argument(process, FORMAT_SINGLE);
}

static void print_double(Process *process) {
    print_float_argument(process, FORMAT_DOUBLE);
}

static void print_string(Process *process) {
    const char *text = get_string_argument(process, REGISTER_A0);
    if (text) {
        print_text(process, text, process->scratch.length);
    }
}

static void print_character(Process *process) {
    char character = (char)get_argument(process, REGISTER_A0);
    print_text(process, &character, 1);
}

// ---- Reading ----

static bool is_blank(const char *text) {
    return text[strspn(text, " \t\r\n\f\v")] == '\0';
}

bool parse_integer_input(const char *text, uint32_t *value) {
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    *value = (uint32_t)number;
    return end != text && is_blank(end) && number >= INT32_MIN && number <= INT32_MAX;
}

bool parse_float_input(const char *text, FloatFormat format, uint64_t *bits) {
    char *end = NULL;
    *bits = float_bits(format, format == FORMAT_DOUBLE ? strtod(text, &end) : strtof(text, &end));
    bool has_suffix = *end && strchr("fFdD", *end); // As in Java.
    return end != text && is_blank(end + has_suffix);
}

// MARS reads UTF-8, and keeps the low byte of each character. Any other byte stands for itself.
static void narrow_characters(Buffer *text) {
    size_t kept = 0;
    bool follows_wide_byte = false;
    for (size_t i = 0; i < text->length; i++) {
        uint8_t byte = text->bytes[i];
        bool is_continuation = follows_wide_byte && (byte & 0xc0) == 0x80;
        follows_wide_byte = byte >= 0x80;
        if (is_continuation) {
            text->bytes[kept - 1] = (char)((uint8_t)text->bytes[kept - 1] << 6 | (byte & 0x3f));
        } else {
            text->bytes[kept++] = (char)byte;
        }
    }
    text->length = kept;
}

static bool input_is_typed(Process *process) {
    FileStatus status = {0};
    ask_host(process, (HostRequest){HOST_STATUS, .handle = HANDLE_INPUT, .into = &status,
                                    .size = sizeof status});
    return status.type == FILE_IS_TERMINAL;
}

// MARS takes a whole line for each character, so its programs' input has a line end after one. A
// key that was typed has none, so there an empty line is a true answer, where it can be one.
static bool is_left_by_character(Process *process, InputLine line, bool may_be_empty) {
    return process->state.follows_character && line.text.length == 0 && line.end_length > 0 &&
           !(may_be_empty && input_is_typed(process));
}

const char *read_line(Process *process, bool may_be_empty, bool *ended) {
    InputLine line;
    if (!console_peek_line(process, false, &line)) {
        return NULL;
    }
    bool is_skipped = is_left_by_character(process, line, may_be_empty);
    console_take_line(process, line);
    if (is_skipped) {
        return read_line(process, may_be_empty, ended);
    }
    *ended = line.text.length + line.end_length == 0;
    process->scratch.length = 0;
    buffer_append(&process->scratch, line.text.start, line.text.length);
    if (process->dialect->latin1_console) {
        narrow_characters(&process->scratch);
    }
    return buffer_text(&process->scratch);
}

// False if running out of input is an error here.
static bool may_go_on(Process *process, bool ended, const char *wanted) {
    if (ended && process->dialect->strict_input) {
        fail_syscall(process, ENDING_NO_INPUT, "the program asked for %s, but its input has ended",
                     wanted);
        return false;
    }
    return true;
}

const char *read_line_for(Process *process, const char *wanted, bool may_be_empty) {
    bool ended = false;
    const char *line = read_line(process, may_be_empty, &ended);
    return line && may_go_on(process, ended, wanted) ? line : NULL;
}

bool accept_input(Process *process, bool is_valid, const char *wanted, const char *line) {
    if (!is_valid && process->dialect->strict_input) {
        fail_syscall(process, ENDING_BAD_INPUT,
                     "the program asked for %s, but the input is \"%.60s\"", wanted, line);
        return false;
    }
    return true;
}

// Takes blanks and line ends, the word after them, and the blank or line end after that. Returns
// the word, which is empty at the end of the input; or NULL.
static const char *read_word(Process *process) {
    InputLine line;
    while (console_peek_line(process, false, &line)) {
        size_t start = 0;
        while (start < line.text.length && isspace((uint8_t)line.text.start[start])) {
            start++;
        }
        size_t end = start;
        while (end < line.text.length && !isspace((uint8_t)line.text.start[end])) {
            end++;
        }
        process->scratch.length = 0;
        buffer_append(&process->scratch, line.text.start + start, end - start);
        if (end < line.text.length) {
            console_take(process, end + 1);
        } else {
            console_take_line(process, line);
        }
        if (end > start || line.end_length == 0) {
            return buffer_text(&process->scratch);
        }
    }
    return NULL;
}

static void read_int(Process *process) {
    static const char WANTED[] = "a 32-bit integer";
    const char *line =
        process->dialect->reads_words ? read_word(process) : read_line_for(process, WANTED, false);
    uint32_t value = 0;
    if (line && accept_input(process, parse_integer_input(line, &value), WANTED, line)) {
        set_result(process, REGISTER_V0, value);
    }
}

static void read_real(Process *process, FloatFormat format) {
    static const char WANTED[] = "a number";
    const char *line = read_line_for(process, WANTED, false);
    uint64_t bits = 0;
    if (line && accept_input(process, parse_float_input(line, format, &bits), WANTED, line)) {
        set_float_result(process, format, bits);
    }
}

static void read_float(Process *process) {
    read_real(process, FORMAT_SINGLE);
}

static void read_double(Process *process) {
    read_real(process, FORMAT_DOUBLE);
}

// Stores as much of `text` as fits with a NUL.
static bool store_string(Process *process, Slice text, Register buffer, int32_t size) {
    if (size <= 0) {
        return true;
    }
    uint32_t address = get_argument(process, buffer);
    uint32_t length = text.length < (uint32_t)size ? text.length : (uint32_t)size - 1;
    if (!copy_to_program(process, address, text.start, length) ||
        !copy_to_program(process, address + length, "", 1)) {
        fail_pointer(process, buffer, MAY_WRITE);
        return false;
    }
    return true;
}

static bool store_with_newline(Process *process, Slice line, Register buffer, int32_t size) {
    Buffer text = {0};
    buffer_append(&text, line.start, least(line.length, size > 0 ? size : 0));
    buffer_append_byte(&text, '\n');
    bool stored = store_string(process, (Slice){text.bytes, text.length}, buffer, size);
    buffer_free(&text);
    return stored;
}

bool store_line(Process *process, const char *line, Register buffer, int32_t size) {
    return store_with_newline(process, slice_of(line), buffer, size);
}

// As fgets does: what does not fit stays for the next read.
static void read_start_of_line(Process *process, int32_t size) {
    InputLine line = {.text = slice_of("")};
    if (size <= 0 ||
        (size > 1 && !console_peek_line(process, process->dialect->strings_keep_returns, &line))) {
        return;
    }
    bool fits = line.end_length > 0 && line.text.length < (uint32_t)size - 1;
    if (fits && store_with_newline(process, line.text, REGISTER_A0, size)) {
        console_take_line(process, line);
    } else if (!fits && store_string(process, line.text, REGISTER_A0, size) && size > 1) {
        console_take(process, least(line.text.length, size - 1));
    }
}

static void read_string(Process *process) {
    int32_t size = (int32_t)get_argument(process, REGISTER_A1);
    if (!process->dialect->read_string_takes_line) {
        read_start_of_line(process, size);
        return;
    }
    const char *line = read_line_for(process, "a string", true);
    if (line) {
        store_line(process, line, REGISTER_A0, size);
    }
}

static void take_character(Process *process, char character) {
    SystemState *state = &process->state;
    bool is_line_end = character == '\n' || character == '\r';
    if (is_line_end && state->follows_character && !state->line_end_read_at) {
        state->line_end_read_at = process->machine->processor.pc;
    }
    console_take(process, 1);
    state->follows_character = character != '\n' && process->dialect->character_has_own_line;
    set_result(process, REGISTER_V0, sign_extend(character, 8));
}

static void read_character(Process *process) {
    Slice input = {0};
    bool has_come = console_peek(process, READ_ONE_KEY, &input);
    while (has_come && process->dialect->reads_words && input.length > 0 &&
           isspace((uint8_t)input.start[0])) {
        console_take(process, 1);
        has_come = console_peek(process, READ_ONE_KEY, &input);
    }
    if (!has_come) {
        return;
    }
    if (input.length > 0) {
        take_character(process, input.start[0]);
    } else if (may_go_on(process, true, "a character")) {
        set_result(process, REGISTER_V0, process->dialect->reads_words ? 0 : '\n');
    }
}

// ---- Memory and exit ----

static void extend_heap(Process *process) {
    int32_t size = (int32_t)get_argument(process, REGISTER_A0);
    uint32_t block = process->state.heap_end;
    if (size < 0) {
        fail_syscall(process, ENDING_BAD_ARGUMENT,
                     "sbrk was asked for %d bytes, but it cannot give memory back", size);
    } else if (size > 0 && ++process->state.heap_blocks > MAX_HEAP_BLOCKS) {
        end_process(process, PROCESS_LIMITED, ENDING_MEMORY_LIMIT);
    } else if (move_heap_end(process, block + align_up(size, 4))) {
        record_effect(process, (Effect){EFFECT_ALLOCATES, block, size});
        set_result(process, REGISTER_V0, block);
    }
}

static void exit_normally(Process *process) {
    exit_process(process, 0);
}

static void exit_with_status(Process *process) {
    exit_process(process, get_argument(process, REGISTER_A0));
}

// ---- Files ----

static unsigned x86_open_flags(uint32_t flags) {
    static const unsigned ACCESS[] = {OPEN_READ, OPEN_WRITE, OPEN_READ | OPEN_WRITE, 0};
    return ACCESS[flags & 3] | (flags & 0x40 ? OPEN_CREATE : 0) |
           (flags & 0x80 ? OPEN_EXCLUSIVE : 0) | (flags & 0x200 ? OPEN_TRUNCATE : 0) |
           (flags & 0x400 ? OPEN_APPEND : 0);
}

static void set_count(Process *process, int64_t result) {
    if (process->state.status == PROCESS_RUNNING) {
        set_result(process, REGISTER_V0, result < 0 ? -1 : result);
    }
}

static void open_named_file(Process *process, bool knows_mars_flags) {
    const char *path = get_string_argument(process, REGISTER_A0);
    if (!path) {
        return;
    }
    uint32_t flags = get_argument(process, REGISTER_A1);
    unsigned meaning = x86_open_flags(flags);
    uint32_t permissions = 0666;
    if (knows_mars_flags && (flags == MARS_WRITE || flags == MARS_APPEND)) {
        meaning = OPEN_WRITE | OPEN_CREATE | (flags == MARS_APPEND ? OPEN_APPEND : OPEN_TRUNCATE);
    } else if (meaning & OPEN_CREATE) {
        permissions = get_argument(process, REGISTER_A2);
    }
    set_count(process, file_open(process, path, meaning, permissions));
}

static void open_file(Process *process) {
    open_named_file(process, true);
}

void open_with_host_flags(Process *process) {
    open_named_file(process, false);
}

typedef int64_t Transfer(Process *process, uint32_t descriptor, uint32_t address, uint32_t size);

static void transfer(Process *process, Transfer *move, Permission needed) {
    uint32_t descriptor = get_argument(process, REGISTER_A0);
    uint32_t address = get_argument(process, REGISTER_A1);
    uint32_t size = get_argument(process, REGISTER_A2);
    int64_t result = size > INT32_MAX ? -EINVAL : move(process, descriptor, address, size);
    if (result == -EFAULT) {
        fail_pointer(process, REGISTER_A1, needed);
    }
    set_count(process, result);
}

static void read_file(Process *process) {
    transfer(process, file_read, MAY_WRITE);
}

static void write_file(Process *process) {
    transfer(process, file_write, MAY_READ);
}

// The console stays open: programs close descriptor 0 by mistake, and go on reading.
static void close_file(Process *process) {
    uint32_t descriptor = get_argument(process, REGISTER_A0);
    int64_t result = descriptor <= HANDLE_ERRORS ? 0 : file_close(process, descriptor);
    if (process->dialect->close_returns_status) {
        set_count(process, result);
    }
}

Service *find_basic_service(uint32_t number) {
    static Service *const SERVICES[] = {
        [1] = print_int,        [2] = print_float,    [3] = print_double,     [4] = print_string,
        [5] = read_int,         [6] = read_float,     [7] = read_double,      [8] = read_string,
        [9] = extend_heap,      [10] = exit_normally, [11] = print_character, [12] = read_character,
        [13] = open_file,       [14] = read_file,     [15] = write_file,      [16] = close_file,
        [17] = exit_with_status};
    return number < COUNT_OF(SERVICES) ? SERVICES[number] : NULL;
}
