// What macros.c, blocks.c and expansion.c share.

#ifndef HILO_ASM_MACROS_H
#define HILO_ASM_MACROS_H

#include "asm/directives.h"

// Whole statements of an input.
typedef struct {
    Slice text;
    uint32_t file, line;
} Block;

typedef struct {
    Slice name, fallback;
    bool is_required;
} MacroParameter;

typedef struct Macro {
    const char *name; // NULL for the body of an .irp.
    uint32_t line;    // Of its heading.
    Block body;
    bool is_gnu;
    bool takes_the_rest; // Its last parameter is :vararg.
    bool is_purged;
    unsigned parameter_count;
    MacroParameter *parameters;
    struct Macro *overload; // An earlier macro of the same name.
} Macro;

// ---- macros.c ----

Slice keep(Assembler *assembler,
           Slice text); // A copy that lasts for the pass, with a NUL after it.
// Appends the text of the tokens from the next one up to `end`.
void take_text(Assembler *assembler, const Token *end, Buffer *out);
const Token *end_of_argument(const Token *token, const Token *end);

// ---- blocks.c ----

// Takes the statements up to the directive that closes `opener`. Returns that directive, or NULL.
const Directive *take_block(Assembler *assembler, const Directive *opener, Block *block);
Slice first_name(const char *text); // Of the statement at `text`. It may be empty.
bool is_label(Slice name);

// ---- expansion.c ----

// `arguments` has one for each parameter. An empty one stands for the parameter's fallback.
void expand_macro(Assembler *assembler, const Macro *macro, const Slice *arguments);

#endif
