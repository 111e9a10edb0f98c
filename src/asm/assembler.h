// What the assembler's stages share. A pass streams through the source one statement at a time:
//
//   lex.c           cuts a statement into tokens, with numbers.c and strings.c for their values
//   statements.c    takes its labels, and hands the rest to one of
//     macros.c        for macros, with blocks.c for .rept and includes.c for .include
//     directives.c    for directives, with data.c and space.c for those that take up memory
//     instructions.c  for instructions, with pseudo.c for those that must be expanded
//   operands.c      and expressions.c parse what follows the first word
//   sections.c      collects the bytes, and symbols.c the names
//   extensions.c    keeps mipsy's and QtMips's words from hiding a program's own names
//   mistakes.c      says what was meant by a wrong instruction, and foreign.c by a wrong file
//   scan.c          and cross_reference.c tell an editor what they have read
//
// A function that returns false has reported why, and the rest of its statement is dropped.

#ifndef HILO_ASM_ASSEMBLER_H
#define HILO_ASM_ASSEMBLER_H

#include "asm/syntax.h"
#include "asm/tokens.h"
#include "hilo/cross_reference.h"
#include "hilo/isa.h"

enum {
    MAX_INPUT_DEPTH = 100, // Of macros, repetitions and includes inside one another.
    MAX_EXPRESSION_DEPTH = 200,
    MAX_STATEMENT_TOKENS = 5000000,
    MAX_PASSES = 20,
    MAX_OBJECT_MIB = 512,    // Of code and data in one file.
    MAX_EXPANSION_MIB = 32,  // Of text made by macros and the like,
    EXPANSION_PER_BYTE = 16, // plus this much for each byte of the file.
    MAX_MACRO_PARAMETERS = 64,
    MAX_ALIGNMENT_POWER = 24
};

// ---- Values and operands ----

// Which part of an address an instruction holds.
typedef enum {
    PART_WHOLE,
    PART_FAR, // The whole, but not to be used as a 16-bit offset even if it fits.
    PART_HIGH,
    PART_UPPER,
    PART_LOW,
    PART_GP_RELATIVE,
    PART_GOT,
    PART_CALL,
    PART_DISTANCE // Of a branch within an expansion, from the branch itself.
} Part;

// A number, or a symbol's address plus a number.
typedef struct {
    int64_t number;
    uint32_t symbol;
    bool has_symbol;
    uint8_t part;
} Value;

static inline bool value_is_number(Value value) {
    return !value.has_symbol && value.part == PART_WHOLE;
}

typedef enum { ARGUMENT_REGISTER, ARGUMENT_VALUE, ARGUMENT_REAL } ArgumentKind;

// An operand as it was written.
typedef struct {
    uint8_t kind;
    uint8_t reg;      // A Register: the operand, or the base after a value, or REGISTER_NONE.
    bool is_numbered; // $12, which may be a coprocessor's register.
    bool is_base_alone;
    bool is_lane; // [2], after a vector register.
    union {
        Value value;
        double real;
    };
} Argument;

enum { MAX_ARGUMENTS = MAX_OPERANDS + 1 };

typedef struct {
    Argument items[MAX_ARGUMENTS];
    unsigned count;
} Arguments;

// ---- The state of a pass ----

typedef struct {
    bool is_constant;    // Defined by `=`, so it may be defined again.
    bool is_negative;    // A constant that was written as -1, not as 0xffffffff.
    bool is_used;        // Before its definition, as an address.
    bool was_looked_for; // Before its definition, in the previous pass.
    bool is_extern;      // Its definition is only the space that .extern reserved.
    bool is_local;       // Named by .local.
    bool is_used_through_gp;
    bool is_far_from_gp;                              // A variable that this pass has put in .bss.
    bool was_taken_for_private, was_taken_for_public; // By position-independent code.
} SymbolState;

typedef struct {
    bool is_active, was_taken;
    Position position;
} Conditional;

typedef struct Directive Directive;
typedef struct Mnemonic Mnemonic;
typedef struct Mnemonics Mnemonics;

enum { NO_SECTION = -1, SKIPPED_SECTION = -2 };

// What `.set push` saves.
typedef struct {
    bool no_reorder, no_at;
    Register spare; // The register that expansions use: $at, unless `.set at=` has named another.
} Modes;

// Where a file first used a mnemonic, or a form of one, that neither SPIM nor MARS has.
typedef struct {
    const Mnemonic *mnemonic;
    const struct PseudoForm *form;
    Position position;
} ExtensionUse;

typedef struct Assembler {
    const AssemblyOptions *options;
    const Syntax *syntax;
    Sources *sources;
    Mnemonics *mnemonics;
    MnemonicIndexes *indexes;
    const struct Assembler *previous; // The pass before, which knows what lies ahead; or NULL.
    Object *object;
    Diagnostics diagnostics;
    Arena arena;

    DialectName evidence;              // The dialect that the text so far calls for.
    bool has_gnu_words, has_noreorder; // Together, these are evidence of GNU as.
    bool has_line_markers;             // The text is the output of cpp.
    bool takes_plain_registers;        // t0 is $t0.
    size_t plain_register_count, dollar_register_count;
    bool is_stopped, is_past_limit;
    bool has_looked_ahead;

    // The statement in hand.
    Input *input;
    Array(Token) tokens;
    const Token *token;     // The next one.
    Slice first_word;       // Its place, once any labels are taken.
    size_t expansion_depth; // Of pseudoinstructions within pseudoinstructions.
    Buffer scratch;

    // Macros and conditionals.
    Map replacement_names, macro_names, macro_names_in_any_case;
    Array(Slice) replacements;
    Array(struct Macro *) macros;
    Array(Conditional) conditionals;
    uint32_t expansion_count;
    int64_t expansion_budget;

    // Sections.
    int32_t section, previous_section;
    Array(int32_t) section_stack;
    Map section_names; // The latest section of each name.
    uint64_t total_size;
    Map open_sections;      // The names of those that an instruction may turn into code.
    bool is_packed;         // After `.align 0`.
    bool was_misplaced;     // Code in data, or data in code, has been reported in this stretch.
    const Directive *list;  // The data directive that a line of bare values continues.
    uint32_t list_end;      // Among instructions, such a line must come straight after the list.
    Array(uint32_t) labels; // Those at the current place, which move if it is aligned.

    // Symbols.
    Map symbol_names;
    Array(SymbolState) symbols;   // In step with the object's.
    Map names_not_ahead;          // Like registers, and taken to be no labels of this file.
    Array(size_t) uses_not_ahead; // How often each of those was.
    Map numbered_labels;          // How many times each has been defined.

    // Instructions.
    Modes modes;
    Array(Modes) saved_modes;
    unsigned conditions; // Those of pseudo.h that hold.
    bool has_branches;
    bool uses_frame_pointer;
    bool has_saved_gp;       // By .cprestore,
    int32_t saved_gp_offset; // this far above $sp.
    Array(ExtensionUse) extension_uses, extended_form_uses;
    int32_t service; // The constant last put in $v0.
    Array(WrittenInstruction) written;

    Names recorded_files; // The cross-reference's copies of the object's files.
} Assembler;

// ---- assemble.c ----

// The text has something that only `dialect` accepts.
void note_evidence(Assembler *assembler, DialectName dialect);
// It has a word of GNU's, which a program for a simulator might also have.
void note_gnu_word(Assembler *assembler);
void note_noreorder(Assembler *assembler);

// ---- cross_reference.c ----

void record_definition(Assembler *assembler, Slice name, NameDefinition definition);
void record_symbol(Assembler *assembler, uint32_t index); // Only if there is a cross-reference.
void record_expansion(Assembler *assembler, uint32_t file, uint32_t line);
void record_bindings(Assembler *assembler);

// ---- errors.c ----

Position position_at(const Assembler *assembler, Slice place);
bool error_at(Assembler *assembler, Slice place, const char *format, ...) PRINTF_LIKE(3);
void warning_at(Assembler *assembler, Slice place, const char *format, ...) PRINTF_LIKE(3);
// The same as those two, but it never ends the file and is never withheld.
void report_at(Assembler *assembler, Severity severity, Slice place, const char *format, ...)
    PRINTF_LIKE(4);
// Gives one of the Syntax's own warnings about the text at `place`, unless `format` is NULL.
void syntax_warning_at(Assembler *assembler, Slice place, const char *format);
// Reports a limit that the file has passed, and ends assembly.
bool limit_error(Assembler *assembler, const char *format, ...) PRINTF_LIKE(2);
bool expected(Assembler *assembler, const char *what); // Blames the next token.
void note_suggestion(Assembler *assembler, const Suggestion *suggestion);
bool unknown_register(Assembler *assembler, const Token *token);
const char *shown(Assembler *assembler, Slice text); // Cut short if it is long.

// ---- extensions.c ----

// For a name in an instruction's operands: the register that `t0` or `$T0` means there, if any.
Register register_spelt_otherwise(Assembler *assembler, const Token *name);
Register register_without_dollar(Slice name); // Or REGISTER_NONE.
bool has_mostly_plain_registers(const Assembler *assembler);
// Whether the statement is a use of that mnemonic, which is an extension.
bool uses_extension(Assembler *assembler, const Mnemonic *mnemonic);
void check_macro_against_extensions(Assembler *assembler, Slice name);
void note_extended_form(Assembler *assembler, const Mnemonic *mnemonic,
                        const struct PseudoForm *form);
void check_extension_uses(Assembler *assembler); // At the end of a pass.

// ---- line_markers.c ----

bool starts_with_line_marker(const char *text);
// If the line at `text` is one of cpp's markers, moves `input` to just before the place it names.
void follow_line_marker(Assembler *assembler, Input *input, const char *text);

// ---- lex.c, numbers.c and strings.c ----

void lex_statement(Assembler *assembler);
void lex_number(Assembler *assembler, const char *start, Token *token);
// Passes over a statement without reading it, and returns where the next one starts.
const char *end_of_statement(Input *input, const char *next);
size_t character_length(const char *text);
size_t name_length(const char *text);
// The length of the string or character literal at `text`, or 0 if none starts there.
size_t literal_length(const char *text);
void decode_string(Assembler *assembler, const Token *token, Buffer *out);
bool decode_character(Assembler *assembler, const Token *token, int64_t *code);
// Copies a word to `lower` in lower case. One too long for any keyword gives an empty Slice.
enum { MAX_KEYWORD = 24 };
Slice lower_case(Slice word, char lower[MAX_KEYWORD]);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline void make_invalid(Token *token, const char *problem) {
    token->kind = TOKEN_INVALID;
    token->problem = problem;
}

static inline bool accept(Assembler *assembler, int kind) {
    bool is_next = assembler->token->kind == kind;
    assembler->token += is_next;
    return is_next;
}

static inline bool at_end(const Assembler *assembler) {
    return assembler->token->kind == TOKEN_END;
}

// From the start of `first` to the end of the last token taken.
static inline Slice place_since(const Assembler *assembler, const Token *first) {
    Slice last = (assembler->token > first ? assembler->token - 1 : first)->place;
    return (Slice){first->place.start, last.start + last.length - first->place.start};
}

// ---- statements.c ----

// Assembles `text`, which starts at that line of that file, as if it stood at the current place.
bool read_input(Assembler *assembler, Slice text, uint32_t file, uint32_t line, const char *macro);
bool read_file(Assembler *assembler, Source *file);
bool at_label(const Assembler *assembler);
// Skips what is left of the statement.
bool skip_statement(Assembler *assembler);

static inline bool is_active(const Assembler *assembler) {
    return assembler->conditionals.count == 0 || array_last(&assembler->conditionals)->is_active;
}

// ---- macros.c ----

// Counts text that the file did not spell out against the limit on it.
bool spend_expansion(Assembler *assembler, size_t length);
// Expands the macro that the next token names. Returns false, having done nothing, if there is
// none, or if no form of it fits and `is_also_mnemonic`.
bool try_macro(Assembler *assembler, bool is_also_mnemonic);
// Makes the name stand for the rest of the statement, as .eqv does.
bool define_replacement_of(Assembler *assembler, const Token *name);
void suggest_macros(const Assembler *assembler, Suggestion *suggestion);

// ---- expressions.c and operands.c ----

bool parse_expression(Assembler *assembler, Value *value);
bool parse_list_item(Assembler *assembler, Value *value); // `1 -2` is two items.
bool parse_number(Assembler *assembler, int64_t *number); // An expression with no address in it.
bool at_real(const Assembler *assembler);
bool parse_real(Assembler *assembler, bool is_single, double *real);
bool narrow_to_word(Assembler *assembler, Slice place, Value *value);
bool parse_arguments(Assembler *assembler, Arguments *arguments, Slice places[MAX_ARGUMENTS]);

// ---- parts.c ----

const char *part_name(Part part); // NULL for PART_WHOLE.
RelocationType part_relocation(Part part);
// These give PART_WHOLE if there is none.
Part part_named(Slice name);
Part part_relocated_by(RelocationType relocation);

// ---- instructions.c ----

bool assemble_instruction(Assembler *assembler, const Mnemonic *mnemonic);
// For instructions that the assembler itself writes.
bool emit_instruction(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments);
bool takes_arguments(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments);

// ---- mistakes.c ----

// `taken` is how many arguments the nearest form took.
bool report_mismatch(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments,
                     const Slice *places, unsigned taken);
// Offers the commonest first. With `arguments`, it offers only those that take them; without, it
// needs no assembler.
void suggest_mnemonics(Assembler *assembler, const Arguments *arguments, Suggestion *suggestion);
void note_forms(Assembler *assembler, const Mnemonic *mnemonic);
bool unknown_word(Assembler *assembler); // The next token is no instruction or macro.
// Whether the statement is like `loop add ...` or `text .asciiz ...`.
bool lacks_colon(Assembler *assembler);

// ---- foreign.c ----

// Reports what a file that is not text is.
void report_binary_file(const Source *file, Diagnostics *diagnostics);
// Reports what a text that failed to assemble is, if it is plainly not MIPS32 assembly.
bool report_foreign_text(const Source *file, Diagnostics *diagnostics);

// ---- directives.c ----

const Directive *directive_named(Slice word); // In any case. NULL if there is none.
bool assemble_directive(Assembler *assembler);
bool continue_list(Assembler *assembler);
void suggest_directives(Suggestion *suggestion);

// ---- sections.c ----

// The section of that name, which is made if it is new.
int32_t section_named(Assembler *assembler, Slice name, SectionKind kind);
void enter_section(Assembler *assembler, int32_t section);
bool make_section_code(Assembler *assembler); // If the current one's directive left that open.
// These work at the end of the current section.
Section *current_section(Assembler *assembler);
bool align_section(Assembler *assembler, uint32_t alignment);
bool emit_zeros(Assembler *assembler, uint64_t count);
char *emit_bytes(Assembler *assembler, uint64_t count); // For the caller to fill; or NULL.
bool advance_to(Assembler *assembler); // Parses a place further on, as for .org, and goes there.
void relocate_last(Assembler *assembler, unsigned size, RelocationType type, Value value);
// Resolves the branches that stay within a section.
void resolve_branches(Assembler *assembler);

// ---- symbols.c ----

uint32_t symbol_named(Assembler *assembler, Slice name);
Symbol *symbol_at(const Assembler *assembler, uint32_t index);
// Gives a symbol its place, unless it has one already.
bool define_symbol(Assembler *assembler, const Token *name, uint32_t index, int32_t section,
                   uint32_t value);
bool define_label(Assembler *assembler, const Token *name);
bool define_constant(Assembler *assembler, const Token *name); // Parses the expression.
// What a name, a numbered label or `.` stands for in an expression.
bool value_of_name(Assembler *assembler, const Token *name, Value *value);
// A symbol's definition, which may lie ahead; or NULL.
const Symbol *find_definition(Assembler *assembler, uint32_t index);
bool is_defined_here(Assembler *assembler, Slice name); // Or declared; above this line or below.
bool is_private_to_file(Assembler *assembler, uint32_t index);
bool may_be_in_another_file(const Assembler *assembler, uint32_t index); // Of an immediate.
bool undefined_name(Assembler *assembler, Slice place, uint32_t index);
uint32_t absolute_zero(Assembler *assembler); // A symbol for relocations that have none.
int32_t section_for_variable(Assembler *assembler, uint32_t index); // For .lcomm: .bss or .sbss.
// Whether what this pass took from the previous one about later definitions was right.
bool look_ahead_was_right(const Assembler *assembler);
void finish_symbols(Assembler *assembler);

#endif
