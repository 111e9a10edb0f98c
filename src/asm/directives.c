// The table of directives, and how one is looked up in it.

#include "asm/directives.h"

// clang-format off
#define DIRECTIVE(name, operands, summary, ...) {.help = {name, operands, summary}, .handler = __VA_ARGS__}
#define IGNORED(name) DIRECTIVE(name, "", NULL, ignore_directive)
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
    DIRECTIVE(".align", "n", "Go on at a multiple of 2 to the power n; 0 turns automatic alignment off", align_to_power, 1),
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
    DIRECTIVE(".p2align", "n", "The same as .align", align_to_power, 1),
    DIRECTIVE(".balign", "size", "Go on at a multiple of size", align_to_bytes, 1),
    DIRECTIVE(".balignw", "size, value", "The same as .balign, filling with a 16-bit value", align_to_bytes, 2, IS_GNU),
    DIRECTIVE(".balignl", "size, value", "The same as .balign, filling with a 32-bit value", align_to_bytes, 4, IS_GNU),
    DIRECTIVE(".p2alignw", "n, value", "The same as .align, filling with a 16-bit value", align_to_power, 2, IS_GNU),
    DIRECTIVE(".p2alignl", "n, value", "The same as .align, filling with a 32-bit value", align_to_power, 4, IS_GNU),
    DIRECTIVE(".fill", "count[, size[, value]]", "Store copies of a value that has that many bytes", fill_space, 0, IS_GNU),
    DIRECTIVE(".org", "offset[, value]", "Go on that many bytes from the start of the section", set_origin),
    DIRECTIVE(".incbin", "\"file\"[, skip[, count]]", "Store the bytes of a file", include_bytes, 0, IS_GNU),
    DIRECTIVE(".hword", "value, ...", "The same as .half", store_integers, 2, IS_LIST | IS_GNU),
    DIRECTIVE(".single", "real, ...", "The same as .float", store_reals, 4, IS_LIST | IS_GNU),
    DIRECTIVE(".uleb128", "value, ...", "Store numbers in as few bytes as they need", store_leb128s, false, IS_GNU),
    DIRECTIVE(".sleb128", "value, ...", "The same as .uleb128, for signed numbers", store_leb128s, true, IS_GNU),

    DIRECTIVE(".ktext", "[address]", "Put what follows among the kernel's instructions", enter_standard_section, SECTION_KERNEL_TEXT, IS_SECTION),
    DIRECTIVE(".kdata", "[address]", "Put what follows among the kernel's data", enter_standard_section, SECTION_KERNEL_DATA, IS_SECTION),
    DIRECTIVE(".rdata", "[address]", "Read-only data in gcc's files; else the same as .data", enter_standard_section, SECTION_READ_ONLY, IS_SECTION),
    DIRECTIVE(".sdata", "[address]", "Data near $gp in gcc's files; else the same as .data", enter_standard_section, SECTION_SMALL_DATA, IS_SECTION),
    DIRECTIVE(".sbss", "", "The same as .sdata, for data that starts as zero", enter_standard_section, SECTION_SMALL_DATA, IS_SECTION | IS_GNU),
    DIRECTIVE(".bss", "", "Put what follows among the data that starts as zero", enter_standard_section, SECTION_ZEROED, IS_SECTION),
    DIRECTIVE(".section", "name[, \"flags\"]", "Put what follows in the section of that name", enter_named_section, false, IS_SECTION | IS_GNU),
    DIRECTIVE(".pushsection", "name[, \"flags\"]", "The same as .section, until .popsection", enter_named_section, true, IS_SECTION | IS_GNU),
    DIRECTIVE(".subsection", "number", "Put what follows after the rest of this section", enter_subsection, 0, IS_GNU),
    DIRECTIVE(".popsection", "", "Go back to the section before .pushsection", pop_section, 0, IS_SECTION),
    DIRECTIVE(".previous", "", "Go back to the section before this one", enter_previous_section, 0, IS_SECTION),

    DIRECTIVE(".global", "name, ...", "The same as .globl", bind_names, BINDING_GLOBAL, IS_SECTION, DIALECT_MARS),
    DIRECTIVE(".weak", "name, ...", "Like .globl, but another definition wins, and none is needed", bind_names, BINDING_WEAK, IS_SECTION),
    DIRECTIVE(".local", "name, ...", "Keep a later .comm of these names to this file", bind_names, BINDING_LOCAL, IS_SECTION),
    DIRECTIVE(".extern", "name[, size]", "Declare a global label, with space near $gp unless a file defines it", reserve_extern),
    DIRECTIVE(".comm", "name, size[, alignment]", "Reserve zeros that every file with this name shares", reserve_common, false, IS_SECTION),
    DIRECTIVE(".lcomm", "name, size[, alignment]", "Reserve zeros for this file alone", reserve_common, true, IS_SECTION),
    DIRECTIVE(".equ", "name, value", "Define a constant, as name = value does", set_constant),
    DIRECTIVE(".equiv", "name, value", "The same as .equ", set_constant, 0, IS_GNU),
    DIRECTIVE(".lab", "name", "Define a label, as name: does", set_label),
    DIRECTIVE(".entry", "label", "Start the program at that label", set_entry, 0, 0, DIALECT_MARS),
    DIRECTIVE(".type", "name, @function | @object", "Say what a label is", set_type, 0, IS_GNU),
    DIRECTIVE(".ent", "name", "Say that a label is a function", set_type, SYMBOL_FUNCTION),
    DIRECTIVE(".size", "name, size", "Say how long a function or variable is", set_size, 0, IS_GNU),

    DIRECTIVE(".eqv", "name text", "Replace the name by the text from here on", define_replacement, 0, 0, DIALECT_MARS),
    DIRECTIVE(".macro", "name (%parameter, ...)", "Start the definition of a macro", define_macro, 'm', IS_BLOCK),
    DIRECTIVE(".end_macro", "", "End a macro in MARS's style", unopened_end, 'm', IS_BLOCK, DIALECT_MARS),
    DIRECTIVE(".endm", "", "End a macro in GNU's style", unopened_end, 'm', IS_BLOCK | IS_GNU),
    DIRECTIVE(".exitm", "", "Leave this macro early", leave_block, 0, IS_GNU),
    DIRECTIVE(".purgem", "name", "Forget a macro", purge_macros, 0, IS_GNU),
    DIRECTIVE(".rept", "count", "Repeat the lines up to .endr", repeat_block, 'r', IS_BLOCK),
    DIRECTIVE(".irp", "name, value, ...", "Repeat the lines up to .endr, with \\name as each value in turn", repeat_for_values, 'r', IS_BLOCK | IS_GNU),
    DIRECTIVE(".irpc", "name, text", "The same as .irp, for each character of the text", repeat_for_characters, 'r', IS_BLOCK | IS_GNU),
    DIRECTIVE(".endr", "", "End a .rept, .irp or .irpc", unopened_end, 'r', IS_BLOCK),
    DIRECTIVE(".include", "\"file\"", "Read another file here", include_file, 0, 0, DIALECT_MARS),
    DIRECTIVE(".if", "value", "Assemble what follows only if the value is not 0", begin_conditional, IF_NONZERO, IS_CONDITIONAL),
    DIRECTIVE(".ifne", "value", "The same as .if", begin_conditional, IF_NONZERO, IS_CONDITIONAL),
    DIRECTIVE(".ifeq", "value", "Assemble what follows only if the value is 0", begin_conditional, IF_ZERO, IS_CONDITIONAL),
    DIRECTIVE(".ifdef", "name", "Assemble what follows only if the name is defined above", begin_conditional, IF_DEFINED, IS_CONDITIONAL),
    DIRECTIVE(".ifndef", "name", "Assemble what follows only if the name is not defined above", begin_conditional, IF_UNDEFINED, IS_CONDITIONAL),
    DIRECTIVE(".ifnotdef", "name", "The same as .ifndef", begin_conditional, IF_UNDEFINED, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifgt", "value", "Assemble what follows only if the value is above 0", begin_conditional, IF_POSITIVE, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifge", "value", "Assemble what follows only if the value is 0 or more", begin_conditional, IF_NOT_NEGATIVE, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".iflt", "value", "Assemble what follows only if the value is below 0", begin_conditional, IF_NEGATIVE, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifle", "value", "Assemble what follows only if the value is 0 or less", begin_conditional, IF_NOT_POSITIVE, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifb", "text", "Assemble what follows only if there is no text", begin_conditional, IF_BLANK, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifnb", "text", "Assemble what follows only if there is some text", begin_conditional, IF_NOT_BLANK, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifc", "text, text", "Assemble what follows only if the texts are the same", begin_conditional, IF_SAME, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifnc", "text, text", "Assemble what follows only if the texts differ", begin_conditional, IF_NOT_SAME, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifeqs", "\"text\", \"text\"", "The same as .ifc", begin_conditional, IF_SAME, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".ifnes", "\"text\", \"text\"", "The same as .ifnc", begin_conditional, IF_NOT_SAME, IS_CONDITIONAL | IS_GNU),
    DIRECTIVE(".elseif", "value", "Try another condition", continue_conditional, true, IS_CONDITIONAL),
    DIRECTIVE(".else", "", "Assemble what follows if no condition held", continue_conditional, false, IS_CONDITIONAL),
    DIRECTIVE(".endif", "", "End an .if", end_conditional, 0, IS_CONDITIONAL),
    DIRECTIVE(".error", "\"text\"", "Report an error", report_message, SEVERITY_ERROR),
    DIRECTIVE(".err", "", "The same as .error", report_message, SEVERITY_ERROR),
    DIRECTIVE(".warning", "\"text\"", "Report a warning", report_message, SEVERITY_WARNING),
    DIRECTIVE(".print", "\"text\"", "The same as .warning", report_message, SEVERITY_WARNING),

    DIRECTIVE(".module", "option", "Mark the file as gcc's", describe_module, 0, IS_SECTION, DIALECT_GNU),
    DIRECTIVE(".nan", "encoding", "Mark the file as gcc's", describe_module, 0, IS_SECTION, DIALECT_GNU),
    DIRECTIVE(".gnu_attribute", "tag, value", NULL, set_attribute, 0, IS_SECTION),
    DIRECTIVE(".abicalls", "", "Mark gcc's code as position-independent", set_position_independence, true, IS_GNU),
    DIRECTIVE(".option", "pic0 | pic2", "Turn position independence off or on", set_position_independence, false),
    DIRECTIVE(".cpload", "register", "Set $gp from the address of this function", emit_pic_code, true),
    DIRECTIVE(".cpadd", "register", "Add $gp to an entry of a jump table", emit_pic_code, false),
    DIRECTIVE(".cprestore", "offset", "Save $gp in the stack frame", emit_pic_code, false),

    IGNORED(".end"), IGNORED(".frame"), IGNORED(".mask"), IGNORED(".fmask"), IGNORED(".reloc"),
    IGNORED(".file"), IGNORED(".ident"), IGNORED(".hidden"), IGNORED(".protected"),
    IGNORED(".internal"), IGNORED(".insn"), IGNORED(".verstamp"),
    IGNORED(".livereg"), IGNORED(".alias"), IGNORED(".noalias"), IGNORED(".bgnb"), IGNORED(".endb"),
    IGNORED(".asm0"), IGNORED(".vreg"), IGNORED(".aent"), IGNORED(".addrsig"),
    IGNORED(".addrsig_sym"), IGNORED(".cfi_"), IGNORED(".func"), IGNORED(".endfunc"),
    IGNORED(".stabs"), IGNORED(".stabn"), IGNORED(".stabd"), IGNORED(".symver"), IGNORED(".version"),
    IGNORED(".list"), IGNORED(".nolist"), IGNORED(".title"), IGNORED(".sbttl"), IGNORED(".eject"),
    IGNORED(".psize"), IGNORED(".cpsetup"), IGNORED(".cpreturn"), IGNORED(".cplocal"),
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
    if (flags & IS_GNU) {
        note_gnu_word(assembler);
    }
    if (flags & IS_LIST) {
        assembler->list = directive;
    }
    return run_directive(assembler, directive);
}

bool continue_list(Assembler *assembler) {
    note_evidence(assembler, DIALECT_MARS);
    const Directive *list = assembler->list ? assembler->list : directive_named(slice_of(".word"));
    return run_directive(assembler, list);
}
