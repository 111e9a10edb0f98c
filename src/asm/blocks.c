// Blocks of statements that are read later or more than once: the body of a macro, a .rept, an .irp
// or an .irpc. A block may start and end in the middle of a line, as it does when cpp wrote it.

#include "asm/macros.h"

Slice first_name(const char *text) {
    while (*text && !strchr("\n;#/\"'", *text) && name_length(text) == 0) {
        text += character_length(text);
    }
    return (Slice){text, name_length(text)};
}

bool is_label(Slice name) {
    const char *after = name.start + name.length;
    return name.length > 0 && after[strspn(after, " \t")] == ':';
}

// Moves to the next statement, and returns its first word after any labels.
static Slice pass_statement(Assembler *assembler, Input *input) {
    const char *start = input->next;
    if (start[-1] != ';') {
        input->line++;
        input->line_start = start;
        if (assembler->has_line_markers) {
            follow_line_marker(assembler, input, start);
        }
    }
    input->next = end_of_statement(input, start);
    Slice word = first_name(start);
    while (is_label(word)) {
        word = first_name(word.start + word.length);
    }
    return word;
}

const Directive *take_block(Assembler *assembler, const Directive *opener, Block *block) {
    Input rest = *assembler->input;
    bool is_mid_line = rest.next[-1] == ';';
    *block = (Block){{rest.next, 0}, rest.file, rest.line + !is_mid_line};
    for (unsigned depth = 0; rest.next < rest.end;) {
        Slice word = pass_statement(assembler, &rest);
        const Directive *directive = word.start[0] == '.' ? directive_named(word) : NULL;
        if (!directive || !(directive->flags & IS_BLOCK) || directive->detail != opener->detail) {
            continue;
        }
        if (directive->handler != unopened_end) {
            depth++;
        } else if (depth-- == 0) {
            block->text.length = word.start - block->text.start;
            block->text = keep(assembler, block->text);
            *assembler->input = rest;
            return directive;
        }
    }
    error_at(assembler, assembler->first_word, "this %s has no %s", opener->help.name,
             opener->handler == define_macro ? ".end_macro" : ".endr");
    assembler->input->next = rest.end;
    return NULL;
}

bool unopened_end(Assembler *assembler, const Directive *directive) {
    bool is_ignored_by_spim = strcmp(directive->help.name, ".endr") == 0;
    return is_ignored_by_spim || error_at(assembler, assembler->first_word, "this %s has no .macro",
                                          directive->help.name);
}

// ---- Repetition ----

// The input stays at the opening directive while the block is read, so that a limit is blamed on
// that. `after` is where it goes on.
static bool take_repeated_block(Assembler *assembler, const Directive *opener, Block *block,
                                Input *after) {
    Input start = *assembler->input;
    if (!take_block(assembler, opener, block)) {
        return false;
    }
    *after = *assembler->input;
    *assembler->input = start;
    return true;
}

static bool goes_on(const Assembler *assembler) {
    return !assembler->is_stopped && !assembler->input->is_left;
}

static void go_past_block(Assembler *assembler, Input after) {
    after.is_left = assembler->input->is_left;
    *assembler->input = after;
}

bool repeat_block(Assembler *assembler, const Directive *directive) {
    int64_t count = 0;
    bool has_count = parse_number(assembler, &count);
    Block block;
    Input after;
    if (!take_repeated_block(assembler, directive, &block, &after)) {
        return false;
    }
    for (; has_count && count > 0 && goes_on(assembler) &&
           spend_expansion(assembler, block.text.length);
         count--) {
        read_input(assembler, block.text, block.file, block.line, NULL);
    }
    go_past_block(assembler, after);
    return has_count;
}

typedef Array(Slice) Values;

static void take_values(Assembler *assembler, bool are_characters, Values *values) {
    const Token *end = array_last(&assembler->tokens);
    Buffer *text = &assembler->scratch;
    while (!at_end(assembler)) {
        bool is_quoted = assembler->token->kind == TOKEN_STRING;
        text->length = 0;
        take_text(assembler, end_of_argument(assembler->token, end), text);
        Slice value = keep(assembler, (Slice){text->bytes, text->length});
        for (size_t i = is_quoted; are_characters && i + is_quoted < value.length; i++) {
            array_push(values, (Slice){value.start + i, 1});
        }
        if (!are_characters) {
            array_push(values, value);
        }
    }
    if (values->count == 0) {
        array_push(values, slice_of(""));
    }
}

// The block is a macro with one parameter, which is used once for each value.
static bool repeat_for_each(Assembler *assembler, const Directive *directive, bool are_characters) {
    const Token *name = NULL;
    bool has_name = take_name(assembler, &name);
    MacroParameter parameter = {.name = keep(assembler, name->text), .fallback = slice_of("")};
    Macro macro = {.is_gnu = true, .parameter_count = 1, .parameters = &parameter};
    Values values = {0};
    take_values(assembler, are_characters, &values);
    Input after;
    bool has_block = take_repeated_block(assembler, directive, &macro.body, &after);
    if (has_block) {
        for (size_t i = 0; has_name && i < values.count && goes_on(assembler); i++) {
            expand_macro(assembler, &macro, &values.items[i]);
        }
        go_past_block(assembler, after);
    }
    array_free(&values);
    return has_name && has_block;
}

bool repeat_for_values(Assembler *assembler, const Directive *directive) {
    return repeat_for_each(assembler, directive, false);
}

bool repeat_for_characters(Assembler *assembler, const Directive *directive) {
    return repeat_for_each(assembler, directive, true);
}

// This ends the innermost macro, with any repetition that it is in the middle of.
bool leave_block(Assembler *assembler, const Directive *directive) {
    if (!assembler->input->user) {
        return error_at(assembler, assembler->first_word, "this %s is not inside a macro",
                        directive->help.name);
    }
    for (Input *input = assembler->input;; input = input->outer) {
        input->is_left = true;
        if (input->macro) {
            return true;
        }
    }
}
