// What the assembler can tell an editor: the words of a text, and what a file defines.

#ifndef HILO_CROSS_REFERENCE_H
#define HILO_CROSS_REFERENCE_H

#include "hilo/asm.h"
#include "hilo/isa.h"

// ---- Words ----

typedef enum {
    LEXEME_LABEL,          // The name or number before a colon.
    LEXEME_OPERATION,      // Where an instruction, a directive or a macro is named.
    LEXEME_NAME,           // Any other name.
    LEXEME_PARAMETER,      // %x, the x of \x, or a name in a macro's heading.
    LEXEME_NUMBERED_LABEL, // 1f or 1b.
    LEXEME_REGISTER,
    LEXEME_LITERAL, // A string or a character.
    LEXEME_COMMENT, // To the end of its line. A /* comment */ is a blank.
    LEXEME_INVALID,
    LEXEME_OTHER
} LexemeKind;

typedef struct {
    Slice text;
    uint32_t line, column; // From 1; the column is in bytes.
    LexemeKind kind;
    bool starts_statement; // It is the first after any labels.
} Lexeme;

typedef Array(Lexeme) Lexemes;

// Cuts a text into words as the assembler does, but obeys none of it. So it also reads the body of
// a macro, the false arm of an .if, and a line with a mistake. A newline or a NUL must follow
// `text`.
void scan_text(Slice text, Lexemes *lexemes);

// The register that QtMips's `t0` or mipsy's `$T0` would mean, or REGISTER_NONE.
Register register_loosely_named(Slice name);

// ---- Definitions ----

typedef enum {
    DEFINES_CODE, // A label among instructions.
    DEFINES_DATA,
    DEFINES_CONSTANT,
    DEFINES_REPLACEMENT, // .eqv
    DEFINES_MACRO
} DefinitionKind;

typedef struct {
    DefinitionKind kind;
    const char *name, *file;
    uint32_t line;
    uint32_t symbol;     // For a label or a constant: an index into the object's symbols,
    Binding binding;     // and who can see it.
    bool is_expanded;    // A macro made it, and `line` is where that macro was used.
    bool is_extern;      // It is only the space that .extern reserved.
    int64_t value;       // Of a constant.
    const char *text;    // What a replacement stands for.
    uint32_t last_line;  // Of a macro.
    bool has_own_labels; // A macro in MARS's style, whose labels no other code can see.
} NameDefinition;

// A line that led the assembler to other text: an .include, or the use of a macro.
typedef struct {
    const char *file, *target_file;
    uint32_t line, target_line; // The target's is 0 for an .include.
} Expansion;

// In the order that the assembler met them. It owns its text.
struct CrossReference {
    Array(NameDefinition) definitions;
    Array(Expansion) expansions;
    Arena arena;
};

void cross_reference_free(CrossReference *cross_reference);

#endif
