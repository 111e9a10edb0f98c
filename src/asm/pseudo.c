// Matches operands against the rows of pseudoinstructions.def, and expands them.
//
// No real instruction is called blt, so for `blt $t0, 10, loop` its rows are tried in order:
//
//     rs, rt, label           does not match, because 10 is not a register
//     rs, immediate, label    matches, and expands to
//                             slti $at, rs, immediate; bne $at, $zero, label
//
// Each step has its operands filled in and is assembled like any other instruction. So with 100000
// in place of 10, the slti does not fit its word, and is expanded in its turn.

#include "asm/templates.h"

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
    if (!section->has_address) {
        section->alignment = 0x10000;
    }
    return true;
}

static bool is_near_gp(const Assembler *assembler, Value value) {
    const Symbol *symbol = symbol_at(assembler, value.symbol);
    if (assembler->syntax->has_named_sections) {
        return symbol->section >= 0 && (uint64_t)value.number < 0x7ff0 &&
               assembler->object->sections.items[symbol->section].kind == SECTION_SMALL_DATA;
    }
    return assembler->syntax->knows_addresses && assembler->symbols.items[value.symbol].is_extern &&
           symbol->size <= 8 && (uint64_t)(symbol->value + value.number) < 0x8000;
}

static bool is_aligned_for_pair(Assembler *assembler, Value value) {
    const Symbol *symbol = symbol_at(assembler, value.symbol);
    if (symbol->section < 0) {
        return false;
    }
    const Section *section = &assembler->object->sections.items[symbol->section];
    return section->alignment >= 8 && (symbol->value + value.number) % 8 == 0;
}

static bool is_unknown(Assembler *assembler, Value value) {
    const Symbol *symbol = symbol_at(assembler, value.symbol);
    return symbol->binding == BINDING_LOCAL && !find_definition(assembler, value.symbol) &&
           may_be_in_another_file(assembler, value.symbol);
}

static bool takes_symbol(Assembler *assembler, Takes takes, Value value) {
    switch (takes) {
    case TAKES_LONE_SYMBOL:
        return value.number == 0;
    case TAKES_PRIVATE:
        return is_private_to_file(assembler, value.symbol);
    case TAKES_UNKNOWN:
        return is_unknown(assembler, value);
    case TAKES_ALIGNED:
        return is_aligned_for_pair(assembler, value);
    case TAKES_NEAR_GP:
        return is_near_gp(assembler, value);
    default:
        return takes == TAKES_SYMBOL;
    }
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
    case TAKES_NEAR:
        return is_number && value.number >= INT16_MIN && value.number <= INT16_MAX - 3;
    case TAKES_HALF:
        return !is_whole;
    case TAKES_SHIFT:
        return is_number && operand_fits(OPERAND_SHIFT, value.number);
    case TAKES_NUMBER:
    case TAKES_REAL:
        return is_number;
    case TAKES_IMMEDIATE:
    case TAKES_LABEL:
        return is_whole;
    case TAKES_BASE_ALONE:
        return argument->is_base_alone;
    case TAKES_ADDRESS:
        return true;
    default:
        return is_whole && value.has_symbol && takes_symbol(assembler, piece->takes, value);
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
        uint64_t bits = read_number(&argument->real, 8, false);
        return piece->takes == TAKES_REAL || (piece->takes == TAKES_ZERO_REAL && bits == 0) ||
               (piece->takes == TAKES_SHORT_REAL && bits << 16 == 0);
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
        if ((form->row->when & IF_EXTENDED) && !mnemonic->is_extension) {
            continue; // A mistake is explained by the forms that textbooks teach.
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
    case ADDEND:
        return argument->value.number;
    default:
        return argument->value.number & 31;
    }
}

// `spare` is the register that stands for the table's $at.
static Argument argument_for(Term term, const Arguments *arguments, Register spare) {
    if (term.argument != NONE && !term.is_base) {
        return arguments->items[term.argument];
    }
    Register reg = term.argument == NONE ? term.reg : arguments->items[term.argument].reg;
    if (term.argument == NONE && reg == REGISTER_AT) {
        reg = spare;
    }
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

static Argument fill_in(const Piece *piece, const Arguments *arguments, Register spare) {
    Argument argument = argument_for(piece->term, arguments, spare);
    if (argument.kind == ARGUMENT_REGISTER) {
        return piece->number == 0 ? argument : next_register(piece, argument);
    }
    Value *value = &argument.value;
    if (argument.kind == ARGUMENT_VALUE) {
        value->number = (piece->is_negated ? -value->number : value->number) + piece->number;
        if (piece->part != PART_WHOLE) {
            value->part = piece->part;
        }
    }
    if (piece->function == MAKE_FAR) {
        if (value->part == PART_WHOLE) {
            value->part = PART_FAR;
        }
    } else if (piece->function == SYMBOL_ALONE || piece->function == GOT_ENTRY) {
        value->number = 0;
        value->part = piece->function == GOT_ENTRY ? PART_GOT : PART_WHOLE;
    } else if (piece->function != KEEP) {
        *value = (Value){.number = apply(piece->function, &argument)};
    }
    value->number = (int32_t)value->number;
    argument.kind = ARGUMENT_VALUE;
    argument.is_base_alone &= piece->number == 0;
    if (piece->takes != TAKES_ADDRESS) {
        argument.reg =
            piece->has_base ? argument_for(piece->base, arguments, spare).reg : REGISTER_NONE;
    }
    return argument;
}

static bool emit_named(Assembler *assembler, const char *name, Arguments arguments) {
    return emit_instruction(assembler, mnemonic_named(assembler->mnemonics, slice_of(name)),
                            &arguments);
}

// The load must not be in the call's delay slot.
static bool restore_gp(Assembler *assembler) {
    Argument gp = {ARGUMENT_REGISTER, REGISTER_GP, .value = {0}};
    Argument place = {ARGUMENT_VALUE, REGISTER_SP, .value = {.number = assembler->saved_gp_offset}};
    return (!assembler->modes.no_reorder || emit_named(assembler, "nop", (Arguments){0})) &&
           emit_named(assembler, "lw", (Arguments){{gp, place}, 2});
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
            filled.items[filled.count] =
                fill_in(&step->pieces[filled.count], arguments, assembler->modes.spare);
        }
        if (!emit_instruction(assembler, step->mnemonic, &filled)) {
            return false;
        }
    }
    return !(form->row->when & RESTORES_GP) || !assembler->has_saved_gp || restore_gp(assembler);
}
