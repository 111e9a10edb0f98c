// A row of pseudoinstructions.def, parsed. templates.c makes these, and pseudo.c uses them.

#ifndef HILO_ASM_TEMPLATES_H
#define HILO_ASM_TEMPLATES_H

#include "asm/pseudo.h"

// What an operand of a row accepts.
typedef enum {
    TAKES_EXACTLY, // A register or a number that the row spells out.
    TAKES_GENERAL_REGISTER,
    TAKES_FLOAT_REGISTER,
    TAKES_SIGNED,
    TAKES_UNSIGNED,
    TAKES_NEGATABLE,  // Its negative is signed.
    TAKES_UPPER,      // Its low half is zero.
    TAKES_BELOW_MOST, // It can have 1 added.
    TAKES_NEAR,       // It is still signed with 3 added.
    TAKES_HALF,       // %lo(x) and the like.
    TAKES_SHIFT,
    TAKES_NUMBER,
    TAKES_IMMEDIATE,   // A number or an address.
    TAKES_LABEL,       // The same, but it may be defined in another file.
    TAKES_SYMBOL,      // An address.
    TAKES_LONE_SYMBOL, // One with no number added to it.
    TAKES_PRIVATE,     // One that no other file can see.
    TAKES_UNKNOWN,     // One that this file neither defines nor declares.
    TAKES_ALIGNED,     // One that is known to be a multiple of 8.
    TAKES_NEAR_GP,     // An address that $gp is known to reach.
    TAKES_ADDRESS,     // Anything that a load takes, base and all.
    TAKES_BASE_ALONE,
    TAKES_REAL,
    TAKES_ZERO_REAL,
    TAKES_SHORT_REAL // As a double, it has only its upper 16 bits.
} Takes;

// What an expansion can do to an operand, beyond taking a Part of it.
typedef enum {
    KEEP,
    SHIFT_AMOUNT,
    SINGLE_BITS,
    LOW_WORD,
    HIGH_WORD,
    MAKE_FAR,
    SYMBOL_ALONE,
    GOT_ENTRY,
    ADDEND
} Function;

enum { NONE = -1, MAX_STEPS = 10 };

// A register or number in the table's text: a literal, an argument, or an argument's base.
typedef struct {
    int8_t argument; // Its index, or NONE.
    bool is_base;
    uint8_t reg; // Of a literal; REGISTER_NONE for a number.
} Term;

// One operand in the table's text: [function(][-]term[+number][)][(base)].
typedef struct {
    Slice name;
    Term term, base;
    bool has_base, is_negated;
    uint8_t part, function, takes;
    int32_t number;
} Piece;

typedef struct {
    const Mnemonic *mnemonic;
    unsigned count;
    Piece pieces[MAX_OPERANDS];
} Step;

typedef struct Template {
    Step pattern;
    unsigned step_count; // 0 until the first expansion.
    Step *steps;
} Template;

// Parses the row's operands, if that has not been done.
Template *template_of(Assembler *assembler, PseudoForm *form);
void parse_steps(Assembler *assembler, PseudoForm *form); // Its expansion.

#endif
