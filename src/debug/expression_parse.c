// Parses an expression by precedence climbing. After the first mistake nothing more is read.

#include "debug/expression.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_EXPRESSION = 1000 }; // Which also bounds the recursion.

typedef struct {
    const char *next;
    Scope scope;
    Expression *expression;
    Buffer *problem;
    bool failed;
} Parser;

// A longer sign comes before any that it begins with.
static const struct {
    char sign[3];
    uint8_t precedence, kind;
} OPERATORS[] = {
    {"||", 1, TERM_OR_ELSE},  {"&&", 2, TERM_AND_ALSO},   {"|", 3, TERM_OR},
    {"^", 4, TERM_XOR},       {"&", 5, TERM_AND},         {"==", 6, TERM_EQUAL},
    {"!=", 6, TERM_UNEQUAL},  {"<<", 8, TERM_SHIFT_LEFT}, {">>", 8, TERM_SHIFT_RIGHT},
    {"<=", 7, TERM_AT_MOST},  {">=", 7, TERM_AT_LEAST},   {"<", 7, TERM_LESS},
    {">", 7, TERM_GREATER},   {"+", 9, TERM_ADD},         {"-", 9, TERM_SUBTRACT},
    {"*", 10, TERM_MULTIPLY}, {"/", 10, TERM_DIVIDE},     {"%", 10, TERM_REMAINDER},
};

static uint32_t add_term(Parser *parser, Term term) {
    return array_push(&parser->expression->terms, term);
}

static uint32_t add_constant(Parser *parser, ValueType type, uint64_t bits) {
    return add_term(parser, (Term){TERM_CONSTANT, .value = value_of_bits(type, bits)});
}

static uint32_t add_operation(Parser *parser, TermKind kind, uint32_t left, uint32_t right) {
    return add_term(parser, (Term){kind, .operands = {left, right}});
}

static uint32_t give_up(Parser *parser) {
    parser->failed = true;
    parser->next = "";
    return add_constant(parser, TYPE_INT, 0);
}

PRINTF_LIKE(2) static uint32_t fail(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!parser->failed) {
        buffer_vformat(parser->problem, format, arguments);
    }
    va_end(arguments);
    return give_up(parser);
}

// ---- Tokens ----

static bool is_at(Parser *parser, const char *sign) {
    parser->next += strspn(parser->next, " \t");
    return strncmp(parser->next, sign, strlen(sign)) == 0;
}

static bool accept(Parser *parser, const char *sign) {
    bool found = is_at(parser, sign);
    if (found) {
        parser->next += strlen(sign);
    }
    return found;
}

static void expect(Parser *parser, const char *sign) {
    if (!accept(parser, sign)) {
        fail(parser, "a %s is missing", sign);
    }
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_.$", character)) ||
           (unsigned char)character >= 0x80;
}

static Slice peek_word(Parser *parser) {
    is_at(parser, "");
    Slice word = {parser->next, 0};
    while (is_name_character(word.start[word.length])) {
        word.length++;
    }
    return word;
}

static bool accept_word(Parser *parser, const char *text) {
    return slice_is(peek_word(parser), text) && accept(parser, text);
}

// ---- Operands ----

static uint32_t parse_number(Parser *parser) {
    Slice word = peek_word(parser);
    char *end = NULL;
    bool is_binary = word.start[0] == '0' && tolower((unsigned char)word.start[1]) == 'b';
    uint64_t number = strtoull(word.start + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    bool is_real = !is_binary && *end && strchr(".eE", *end);
    double real = is_real ? strtod(word.start, &end) : 0;
    bool is_unsigned = !is_real && tolower((unsigned char)*end) == 'u';
    parser->next = end + is_unsigned;
    if (is_name_character(*parser->next)) {
        return fail(parser, "%.*s is not a number", (int)word.length, word.start);
    }
    if (is_real) {
        return add_term(parser, (Term){TERM_CONSTANT, .value = value_of_real(TYPE_DOUBLE, real)});
    }
    if (number > UINT32_MAX) {
        return fail(parser, "%.*s does not fit in 32 bits", (int)word.length, word.start);
    }
    return add_constant(parser, is_unsigned || number > INT32_MAX ? TYPE_UNSIGNED : TYPE_INT,
                        number);
}

static uint32_t parse_character(Parser *parser) {
    static const char LETTERS[] = "ntr0", MEANINGS[] = "\n\t\r";
    const char *text = parser->next;
    bool is_escape = text[0] == '\\';
    char character = text[is_escape];
    if (!character || text[is_escape + 1] != '\'') {
        return fail(parser, "a character is written like 'a' or '\\n'");
    }
    parser->next += is_escape + 2;
    const char *letter = is_escape ? strchr(LETTERS, character) : NULL;
    return add_constant(parser, TYPE_CHAR,
                        (uint8_t)(letter ? MEANINGS[letter - LETTERS] : character));
}

static const Symbol *look_up_label(const Object *image, Slice name, Buffer *problem) {
    const Symbol *symbol = object_find_symbol(image, name);
    if (symbol) {
        return symbol;
    }
    buffer_format(problem, "there is no label called %.*s", (int)name.length, name.start);
    Suggestion suggestion = {.misspelt = name};
    for (size_t i = 0; i < image->symbols.count; i++) {
        suggestion_offer(&suggestion, image->symbols.items[i].name);
    }
    Buffer with_dollar = {0};
    buffer_format(&with_dollar, "$%.*s", (int)name.length, name.start);
    bool is_register = place_named(slice_of(buffer_text(&with_dollar)), &(Place){0});
    if (is_register || suggestion.best) {
        buffer_format(problem, "; did you mean %s?",
                      is_register ? buffer_text(&with_dollar) : suggestion.best);
    }
    buffer_free(&with_dollar);
    return NULL;
}

static uint32_t parse_name(Parser *parser, Slice name) {
    Place place;
    if (place_named(name, &place) && place_is_vector(place) && name.start[name.length] == '[') {
        name.length += strcspn(name.start + name.length, "]");
        name.length += name.start[name.length] == ']';
    }
    parser->next += name.length;
    if (place_named(name, &place)) {
        return place_is_vector(place)
                   ? fail(parser, "%s holds several values; name one lane, as in %s.h[0]",
                          place_name(place), place_name(place))
                   : add_term(parser, (Term){TERM_REGISTER, .place = place});
    }
    if (name.start[0] == '$' && !object_find_symbol(parser->scope.image, name)) {
        return fail(parser, "no register is called %.*s", (int)name.length, name.start);
    }
    const Symbol *symbol = look_up_label(parser->scope.image, name, parser->problem);
    if (!symbol) {
        return give_up(parser);
    }
    Term label = {TERM_CONSTANT, .value = {TYPE_UNSIGNED, symbol->value}, .label = symbol};
    declared_type(&parser->scope, symbol, false, &label.place.type); // For when it names a place.
    return add_term(parser, label);
}

static uint32_t parse_choice(Parser *parser);

static uint32_t parse_primary(Parser *parser) {
    if (accept(parser, "(")) {
        uint32_t inner = parse_choice(parser);
        expect(parser, ")");
        return inner;
    }
    if (accept(parser, "'")) {
        return parse_character(parser);
    }
    Slice word = peek_word(parser);
    if (word.length == 0) {
        return *parser->next ? fail(parser, "a value is needed before %s", parser->next)
                             : fail(parser, "a value is missing at the end");
    }
    bool is_number = isdigit((unsigned char)word.start[word.start[0] == '.']);
    return is_number ? parse_number(parser) : parse_name(parser, word);
}

static ValueType type_pointed_to(Parser *parser, uint32_t pointer, bool is_indexed) {
    Term term = parser->expression->terms.items[pointer];
    if (!term.label) {
        return term.kind == TERM_POINTER_CAST ? term.place.type : TYPE_INT;
    }
    ValueType type = TYPE_INT;
    const char *doubt = declared_type(&parser->scope, term.label, is_indexed, &type);
    if (doubt) {
        fail(parser, "%s %s; say what to read with a cast, as in ((short *)%s%s)[1]",
             term.label->name, doubt, term.label->element == ELEMENT_POINTER ? "*" : "",
             term.label->name);
    }
    return type;
}

static uint32_t add_memory(Parser *parser, uint32_t address, ValueType type) {
    return add_term(parser, (Term){TERM_MEMORY, {address}, .place.type = type});
}

static uint32_t parse_indexes(Parser *parser, uint32_t term) {
    while (accept(parser, "[")) {
        ValueType type = type_pointed_to(parser, term, true);
        uint32_t index = parse_choice(parser);
        uint32_t size = add_constant(parser, TYPE_INT, type_size(type));
        uint32_t offset = add_operation(parser, TERM_MULTIPLY, index, size);
        term = add_memory(parser, add_operation(parser, TERM_ADD, term, offset), type);
        expect(parser, "]");
    }
    return term;
}

// Reads "(unsigned char)" or "(float *)". Anything else is left unread.
static bool accept_cast(Parser *parser, Term *cast) {
    const char *start = parser->next;
    if (accept(parser, "(")) {
        bool is_unsigned = accept_word(parser, "unsigned");
        bool found = is_unsigned;
        ValueType type = TYPE_INT;
        for (ValueType each = TYPE_INT; each <= TYPE_DOUBLE; each++) {
            if (accept_word(parser, type_name(each))) {
                type = each;
                found = true;
            }
        }
        cast->place.type = type + (is_unsigned && type <= TYPE_SHORT && type % 2 == 0);
        cast->kind = accept(parser, "*") ? TERM_POINTER_CAST : TERM_CAST;
        if (found && accept(parser, ")")) {
            return true;
        }
    }
    parser->next = start;
    return false;
}

static uint32_t parse_unary(Parser *parser) {
    // Each of these is a binary operation with a constant.
    static const struct {
        char sign[2];
        TermKind kind;
        int32_t constant;
    } PREFIXES[] = {{"-", TERM_MULTIPLY, -1},
                    {"+", TERM_MULTIPLY, 1},
                    {"~", TERM_XOR, -1},
                    {"!", TERM_EQUAL, 0}};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        if (accept(parser, PREFIXES[i].sign)) {
            uint32_t operand = parse_unary(parser);
            return add_operation(parser, PREFIXES[i].kind, operand,
                                 add_constant(parser, TYPE_INT, PREFIXES[i].constant));
        }
    }
    if (accept(parser, "*")) {
        uint32_t address = parse_unary(parser);
        return add_memory(parser, address, type_pointed_to(parser, address, false));
    }
    if (accept(parser, "&")) { // A label is an address already.
        uint32_t operand = parse_unary(parser);
        const Term *term = &parser->expression->terms.items[operand];
        return term->kind == TERM_MEMORY ? term->operands[0]
               : term->kind == TERM_CONSTANT
                   ? operand
                   : fail(parser, "only labels and memory have addresses");
    }
    Term cast = {0};
    if (accept_cast(parser, &cast)) {
        cast.operands[0] = parse_unary(parser);
        return add_term(parser, cast);
    }
    return parse_indexes(parser, parse_primary(parser));
}

// ---- Operators ----

static uint32_t parse_binary(Parser *parser, unsigned lowest_precedence) {
    uint32_t left = parse_unary(parser);
    for (;;) {
        size_t i = 0;
        while (i < COUNT_OF(OPERATORS) && !is_at(parser, OPERATORS[i].sign)) {
            i++;
        }
        if (i == COUNT_OF(OPERATORS) || OPERATORS[i].precedence < lowest_precedence) {
            return left;
        }
        accept(parser, OPERATORS[i].sign);
        uint32_t right = parse_binary(parser, OPERATORS[i].precedence + 1);
        left = add_operation(parser, OPERATORS[i].kind, left, right);
    }
}

static uint32_t parse_choice(Parser *parser) {
    uint32_t condition = parse_binary(parser, 1);
    if (!accept(parser, "?")) {
        return condition;
    }
    uint32_t if_true = parse_choice(parser);
    expect(parser, ":");
    uint32_t if_false = parse_choice(parser);
    return add_term(parser, (Term){TERM_CHOICE, .operands = {condition, if_true, if_false}});
}

bool expression_parse(Expression *expression, const char *text, Scope scope, Buffer *problem) {
    Parser parser = {text, scope, expression, problem, false};
    expression->terms.count = 0;
    if (strlen(text) > LONGEST_EXPRESSION) {
        fail(&parser, "an expression may have at most %d characters", LONGEST_EXPRESSION);
    }
    expression->root = parse_choice(&parser);
    if (is_at(&parser, "=")) {
        fail(&parser, "write == to compare, or use 'set' to change a value");
    } else if (*parser.next) {
        fail(&parser, "an operator is needed before %s", parser.next);
    }
    return !parser.failed;
}
