// The table of directives, and the functions in other files that carry them out.

#ifndef HILO_ASM_DIRECTIVES_H
#define HILO_ASM_DIRECTIVES_H

#include "asm/assembler.h"

// Parses the operands of a directive, whose name has been taken, and acts on them.
typedef bool DirectiveHandler(Assembler *assembler, const Directive *directive);

enum {
    IS_LIST = 1,       // Lines of bare values may continue it.
    IS_UNALIGNED = 2,  // Data that is not aligned to its size.
    IS_SECTION = 4,    // Obeyed even in a section that is skipped.
    IS_CONDITIONAL = 8 // Obeyed even where a condition is false.
};

struct Directive {
    DirectiveHelp help;
    DirectiveHandler *handler;
    int detail; // For the handler: a size, a SectionKind or the like.
    unsigned flags;
    DialectName evidence; // The dialect that it shows a file to be in, if not SPIM's.
};

typedef enum { IF_NONZERO, IF_ZERO, IF_DEFINED, IF_UNDEFINED } IfTest;

bool take_name(Assembler *assembler, const Token **name);

// data.c
DirectiveHandler store_integers, store_reals, store_strings, store_gp_words, reserve_space,
    align_to_power, align_to_bytes, reserve_common, reserve_extern;
// macros.c and includes.c
DirectiveHandler define_replacement, define_macro, repeat_block, include_file, unopened_end;
// conditionals.c
DirectiveHandler begin_conditional, continue_conditional, end_conditional;
// sections.c
DirectiveHandler enter_standard_section, enter_named_section, enter_previous_section, pop_section;

#endif
