// Reads a token that starts with a digit: an integer, a real, or the use of a numbered label.

#include "asm/assembler.h"

#include <stdlib.h>

static bool read_digits(Slice digits, unsigned base, Token *token) {
    uint64_t number = 0;
    bool overflows = false;
    for (size_t i = 0; i < digits.length; i++) {
        char c = digits.start[i];
        unsigned digit = is_digit(c) ? (unsigned)(c - '0') : (uint8_t)((c | 0x20) - 'a') + 10U;
        if (digit >= base) {
            return false;
        }
        overflows |= __builtin_mul_overflow(number, base, &number);
        overflows |= __builtin_add_overflow(number, digit, &number);
    }
    token->kind = overflows && base == 10 ? TOKEN_REAL : TOKEN_NUMBER;
    token->number = (int64_t)number;
    if (overflows && base != 10) {
        make_invalid(token, "this number is too large");
    }
    return digits.length > 0;
}

static bool read_integer(Assembler *assembler, Slice text, Token *token) {
    if (text.length > 2 && text.start[0] == '0' && !is_digit(text.start[1])) {
        Slice digits = {text.start + 2, text.length - 2};
        int letter = text.start[1] | 0x20;
        if (text.start[1] == 'X') {
            note_evidence(assembler, DIALECT_MARS);
        }
        return (letter == 'x' && read_digits(digits, 16, token)) ||
               (letter == 'b' && read_digits(digits, 2, token)) ||
               (letter == 'o' && read_digits(digits, 8, token));
    }
    bool is_octal = text.start[0] == '0' && assembler->syntax->leading_zero_is_octal;
    return (is_octal && read_digits(text, 8, token)) || read_digits(text, 10, token);
}

// Constants from a C header end in U, L, UL, LL or ULL.
static Slice without_suffix(Slice text) {
    for (int i = 0; i < 2 && (text.start[text.length - 1] | 0x20) == 'l'; i++) {
        text.length--;
    }
    text.length -= (text.start[text.length - 1] | 0x20) == 'u';
    return text;
}

void lex_number(Assembler *assembler, const char *start, Token *token) {
    size_t length = token->text.length = name_length(start);
    if (read_integer(assembler, token->text, token)) {
        return;
    }
    // Without a U, `1l` is likelier to be a slip for 11.
    Slice digits = without_suffix(token->text);
    bool is_slip = digits.length + 1 == length && start[length - 1] == 'l' &&
                   !assembler->syntax->has_gnu_expressions;
    if (digits.length < length && !is_slip && !assembler->syntax->refuses_extensions &&
        read_integer(assembler, digits, token)) {
        return;
    }
    char last = start[length - 1];
    if ((last == 'f' || last == 'b') && read_digits((Slice){start, length - 1}, 10, token)) {
        token->kind = TOKEN_NUMBERED_LABEL;
        return;
    }
    char *end = NULL;
    (void)strtod(start, &end);
    end += *end == 'f' || *end == 'd'; // As Java allows.
    if (end >= start + length && name_length(end) == 0) {
        token->kind = TOKEN_REAL;
        token->text.length = end - start;
    } else {
        make_invalid(token, "this is not a number, and a name cannot start with a digit");
    }
}
