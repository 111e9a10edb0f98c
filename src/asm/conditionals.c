// Conditional assembly: .if and its kin. Statements are skipped while is_active() is false.

#include "asm/directives.h"

static bool test_holds(Assembler *assembler, IfTest test) {
    bool holds = false;
    if (test == IF_NONZERO || test == IF_ZERO) {
        int64_t number = 0;
        holds = parse_number(assembler, &number) && (number != 0) == (test == IF_NONZERO);
    } else if (assembler->token->kind == TOKEN_NAME) {
        uint32_t index = 0;
        bool is_defined = map_find(&assembler->symbol_names, assembler->token->text, &index) &&
                          symbol_at(assembler, index)->section != SYMBOL_UNDEFINED;
        holds = is_defined == (test == IF_DEFINED);
    } else if (at_end(assembler)) {
        expected(assembler, "a name");
    } else {
        holds = test == IF_DEFINED; // .eqv has already replaced the name.
    }
    skip_statement(assembler);
    return holds;
}

bool begin_conditional(Assembler *assembler, const Directive *directive) {
    bool is_reached = is_active(assembler);
    bool holds = is_reached && test_holds(assembler, directive->detail);
    array_push(&assembler->conditionals,
               (Conditional){.is_active = holds,
                             .was_taken = holds || !is_reached,
                             .position = position_at(assembler, assembler->first_word)});
    return skip_statement(assembler);
}

static bool is_open(Assembler *assembler, const Directive *directive) {
    return assembler->conditionals.count > 0 ||
           error_at(assembler, assembler->first_word, "this %s has no .if", directive->help.name);
}

// The directive's detail says whether it has a test of its own.
bool continue_conditional(Assembler *assembler, const Directive *directive) {
    if (!is_open(assembler, directive)) {
        return false;
    }
    Conditional *conditional = array_last(&assembler->conditionals);
    conditional->is_active =
        !conditional->was_taken && (!directive->detail || test_holds(assembler, IF_NONZERO));
    conditional->was_taken |= conditional->is_active;
    return !directive->detail || skip_statement(assembler);
}

bool end_conditional(Assembler *assembler, const Directive *directive) {
    if (!is_open(assembler, directive)) {
        return false;
    }
    assembler->conditionals.count--;
    return true;
}
