// Cuts one statement into tokens, and replaces the names that .eqv has defined. A statement ends at
// the end of its line or at a semicolon. Every text that is lexed ends with a newline or a NUL.
//
// What is malformed becomes an invalid token, for the parser to report if it gets that far.

#include "asm/pseudo.h"

#include <ctype.h>

// ---- Characters ----

// What word processors and slides put in place of plain characters.
typedef struct {
    const char *bytes;
    char plain;
} Lookalike;

static const Lookalike LOOKALIKES[] = {
    {"\u00a0", ' '},
    {"\u2002", ' '},
    {"\u2003", ' '},
    {"\u2009", ' '},
    {"\u200b", ' '},
    {"\u202f", ' '},
    {"\u3000", ' '},
    {"\ufeff", ' '},
    {"\u201c", '"'},
    {"\u201d", '"'},
    {"\u2018", '\''},
    {"\u2019", '\''},
    {"\u2010", '-'},
    {"\u2011", '-'},
    {"\u2013", '-'},
    {"\u2014", '-'},
    {"\u2212", '-'},
    // The same in Latin-1 and Windows-1252.
    {"\xa0", ' '},
    {"\x93", '"'},
    {"\x94", '"'},
    {"\x91", '\''},
    {"\x92", '\''},
    {"\x96", '-'},
    {"\x97", '-'},
};

typedef struct {
    char plain; // The first byte, unless the character is a lookalike.
    uint8_t length;
} Character;

static Character wide_character_at(const char *text) {
    for (size_t i = 0; i < COUNT_OF(LOOKALIKES); i++) {
        size_t length = strlen(LOOKALIKES[i].bytes);
        if (strncmp(text, LOOKALIKES[i].bytes, length) == 0) {
            return (Character){LOOKALIKES[i].plain, length};
        }
    }
    uint8_t length = 1;
    while ((uint8_t)text[0] >= 0xc2 && length < 4 && (text[length] & 0xc0) == 0x80) {
        length++;
    }
    return (Character){text[0], length};
}

static inline Character character_at(const char *text) {
    return LIKELY((uint8_t)text[0] < 0x80) ? (Character){text[0], 1} : wide_character_at(text);
}

static inline bool is_name_character(char c) {
    return (unsigned)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_' || c == '.' || c == '$' ||
           (uint8_t)c >= 0x80;
}

static inline bool ends_line(char c) {
    return c == '\n' || c == '\0';
}

size_t character_length(const char *text) {
    return character_at(text).length;
}

size_t name_length(const char *text) {
    for (const char *next = text;;) {
        Character character = character_at(next);
        if (!is_name_character(character.plain)) {
            return next - text;
        }
        next += character.length;
    }
}

Slice lower_case(Slice word, char lower[MAX_KEYWORD]) {
    size_t length = word.length <= MAX_KEYWORD ? word.length : 0;
    for (size_t i = 0; i < length; i++) {
        char c = word.start[i];
        lower[i] = (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
    }
    return (Slice){lower, length};
}

// ---- Tokens ----

// Curly quotes inside plain ones are just text, unless no plain one closes the literal.
static void lex_literal(const char *start, Token *token) {
    Character opener = character_at(start);
    Character closer = {0};
    const char *next = start + opener.length;
    const char *end = NULL;
    while (!ends_line(*next)) {
        Character character = character_at(next);
        bool is_escape = *next == '\\' && !ends_line(next[1]);
        bool is_quoted_quote = opener.plain == '\'' && next == start + 1 && next[1] == '\'';
        next += is_escape ? 2 : character.length;
        if (character.plain == opener.plain && !is_quoted_quote) {
            closer = character;
            end = next;
            if (next[-1] == opener.plain || *start != opener.plain) {
                break;
            }
        }
    }
    token->kind = opener.plain == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    token->text.length = (end ? end : next) - start;
    token->quote_length[0] = opener.length;
    token->quote_length[1] = closer.length;
    if (!end) {
        make_invalid(token, opener.plain == '"' ? "this string has no closing quote"
                                                : "this character has no closing quote");
    }
}

// GNU as needs no closing quote after a character, as in 'a.
static bool lex_open_character(const char *start, Token *token) {
    size_t length = start[1] == '\\' ? 3 : 2;
    if (ends_line(start[1]) || ends_line(start[length - 1]) || start[length] == '\'' ||
        (uint8_t)start[1] >= 0x80 || name_length(start + length) > 0) {
        return false;
    }
    token->kind = TOKEN_CHARACTER;
    token->text.length = length;
    token->quote_length[0] = 1;
    return true;
}

// MARS takes the line's last character for the closing quote, unless an escape has used it.
static void close_at_line_end(Token *token) {
    Slice text = token->text;
    token->kind = TOKEN_STRING;
    token->quote_length[1] = text.length > 1 && text.start[text.length - 2] != '\\';
}

// SPIM lets a string run on over several lines. A quote that was only forgotten is told from that
// by what follows the next one, which then opens another string and so does not end its line.
static void close_on_later_line(Assembler *assembler, Token *token) {
    Input *input = assembler->input;
    const char *next = token->text.start + token->text.length;
    while (next < input->end && *next != '"') {
        next += *next == '\\' ? 2 : 1;
    }
    const char *after = next < input->end ? next + 1 + strspn(next + 1, " \t") : NULL;
    if (!after || !(ends_line(*after) || (*after == '#' && after > next + 1))) {
        return;
    }
    warning_at(assembler, token->text, "this string runs on past the end of its line");
    token->kind = TOKEN_STRING;
    token->quote_length[1] = 1;
    token->text.length = next + 1 - token->text.start;
    for (const char *at = token->text.start; at < next; at++) {
        input->skipped_lines += *at == '\n';
    }
}

size_t literal_length(const char *text) {
    char first = character_at(text).plain;
    Token token = {0};
    if (first == '"' || first == '\'') {
        lex_literal(text, &token);
    }
    return token.text.length;
}

static void lex_mark(const char *start, Character first, Token *token) {
    static const char PAIRS[][3] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    token->kind = first.plain;
    token->text.length = first.length;
    if (first.plain == '(' || first.plain == ')' || first.plain == ':' || first.plain == '-') {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        if (start[0] == PAIRS[i][0] && start[1] == PAIRS[i][1]) {
            token->kind = TOKEN_SHIFT_LEFT + i;
            token->text.length = 2;
        }
    }
    if (start[0] == '<' && start[1] == '>') {
        token->kind = TOKEN_NOT_EQUAL;
        token->text.length = 2;
    }
    if (first.plain == '%' && (isalpha((uint8_t)start[1]) || start[1] == '_')) {
        token->kind = TOKEN_PERCENT_NAME;
        token->text.length += name_length(start + 1);
    } else if (!ispunct(first.plain)) {
        make_invalid(token, NULL);
    }
}

// SPIM needs no blank before a register, as in `li$v0`. Elsewhere a dollar sign is part of a name.
static size_t length_before_register(const Assembler *assembler, Slice name) {
    const char *end = name.start + name.length;
    const char *dollar = memchr(name.start + 1, '$', name.length - 1);
    bool is_first = assembler->tokens.count == 0 || array_last(&assembler->tokens)->kind == ':';
    if (!dollar || !is_first || *end == ':') {
        return name.length;
    }
    Slice head = {name.start, dollar - name.start};
    bool is_two_words = mnemonic_named(assembler->mnemonics, head) &&
                        register_parse((Slice){dollar, end - dollar}) != REGISTER_NONE;
    return is_two_words ? head.length : name.length;
}

// SPIM reads only the digits of `$f12.`, so programs for it have full stops in place of commas.
static Register register_named(Assembler *assembler, const Token *token) {
    Slice name = token->text;
    Register number = register_parse(name);
    if (number != REGISTER_NONE || name.start[name.length - 1] != '.') {
        return number;
    }
    number = register_parse((Slice){name.start, name.length - 1});
    if (number < REGISTER_F0 || number >= REGISTER_HI) {
        return REGISTER_NONE;
    }
    warning_at(assembler, token->place.start ? token->place : name,
               "this full stop was read as a comma");
    return number;
}

static void lex_token(Assembler *assembler, const char *start, Character first, Token *token) {
    token->text.start = start;
    bool is_plain = first.plain == *start;
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]) && !isalpha((uint8_t)start[2]))) {
        lex_number(assembler, start, token);
    } else if (is_name_character(first.plain)) {
        token->text.length = length_before_register(assembler, (Slice){start, name_length(start)});
        token->number = *start == '$' ? register_named(assembler, token) : REGISTER_NONE;
        token->kind = token->number == REGISTER_NONE ? TOKEN_NAME : TOKEN_REGISTER;
    } else if (*start == '\'' && assembler->syntax->has_gnu_expressions &&
               lex_open_character(start, token)) {
        is_plain = true;
    } else if (first.plain == '"' || first.plain == '\'') {
        lex_literal(start, token);
        is_plain &= token->quote_length[1] == 0 || start[token->text.length - 1] == first.plain;
        bool is_open = token->kind == TOKEN_INVALID && *start == '"';
        if (is_open && assembler->syntax->line_end_closes_string) {
            close_at_line_end(token);
        } else if (is_open && assembler->syntax->strings_span_lines && !token->place.start) {
            close_on_later_line(assembler, token);
        }
    } else {
        lex_mark(start, first, token);
    }
    if (!token->place.start) {
        token->place = token->text;
    }
    if (!is_plain) {
        warning_at(assembler, token->place, "this %s was read as a plain %c",
                   first.plain == '-' ? "dash" : "curly quote", first.plain);
    }
}

// ---- Statements ----

static const char *skip_block_comment(Input *input, const char *start) {
    const char *next = start + 2;
    for (; next < input->end && !(next[0] == '*' && next[1] == '/'); next++) {
        if (*next == '\n') {
            input->line++;
            input->line_start = next + 1;
        }
    }
    return next < input->end ? next + 2 : NULL;
}

const char *end_of_statement(Input *input, const char *next) {
    while (next && next < input->end && *next != ';' && !ends_line(*next)) {
        if (*next == '#' || (next[0] == '/' && next[1] == '/')) {
            next += strcspn(next, "\n");
        } else if (next[0] == '/' && next[1] == '*') {
            next = skip_block_comment(input, next);
        } else {
            size_t literal = literal_length(next);
            next += literal ? literal : character_length(next);
        }
    }
    return next && next < input->end ? next + 1 : input->end;
}

static const char *lex_text(Assembler *assembler, const char *next, Token token, unsigned depth);

// What follows .eqv is its definition, and is kept as written.
// So is the name of a register that is being given to another.
static bool is_in_definition(const Assembler *assembler, const Token *name, Slice replacement) {
    const Token *first = assembler->tokens.items;
    bool is_register = replacement.start[0] == '$';
    if (assembler->tokens.count == 0) {
        const char *after = name->text.start + name->text.length;
        return is_register && after[strspn(after, " \t")] == '=';
    }
    int place = first->text.start[0] == '.' ? place_among(first->text, ".eqv|.set|.equ") : -1;
    return place == 0 || (place > 0 && is_register && assembler->tokens.count == 1);
}

static bool replace_name(Assembler *assembler, const Token *name, unsigned depth) {
    uint32_t index = 0;
    if (!map_find(&assembler->replacement_names, name->text, &index) ||
        is_in_definition(assembler, name, assembler->replacements.items[index])) {
        return false;
    }
    Slice replacement = assembler->replacements.items[index];
    assembler->first_word = name->place;
    if (depth == MAX_INPUT_DEPTH) {
        limit_error(assembler,
                    "%s is defined in terms of itself, or passes the limit of %d .eqv names inside "
                    "one another",
                    shown(assembler, name->place), MAX_INPUT_DEPTH);
    } else if (spend_expansion(assembler, replacement.length)) {
        lex_text(assembler, replacement.start, *name, depth + 1);
    }
    return true;
}

// Appends tokens up to the end of the statement, and returns where that is. `token` tells what came
// before them, and, within a replacement, their place.
static const char *lex_text(Assembler *assembler, const char *next, Token token, unsigned depth) {
    while (!assembler->is_past_limit) {
        Character first = character_at(next);
        char c = first.plain;
        if (c == ' ' || c == '\t' || c == ',' || c == '\f' || c == '\v' || c == '\x1a') {
            token.after_space = true;
            if (c == ',') {
                token.extra_commas += token.after_comma;
                token.after_comma = true;
            }
            next += first.length;
            continue;
        }
        if (ends_line(c) || c == ';' || c == '#' || (c == '/' && next[1] == '/')) {
            break;
        }
        const char *after_comment = c == '/' && next[1] == '*' && depth == 0
                                        ? skip_block_comment(assembler->input, next)
                                        : next;
        if (!after_comment) {
            error_at(assembler, (Slice){0}, "the file ends inside a /* comment");
            return assembler->input->end;
        }
        if (after_comment != next) {
            next = after_comment;
            token.after_space = true;
            continue;
        }
        if (assembler->tokens.count == MAX_STATEMENT_TOKENS) {
            assembler->first_word = assembler->tokens.items[0].place;
            limit_error(assembler, "this line passes the limit of %d names, numbers and signs",
                        MAX_STATEMENT_TOKENS);
            break;
        }
        lex_token(assembler, next, first, &token);
        next += token.text.length;
        if (token.kind != TOKEN_NAME || assembler->replacements.count == 0 ||
            !replace_name(assembler, &token, depth)) {
            array_push(&assembler->tokens, token);
        }
        token = (Token){.place.start = depth ? token.place.start : NULL,
                        .place.length = token.place.length};
    }
    return next;
}

void lex_statement(Assembler *assembler) {
    Input *input = assembler->input;
    input->follows_semicolon = input->line_start && input->next[-1] == ';';
    if (!input->follows_semicolon) {
        input->line_start = input->next;
        input->line += 1 + input->skipped_lines;
        input->skipped_lines = 0;
        if (UNLIKELY(assembler->has_line_markers)) {
            follow_line_marker(assembler, input, input->next);
        }
    }
    assembler->tokens.count = 0;
    const char *end = lex_text(assembler, input->next, (Token){0}, 0);
    Slice last = assembler->tokens.count ? array_last(&assembler->tokens)->place : (Slice){end, 0};
    array_push(&assembler->tokens,
               (Token){.text = {end, 0}, .place = {last.start + last.length, 0}});
    assembler->token = assembler->tokens.items;
    if (end < input->end && *end != ';' && *end != '\n') {
        end += strcspn(end, "\n");
    }
    input->next = end < input->end ? end + 1 : input->end;
}
