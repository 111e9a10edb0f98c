// How each dialect's files are read.

#include "asm/assembler.h"

static const Syntax PLAIN[DIALECT_COUNT] = {
    {.dialect = DIALECT_SPIM,
     .keeps_unknown_escapes = true,
     .strings_span_lines = true,
     .forgives_stray_directives = true},
    {.dialect = DIALECT_MARS, .leading_zero_is_octal = true, .forgives_stray_directives = true},
    {.dialect = DIALECT_GNU,
     .leading_zero_is_octal = true,
     .has_delay_slots = true,
     .has_named_sections = true,
     .expects_data_in_text = true},
};

static const Syntax DROP_IN[] = {
    {.dialect = DIALECT_SPIM,
     .keeps_unknown_escapes = true,
     .strings_span_lines = true,
     .escapes = ESCAPES_OF_SPIM,
     .minus_starts_item = true,
     .wide_numbers_wrap = true,
     .odd_doubles_assemble = true,
     .undefined_size_is_zero = true,
     .stores_code_in_data = true,
     .runs_despite_errors = true,
     .bare_allows_operand_forms = true,
     .knows_addresses = true},
    {.dialect = DIALECT_MARS,
     .leading_zero_is_octal = true,
     .escapes = ESCAPES_OF_MARS,
     .one_byte_per_character = true,
     .line_end_closes_string = true,
     .minus_starts_item = true,
     .plus_starts_item = true,
     .wide_numbers_wrap = true,
     .odd_doubles_assemble = true,
     .drops_code_in_data = true,
     .known_directives = ".align .ascii .asciiz .byte .data .double .end_macro .eqv .extern .float "
                         ".globl .half .include .kdata .ktext .macro .space .text .word ",
     .warns_as_mars_does = true},
};

const Syntax *syntax_for(DialectName dialect, bool is_drop_in) {
    return is_drop_in && dialect < COUNT_OF(DROP_IN) ? &DROP_IN[dialect] : &PLAIN[dialect];
}
