// The table of directives, and those that describe symbols or set modes.

#include "asm/directives.h"
#include "asm/pseudo.h"

bool take_name(Assembler *assembler, const Token **name) {
    *name = assembler->token;
    return accept(assembler, TOKEN_NAME) || expected(assembler, "a name");
}

static bool ignore(Assembler *assembler, const Directive *directive) {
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
static bool describe_module(Assembler *assembler, const Directive *directive) {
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
    return ignore(assembler, directive);
}

static bool set_attribute(Assembler *assembler, const Directive *directive) {
    enum { TAG_FP_ABI = 4 };
    const Token *tag = assembler->token;
    if (tag->kind == TOKEN_NUMBER && tag->number == TAG_FP_ABI && tag[1].kind == TOKEN_NUMBER) {
        needs_add_fp_abi(&assembler->object->needs, tag[1].number);
    }
    return ignore(assembler, directive);
}

// ---- Messages ----

// The directive's detail is the Severity.
static bool report_message(Assembler *assembler, const Directive *directive) {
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
static bool bind_names(Assembler *assembler, const Directive *directive) {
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

static bool set_type(Assembler *assembler, const Directive *directive) {
    const Token *name = NULL;
    if (!take_name(assembler, &name)) {
        return false;
    }
    skip_statement(assembler);
    Slice type = assembler->token[-1].text;
    Symbol *symbol = symbol_at(assembler, symbol_named(assembler, name->text));
    if (directive->detail == SYMBOL_FUNCTION || slice_find(type, "function")) {
        symbol->type = SYMBOL_FUNCTION;
    } else if (slice_find(type, "object")) {
        symbol->type = SYMBOL_VARIABLE;
    }
    return true;
}

static bool set_size(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    int64_t size = 0;
    if (!take_name(assembler, &name) || !parse_number(assembler, &size)) {
        return false;
    }
    symbol_at(assembler, symbol_named(assembler, name->text))->size = size;
    return true;
}

static bool set_constant(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    if (!take_name(assembler, &name)) {
        return false;
    }
    accept(assembler, '=');
    return define_constant(assembler, name);
}

static bool set_label(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    return take_name(assembler, &name) && define_label(assembler, name);
}

// ---- Modes ----

// clang writes `.set alias, function` at the end of the file, among the debug sections.
static bool is_alias(const Assembler *assembler, const Token *word) {
    uint32_t index = 0;
    return word[0].kind == TOKEN_NAME && word[1].kind == TOKEN_NAME && word[2].kind == TOKEN_END &&
           map_find(&assembler->symbol_names, word[1].text, &index);
}

static bool set_mode(Assembler *assembler, const Directive *directive) {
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
    } else if (slice_is(word->text, "at") || slice_is(word->text, "noat")) {
        modes->no_at = word->text.start[0] == 'n';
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
static bool set_position_independence(Assembler *assembler, const Directive *directive) {
    if (directive->detail || slice_is(assembler->token->text, "pic2")) {
        assembler->conditions |= assembler->syntax->has_named_sections ? IF_PIC : 0;
    } else if (slice_is(assembler->token->text, "pic0")) {
        assembler->conditions &= ~IF_PIC;
    }
    return skip_statement(assembler);
}

// For .cpload and its kin, which are rows of the pseudoinstruction table. The directive's detail
// says whether the row needs the linker's _gp_disp as well.
static bool emit_pic_code(Assembler *assembler, const Directive *directive) {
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
    const Mnemonic *row = mnemonic_named(assembler->mnemonics, slice_of(directive->help.name));
    return emit_instruction(assembler, row, &arguments);
}

// ---- The table ----

// clang-format off
#define DIRECTIVE(name, operands, summary, ...) {.help = {name, operands, summary}, .handler = __VA_ARGS__}
#define IGNORED(name) DIRECTIVE(name, "", NULL, ignore)
#define UNALIGNED_LIST (IS_LIST | IS_UNALIGNED)

// The commonest come first, because the table is searched in order.
static const Directive DIRECTIVES[] = {
    DIRECTIVE(".word", "value, ...", "Store 32-bit numbers or addresses", store_integers, 4, IS_LIST),
    DIRECTIVE(".half", "value, ...", "Store 16-bit numbers", store_integers, 2, IS_LIST),
    DIRECTIVE(".byte", "value, ...", "Store 8-bit numbers", store_integers, 1, IS_LIST),
    DIRECTIVE(".asciiz", "\"text\", ...", "Store strings, each with a NUL after it", store_strings, 1, IS_LIST),
    DIRECTIVE(".ascii", "\"text\", ...", "Store strings with no NUL", store_strings, 0, IS_LIST),
    DIRECTIVE(".float", "real, ...", "Store single-precision numbers", store_reals, 4, IS_LIST),
    DIRECTIVE(".double", "real, ...", "Store double-precision numbers", store_reals, 8, IS_LIST),
    DIRECTIVE(".space", "size", "Reserve that many bytes of zeros", reserve_space),
    DIRECTIVE(".align", "n", "Go on at a multiple of 2 to the power n; 0 turns automatic alignment off", align_to_power),
    DIRECTIVE(".text", "[address]", "Put what follows among the instructions", enter_standard_section, SECTION_TEXT, IS_SECTION),
    DIRECTIVE(".data", "[address]", "Put what follows among the data", enter_standard_section, SECTION_DATA, IS_SECTION),
    DIRECTIVE(".globl", "name, ...", "Let other files use these labels", bind_names, BINDING_GLOBAL, IS_SECTION),
    DIRECTIVE(".set", "mode | name, value", "Set reorder, noreorder, at, noat, push or pop; or define a constant", set_mode, 0, IS_SECTION),
    IGNORED(".loc"),
    DIRECTIVE(".4byte", "value, ...", "Store 32-bit numbers, unaligned", store_integers, 4, UNALIGNED_LIST),
    DIRECTIVE(".2byte", "value, ...", "Store 16-bit numbers, unaligned", store_integers, 2, UNALIGNED_LIST),
    DIRECTIVE(".8byte", "value, ...", "Store 64-bit numbers, unaligned", store_integers, 8, UNALIGNED_LIST),
    DIRECTIVE(".dword", "value, ...", "Store 64-bit numbers", store_integers, 8, IS_LIST),
    DIRECTIVE(".quad", "value, ...", "The same as .dword", store_integers, 8, IS_LIST),
    DIRECTIVE(".long", "value, ...", "The same as .word", store_integers, 4, IS_LIST),
    DIRECTIVE(".int", "value, ...", "The same as .word", store_integers, 4, IS_LIST),
    DIRECTIVE(".short", "value, ...", "The same as .half", store_integers, 2, IS_LIST),
    DIRECTIVE(".asciz", "\"text\", ...", "The same as .asciiz", store_strings, 1, IS_LIST),
    DIRECTIVE(".string", "\"text\", ...", "The same as .asciiz", store_strings, 1, IS_LIST),
    DIRECTIVE(".gpword", "label, ...", "Store addresses less $gp", store_gp_words, 4),
    DIRECTIVE(".skip", "size", "The same as .space", reserve_space),
    DIRECTIVE(".zero", "size", "The same as .space", reserve_space),
    DIRECTIVE(".p2align", "n", "The same as .align", align_to_power),
    DIRECTIVE(".balign", "size", "Go on at a multiple of size", align_to_bytes),

    DIRECTIVE(".ktext", "[address]", "Put what follows among the kernel's instructions", enter_standard_section, SECTION_KERNEL_TEXT, IS_SECTION),
    DIRECTIVE(".kdata", "[address]", "Put what follows among the kernel's data", enter_standard_section, SECTION_KERNEL_DATA, IS_SECTION),
    DIRECTIVE(".rdata", "[address]", "Read-only data in gcc's files; else the same as .data", enter_standard_section, SECTION_READ_ONLY, IS_SECTION),
    DIRECTIVE(".sdata", "[address]", "Data near $gp in gcc's files; else the same as .data", enter_standard_section, SECTION_SMALL_DATA, IS_SECTION),
    DIRECTIVE(".bss", "", "Put what follows among the data that starts as zero", enter_standard_section, SECTION_ZEROED, IS_SECTION),
    DIRECTIVE(".section", "name[, \"flags\"]", "Put what follows in the section of that name", enter_named_section, false, IS_SECTION),
    DIRECTIVE(".pushsection", "name[, \"flags\"]", "The same as .section, until .popsection", enter_named_section, true, IS_SECTION),
    DIRECTIVE(".popsection", "", "Go back to the section before .pushsection", pop_section, 0, IS_SECTION),
    DIRECTIVE(".previous", "", "Go back to the section before this one", enter_previous_section, 0, IS_SECTION),

    DIRECTIVE(".global", "name, ...", "The same as .globl", bind_names, BINDING_GLOBAL, IS_SECTION, DIALECT_MARS),
    DIRECTIVE(".weak", "name, ...", "Like .globl, but another definition wins, and none is needed", bind_names, BINDING_WEAK, IS_SECTION),
    DIRECTIVE(".local", "name, ...", "Keep a later .comm of these names to this file", bind_names, BINDING_LOCAL, IS_SECTION),
    DIRECTIVE(".extern", "name[, size]", "Declare a global label, with space near $gp unless a file defines it", reserve_extern),
    DIRECTIVE(".comm", "name, size[, alignment]", "Reserve zeros that every file with this name shares", reserve_common, false, IS_SECTION),
    DIRECTIVE(".lcomm", "name, size[, alignment]", "Reserve zeros for this file alone", reserve_common, true, IS_SECTION),
    DIRECTIVE(".equ", "name, value", "Define a constant, as name = value does", set_constant),
    DIRECTIVE(".lab", "name", "Define a label, as name: does", set_label),
    DIRECTIVE(".type", "name, @function | @object", "Say what a label is", set_type),
    DIRECTIVE(".ent", "name", "Say that a label is a function", set_type, SYMBOL_FUNCTION),
    DIRECTIVE(".size", "name, size", "Say how long a function or variable is", set_size),

    DIRECTIVE(".eqv", "name text", "Replace the name by the text from here on", define_replacement, 0, 0, DIALECT_MARS),
    DIRECTIVE(".macro", "name (%parameter, ...)", "Start the definition of a macro", define_macro, 'm'),
    DIRECTIVE(".end_macro", "", "End a macro in MARS's style", unopened_end, 'm', 0, DIALECT_MARS),
    DIRECTIVE(".endm", "", "End a macro in GNU's style", unopened_end, 'm'),
    DIRECTIVE(".rept", "count", "Repeat the lines up to .endr", repeat_block, 'r'),
    DIRECTIVE(".endr", "", "End a .rept", unopened_end, 'r'),
    DIRECTIVE(".include", "\"file\"", "Read another file here", include_file, 0, 0, DIALECT_MARS),
    DIRECTIVE(".if", "value", "Assemble what follows only if the value is not 0", begin_conditional, IF_NONZERO, IS_CONDITIONAL),
    DIRECTIVE(".ifne", "value", "The same as .if", begin_conditional, IF_NONZERO, IS_CONDITIONAL),
    DIRECTIVE(".ifeq", "value", "Assemble what follows only if the value is 0", begin_conditional, IF_ZERO, IS_CONDITIONAL),
    DIRECTIVE(".ifdef", "name", "Assemble what follows only if the name is defined above", begin_conditional, IF_DEFINED, IS_CONDITIONAL),
    DIRECTIVE(".ifndef", "name", "Assemble what follows only if the name is not defined above", begin_conditional, IF_UNDEFINED, IS_CONDITIONAL),
    DIRECTIVE(".elseif", "value", "Try another condition", continue_conditional, true, IS_CONDITIONAL),
    DIRECTIVE(".else", "", "Assemble what follows if no condition held", continue_conditional, false, IS_CONDITIONAL),
    DIRECTIVE(".endif", "", "End an .if", end_conditional, 0, IS_CONDITIONAL),
    DIRECTIVE(".error", "\"text\"", "Report an error", report_message, SEVERITY_ERROR),
    DIRECTIVE(".err", "", "The same as .error", report_message, SEVERITY_ERROR),
    DIRECTIVE(".warning", "\"text\"", "Report a warning", report_message, SEVERITY_WARNING),

    DIRECTIVE(".module", "option", "Mark the file as gcc's", describe_module, 0, IS_SECTION, DIALECT_GNU),
    DIRECTIVE(".nan", "encoding", "Mark the file as gcc's", describe_module, 0, IS_SECTION, DIALECT_GNU),
    DIRECTIVE(".gnu_attribute", "tag, value", NULL, set_attribute, 0, IS_SECTION),
    DIRECTIVE(".abicalls", "", "Mark gcc's code as position-independent", set_position_independence, true),
    DIRECTIVE(".option", "pic0 | pic2", "Turn position independence off or on", set_position_independence, false),
    DIRECTIVE(".cpload", "register", "Set $gp from the address of this function", emit_pic_code, true),
    DIRECTIVE(".cpadd", "register", "Add $gp to an entry of a jump table", emit_pic_code, false),
    DIRECTIVE(".cprestore", "offset", "Save $gp in the stack frame", emit_pic_code, false),

    IGNORED(".end"), IGNORED(".frame"), IGNORED(".mask"), IGNORED(".fmask"), IGNORED(".reloc"),
    IGNORED(".file"), IGNORED(".ident"), IGNORED(".hidden"), IGNORED(".protected"),
    IGNORED(".internal"), IGNORED(".insn"), IGNORED(".verstamp"),
    IGNORED(".livereg"), IGNORED(".alias"), IGNORED(".noalias"), IGNORED(".bgnb"), IGNORED(".endb"),
    IGNORED(".asm0"), IGNORED(".vreg"), IGNORED(".aent"), IGNORED(".addrsig"),
    IGNORED(".addrsig_sym"), IGNORED(".cfi_"),
};
// clang-format on

const DirectiveHelp *directive_help(size_t index) {
    return index < COUNT_OF(DIRECTIVES) ? &DIRECTIVES[index].help : NULL;
}

const Directive *directive_named(Slice word) {
    char lower[MAX_KEYWORD];
    word = lower_case(word, lower);
    if (word.length > 5 && memcmp(word.start, ".cfi_", 5) == 0) {
        word.length = 5; // One row stands for them all.
    }
    for (size_t i = 0; word.length > 1 && i < COUNT_OF(DIRECTIVES); i++) {
        const char *name = DIRECTIVES[i].help.name;
        if (name[1] == word.start[1] && slice_is(word, name)) {
            return &DIRECTIVES[i];
        }
    }
    return NULL;
}

void suggest_directives(Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++) {
        if (DIRECTIVES[i].help.summary) {
            suggestion_offer(suggestion, DIRECTIVES[i].help.name);
        }
    }
}

// MARS skips an unknown directive, and programs for it have stray ones. That is followed unless
// data or a change of section is likely to be lost.
static bool unknown_directive(Assembler *assembler, const Token *word) {
    Suggestion suggestion = {.misspelt = word->text};
    suggest_directives(&suggestion);
    const Directive *meant = suggestion.best ? directive_named(slice_of(suggestion.best)) : NULL;
    while (accept(assembler, TOKEN_NAME)) {
    }
    bool is_harmless = assembler->syntax->forgives_stray_directives &&
                       (meant ? meant->handler == bind_names : at_end(assembler));
    const char *name = shown(assembler, word->text);
    if (is_harmless) {
        note_evidence(assembler, DIALECT_MARS);
        warning_at(assembler, word->place,
                   "there is no directive called %s, so this line is ignored", name);
    } else {
        error_at(assembler, word->place, "there is no directive called %s", name);
    }
    note_suggestion(assembler, &suggestion);
    return skip_statement(assembler);
}

static bool is_known(const Syntax *syntax, const Directive *directive) {
    const char *name = directive ? strstr(syntax->known_directives, directive->help.name) : NULL;
    return name && name[strlen(directive->help.name)] == ' ';
}

static bool skip_with_warning(Assembler *assembler, const Token *word, const Directive *directive) {
    const Syntax *syntax = assembler->syntax;
    bool is_set = directive && directive->handler == set_mode;
    syntax_warning_at(assembler, word->place,
                      is_set ? syntax->set_warning : syntax->unknown_directive_warning);
    return skip_statement(assembler);
}

bool assemble_directive(Assembler *assembler) {
    const Token *word = assembler->token++;
    const Directive *directive = directive_named(word->text);
    if (assembler->syntax->known_directives && !is_known(assembler->syntax, directive)) {
        return skip_with_warning(assembler, word, directive);
    }
    unsigned flags = directive ? directive->flags : 0;
    if (!(flags & IS_CONDITIONAL) &&
        (!is_active(assembler) ||
         (assembler->section == SKIPPED_SECTION && !(flags & IS_SECTION)))) {
        return skip_statement(assembler);
    }
    if (!directive) {
        return unknown_directive(assembler, word);
    }
    bool has_capitals =
        strncmp(word->text.start, directive->help.name, strlen(directive->help.name)) != 0;
    note_evidence(assembler, has_capitals ? DIALECT_MARS : directive->evidence);
    if (flags & IS_LIST) {
        assembler->list = directive;
    }
    return directive->handler(assembler, directive);
}

bool continue_list(Assembler *assembler) {
    note_evidence(assembler, DIALECT_MARS);
    const Directive *list = assembler->list ? assembler->list : directive_named(slice_of(".word"));
    return list->handler(assembler, list);
}
