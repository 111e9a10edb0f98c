// The directives that store nothing: those that describe the file or a symbol, or set a mode.

#include "asm/directives.h"
#include "asm/pseudo.h"

bool take_name(Assembler *assembler, const Token **name) {
    *name = assembler->token;
    return accept(assembler, TOKEN_NAME) || expected(assembler, "a name");
}

bool ignore_directive(Assembler *assembler, const Directive *directive) {
    (void)directive;
    return skip_statement(assembler);
}

// ---- What the code was compiled for ----

static bool is_release_6(Slice word) {
    return place_among(word, "mips32r6|mips64r6") >= 0;
}

// The errors that would follow have this one cause, so the rest of the file is not read.
static bool refuse_instruction_set(Assembler *assembler, const Token *word) {
    error_at(assembler, word->place, "%s",
             is_release_6(word->text)
                 ? "hilo does not have MIPS release 6; compile with -march=mips32r2"
                 : "hilo does not have the compressed instruction sets; compile with -mno-mips16 "
                   "-mno-micromips");
    assembler->is_stopped = true;
    return false;
}

// `.module fp=64` and `.nan 2008` ask for floating point that hilo's machine does not have.
bool describe_module(Assembler *assembler, const Directive *directive) {
    Needs *needs = &assembler->object->needs;
    for (const Token *token = assembler->token; token->kind != TOKEN_END; token++) {
        if (slice_is(token->text, "64") || slice_is(token->text, "2008")) {
            needs->other_fpu = true;
        } else if (slice_is(token->text, "softfloat")) {
            needs->float_abi = FLOAT_ABI_SOFT;
        } else if (slice_is(token->text, "singlefloat")) {
            needs->float_abi = FLOAT_ABI_SINGLE;
        } else if (is_release_6(token->text)) {
            return refuse_instruction_set(assembler, token);
        }
    }
    return ignore_directive(assembler, directive);
}

bool set_attribute(Assembler *assembler, const Directive *directive) {
    enum { TAG_FP_ABI = 4 };
    const Token *tag = assembler->token;
    if (tag->kind == TOKEN_NUMBER && tag->number == TAG_FP_ABI && tag[1].kind == TOKEN_NUMBER) {
        needs_add_fp_abi(&assembler->object->needs, tag[1].number);
    }
    return ignore_directive(assembler, directive);
}

// ---- Messages ----

// The directive's detail is the Severity.
bool report_message(Assembler *assembler, const Directive *directive) {
    Buffer *text = &assembler->scratch;
    text->length = 0;
    if (assembler->token->kind == TOKEN_STRING) {
        decode_string(assembler, assembler->token++, text);
    } else {
        buffer_format(text, "assembly has reached %s", directive->help.name);
    }
    if (directive->detail == SEVERITY_ERROR) {
        return error_at(assembler, assembler->first_word, "%s", buffer_text(text));
    }
    warning_at(assembler, assembler->first_word, "%s", buffer_text(text));
    return true;
}

// ---- Symbols ----

// The directive's detail is the Binding.
bool bind_names(Assembler *assembler, const Directive *directive) {
    const Token *name = NULL;
    do {
        if (name && directive->detail == BINDING_GLOBAL) {
            note_evidence(assembler, DIALECT_MARS);
        }
        if (!take_name(assembler, &name)) {
            return false;
        }
        uint32_t index = symbol_named(assembler, name->text);
        Symbol *symbol = symbol_at(assembler, index);
        if (symbol->binding != BINDING_WEAK) {
            symbol->binding = directive->detail;
        }
        assembler->symbols.items[index].is_local = directive->detail == BINDING_LOCAL;
    } while (!at_end(assembler));
    return true;
}

bool set_type(Assembler *assembler, const Directive *directive) {
    const Token *name = NULL;
    if (!take_name(assembler, &name)) {
        return false;
    }
    skip_statement(assembler);
    Slice type = assembler->token[-1].text;
    Symbol *symbol = symbol_at(assembler, symbol_named(assembler, name->text));
    if (directive->detail == SYMBOL_FUNCTION || slice_find(type, "function") ||
        slice_is(type, "STT_FUNC")) {
        symbol->type = SYMBOL_FUNCTION;
    } else if (slice_find(type, "object") || slice_is(type, "STT_OBJECT")) {
        symbol->type = SYMBOL_VARIABLE;
    }
    return true;
}

bool set_size(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    int64_t size = 0;
    if (!take_name(assembler, &name) || !parse_number(assembler, &size)) {
        return false;
    }
    symbol_at(assembler, symbol_named(assembler, name->text))->size = size;
    return true;
}

bool set_constant(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    if (!take_name(assembler, &name)) {
        return false;
    }
    accept(assembler, '=');
    return define_constant(assembler, name);
}

bool set_label(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    return take_name(assembler, &name) && define_label(assembler, name);
}

// Saturn's .entry. Every program starts at __start if it has one.
bool set_entry(Assembler *assembler, const Directive *directive) {
    (void)directive;
    Token name = {.kind = TOKEN_NAME, .text = slice_of("__start"), .place = assembler->first_word};
    if (slices_equal(assembler->token->text, name.text)) {
        return skip_statement(assembler);
    }
    uint32_t index = symbol_named(assembler, name.text);
    symbol_at(assembler, index)->binding = BINDING_GLOBAL;
    return define_constant(assembler, &name);
}

// ---- Modes ----

// clang writes `.set alias, function` at the end of the file, among the debug sections.
static bool is_alias(const Assembler *assembler, const Token *word) {
    uint32_t index = 0;
    return word[0].kind == TOKEN_NAME && word[1].kind == TOKEN_NAME && word[2].kind == TOKEN_END &&
           map_find(&assembler->symbol_names, word[1].text, &index);
}

bool set_mode(Assembler *assembler, const Directive *directive) {
    const Token *word = assembler->token;
    if (assembler->section == SKIPPED_SECTION && !is_alias(assembler, word)) {
        return skip_statement(assembler);
    }
    if (word->kind == TOKEN_NAME && word[1].kind != TOKEN_END && word[1].kind != '=') {
        return set_constant(assembler, directive);
    }
    Modes *modes = &assembler->modes;
    if (slice_is(word->text, "reorder") || slice_is(word->text, "noreorder")) {
        modes->no_reorder = word->text.start[0] == 'n';
        if (modes->no_reorder) {
            note_noreorder(assembler);
        }
    } else if (slice_is(word->text, "at") || slice_is(word->text, "noat")) {
        modes->no_at = word->text.start[0] == 'n';
        modes->spare =
            word[1].kind == '=' && word[2].kind == TOKEN_REGISTER && word[2].number < REGISTER_F0
                ? word[2].number
                : REGISTER_AT;
    } else if (slice_is(word->text, "push")) {
        array_push(&assembler->saved_modes, *modes);
    } else if (slice_is(word->text, "pop") && assembler->saved_modes.count > 0) {
        *modes = assembler->saved_modes.items[--assembler->saved_modes.count];
    } else if (slice_is(word->text, "mips16") || slice_is(word->text, "micromips")) {
        return refuse_instruction_set(assembler, word);
    }
    return skip_statement(assembler);
}

// For .abicalls and .option.
bool set_position_independence(Assembler *assembler, const Directive *directive) {
    if (directive->detail || slice_is(assembler->token->text, "pic2")) {
        assembler->conditions |= assembler->syntax->has_named_sections ? IF_PIC : 0;
    } else if (slice_is(assembler->token->text, "pic0")) {
        assembler->conditions &= ~IF_PIC;
    }
    return skip_statement(assembler);
}

// For .cpload and its kin, which are rows of the pseudoinstruction table. The directive's detail
// says whether the row needs the linker's _gp_disp as well.
bool emit_pic_code(Assembler *assembler, const Directive *directive) {
    Arguments arguments;
    Slice places[MAX_ARGUMENTS];
    if (!(assembler->conditions & IF_PIC)) {
        return skip_statement(assembler);
    }
    if (!parse_arguments(assembler, &arguments, places)) {
        return false;
    }
    if (directive->detail && arguments.count == 1) {
        Value distance = {.symbol = symbol_named(assembler, slice_of("_gp_disp")),
                          .has_symbol = true};
        arguments.items[arguments.count++] =
            (Argument){ARGUMENT_VALUE, REGISTER_NONE, .value = distance};
    }
    if (strcmp(directive->help.name, ".cprestore") == 0 && arguments.count == 1) {
        assembler->has_saved_gp = true;
        assembler->saved_gp_offset = (int32_t)arguments.items[0].value.number;
    }
    const Mnemonic *row = mnemonic_named(assembler->mnemonics, slice_of(directive->help.name));
    return emit_instruction(assembler, row, &arguments);
}
