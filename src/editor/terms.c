// The words of the language, from the assembler's tables, and which of them may be written where.

#include "editor/workspace.h"
#include "hilo/reference.h"

#include <ctype.h>

// ---- The language ----

const char *register_summary(Register number) {
    static const struct {
        Register last;
        const char *summary;
    } ROLES[] = {
        {REGISTER_ZERO, "Always 0"},
        {REGISTER_AT, "Kept for the assembler, which uses it in pseudoinstructions"},
        {REGISTER_V0, "A procedure's result, or the number of a syscall's service"},
        {REGISTER_V1, "A procedure's second result"},
        {REGISTER_A3, "An argument of a procedure or a syscall. A call may change it"},
        {REGISTER_S0 - 1, "A temporary. A call may change it"},
        {REGISTER_T8 - 1, "A saved register. A procedure that changes it must restore it"},
        {REGISTER_T9, "A temporary. A call may change it"},
        {REGISTER_K1, "Kept for the kernel. An exception handler may change it at any time"},
        {REGISTER_GP, "The global pointer, to the middle of the small data"},
        {REGISTER_SP, "The stack pointer. A procedure that changes it must restore it"},
        {REGISTER_FP, "The frame pointer. A procedure that changes it must restore it"},
        {REGISTER_RA, "The return address, which jal sets"},
        {REGISTER_F0 + 3, "A floating-point result. A call may change it"},
        {REGISTER_F12 - 1, "A floating-point temporary. A call may change it"},
        {REGISTER_F12 + 3, "A floating-point argument. A call may change it"},
        {REGISTER_F0 + 19, "A floating-point temporary. A call may change it"},
        {REGISTER_HI - 1, "A saved floating-point register. A procedure must restore it"},
        {REGISTER_HI, "The high word of a product, or a remainder. mfhi reads it"},
        {REGISTER_LO, "The low word of a product, or a quotient. mflo reads it"},
        {REGISTER_W0 - 1, "A condition code, which a floating-point comparison sets"},
        {REGISTER_NONE, "A vector register, of 128 bits"},
    };
    size_t i = 0;
    while (number > ROLES[i].last) {
        i++;
    }
    return ROLES[i].summary;
}

const char *in_lower_case(Arena *arena, Slice word) {
    char *lower = arena_copy(arena, word.start, word.length);
    for (char *letter = lower; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return lower;
}

const DirectiveHelp *help_for_directive(Slice word) {
    const DirectiveHelp *directive = NULL;
    for (size_t i = 0; (directive = directive_help(i)); i++) {
        if (place_among(word, directive->name) == 0) {
            break;
        }
    }
    return directive;
}

bool is_free_for_programs(Slice word) {
    Arena arena = {0};
    bool is_free =
        !is_reserved_word(word) || reference_is_extension(slice_of(in_lower_case(&arena, word)));
    arena_free(&arena);
    return is_free;
}

bool is_reserved_word(Slice word) {
    Arena arena = {0};
    bool is_reserved =
        help_for_directive(word) || reference_has_entry(slice_of(in_lower_case(&arena, word)));
    arena_free(&arena);
    return is_reserved;
}

static void add_operations(Terms *terms, Arena *arena) {
    Buffer syntax = {0};
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        const InstructionForm *form = &INSTRUCTION_FORMS[operation];
        syntax.length = 0;
        operation_format_syntax(&syntax, operation);
        const char *space = strchr(buffer_text(&syntax), ' ');
        array_push(terms, (Term){TERM_INSTRUCTION, form->mnemonic,
                                 space ? arena_copy_text(arena, space + 1) : "", form->summary});
    }
    buffer_free(&syntax);
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_SPIM, arena, &count);
    for (const Pseudoinstruction *form = list; form < list + count; form++) {
        if (strcmp(form->mnemonic, array_last(terms)->name) != 0 &&
            operation_named(slice_of(form->mnemonic)) == OP_INVALID) {
            array_push(terms,
                       (Term){TERM_INSTRUCTION, form->mnemonic, form->operands, form->summary});
        }
    }
    const DirectiveHelp *help = NULL;
    for (size_t i = 0; (help = directive_help(i)); i++) {
        if (help->summary) {
            array_push(terms, (Term){TERM_DIRECTIVE, help->name, help->operands, help->summary});
        }
    }
}

static void add_registers(Terms *terms) {
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        if (number != REGISTER_HI && number != REGISTER_LO) { // No instruction names these.
            array_push(terms,
                       (Term){TERM_REGISTER, register_name(number), "", register_summary(number)});
        }
    }
}

Terms language_terms(Arena *arena) {
    Terms terms = {0};
    add_operations(&terms, arena);
    add_registers(&terms);
    return terms;
}

// ---- Completion ----

static void add_defined_names(Terms *terms, const Scope *scope, bool wants_operation) {
    for (size_t i = 0; i < scope->members.count; i++) {
        Unit *unit = &scope->members.items[i]->unit;
        bool is_own = scope->members.items[i] == scope->root;
        index_unit(scope->workspace, unit);
        for (size_t j = 0; j < unit->record.definitions.count; j++) {
            const NameDefinition *name = &unit->record.definitions.items[j];
            bool is_visible = is_own || (name->binding != BINDING_LOCAL && !name->is_extern);
            if (is_visible && (name->kind == DEFINES_MACRO) == wants_operation &&
                !name->is_expanded &&
                first_definition(scope->workspace, unit, slice_of(name->name)) == name) {
                array_push(terms, (Term){name->kind, name->name, name->text ? name->text : "", ""});
            }
        }
    }
}

static void add_names_of_macro(Terms *terms, const Scope *scope, const NameDefinition *macro) {
    for (uint32_t line = macro->line; line <= macro->last_line; line++) {
        size_t count = 0;
        const Lexeme *words = lexemes_on_line(scope->workspace, scope->file, line, &count);
        for (const Lexeme *word = words; word < words + count; word++) {
            if (word->kind == (line == macro->line ? LEXEME_PARAMETER : LEXEME_LABEL)) {
                const char *name =
                    arena_copy(&scope->workspace->answers, word->text.start, word->text.length);
                array_push(terms, (Term){line == macro->line ? DEFINES_CONSTANT : DEFINES_CODE,
                                         name, "", ""});
            }
        }
    }
}

static void add_operands(Terms *terms, const Scope *scope, uint32_t line, bool is_call) {
    const NameDefinition *macro = macro_around(scope, line);
    if (macro) {
        add_names_of_macro(terms, scope, macro);
    }
    add_defined_names(terms, scope, false);
    const char *routine = NULL;
    for (size_t i = 0; is_call && (routine = library_routine(i)); i++) {
        if (routine[0] != '_' &&
            !first_definition(scope->workspace, &scope->root->unit, slice_of(routine))) {
            array_push(terms,
                       (Term){DEFINES_CODE, routine, "", "A routine of the built-in library"});
        }
    }
}

// The line is read up to the cursor, with a letter added. That letter is then the end of the word
// that is being typed, even if none of it has been typed yet.
Terms editor_complete(Workspace *workspace, Position place, Position *typed) {
    Scope scope = scope_of(workspace, file_named(workspace, place.file));
    Slice line = workspace_line(workspace, place.file, place.line);
    Buffer start = {0};
    Lexemes words = {0};
    buffer_append(&start, line.start, least(line.length, place.column - 1));
    buffer_append_byte(&start, 'x');
    scan_text(slice_of(buffer_text(&start)), &words);
    const Lexeme *word = words.count ? array_last(&words) : NULL;
    Terms terms = {0};
    *typed = (Position){scope.file->path, place.line, place.column, 0};
    if (word && can_be_name(word) &&
        word->text.start + word->text.length == start.bytes + start.length) {
        typed->column = word->column;
        typed->length = word->text.length - 1;
        if (word->text.start[0] == '$') {
            add_registers(&terms);
        } else if (word->starts_statement) {
            add_defined_names(&terms, &scope, true);
            add_operations(&terms, &workspace->answers);
        } else {
            add_operands(&terms, &scope, place.line, place_among(word[-1].text, "jal") == 0);
            if (typed->length == 0) {
                add_registers(&terms);
            }
        }
    }
    array_free(&words);
    buffer_free(&start);
    scope_free(&scope);
    return terms;
}
