// How each dialect's files are read.

#include "asm/assembler.h"

const Escapes C_ESCAPES = {"nt\"rbf\\'ave?", "xX", "01234567", false};
static const Escapes SPIM_ESCAPES = {"nt\"", "X", "0123", true};
static const Escapes MARS_ESCAPES = {"nt\"rbf\\'0", "", "", false};

static const Syntax PLAIN[DIALECT_COUNT] = {
    {.dialect = DIALECT_SPIM,
     .escapes = &C_ESCAPES,
     .keeps_unknown_escapes = true,
     .strings_span_lines = true,
     .forgives_stray_directives = true},
    {.dialect = DIALECT_MARS,
     .escapes = &C_ESCAPES,
     .leading_zero_is_octal = true,
     .forgives_stray_directives = true},
    {.dialect = DIALECT_GNU,
     .escapes = &C_ESCAPES,
     .leading_zero_is_octal = true,
     .has_delay_slots = true,
     .has_named_sections = true,
     .has_gnu_expressions = true,
     .expects_data_in_text = true},
    {.dialect = DIALECT_MIPSY,
     .escapes = &C_ESCAPES,
     .leading_zero_is_octal = true,
     .keeps_unknown_escapes = true,
     .strings_span_lines = true,
     .forgives_stray_directives = true},
};

const Syntax SPIM_SYNTAX = {
    .dialect = DIALECT_SPIM,
    .keeps_unknown_escapes = true,
    .strings_span_lines = true,
    .escapes = &SPIM_ESCAPES,
    .refuses_extensions = true,
    .copies_expansions = true,
    .minus_starts_item = true,
    .wide_numbers_wrap = true,
    .odd_doubles_assemble = true,
    .undefined_size_is_zero = true,
    .stores_code_in_data = true,
    .runs_despite_errors = true,
    .bare_allows_operand_forms = true,
    .knows_addresses = true,
};

const Syntax MARS_SYNTAX = {
    .dialect = DIALECT_MARS,
    .leading_zero_is_octal = true,
    .escapes = &MARS_ESCAPES,
    .refuses_extensions = true,
    .copies_expansions = true,
    .one_byte_per_character = true,
    .line_end_closes_string = true,
    .minus_starts_item = true,
    .plus_starts_item = true,
    .wide_numbers_wrap = true,
    .odd_doubles_assemble = true,
    .drops_code_in_data = true,
    .known_directives = ".align .ascii .asciiz .byte .data .double .end_macro .eqv .extern .float "
                        ".globl .half .include .kdata .ktext .macro .space .text .word ",
    .withholds_warnings = true,
    .unknown_directive_warning = "MARS does not recognize the %s directive.  Ignored.",
    .set_warning = "MARS currently ignores the .set directive.",
    .signed_range_warning = "\"%s\" is out-of-range for a signed value and possibly truncated",
};

const Syntax *syntax_for(DialectName dialect) {
    return &PLAIN[dialect];
}
