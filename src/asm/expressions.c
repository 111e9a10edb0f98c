// Evaluates expressions, which have C's operators, as they are parsed. An address can only have a
// number added to it, or be compared with another in the same section.
//
// The method is precedence climbing. parse_binary takes an operand, and then each operator that
// binds at least as tightly as it was told to. For the right side it calls itself, asking for
// tighter operators only. In `table + 4 * 3 - 1`:
//
//     table +     the call for the right side takes 4 * 3, and stops at the looser minus
//     table+12 -  the next call takes 1
//     table+11    a Value: the symbol and a number, which the linker will add

#include "asm/assembler.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Assembler *assembler;
    bool is_in_list;
    unsigned depth;
} Parser;

// clang-format off
static const uint8_t C_PRECEDENCES[TOKEN_INVALID + 1] = {
    ['*'] = 10, ['/'] = 10, ['%'] = 10,
    ['+'] = 9, ['-'] = 9,
    [TOKEN_SHIFT_LEFT] = 8, [TOKEN_SHIFT_RIGHT] = 8,
    ['<'] = 7, ['>'] = 7, [TOKEN_LESS_EQUAL] = 7, [TOKEN_GREATER_EQUAL] = 7,
    [TOKEN_EQUAL] = 6, [TOKEN_NOT_EQUAL] = 6,
    ['&'] = 5,
    ['^'] = 4,
    ['|'] = 3,
    [TOKEN_AND] = 2,
    [TOKEN_OR] = 1};

enum { GNU_COMPARISON = 3 };

static const uint8_t GNU_PRECEDENCES[TOKEN_INVALID + 1] = {
    ['*'] = 6, ['/'] = 6, ['%'] = 6, [TOKEN_SHIFT_LEFT] = 6, [TOKEN_SHIFT_RIGHT] = 6,
    ['&'] = 5, ['^'] = 5, ['|'] = 5, ['!'] = 5,
    ['+'] = 4, ['-'] = 4,
    ['<'] = 3, ['>'] = 3, [TOKEN_LESS_EQUAL] = 3, [TOKEN_GREATER_EQUAL] = 3,
    [TOKEN_EQUAL] = 3, [TOKEN_NOT_EQUAL] = 3,
    [TOKEN_AND] = 2,
    [TOKEN_OR] = 1};
// clang-format on

// 0 for a token that is no binary operator.
static int precedence_of(const Syntax *syntax, int kind) {
    return syntax->has_gnu_expressions ? GNU_PRECEDENCES[kind] : C_PRECEDENCES[kind];
}

// Arithmetic wraps at 64 bits. A divisor is not 0.
static int64_t calculate(int kind, int64_t left, int64_t right) {
    uint64_t a = left;
    uint64_t b = right;
    switch (kind) {
    case '*':
        return (int64_t)(a * b);
    case '/':
        return right == -1 ? (int64_t)-a : left / right;
    case '%':
        return right == -1 ? 0 : left % right;
    case '+':
        return (int64_t)(a + b);
    case '-':
        return (int64_t)(a - b);
    case TOKEN_SHIFT_LEFT:
        return b < 64 ? (int64_t)(a << b) : 0;
    case TOKEN_SHIFT_RIGHT:
        return left >> (b < 64 ? b : 63);
    case '<':
        return left < right;
    case '>':
        return left > right;
    case TOKEN_LESS_EQUAL:
        return left <= right;
    case TOKEN_GREATER_EQUAL:
        return left >= right;
    case TOKEN_EQUAL:
        return left == right;
    case TOKEN_NOT_EQUAL:
        return left != right;
    case '&':
        return left & right;
    case '^':
        return left ^ right;
    case '|':
        return left | right;
    case TOKEN_AND:
        return left && right;
    default:
        return left || right;
    }
}

static int64_t calculate_as_gnu_does(int kind, int64_t left, int64_t right) {
    if (kind == '!') {
        return left | ~right;
    }
    if (kind == TOKEN_SHIFT_RIGHT) {
        return (uint64_t)right < 64 ? (int64_t)((uint64_t)left >> right) : 0;
    }
    int64_t result = calculate(kind, left, right);
    return GNU_PRECEDENCES[kind] == GNU_COMPARISON ? -result : result;
}

// Reports that `value` is not the plain number that is needed.
static bool not_a_number(Assembler *assembler, Slice place, Value value) {
    if (value.has_symbol && !find_definition(assembler, value.symbol)) {
        return undefined_name(assembler, place, value.symbol);
    }
    return error_at(assembler, place,
                    "a number is needed here, but this is an address, which is not known until "
                    "the program is linked");
}

static bool subtract_addresses(Assembler *assembler, Slice place, Value *left, Value right) {
    const Symbol *end = find_definition(assembler, left->symbol);
    const Symbol *start = find_definition(assembler, right.symbol);
    if (!end || !start) {
        return undefined_name(assembler, place, end ? right.symbol : left->symbol);
    }
    if (end->section != start->section || end->section == SYMBOL_COMMON) {
        return error_at(assembler, place,
                        "%s and %s are in different sections, so the distance between them is not "
                        "known",
                        end->name, start->name);
    }
    int64_t distance = (int64_t)end->value - start->value;
    *left = (Value){.number = calculate('+', distance, calculate('-', left->number, right.number))};
    return true;
}

static bool combine(Assembler *assembler, int kind, Slice place, Value *left, Value right) {
    if (kind == '-' && left->has_symbol && right.has_symbol && !left->part && !right.part) {
        return subtract_addresses(assembler, place, left, right);
    }
    // As in `.if . > limit`. Two addresses compare as their distance does with 0.
    if (GNU_PRECEDENCES[kind] == GNU_COMPARISON && left->has_symbol && right.has_symbol &&
        !left->part && !right.part) {
        return subtract_addresses(assembler, place, left, right) &&
               combine(assembler, kind, place, left, (Value){0});
    }
    if (kind == '+' && value_is_number(*left)) {
        Value number = *left;
        *left = right;
        right = number;
    }
    bool is_left_wrong = !value_is_number(*left) && kind != '+' && kind != '-';
    if (is_left_wrong || !value_is_number(right)) {
        if (left->has_symbol && !find_definition(assembler, left->symbol)) {
            is_left_wrong = true;
        }
        return not_a_number(assembler, place, is_left_wrong ? *left : right);
    }
    if ((kind == '/' || kind == '%') && right.number == 0) {
        return error_at(assembler, place, "this divides by zero");
    }
    left->number = assembler->syntax->has_gnu_expressions
                       ? calculate_as_gnu_does(kind, left->number, right.number)
                       : calculate(kind, left->number, right.number);
    return true;
}

static bool parse_binary(Parser *parser, int lowest, Value *value);
static bool parse_unary(Parser *parser, Value *value);

static bool parse_parenthesized(Parser *parser, Value *value) {
    Parser inner = {.assembler = parser->assembler, .depth = parser->depth};
    return parse_binary(&inner, 1, value) &&
           (accept(parser->assembler, ')') || expected(parser->assembler, "a closing parenthesis"));
}

static bool parse_part(Parser *parser, const Token *name, Value *value) {
    Assembler *assembler = parser->assembler;
    char lower[MAX_KEYWORD];
    Part part = part_named(lower_case(name->text, lower));
    if (part == PART_WHOLE) {
        return error_at(assembler, name->place, "%s is %s", shown(assembler, name->text),
                        assembler->token->kind == '(' ? "not an operator that hilo knows"
                                                      : "not a parameter of this macro");
    }
    if (assembler->token->kind != '(' && !assembler->syntax->has_gnu_expressions) {
        return expected(assembler, "an opening parenthesis");
    }
    if (!parse_unary(parser, value)) {
        return false;
    }
    if (value->part != PART_WHOLE) {
        return not_a_number(assembler, place_since(assembler, name), *value);
    }
    value->part = part;
    return true;
}

static bool parse_prefixed(Parser *parser, const Token *sign, Value *value) {
    Assembler *assembler = parser->assembler;
    if (!parse_unary(parser, value)) {
        return false;
    }
    if (sign->kind == '+') {
        note_evidence(assembler, DIALECT_MARS);
        return true;
    }
    if (!value_is_number(*value)) {
        return not_a_number(assembler, place_since(assembler, sign), *value);
    }
    int64_t number = value->number;
    if (sign->kind == '-') {
        value->number = calculate('-', 0, number);
    } else if (sign->kind == '!') {
        value->number = !number;
    } else if (number > INT32_MAX && number <= UINT32_MAX &&
               !assembler->syntax->has_gnu_expressions) {
        value->number = number ^ UINT32_MAX; // The opposite of a 32-bit mask is one too.
    } else {
        value->number = ~number;
    }
    return true;
}

static bool parse_operand(Parser *parser, Value *value) {
    Assembler *assembler = parser->assembler;
    const Token *token = assembler->token++;
    *value = (Value){0};
    switch (token->kind) {
    case TOKEN_NUMBER:
        value->number = token->number;
        return true;
    case TOKEN_CHARACTER:
        return decode_character(assembler, token, &value->number);
    case TOKEN_NAME:
    case TOKEN_NUMBERED_LABEL:
        return value_of_name(assembler, token, value);
    case TOKEN_PERCENT_NAME:
        return parse_part(parser, token, value);
    case '(':
        return parse_parenthesized(parser, value);
    case '+':
    case '-':
    case '~':
    case '!':
        return parse_prefixed(parser, token, value);
    default:
        assembler->token--;
        return expected(assembler, token->kind == TOKEN_REAL ? "a whole number of 32 bits"
                                                             : "a number or a label");
    }
}

static bool parse_unary(Parser *parser, Value *value) {
    if (parser->depth == MAX_EXPRESSION_DEPTH) {
        return limit_error(parser->assembler,
                           "this expression is nested past the limit of %d levels",
                           MAX_EXPRESSION_DEPTH);
    }
    parser->depth++;
    bool is_parsed = parse_operand(parser, value);
    parser->depth--;
    return is_parsed;
}

// In a list, a sign that is joined to what follows it, and not to what precedes it, starts an item.
static bool starts_item(const Parser *parser, const Token *mark) {
    const Syntax *syntax = parser->assembler->syntax;
    if (!parser->is_in_list || (mark->kind != '-' && mark->kind != '+') || mark[1].after_space) {
        return false;
    }
    return mark->after_space ||
           (mark[-1].kind == TOKEN_NUMBER && mark[1].kind == TOKEN_NUMBER &&
            (mark->kind == '-' ? syntax->minus_starts_item : syntax->plus_starts_item));
}

static bool parse_binary(Parser *parser, int lowest, Value *value) {
    Assembler *assembler = parser->assembler;
    const Token *first = assembler->token;
    if (!parse_unary(parser, value)) {
        return false;
    }
    for (;;) {
        const Token *mark = assembler->token;
        int precedence = precedence_of(assembler->syntax, mark->kind);
        if (precedence < lowest || mark->after_comma || starts_item(parser, mark)) {
            return true;
        }
        assembler->token++;
        Value right;
        if (!parse_binary(parser, precedence + 1, &right) ||
            !combine(assembler, mark->kind, place_since(assembler, first), value, right)) {
            return false;
        }
    }
}

bool parse_expression(Assembler *assembler, Value *value) {
    return parse_binary(&(Parser){.assembler = assembler}, 1, value);
}

bool parse_list_item(Assembler *assembler, Value *value) {
    return parse_binary(&(Parser){.assembler = assembler, .is_in_list = true}, 1, value);
}

bool parse_number(Assembler *assembler, int64_t *number) {
    const Token *first = assembler->token;
    Value value;
    if (!parse_expression(assembler, &value)) {
        return false;
    }
    *number = value.number;
    if (assembler->syntax->undefined_size_is_zero && value.has_symbol &&
        !find_definition(assembler, value.symbol)) {
        return true;
    }
    return value_is_number(value) || not_a_number(assembler, place_since(assembler, first), value);
}

bool narrow_to_word(Assembler *assembler, Slice place, Value *value) {
    int64_t lowest = assembler->syntax->has_gnu_expressions ? ~(int64_t)UINT32_MAX : INT32_MIN;
    if ((value->number < lowest || value->number > UINT32_MAX) &&
        !assembler->syntax->wide_numbers_wrap) {
        return error_at(assembler, place, "%s does not fit in 32 bits", shown(assembler, place));
    }
    value->number = (int32_t)value->number;
    return true;
}

// ---- Real numbers, which have no arithmetic ----

static const Token *after_sign(const Token *token) {
    return token + (token->kind == '-' || token->kind == '+');
}

bool at_real(const Assembler *assembler) {
    return after_sign(assembler->token)->kind == TOKEN_REAL;
}

// SPIM wants digits on both sides of a point.
static bool spim_takes_real(Slice text) {
    const char *point = memchr(text.start, '.', text.length);
    return point && point > text.start && isdigit((uint8_t)point[1]);
}

bool parse_real(Assembler *assembler, bool is_single, double *real) {
    const Token *digits = after_sign(assembler->token);
    char *end = NULL;
    *real = is_single ? strtof(digits->text.start, &end) : strtod(digits->text.start, &end);
    // The names are inf and nan.
    bool is_named = digits->kind == TOKEN_NAME && end == digits->text.start + digits->text.length;
    if (!spim_takes_real(digits->text)) {
        note_evidence(assembler, DIALECT_MARS);
    }
    if (digits->kind == TOKEN_REAL || is_named) {
        if (assembler->token->kind == '-') {
            *real = -*real;
        }
        assembler->token = digits + 1;
        return true;
    }
    const Token *first = assembler->token;
    Value value;
    if (!parse_list_item(assembler, &value)) {
        return false;
    }
    *real = value.number == 0 && first->kind == '-' ? -0.0 : (double)value.number;
    return value_is_number(value) || not_a_number(assembler, place_since(assembler, first), value);
}
