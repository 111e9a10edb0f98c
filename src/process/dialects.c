// The run-time settings of each dialect.

#include "hilo/dialect.h"

static const Dialect DIALECTS[DIALECT_COUNT] = {
    {
        .name = DIALECT_SPIM,
        .quirks = {COURSE_QUIRKS},
        .stack_pointer = 0x7fffeff0,
        .status_register = 0x3000ff10,
        .heap_base = 0x10020000,
        .name_is_first_argument = true,
        .bus_errors = true,
        .handler_sees_wild_jumps = true,
        .stack_overflow_is_fatal = true,
        .keyboard_interrupt = 0x800,
        .display_interrupt = 0x400,
        .float_style = FLOATS_LIKE_C,
        .close_returns_status = true,
    },
    {
        .name = DIALECT_MARS,
        .quirks = {COURSE_QUIRKS, .nested_exception_sets_epc = true},
        .stack_pointer = 0x7fffeffc,
        .status_register = 0x0000ff11,
        .heap_base = 0x10040000,
        .syscall_errors_trap = true,
        .keyboard_interrupt = 0x100,
        .display_interrupt = 0x200,
        .float_style = FLOATS_LIKE_JAVA,
        .strict_input = true,
        .read_string_takes_line = true,
        .character_has_own_line = true,
    },
    {
        .name = DIALECT_GNU,
        .stack_pointer = 0x7ffffffc,
        .status_register = 0x3000ff10,
        .heap_base = 0x10020000,
        .name_is_first_argument = true,
        .follows_c_convention = true,
        .keyboard_interrupt = 0x800,
        .display_interrupt = 0x400,
        .float_style = FLOATS_LIKE_C,
        .close_returns_status = true,
    },
    {
        .name = DIALECT_MIPSY,
        .quirks = {COURSE_QUIRKS},
        .stack_pointer = 0x7ffffffc,
        .status_register = 0x0000ff11,
        .heap_base = 0x10040000,
        .keyboard_interrupt = 0x100,
        .display_interrupt = 0x200,
        .float_style = FLOATS_LIKE_JAVA,
        .read_string_takes_line = true,
        .character_has_own_line = true,
        .reads_words = true,
        .close_returns_status = true,
    },
};

const Dialect *dialect_settings(DialectName name) {
    return &DIALECTS[name];
}
