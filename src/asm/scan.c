// Runs the lexer alone over a text, for an editor, and says what part each word plays.

#include "asm/pseudo.h"

typedef struct {
    Lexemes *lexemes;
    const char *line_start, *counted; // The lines before `counted` have been counted.
    uint32_t line;
} Scanner;

static void add_lexeme(Scanner *scanner, Slice text, LexemeKind kind, bool starts_statement) {
    for (; scanner->counted < text.start; scanner->counted++) {
        if (*scanner->counted == '\n') {
            scanner->line++;
            scanner->line_start = scanner->counted + 1;
        }
    }
    uint32_t column = text.start - scanner->line_start + 1;
    array_push(scanner->lexemes, (Lexeme){text, scanner->line, column, kind, starts_statement});
}

static LexemeKind kind_of_name(const Token *first, const Token *token) {
    if (token == first) {
        return token[1].kind == '=' ? LEXEME_NAME : LEXEME_OPERATION;
    }
    if (token[-1].kind == '\\' && !token->after_space) {
        return LEXEME_PARAMETER;
    }
    int directive =
        first->text.start[0] == '.' ? place_among(first->text, ".macro|.set|.section") : -1;
    if (directive == 0) {
        return token == first + 1 ? LEXEME_OPERATION : LEXEME_PARAMETER;
    }
    bool is_keyword =
        token[-1].kind == '@' || directive == 2 || (directive == 1 && first[2].kind == TOKEN_END);
    return is_keyword ? LEXEME_OTHER : LEXEME_NAME;
}

static LexemeKind kind_of(const Token *first, const Token *token) {
    switch (token->kind) {
    case TOKEN_NAME:
        return kind_of_name(first, token);
    case TOKEN_PERCENT_NAME:
        return LEXEME_PARAMETER;
    case TOKEN_NUMBERED_LABEL:
        return LEXEME_NUMBERED_LABEL;
    case TOKEN_REGISTER:
        return LEXEME_REGISTER;
    case TOKEN_STRING:
    case TOKEN_CHARACTER:
        return LEXEME_LITERAL;
    case TOKEN_INVALID:
        return LEXEME_INVALID;
    default:
        return LEXEME_OTHER;
    }
}

static void scan_statement(Scanner *scanner, Assembler *assembler) {
    for (; at_label(assembler); assembler->token += 2) {
        add_lexeme(scanner, assembler->token[0].text, LEXEME_LABEL, false);
        add_lexeme(scanner, assembler->token[1].text, LEXEME_OTHER, false);
    }
    const Token *first = assembler->token;
    const Token *token = first;
    for (; token->kind != TOKEN_END; token++) {
        add_lexeme(scanner, token->text, kind_of(first, token), token == first);
    }
    const char *end = token->text.start;
    if (end < assembler->input->end && (*end == '#' || *end == '/')) {
        add_lexeme(scanner, (Slice){end, strcspn(end, "\n")}, LEXEME_COMMENT, false);
    }
}

void scan_text(Slice text, Lexemes *lexemes) {
    Input input = {.next = text.start, .end = text.start + text.length};
    Assembler assembler = {.options = &(AssemblyOptions){.has_dialect = true},
                           .syntax = syntax_for(DIALECT_SPIM),
                           .mnemonics = mnemonics_without_gnu(),
                           .object = object_new("", OBJECT_RELOCATABLE),
                           .input = &input};
    Scanner scanner = {lexemes, text.start, text.start, 1};
    object_add_file(assembler.object, "");
    while (input.next < input.end && !assembler.is_stopped) {
        lex_statement(&assembler);
        scan_statement(&scanner, &assembler);
    }
    mnemonics_free(assembler.mnemonics);
    object_free(assembler.object);
    diagnostics_free(&assembler.diagnostics);
    arena_free(&assembler.arena);
    array_free(&assembler.tokens);
}
