// Mnemonics, and the pseudoinstructions that stand behind them.

#ifndef HILO_ASM_PSEUDO_H
#define HILO_ASM_PSEUDO_H

#include "asm/assembler.h"

// When a row of pseudoinstructions.def applies: in any of its dialects, if all its IFs hold.
enum {
    SPIM = 1 << DIALECT_SPIM,
    MARS = 1 << DIALECT_MARS,
    GNU = 1 << DIALECT_GNU,
    ALL = SPIM | MARS | GNU,
    IF_NO_SLOTS = 1 << 3,
    IF_BIG_ENDIAN = 1 << 4,
    IF_COMPACT = 1 << 5,
    IF_PIC = 1 << 6,
    IF_COPIED = 1 << 7,   // The Syntax copies its assembler's expansions word for word.
    IF_EXTENDED = 1 << 8, // It takes what neither SPIM nor MARS does.
    ALL_IFS = IF_NO_SLOTS | IF_BIG_ENDIAN | IF_COMPACT | IF_PIC | IF_COPIED | IF_EXTENDED,
    ONLY_MARS_HAS = 1 << 9, // Using it is evidence of MARS.
    ONLY_MIPSY_HAS = 1 << 10,
    BEFORE_REAL = 1 << 11, // In a source, it wins over the real instruction of the same name.
    RESTORES_GP = 1 << 12  // A call, after which $gp is loaded from where .cprestore put it.
};

// The mipsy dialect has no rows of its own.
static inline unsigned rows_of_dialect(DialectName dialect) {
    return dialect == DIALECT_MIPSY ? SPIM : 1U << dialect;
}

typedef struct {
    const char *mnemonics;
    unsigned when;
    const char *operands, *expansion;
} PseudoRow;

static inline bool row_applies(const PseudoRow *row, unsigned conditions) {
    return (row->when & conditions & ALL) && !(row->when & ALL_IFS & ~conditions);
}

// A row as it applies to one of its mnemonics.
typedef struct PseudoForm {
    const PseudoRow *row;
    Slice partner;             // What `op` stands for in the expansion.
    struct Template *template; // The row's text, parsed when it is first needed.
    struct PseudoForm *next;   // Of the same mnemonic.
} PseudoForm;

struct Mnemonic {
    Slice name;
    Operation operation; // OP_INVALID if no real instruction has the name.
    bool is_extension;   // Neither SPIM nor MARS has it, so their programs use the name freely.
    bool has_form_before_real;
    PseudoForm *forms;
};

// ---- mnemonics.c ----

Mnemonics *mnemonics_new(void);
// The same, less the forms that only GNU as has, which are many and which most files do not need.
Mnemonics *mnemonics_without_gnu(void);
void mnemonics_free(Mnemonics *mnemonics);
Arena *mnemonics_arena(Mnemonics *mnemonics);
const Mnemonic *mnemonic_named(const Mnemonics *mnemonics, Slice name); // Or NULL.
enum { MAX_DESCRIBED_FORMS = 24 };
// Fills `list` with a mnemonic's general forms, less their summaries, and returns how many.
size_t describe_forms(const Mnemonic *mnemonic, unsigned conditions, Arena *arena,
                      Pseudoinstruction *list);

// ---- pseudo.c ----

// The first form that takes the arguments, or NULL. `furthest` is raised to the most arguments
// that any form took before one did not fit.
PseudoForm *match_pseudo(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments,
                         unsigned *furthest);
bool expand_pseudo(Assembler *assembler, PseudoForm *form, const Arguments *arguments);
// Whether that argument of a form that matched is an immediate, not a label or address.
bool is_immediate(const PseudoForm *form, unsigned index);

// ---- templates.c ----

// Whether the row only shortens or mends what a later one does for any operands.
bool is_special_case(const PseudoRow *row);
void write_expansion(Buffer *out, const PseudoForm *form); // With `op` spelt out.

#endif
