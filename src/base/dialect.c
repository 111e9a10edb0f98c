// The run-time settings of each dialect. docs/compatibility.md gives the reasons.

#include "hilo/base.h"

// Programs for both simulators rely on these.
#define COURSE_HABITS                                                                              \
    .conversion_truncates = true, .mul_writes_hi_lo = true, .word_aligned_doubles = true,          \
    .handlers_clear_cause = true

#define SPIM_SETTINGS                                                                              \
    .name = DIALECT_SPIM, .stack_pointer = 0x7fffeff0, .status_register = 0x3000ff10,              \
    .heap_base = 0x10020000, .name_is_first_argument = true, .float_style = FLOATS_LIKE_C,         \
    .close_returns_status = true, .bus_errors = true, .keyboard_interrupt = 0x800,                 \
    .display_interrupt = 0x400

#define MARS_SETTINGS                                                                              \
    .name = DIALECT_MARS, .stack_pointer = 0x7fffeffc, .status_register = 0x0000ff11,              \
    .heap_base = 0x10040000, .float_style = FLOATS_LIKE_JAVA, .strict_input = true,                \
    .syscall_errors_trap = true, .read_string_takes_line = true, .keyboard_interrupt = 0x100,      \
    .display_interrupt = 0x200

static const Dialect DIALECTS[DIALECT_COUNT] = {
    [DIALECT_SPIM] = {SPIM_SETTINGS, .habits = {COURSE_HABITS}},
    [DIALECT_MARS] = {MARS_SETTINGS, .habits = {COURSE_HABITS, .nested_exception_sets_epc = true},
                      .character_has_own_line = true},
    [DIALECT_GNU] = {.name = DIALECT_GNU,
                     .stack_pointer = 0x7ffffffc,
                     .status_register = 0x3000ff10,
                     .heap_base = 0x10020000,
                     .name_is_first_argument = true,
                     .follows_c_convention = true,
                     .keyboard_interrupt = 0x800,
                     .display_interrupt = 0x400,
                     .float_style = FLOATS_LIKE_C,
                     .close_returns_status = true},
};

static const Dialect SPIM_DROP_IN = {
    SPIM_SETTINGS,
    .habits = {COURSE_HABITS, .sc_keeps_register = true, .round_adds_half = true,
               .overflowing_divide_skips = true, .likely_always_skips = true,
               .invalid_compare_traps = true, .conversions_overflow_to_minimum = true,
               .status_writable = 0xc000ff03, .single_nan = 0xffc00000,
               .double_nan = 0xfff8000000000000},
    .strings_keep_returns = true,
    .host_open_flags = true,
    .leaves_links_zero = true,
    .failed_load_gives_zero = true,
};

static const Dialect MARS_DROP_IN = {
    MARS_SETTINGS,
    .habits = {COURSE_HABITS, .nested_exception_sets_epc = true, .conversions_saturate = true,
               .status_writable = UINT32_MAX, .single_nan = 0x7fc00000,
               .double_nan = 0x7ff8000000000000},
    .read_character_takes_line = true,
    .leaves_links_zero = true,
    .latin1_console = true,
    .only_mars_open_flags = true,
    .polls_to_wake = 1 << 16,
};

static const char *const NAMES[DIALECT_COUNT] = {"spim", "mars", "gnu"};

const Dialect *dialect_settings(DialectName name) {
    return &DIALECTS[name];
}

const Dialect *drop_in_settings(DialectName name) {
    return name == DIALECT_MARS ? &MARS_DROP_IN : &SPIM_DROP_IN;
}

const char *dialect_text(DialectName name) {
    return NAMES[name];
}

bool dialect_parse(const char *text, DialectName *name) {
    for (int candidate = 0; candidate < DIALECT_COUNT; candidate++) {
        if (strcmp(text, NAMES[candidate]) == 0) {
            *name = candidate;
            return true;
        }
    }
    return false;
}
