// The choices that a dialect makes about how a file is read.

#ifndef HILO_ASM_SYNTAX_H
#define HILO_ASM_SYNTAX_H

#include "hilo/asm.h"

// What may follow a backslash in a string.
typedef struct {
    const char *letters;      // Those that stand for a character, as n does.
    const char *hex_letters;  // Those that start two hexadecimal digits.
    const char *octal_starts; // The digits that start an octal number.
    bool octal_is_misread;    // The first of three digits has the weight of the second.
} Escapes;

extern const Escapes C_ESCAPES;

// How a file is read, where SPIM, MARS and GNU as cannot all be followed at once.
struct Syntax {
    const Escapes *escapes;
    DialectName dialect;
    bool leading_zero_is_octal;
    bool keeps_unknown_escapes; // "\q" has a backslash in it.
    bool strings_span_lines;
    bool has_delay_slots;    // A nop fills each, except under `.set noreorder`.
    bool has_named_sections; // .rdata and .sdata are not just .data.
    bool expects_data_in_text;
    bool has_gnu_expressions; // `|` binds more tightly than `+`, true is -1, and 'a is a character.
    bool forgives_stray_directives; // Those that are unknown and seem to do nothing.
    // The rest are for the drop-ins.
    bool refuses_extensions; // Those of mipsy, Saturn and QtMips.
    bool copies_expansions;  // Word for word, even where they can trap or overflow.
    bool one_byte_per_character;
    bool line_end_closes_string;
    bool minus_starts_item, plus_starts_item; // `.word 5-3` is two words.
    bool wide_numbers_wrap;
    bool undefined_size_is_zero;
    bool odd_doubles_assemble;
    bool stores_code_in_data, drops_code_in_data;
    bool runs_despite_errors; // The first error, other than a duplicate label, ends the file.
    bool bare_allows_operand_forms;
    bool knows_addresses;    // .data is at a multiple of 64 KiB, and a small .extern is near $gp.
    bool withholds_warnings; // Other than the three below.
    const char *known_directives; // If set, all others are skipped. Each has a blank after it.
    // Formats, with a %s for the text that is meant. They are part of the output that scripts see.
    const char *unknown_directive_warning, *set_warning, *signed_range_warning;
};

const Syntax *syntax_for(DialectName dialect);

#endif
