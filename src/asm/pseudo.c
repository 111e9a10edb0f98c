// Matches operands against the rows of pseudoinstructions.def, and expands them. A row's text is
// parsed into a Template the first time that a file needs it.

#include "asm/pseudo.h"

#include <ctype.h>
#include <stdlib.h>

// ---- What the table's words mean ----

typedef enum {
    TAKES_EXACTLY, // A register or a number that the row spells out.
    TAKES_GENERAL_REGISTER,
    TAKES_FLOAT_REGISTER,
    TAKES_SIGNED,
    TAKES_UNSIGNED,
    TAKES_NEGATABLE,  // Its negative is signed.
    TAKES_UPPER,      // Its low half is zero.
    TAKES_BELOW_MOST, // It can have 1 added.
    TAKES_SHIFT,
    TAKES_NUMBER,
    TAKES_IMMEDIATE, // A number or an address.
    TAKES_LABEL,     // The same, but it may be defined in another file.
    TAKES_SYMBOL,    // An address.
    TAKES_NEAR_GP,   // An address that $gp is known to reach.
    TAKES_ADDRESS,   // Anything that a load takes, base and all.
    TAKES_BASE_ALONE,
    TAKES_REAL
} Takes;

typedef struct {
    const char *name;
    Takes takes;
    bool is_special; // A later row takes all that this does.
} ParameterName;

static const ParameterName PARAMETER_NAMES[] = {
    {"rd", TAKES_GENERAL_REGISTER, false},
    {"rs", TAKES_GENERAL_REGISTER, false},
    {"rt", TAKES_GENERAL_REGISTER, false},
    {"fd", TAKES_FLOAT_REGISTER, false},
    {"fs", TAKES_FLOAT_REGISTER, false},
    {"ft", TAKES_FLOAT_REGISTER, false},
    {"signed", TAKES_SIGNED, true},
    {"unsigned", TAKES_UNSIGNED, true},
    {"negatable", TAKES_NEGATABLE, true},
    {"upper", TAKES_UPPER, true},
    {"below_most", TAKES_BELOW_MOST, true},
    {"shift", TAKES_SHIFT, false},
    {"number", TAKES_NUMBER, false},
    {"constant", TAKES_NUMBER, true},
    {"immediate", TAKES_IMMEDIATE, false},
    {"label", TAKES_LABEL, false},
    {"offset", TAKES_LABEL, false},
    {"name", TAKES_SYMBOL, false},
    {"near_gp", TAKES_NEAR_GP, true},
    {"address", TAKES_ADDRESS, false},
    {"real", TAKES_REAL, false},
};

// What an expansion can do to an operand, beyond taking a Part of it.
typedef enum { KEEP, SHIFT_AMOUNT, SINGLE_BITS, LOW_WORD, HIGH_WORD, MAKE_FAR } Function;

static const char *const FUNCTION_NAMES[] = {"",          "%shift",     "%single",
                                             "%low_word", "%high_word", "%far"};

// ---- Templates ----

enum { NONE = -1, MAX_STEPS = 8 };

// A register or number in the table's text: a literal, an argument, or an argument's base.
typedef struct {
    int8_t argument; // Its index, or NONE.
    bool is_base;
    uint8_t reg; // Of a literal; REGISTER_NONE for a number.
} Term;

// One operand in the table's text: [function(][-]term[+number][)][(base)].
typedef struct {
    Slice name;
    Term term, base;
    bool has_base, is_negated;
    uint8_t part, function, takes;
    int32_t number;
} Piece;

typedef struct {
    const Mnemonic *mnemonic;
    unsigned count;
    Piece pieces[MAX_OPERANDS];
} Step;

typedef struct Template {
    Step pattern;
    unsigned step_count; // 0 until the first expansion.
    Step *steps;
} Template;

static Slice take_name(const char **next) {
    Slice name = {*next, (**next == '%') + name_length(*next + (**next == '%'))};
    *next += name.length;
    return name;
}

static const ParameterName *parameter_named(Slice name) {
    for (size_t i = 0; i < COUNT_OF(PARAMETER_NAMES); i++) {
        if (name.start[0] == PARAMETER_NAMES[i].name[0] &&
            slice_is(name, PARAMETER_NAMES[i].name)) {
            return &PARAMETER_NAMES[i];
        }
    }
    return NULL;
}

static Term term_named(const Step *pattern, Slice name) {
    for (unsigned i = 0; name.start[0] >= 'a' && i < pattern->count; i++) {
        const Piece *piece = &pattern->pieces[i];
        if (slices_equal(piece->name, name) || (piece->has_base && slice_is(name, "base"))) {
            return (Term){.argument = (int8_t)i, .is_base = !slices_equal(piece->name, name)};
        }
    }
    return (Term){.argument = NONE, .reg = register_parse(name)};
}

static Piece parse_piece(const char **next, const Step *pattern) {
    Piece piece = {0};
    bool has_function = **next == '%';
    if (has_function) {
        Slice name = take_name(next);
        piece.part = part_named(name);
        for (size_t i = 0; i < COUNT_OF(FUNCTION_NAMES); i++) {
            piece.function = slice_is(name, FUNCTION_NAMES[i]) ? i : piece.function;
        }
        ++*next;
    }
    bool is_number = isdigit((uint8_t)(*next)[**next == '-']);
    piece.is_negated = **next == '-' && !is_number;
    *next += piece.is_negated;
    piece.name = is_number ? (Slice){*next, 0} : take_name(next);
    piece.term = term_named(pattern, piece.name);
    piece.part = slice_is(piece.name, ".") ? PART_DISTANCE : piece.part;
    if (is_number || **next == '+') {
        piece.number = (int32_t)strtol(*next, (char **)next, 10);
    }
    *next += has_function;
    piece.has_base = **next == '(';
    if (piece.has_base) {
        ++*next;
        piece.base = term_named(pattern, take_name(next));
        ++*next;
    }
    const ParameterName *parameter = parameter_named(piece.name);
    piece.takes = parameter                  ? parameter->takes
                  : *piece.name.start == '(' ? TAKES_BASE_ALONE
                                             : TAKES_EXACTLY;
    return piece;
}

// Parses up to the end of one instruction. `step` may be the pattern itself.
static void parse_pieces(const char **next, const Step *pattern, Step *step) {
    for (*next += **next == ' '; **next && **next != ';'; *next += **next == ',' ? 2 : 0) {
        step->pieces[step->count] = parse_piece(next, pattern);
        step->count++;
    }
}

static Template *template_of(Assembler *assembler, PseudoForm *form) {
    if (!form->template) {
        form->template = arena_allocate(mnemonics_arena(assembler->mnemonics), sizeof(Template));
        const char *next = form->row->operands;
        parse_pieces(&next, &form->template->pattern, &form->template->pattern);
    }
    return form->template;
}

static void parse_steps(Assembler *assembler, PseudoForm *form) {
    Template *template = form->template;
    Step steps[MAX_STEPS];
    for (const char *next = form->row->expansion; *next; next += *next == ';' ? 2 : 0) {
        Step *step = &steps[template->step_count++];
        Slice name = take_name(&next);
        *step = (Step){.mnemonic = mnemonic_named(assembler->mnemonics,
                                                  slice_is(name, "op") ? form->partner : name)};
        parse_pieces(&next, &template->pattern, step);
    }
    size_t size = template->step_count * sizeof steps[0];
    template->steps =
        memcpy(arena_allocate(mnemonics_arena(assembler->mnemonics), size), steps, size);
}

// ---- Matching ----

// SPIM knows a label's address as soon as it is defined, and loads some with a lone lui. The
// section's alignment is raised to keep that right wherever the linker puts it.
static bool is_upper_address(Assembler *assembler, Value value) {
    const Symbol *symbol = symbol_at(assembler, value.symbol);
    if (!assembler->syntax->knows_addresses || symbol->section < 0) {
        return false;
    }
    Section *section = &assembler->object->sections.items[symbol->section];
    if (section->kind != SECTION_DATA ||
        (section->address + symbol->value + value.number) % 0x10000) {
        return false;
    }
    section->alignment = section->has_address ? section->alignment : 0x10000;
    return true;
}

static bool is_near_gp(const Assembler *assembler, Value value) {
    const Symbol *symbol = symbol_at(assembler, value.symbol);
    return assembler->syntax->knows_addresses && assembler->symbols.items[value.symbol].is_extern &&
           symbol->size <= 8 && (uint64_t)(symbol->value + value.number) < 0x8000;
}

static bool takes_value(Assembler *assembler, const Piece *piece, const Argument *argument) {
    Value value = argument->value;
    bool is_number = value_is_number(value);
    bool is_whole = value.part <= PART_FAR;
    switch (piece->takes) {
    case TAKES_EXACTLY:
        return is_number && piece->term.reg == REGISTER_NONE && value.number == piece->number;
    case TAKES_SIGNED:
        return is_number ? value.number == (int16_t)value.number : value.part >= PART_LOW;
    case TAKES_UNSIGNED:
        return is_number ? value.number == (uint16_t)value.number
                         : value.part == PART_HIGH || value.part == PART_UPPER;
    case TAKES_NEGATABLE:
        return is_number && -value.number == (int16_t)-value.number;
    case TAKES_UPPER:
        return is_number ? (uint16_t)value.number == 0
                         : is_whole && value.has_symbol && is_upper_address(assembler, value);
    case TAKES_BELOW_MOST:
        return is_number && value.number < INT32_MAX;
    case TAKES_SHIFT:
        return is_number && operand_fits(OPERAND_SHIFT, value.number);
    case TAKES_NUMBER:
    case TAKES_REAL:
        return is_number;
    case TAKES_IMMEDIATE:
    case TAKES_LABEL:
        return is_whole;
    case TAKES_SYMBOL:
        return is_whole && value.has_symbol;
    case TAKES_NEAR_GP:
        return is_whole && value.has_symbol && is_near_gp(assembler, value);
    case TAKES_BASE_ALONE:
        return argument->is_base_alone;
    default:
        return piece->takes == TAKES_ADDRESS;
    }
}

static bool takes_register(const Piece *piece, const Argument *argument) {
    switch (piece->takes) {
    case TAKES_EXACTLY:
        return argument->reg == piece->term.reg;
    case TAKES_GENERAL_REGISTER:
        return argument->reg < REGISTER_F0;
    case TAKES_FLOAT_REGISTER:
        return (argument->reg >= REGISTER_F0 && argument->reg < REGISTER_HI) ||
               argument->is_numbered;
    default:
        return false;
    }
}

// Whether a register is the one that the row spells out, or that an earlier operand was.
static bool is_consistent(Term term, Register reg, const Arguments *arguments) {
    Register wanted = term.argument == NONE ? term.reg : arguments->items[term.argument].reg;
    return wanted == REGISTER_NONE || wanted == reg;
}

static bool takes(Assembler *assembler, const Piece *piece, const Arguments *arguments,
                  unsigned index) {
    const Argument *argument = &arguments->items[index];
    if (argument->kind == ARGUMENT_REGISTER) {
        return takes_register(piece, argument) &&
               is_consistent(piece->term, argument->reg, arguments);
    }
    if (argument->kind == ARGUMENT_REAL) {
        return piece->takes == TAKES_REAL;
    }
    bool has_base = argument->reg != REGISTER_NONE;
    return (has_base == piece->has_base || piece->takes == TAKES_ADDRESS) &&
           (!piece->has_base || is_consistent(piece->base, argument->reg, arguments)) &&
           takes_value(assembler, piece, argument);
}

PseudoForm *match_pseudo(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments,
                         unsigned *furthest) {
    // `sub $t4, 5, $t0` starts like `sub rd, immediate`, but the 5 is what is wrong with it. So a
    // form with too few operands counts only if no form has enough.
    unsigned furthest_of_short = 0;
    bool has_long_form = false;
    for (PseudoForm *form = mnemonic->forms; form; form = form->next) {
        if (!row_applies(form->row, assembler->conditions)) {
            continue;
        }
        const Step *pattern = &template_of(assembler, form)->pattern;
        unsigned taken = 0;
        while (taken < pattern->count && taken < arguments->count &&
               takes(assembler, &pattern->pieces[taken], arguments, taken)) {
            taken++;
        }
        if (taken == pattern->count && taken == arguments->count) {
            return form;
        }
        bool is_long = pattern->count >= arguments->count;
        has_long_form |= is_long;
        if (is_long && taken > *furthest) {
            *furthest = taken;
        } else if (!is_long && taken > furthest_of_short) {
            furthest_of_short = taken;
        }
    }
    if (!has_long_form && furthest_of_short > *furthest) {
        *furthest = furthest_of_short;
    }
    return NULL;
}

bool is_immediate(const PseudoForm *form, unsigned index) {
    return form->template->pattern.pieces[index].takes == TAKES_IMMEDIATE;
}

// ---- Expanding ----

static int64_t apply(Function function, const Argument *argument) {
    double real = argument->kind == ARGUMENT_REAL ? argument->real : (double)argument->value.number;
    float single = (float)real;
    switch (function) {
    case SINGLE_BITS:
        return (int64_t)read_number(&single, 4, false);
    case LOW_WORD:
        return (int64_t)read_number(&real, 4, false);
    case HIGH_WORD:
        return (int64_t)(read_number(&real, 8, false) >> 32);
    default:
        return argument->value.number & 31;
    }
}

static Argument argument_for(Term term, const Arguments *arguments) {
    if (term.argument != NONE && !term.is_base) {
        return arguments->items[term.argument];
    }
    Register reg = term.argument == NONE ? term.reg : arguments->items[term.argument].reg;
    return (Argument){reg == REGISTER_NONE ? ARGUMENT_VALUE : ARGUMENT_REGISTER, reg, .value = {0}};
}

// The second register of a pair. SPIM and GNU as pair $ra with $zero, and old compilers rely on
// that in `sd $ra`. No register follows $f31.
static Argument next_register(const Piece *piece, Argument argument) {
    if (piece->takes == TAKES_GENERAL_REGISTER) {
        argument.reg = (argument.reg + 1) % 32;
    } else if (argument.reg % 32 == 31) {
        argument.reg = REGISTER_NONE;
        argument.is_numbered = false;
    } else {
        argument.reg++;
    }
    return argument;
}

static Argument fill_in(const Piece *piece, const Arguments *arguments) {
    Argument argument = argument_for(piece->term, arguments);
    if (argument.kind == ARGUMENT_REGISTER) {
        return piece->number == 0 ? argument : next_register(piece, argument);
    }
    Value *value = &argument.value;
    if (argument.kind == ARGUMENT_VALUE) {
        value->number = (piece->is_negated ? -value->number : value->number) + piece->number;
        value->part = piece->part ? piece->part : value->part;
    }
    if (piece->function == MAKE_FAR) {
        value->part = value->part ? value->part : PART_FAR;
    } else if (piece->function != KEEP) {
        *value = (Value){.number = apply(piece->function, &argument)};
    }
    value->number = (int32_t)value->number;
    argument.kind = ARGUMENT_VALUE;
    argument.is_base_alone &= piece->number == 0;
    if (piece->takes != TAKES_ADDRESS) {
        argument.reg = piece->has_base ? argument_for(piece->base, arguments).reg : REGISTER_NONE;
    }
    return argument;
}

bool expand_pseudo(Assembler *assembler, PseudoForm *form, const Arguments *arguments) {
    const Template *template = form->template;
    if (template->step_count == 0) {
        parse_steps(assembler, form);
    }
    for (const Step *step = template->steps; step < template->steps + template->step_count;
         step++) {
        Arguments filled;
        for (filled.count = 0; filled.count < step->count; filled.count++) {
            filled.items[filled.count] = fill_in(&step->pieces[filled.count], arguments);
        }
        if (!emit_instruction(assembler, step->mnemonic, &filled)) {
            return false;
        }
    }
    return true;
}

// ---- Describing ----

bool is_special_case(const PseudoRow *row) {
    Step pattern = {0};
    const char *next = row->operands;
    parse_pieces(&next, &pattern, &pattern);
    for (const Piece *piece = pattern.pieces; piece < pattern.pieces + pattern.count; piece++) {
        const ParameterName *parameter = parameter_named(piece->name);
        if (!parameter || parameter->is_special || piece->term.argument != NONE ||
            (piece->has_base && piece->base.reg != REGISTER_NONE)) {
            return true;
        }
    }
    return false;
}

void write_expansion(Buffer *out, const PseudoForm *form) {
    for (const char *text = form->row->expansion; *text;) {
        Slice word = take_name(&text);
        if (slice_is(word, "op")) {
            word = form->partner;
        } else if (word.length == 0) {
            word = (Slice){text++, 1};
        }
        buffer_append(out, word.start, word.length);
    }
}
