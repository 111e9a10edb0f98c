// How a course's program runs, where SPIM, MARS and gcc cannot all be followed at once. How a file
// is read is the assembler's Syntax. docs/compatibility.md gives the reasons.

#ifndef HILO_DIALECT_H
#define HILO_DIALECT_H

#include "hilo/machine.h"

typedef enum {
    FLOATS_LIKE_C,   // %.8f and %.18g.
    FLOATS_LIKE_JAVA // The fewest digits that identify the value.
} FloatStyle;

// Programs for both simulators rely on these.
#define COURSE_QUIRKS                                                                              \
    .conversion_truncates = true, .mul_writes_hi_lo = true, .word_aligned_doubles = true,          \
    .handlers_clear_cause = true

typedef struct {
    Quirks quirks;
    DialectName name;

    // Devices.
    uint32_t keyboard_interrupt, display_interrupt; // Their bits in Cause.
    uint32_t polls_to_wake; // The devices are plain memory until a program waits this long.

    // Loading.
    uint32_t stack_pointer;      // When this dialect is asked for by name.
    uint32_t status_register;    // At the start.
    uint32_t heap_base;          // Unless static data reaches past it.
    bool name_is_first_argument; // argv[0] is the program's name.
    bool follows_c_convention;   // main gets an aligned frame, and returns the exit status.

    // Exceptions.
    bool bus_errors;              // An unmapped address is cause 6 or 7.
    bool handler_sees_wild_jumps; // A jump to where there is no code goes to the handler.
    bool stack_overflow_is_fatal; // The handler does not see it.
    bool syscall_errors_trap;     // They go to the handler, if there is one.

    // Syscalls.
    bool latin1_console;         // Each byte printed or read is a character, UTF-8 outside.
    bool strict_input;           // A malformed number, or the end of the input, is an error.
    bool read_string_takes_line; // What does not fit is dropped, not kept for the next read.
    bool strings_keep_returns;   // To read string, a CR is not a line end.
    bool character_has_own_line; // In the input, so the line end after it is not an answer.
    bool reads_words;            // Reading an integer or a character skips blanks, as scanf does.
    bool close_returns_status;
    FloatStyle float_style;
} Dialect;

// The settings of `hilo run`, which copy no defect.
const Dialect *dialect_settings(DialectName name);

// Writes a float or double as the dialect's print syscall does.
void format_float(Buffer *out, FloatStyle style, FloatFormat format, uint64_t bits);

#endif
