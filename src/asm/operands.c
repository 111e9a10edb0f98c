// Parses an instruction's operands without regard to what the instruction takes.

#include "asm/assembler.h"

// The register that a token names, or REGISTER_NONE.
static inline Register register_at(Assembler *assembler, const Token *token) {
    if (token->kind == TOKEN_REGISTER) {
        return token->number;
    }
    enum { LONGEST = sizeof "$zero" - 1 };
    bool may_be =
        token->kind == TOKEN_NAME && token->text.length <= LONGEST && token->text.length > 1;
    return may_be ? register_spelt_otherwise(assembler, token) : REGISTER_NONE;
}

static inline void take_register(Assembler *assembler, Register number, Argument *argument) {
    const Token *name = assembler->token++;
    assembler->dollar_register_count += name->kind == TOKEN_REGISTER && name->text.start[1] > '9';
    if (number == REGISTER_AT && !assembler->modes.no_at && !assembler->options->bare) {
        note_evidence(assembler, DIALECT_MARS);
    }
    assembler->uses_frame_pointer |= number == REGISTER_FP;
    argument->reg = number;
}

static bool at_base(Assembler *assembler) {
    const Token *token = assembler->token;
    return token->kind == '(' && register_at(assembler, token + 1) != REGISTER_NONE;
}

static bool parse_base(Assembler *assembler, Argument *argument) {
    const Token *name = ++assembler->token;
    Register number = register_at(assembler, name);
    if (number == REGISTER_NONE && name->kind == TOKEN_NAME && name->text.start[0] == '$') {
        return unknown_register(assembler, name);
    }
    if (number >= REGISTER_F0) {
        return expected(assembler, "a base register, such as $t0");
    }
    take_register(assembler, number, argument);
    return accept(assembler, ')') || expected(assembler, "a closing parenthesis");
}

static bool parse_argument(Assembler *assembler, bool is_first, Argument *argument) {
    const Token *first = assembler->token;
    *argument = (Argument){.kind = ARGUMENT_VALUE, .reg = REGISTER_NONE, .value = {0}};
    Register number = register_at(assembler, first);
    if (number != REGISTER_NONE) {
        argument->kind = ARGUMENT_REGISTER;
        argument->is_numbered = first->text.start[0] == '$' && is_digit(first->text.start[1]);
        take_register(assembler, number, argument);
        return true;
    }
    if (accept(assembler, '[')) {
        argument->is_lane = true;
        return parse_expression(assembler, &argument->value) &&
               (accept(assembler, ']') || expected(assembler, "a closing bracket"));
    }
    if (at_real(assembler)) {
        argument->kind = ARGUMENT_REAL;
        return parse_real(assembler, false, &argument->real);
    }
    if (at_base(assembler)) {
        argument->is_base_alone = true;
        return parse_base(assembler, argument);
    }
    if (!parse_expression(assembler, &argument->value) ||
        !narrow_to_word(assembler, place_since(assembler, first), &argument->value)) {
        return false;
    }
    // A comma parts the operands of `pref 0, ($t0)`, but is a slip in `lw $t1, 4, ($t0)`.
    const Token *next = assembler->token;
    return next->kind != '(' || (is_first && next->after_comma) || parse_base(assembler, argument);
}

bool parse_arguments(Assembler *assembler, Arguments *arguments, Slice places[MAX_ARGUMENTS]) {
    for (arguments->count = 0; !at_end(assembler) && arguments->count < MAX_ARGUMENTS;
         arguments->count++) {
        const Token *first = assembler->token;
        if (!parse_argument(assembler, arguments->count == 0,
                            &arguments->items[arguments->count])) {
            return false;
        }
        places[arguments->count] = place_since(assembler, first);
    }
    return true;
}
