// Conditional assembly: .if and its kin. Statements are skipped while is_active() is false.

#include "asm/macros.h"

static bool number_passes(int64_t number, IfTest test) {
    switch (test) {
    case IF_ZERO:
        return number == 0;
    case IF_POSITIVE:
        return number > 0;
    case IF_NOT_POSITIVE:
        return number <= 0;
    case IF_NEGATIVE:
        return number < 0;
    case IF_NOT_NEGATIVE:
        return number >= 0;
    default:
        return number != 0;
    }
}

// The first comma parts the two texts, and either may be empty.
static bool are_same_texts(Assembler *assembler) {
    const Token *end = array_last(&assembler->tokens);
    const Token *second = assembler->token;
    while (second < end && !second->after_comma) {
        second++;
    }
    Buffer *text = &assembler->scratch;
    text->length = 0;
    take_text(assembler, second, text);
    size_t length = text->length;
    take_text(assembler, end, text);
    return text->length == 2 * length &&
           memcmp(buffer_text(text), buffer_text(text) + length, length) == 0;
}

static bool test_holds(Assembler *assembler, IfTest test) {
    bool holds = false;
    if (test == IF_BLANK || test == IF_NOT_BLANK) {
        holds = at_end(assembler) == (test == IF_BLANK);
    } else if (test == IF_SAME || test == IF_NOT_SAME) {
        holds = are_same_texts(assembler) == (test == IF_SAME);
    } else if (test != IF_DEFINED && test != IF_UNDEFINED) {
        int64_t number = 0;
        holds = parse_number(assembler, &number) && number_passes(number, test);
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
