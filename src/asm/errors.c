// Reports errors at a place in the source. What goes wrong inside a macro is blamed on the line
// that used it, with a note that shows the line of the macro.

#include "asm/assembler.h"

enum { LONGEST_SHOWN = 60 };

static Position line_of(const Assembler *assembler, const Input *input) {
    return (Position){.file = assembler->object->files.items[input->file], .line = input->line};
}

Position position_at(const Assembler *assembler, Slice place) {
    const Input *input = assembler->input;
    if (input->user) {
        return line_of(assembler, input->user);
    }
    Position position = line_of(assembler, input);
    // After cpp, the columns are no longer those of the line that is shown.
    if (place.start >= input->line_start && !assembler->has_line_markers) {
        position.column = place.start - input->line_start + 1;
        position.length = place.length ? place.length : 1;
    }
    return position;
}

static void report_list_at(Assembler *assembler, Severity severity, Slice place, const char *format,
                           va_list arguments) {
    report_v(&assembler->diagnostics, severity, NULL, position_at(assembler, place), format,
             arguments);
    for (const Input *input = assembler->input; input; input = input->outer) {
        if (input->macro) {
            report_note_at(&assembler->diagnostics, line_of(assembler, assembler->input),
                           "in this line of the macro %s", input->macro);
            break;
        }
    }
}

bool error_at(Assembler *assembler, Slice place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list_at(assembler, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    // The first pass reads on, since a definition further down may mend the error.
    bool may_be_mended = assembler->has_looked_ahead && !assembler->previous;
    assembler->is_stopped |= assembler->syntax->runs_despite_errors && !may_be_mended;
    return false;
}

void warning_at(Assembler *assembler, Slice place, const char *format, ...) {
    if (!assembler->syntax->withholds_warnings) {
        va_list arguments;
        va_start(arguments, format);
        report_list_at(assembler, SEVERITY_WARNING, place, format, arguments);
        va_end(arguments);
    }
}

void report_at(Assembler *assembler, Severity severity, Slice place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list_at(assembler, severity, place, format, arguments);
    va_end(arguments);
}

void syntax_warning_at(Assembler *assembler, Slice place, const char *format) {
    if (format) {
        report_at(assembler, SEVERITY_WARNING, place, format, shown(assembler, place));
    }
}

bool limit_error(Assembler *assembler, const char *format, ...) {
    if (!assembler->is_past_limit) {
        va_list arguments;
        va_start(arguments, format);
        report_list_at(assembler, SEVERITY_ERROR, assembler->first_word, format, arguments);
        va_end(arguments);
    }
    assembler->is_stopped = assembler->is_past_limit = true;
    return false;
}

const char *shown(Assembler *assembler, Slice text) {
    if (assembler->diagnostics.error_count > MAX_DIAGNOSTICS) {
        return ""; // It will not be kept.
    }
    bool is_long = text.length > LONGEST_SHOWN;
    return arena_format(&assembler->arena, "%.*s%s", is_long ? LONGEST_SHOWN : (int)text.length,
                        text.start, is_long ? "..." : "");
}

bool expected(Assembler *assembler, const char *what) {
    const Token *token = assembler->token;
    if (token->kind == TOKEN_END) {
        return error_at(assembler, token->place, "expected %s before the end of the line", what);
    }
    if (token->kind != TOKEN_INVALID) {
        return error_at(assembler, token->place, "expected %s, but found %s", what,
                        shown(assembler, token->text));
    }
    if (token->problem) {
        return error_at(assembler, token->place, "%s", token->problem);
    }
    if (token->text.start[0] == '\033') {
        return error_at(assembler, token->place,
                        "this is a terminal's colour code; copy the program again as plain text");
    }
    return error_at(assembler, token->place, "the character with code 0x%02x has no meaning here",
                    (unsigned char)token->text.start[0]);
}

void note_suggestion(Assembler *assembler, const Suggestion *suggestion) {
    if (suggestion->best) {
        report_note(&assembler->diagnostics, "did you mean %s?", suggestion->best);
    }
}

static const char *family_of(Slice name) {
    size_t letters = name.length > 1 && name.start[1] > '9';
    if (name.length <= 1 + letters || name.start[1 + letters] < '0' ||
        name.start[1 + letters] > '9') {
        return NULL;
    }
    switch (letters ? name.start[1] : '0') {
    case '0':
        return "the numbered registers are $0 to $31";
    case 't':
        return "the temporaries are $t0 to $t9";
    case 's':
        return "the saved registers are $s0 to $s7";
    case 'a':
        return "the argument registers are $a0 to $a3";
    case 'v':
        return "the result registers are $v0 and $v1";
    case 'f':
        return "the floating-point registers are $f0 to $f31";
    case 'r':
        return "a register's number is written without the r, as in $8";
    default:
        return NULL;
    }
}

bool unknown_register(Assembler *assembler, const Token *token) {
    error_at(assembler, token->place, "no register is called %s", shown(assembler, token->text));
    if (family_of(token->text)) {
        report_note(&assembler->diagnostics, "%s", family_of(token->text));
        return false;
    }
    Suggestion suggestion = {.misspelt = token->text};
    for (Register number = 0; number < REGISTER_HI; number++) {
        suggestion_offer(&suggestion, register_name(number));
    }
    note_suggestion(assembler, &suggestion);
    return false;
}
