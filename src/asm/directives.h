// The table of directives, and the functions in other files that carry them out.

#ifndef HILO_ASM_DIRECTIVES_H
#define HILO_ASM_DIRECTIVES_H

#include "asm/assembler.h"

// Parses the operands of a directive, whose name has been taken, and acts on them.
typedef bool DirectiveHandler(Assembler *assembler, const Directive *directive);

enum {
    IS_LIST = 1,        // Lines of bare values may continue it.
    IS_UNALIGNED = 2,   // Data that is not aligned to its size.
    IS_SECTION = 4,     // Obeyed even in a section that is skipped.
    IS_CONDITIONAL = 8, // Obeyed even where a condition is false.
    IS_BLOCK = 16,      // It opens or closes a block. Those that go together have the same detail.
    IS_GNU = 32         // Programs for SPIM and MARS hardly ever have it.
};

struct Directive {
    DirectiveHelp help;
    DirectiveHandler *handler;
    int detail; // For the handler: a size, a SectionKind or the like.
    unsigned flags;
    DialectName evidence; // The dialect that it shows a file to be in, if not SPIM's.
};

typedef enum {
    IF_NONZERO,
    IF_ZERO,
    IF_POSITIVE,
    IF_NOT_POSITIVE,
    IF_NEGATIVE,
    IF_NOT_NEGATIVE,
    IF_DEFINED,
    IF_UNDEFINED,
    IF_BLANK,
    IF_NOT_BLANK,
    IF_SAME,
    IF_NOT_SAME
} IfTest;

bool take_name(Assembler *assembler, const Token **name);

bool parse_size(Assembler *assembler, int64_t *size); // A number that is not negative.
bool emit_copies(Assembler *assembler, const char *bytes, size_t size, int64_t count);
bool emit_numbers(Assembler *assembler, uint64_t number, unsigned size, int64_t count);
// Starts a new section, at the address that is written at `place`.
bool enter_section_at(Assembler *assembler, Slice name, SectionKind kind, Slice place,
                      Value address);

// contents.c: calls the handler, and notes what it stores.
DirectiveHandler run_directive;
// data.c
DirectiveHandler store_integers, store_reals, store_strings, store_gp_words, store_leb128s;
// space.c
DirectiveHandler reserve_space, fill_space, set_origin, align_to_power, align_to_bytes,
    reserve_common, reserve_extern;
// declarations.c
DirectiveHandler ignore_directive, describe_module, set_attribute, report_message, bind_names,
    set_type, set_size, set_constant, set_label, set_entry, set_mode, set_position_independence,
    emit_pic_code;
// macros.c, blocks.c and includes.c
DirectiveHandler define_replacement, define_macro, purge_macros, repeat_block, repeat_for_values,
    repeat_for_characters, leave_block, unopened_end, include_file, include_bytes;
// conditionals.c
DirectiveHandler begin_conditional, continue_conditional, end_conditional;
// sections.c
DirectiveHandler enter_standard_section, enter_named_section, enter_subsection,
    enter_previous_section, pop_section;

#endif
