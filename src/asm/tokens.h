// The words of a statement, and the text that they are cut from.

#ifndef HILO_ASM_TOKENS_H
#define HILO_ASM_TOKENS_H

#include "hilo/base.h"

// A mark of one character is its own kind.
typedef enum {
    TOKEN_END = 0,
    TOKEN_NAME = 128,
    TOKEN_REGISTER,
    TOKEN_NUMBER,
    TOKEN_REAL,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_NUMBERED_LABEL, // 1f or 1b.
    TOKEN_PERCENT_NAME,   // %hi, or a macro's parameter.
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_INVALID
} TokenKind;

// Commas are optional everywhere, so they are not tokens.
typedef struct {
    uint8_t kind;
    bool after_space, after_comma; // A comma counts as a space too.
    uint8_t extra_commas;          // Each stands after an empty argument of a macro.
    uint8_t quote_length[2];       // Of a string's opening and closing quotes, which may be curly.
    Slice text;
    Slice place; // The text to point at: `text`, or the .eqv name that it replaced.
    union {
        int64_t number;      // Also a Register.
        const char *problem; // Of an invalid token; NULL for a stray character.
    };
} Token;

// Text that is being read: a file, the body of a .rept, or the expansion of a macro.
typedef struct Input {
    const char *next, *end;
    const char *line_start;
    bool follows_semicolon; // The statement in hand is not the first on its line.
    uint32_t file, line;
    uint32_t skipped_lines; // Inside a string of the statement in hand.
    const char *macro;      // The name of the macro that this is an expansion of, or NULL.
    bool is_left;           // By .exitm.
    unsigned depth;
    struct Input *outer;
    struct Input *user; // Inside a macro: the input that holds the outermost use. Else NULL.
} Input;

#endif
