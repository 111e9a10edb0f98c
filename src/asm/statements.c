// Reads text one statement at a time, and tells what kind each is: labels, then a constant's
// definition, a directive, a macro, an instruction, or more values for the list on the line above.

#include "asm/pseudo.h"

bool skip_statement(Assembler *assembler) {
    assembler->token = array_last(&assembler->tokens);
    return true;
}

// `.data:` is a common slip that MARS forgives.
static bool is_section_with_colon(Slice name) {
    return name.start[0] == '.' && (slice_is(name, ".data") || slice_is(name, ".text") ||
                                    slice_is(name, ".kdata") || slice_is(name, ".ktext"));
}

bool at_label(const Assembler *assembler) {
    const Token *token = assembler->token;
    return (token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER) && token[1].kind == ':' &&
           !is_section_with_colon(token->text);
}

static bool take_labels(Assembler *assembler) {
    for (; at_label(assembler); assembler->token += 2) {
        bool is_skipped = assembler->section == SKIPPED_SECTION || !is_active(assembler);
        if (!is_skipped && !define_label(assembler, assembler->token) &&
            assembler->syntax->runs_despite_errors) {
            return false;
        }
    }
    return true;
}

static const Mnemonic *find_mnemonic_in_any_case(Assembler *assembler, Slice word) {
    const Mnemonic *mnemonic = mnemonic_named(assembler->mnemonics, word);
    if (!mnemonic) {
        char lower[MAX_KEYWORD];
        mnemonic = mnemonic_named(assembler->mnemonics, lower_case(word, lower));
        if (mnemonic && !mnemonic->is_extension) {
            note_evidence(assembler, DIALECT_MARS);
        }
    }
    return mnemonic;
}

// A misspelt instruction or directive is not taken for a list of labels.
static bool continues_list(Assembler *assembler) {
    const Token *first = assembler->token;
    const Section *section = current_section(assembler);
    if (section_is_code(section)) {
        return assembler->list && assembler->list_end == section->size &&
               (first->kind == TOKEN_NUMBER || first->kind == '-');
    }
    if (first->kind != TOKEN_NAME) {
        return assembler->list || first->kind == TOKEN_NUMBER || first->kind == '-';
    }
    return assembler->list && !lacks_colon(assembler) &&
           find_definition(assembler, symbol_named(assembler, first->text));
}

static bool assemble_statement(Assembler *assembler) {
    const Token *first = assembler->token;
    bool is_name = first->kind == TOKEN_NAME;
    bool is_assignment = is_name && first[1].kind == '=';
    if (is_name && first->text.start[0] == '.' && !is_assignment) {
        return try_macro(assembler, false) || assemble_directive(assembler);
    }
    if (assembler->section == SKIPPED_SECTION || !is_active(assembler)) {
        return skip_statement(assembler);
    }
    if (is_assignment) {
        assembler->token += 2;
        return define_constant(assembler, first);
    }
    const Mnemonic *mnemonic = is_name ? find_mnemonic_in_any_case(assembler, first->text) : NULL;
    if (is_name && try_macro(assembler, mnemonic && !mnemonic->is_extension)) {
        return true;
    }
    if (mnemonic && (!mnemonic->is_extension || uses_extension(assembler, mnemonic))) {
        return assemble_instruction(assembler, mnemonic);
    }
    if (continues_list(assembler)) {
        return continue_list(assembler);
    }
    return is_name ? unknown_word(assembler)
                   : expected(assembler, "a label, an instruction or a directive");
}

// The line table gives a macro's code to the line that used it. A breakpoint needs the other view.
static void assemble_and_note(Assembler *assembler, const Input *input) {
    int32_t index = assembler->section;
    bool is_noted = input->outer && index >= 0 && section_is_code(current_section(assembler));
    Line line = {is_noted ? align_up(current_section(assembler)->size, 4) : 0, input->file,
                 input->line};
    if (assemble_statement(assembler) && !at_end(assembler)) {
        expected(assembler, "the end of the line");
    }
    if (is_noted && assembler->object->sections.items[index].size > line.offset) {
        array_push(&assembler->object->sections.items[index].expanded_lines, line);
    }
}

bool read_input(Assembler *assembler, Slice text, uint32_t file, uint32_t line, const char *macro) {
    Input *outer = assembler->input;
    Input input = {.next = text.start,
                   .end = text.start + text.length,
                   .file = file,
                   .line = line - 1,
                   .macro = macro,
                   .outer = outer};
    if (outer) {
        input.depth = outer->depth + 1;
        input.user = outer->user ? outer->user : macro ? outer : NULL;
    }
    if (input.depth > MAX_INPUT_DEPTH) {
        return limit_error(assembler,
                           "%s%s uses itself, or passes the limit of %d macros and includes inside "
                           "one another",
                           macro ? "the macro " : "",
                           macro ? macro : assembler->object->files.items[file], MAX_INPUT_DEPTH);
    }
    Slice first_word = assembler->first_word;
    assembler->input = &input;
    size_t open_conditionals = assembler->conditionals.count;
    while (input.next < input.end && !assembler->is_stopped && !input.is_left) {
        lex_statement(assembler);
        if (assembler->is_stopped || !take_labels(assembler) || at_end(assembler)) {
            continue;
        }
        assembler->first_word = assembler->token->place;
        assemble_and_note(assembler, &input);
    }
    if (input.is_left && assembler->conditionals.count > open_conditionals) {
        assembler->conditionals.count = open_conditionals;
    }
    assembler->input = outer;
    assembler->first_word = first_word;
    // The tokens of the statement that led here are gone, and it is finished.
    assembler->tokens.count = 0;
    array_push(&assembler->tokens, (Token){.kind = TOKEN_END});
    return skip_statement(assembler) && !assembler->is_stopped;
}

bool read_file(Assembler *assembler, Source *file) {
    return read_input(assembler, (Slice){file->bytes, file->length},
                      object_add_file(assembler->object, file->name), 1, NULL);
}
