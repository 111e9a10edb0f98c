// Says what is wrong with an instruction that cannot be assembled, and what was probably meant.
// A guess is tested by trying it: "operand 2 must be a register" is said only if the instruction
// does assemble with a register there.

#include "asm/pseudo.h"

// ---- Operands that do not fit ----

void note_forms(Assembler *assembler, const Mnemonic *mnemonic) {
    Buffer *text = &assembler->scratch;
    text->length = 0;
    if (mnemonic->operation != OP_INVALID) {
        operation_format_syntax(text, mnemonic->operation);
    }
    Pseudoinstruction forms[MAX_DESCRIBED_FORMS];
    size_t count = describe_forms(mnemonic, assembler->conditions, &assembler->arena, forms);
    for (size_t i = 0; i < count && !assembler->options->bare; i++) {
        const char *form =
            arena_format(&assembler->arena, "%s %s", forms[i].mnemonic, forms[i].operands);
        if (!strstr(buffer_text(text), form)) {
            buffer_format(text, "%s%s", text->length ? "; " : "", form);
        }
    }
    report_note(&assembler->diagnostics, "%s: %s",
                strchr(buffer_text(text), ';') ? "its forms are" : "its form is",
                buffer_text(text));
}

static bool fits_with(Assembler *assembler, const Mnemonic *mnemonic, Arguments arguments,
                      unsigned index, Argument replacement) {
    arguments.items[index] = replacement;
    return takes_arguments(assembler, mnemonic, &arguments);
}

static void note_wanted_operand(Assembler *assembler, const Mnemonic *mnemonic,
                                const Arguments *arguments, unsigned index) {
    static const struct {
        Argument example;
        const char *description;
    } KINDS[] = {
        {{ARGUMENT_VALUE, REGISTER_SP, .value = {0}}, "an address, such as 0($t0) or a label"},
        {{ARGUMENT_REGISTER, REGISTER_V0, .value = {0}}, "a general register, such as $t0"},
        {{ARGUMENT_REGISTER, REGISTER_F0, .value = {0}}, "a floating-point register, such as $f0"},
    };
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (fits_with(assembler, mnemonic, *arguments, index, KINDS[i].example)) {
            report_note(&assembler->diagnostics, "operand %u can be %s", index + 1,
                        KINDS[i].description);
            return;
        }
    }
}

bool report_mismatch(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments,
                     const Slice *places, unsigned taken) {
    const char *name = shown(assembler, mnemonic->name);
    const Value *value = &arguments->items[taken].value;
    if (taken == arguments->count) {
        error_at(assembler, assembler->first_word, "%s needs more operands", name);
    } else if (arguments->items[taken].kind == ARGUMENT_VALUE && value->has_symbol &&
               !find_definition(assembler, value->symbol)) {
        Token word = {.text = slice_of(symbol_at(assembler, value->symbol)->name),
                      .place = places[taken]};
        if (word.text.start[0] == '$') {
            return unknown_register(assembler, &word);
        }
        undefined_name(assembler, word.place, value->symbol);
    } else {
        error_at(assembler, places[taken], "%s cannot take %s as operand %u", name,
                 shown(assembler, places[taken]), taken + 1);
        note_wanted_operand(assembler, mnemonic, arguments, taken);
    }
    if (!assembler->diagnostics.dropping) {
        note_forms(assembler, mnemonic);
    }
    return false;
}

// ---- Words that are not instructions ----

// Of several mnemonics that are as near to a misspelt one, a student means the first of these.
static const char *const COMMONEST[] = {
    "li",   "la",   "lw",  "sw",   "add",  "addi", "move", "syscall", "j",     "jal",  "jr",
    "beq",  "bne",  "sub", "mul",  "div",  "lb",   "sb",   "blt",     "bgt",   "ble",  "bge",
    "beqz", "bnez", "sll", "srl",  "slt",  "and",  "or",   "addu",    "addiu", "mflo", "mfhi",
    "mult", "andi", "ori", "slti", "bgtz", "blez", "bltz", "bgez",    "lbu",   "l.s",  "l.d"};

// Words from other processors, and those that students expect MIPS to have.
static const struct {
    const char *words, *meant;
} EXPECTED_WORDS[] = {
    {"mov|mv|copy", "move, li or la"},
    {"load|ldr|ldw", "lw"},
    {"store|str|stw", "sw"},
    {"lea", "la"},
    {"jmp|jump|goto", "j"},
    {"call|bl", "jal"},
    {"ret|return", "jr $ra"},
    {"ecall|svc|swi", "syscall"},
    {"je", "beq"},
    {"jne", "bne"},
    {"jz|bz", "beqz"},
    {"jnz|bnz", "bnez"},
    {"cmp", "a branch that compares, such as beq or blt"},
    {"inc|dec", "addi, with 1 or -1"},
    {"muli|multi|imul", "mul"},
    {"divi|idiv", "div"},
    {"shl|lsl|slli", "sll"},
    {"shr|lsr|srli", "srl"},
    {"sar|asr|srai", "sra"},
    // The drop-ins do not have these.
    {"mod", "rem"},
    {"push", "addi $sp, $sp, -4 and then sw"},
    {"pop", "lw and then addi $sp, $sp, 4"},
};

static const char *meaning_of_expected_word(Slice word) {
    for (size_t i = 0; i < COUNT_OF(EXPECTED_WORDS); i++) {
        if (place_among(word, EXPECTED_WORDS[i].words) >= 0) {
            return EXPECTED_WORDS[i].meant;
        }
    }
    return NULL;
}

// Parses the operands after the next token, and reports nothing about them.
static bool peek_at_arguments(Assembler *assembler, Arguments *arguments) {
    Slice places[MAX_ARGUMENTS];
    Diagnostics reported = assembler->diagnostics;
    const Token *word = assembler->token++;
    assembler->diagnostics = (Diagnostics){0};
    bool is_parsed = parse_arguments(assembler, arguments, places);
    diagnostics_free(&assembler->diagnostics);
    assembler->diagnostics = reported;
    assembler->token = word;
    return is_parsed;
}

// An extension is offered only to a program that already uses some.
static bool is_worth_offering(Assembler *assembler, const char *name, const Arguments *arguments) {
    const Mnemonic *mnemonic = mnemonic_named(assembler->mnemonics, slice_of(name));
    unsigned conditions = assembler->conditions;
    if (assembler->extension_uses.count == 0) {
        if (mnemonic->is_extension) {
            return false;
        }
        assembler->conditions &= ~IF_EXTENDED;
    }
    bool fits = !arguments || takes_arguments(assembler, mnemonic, arguments);
    assembler->conditions = conditions;
    return fits;
}

void suggest_mnemonics(Assembler *assembler, const Arguments *arguments, Suggestion *suggestion) {
    for (size_t i = 0;; i++) {
        const char *name =
            i < COUNT_OF(COMMONEST) ? COMMONEST[i] : mnemonic_at(i - COUNT_OF(COMMONEST));
        if (!name) {
            return;
        }
        Suggestion trial = *suggestion;
        suggestion_offer(&trial, name);
        if (trial.best == name && (!assembler || is_worth_offering(assembler, name, arguments))) {
            *suggestion = trial;
        }
    }
}

static Suggestion guess_word(Assembler *assembler, Slice word) {
    Suggestion suggestion = {.misspelt = word};
    Arguments arguments;
    suggest_macros(assembler, &suggestion);
    if (!suggestion.best && meaning_of_expected_word(word)) {
        suggestion.best = meaning_of_expected_word(word);
        return suggestion;
    }
    // Peeking adds the names that it meets to the object, which must not then be used.
    if (!assembler->syntax->runs_despite_errors && peek_at_arguments(assembler, &arguments)) {
        suggest_mnemonics(assembler, &arguments, &suggestion);
    }
    suggest_directives(&suggestion);
    suggest_mnemonics(assembler, NULL, &suggestion);
    return suggestion;
}

bool lacks_colon(Assembler *assembler) {
    const Token *second = assembler->token + 1;
    if (second->kind != TOKEN_NAME) {
        return false;
    }
    const Mnemonic *mnemonic = mnemonic_named(assembler->mnemonics, second->text);
    return directive_named(second->text) ||
           (mnemonic && (!mnemonic->is_extension || second[1].kind == TOKEN_REGISTER));
}

bool unknown_word(Assembler *assembler) {
    const Token *word = assembler->token;
    const char *name = shown(assembler, word->text);
    if (name[0] == '$') {
        return expected(assembler, "an instruction");
    }
    bool will_be_shown = assembler->diagnostics.error_count < MAX_DIAGNOSTICS;
    if (will_be_shown && is_unsupported_mnemonic(word->text)) {
        return error_at(assembler, word->place, "the vector instruction %s is not supported", name);
    }
    error_at(assembler, word->place, "there is no instruction or macro called %s", name);
    if (!will_be_shown) {
        return false;
    }
    Suggestion suggestion = guess_word(assembler, word->text);
    if (assembler->input->follows_semicolon) {
        report_note(&assembler->diagnostics,
                    "a semicolon starts another statement; a comment starts with #");
    } else if (lacks_colon(assembler) || (!suggestion.best && word[1].kind == TOKEN_END)) {
        report_note(&assembler->diagnostics, "a label ends with a colon, as in %s:", name);
        return false;
    }
    note_suggestion(assembler, &suggestion);
    return false;
}
