// Assembles instructions. A real one is matched and encoded from its row of the instruction table,
// by the notation of each operand. What it cannot hold is left to the pseudoinstructions.
//
// The row of lw has the bits 0x8c000000 and the operands RT, OFFSET and BASE. In `lw $t0, 4($sp)`
// those are 8, 4 and 29, so the word is 0x8c000000 | 8 << 16 | 4 | 29 << 21 = 0x8fa80004.

#include "asm/pseudo.h"

// An instruction's arguments as its fields hold them, or why they do not fit.
typedef struct {
    int32_t values[MAX_OPERANDS];
    RelocationType relocation; // 0 if there is none.
    Value relocated;
    bool is_inner_branch; // It stays within an expansion, which has allowed for its delay slot.

    unsigned taken;    // How many arguments fit before one did not.
    Operand bad_value; // The operand, if that argument was of the right kind.
} Match;

// ---- Matching real instructions ----

static bool match_register(const Argument *argument, Register first, unsigned count,
                           int32_t *value) {
    *value = argument->reg - (int32_t)first;
    return argument->kind == ARGUMENT_REGISTER && (uint32_t)*value < count;
}

static bool match_float_register(const InstructionForm *row, const Argument *argument,
                                 int32_t *value) {
    // Moves, loads and stores may name it as any coprocessor's register is named.
    bool may_be_numbered = argument->is_numbered && row->class <= CLASS_STORE;
    return match_register(argument, may_be_numbered ? REGISTER_ZERO : REGISTER_F0, 32, value);
}

// %hi and its kin fill a field of 16 bits.
static bool match_part(Operand operand, Value value, Match *match, int32_t *field) {
    if (OPERAND_FORMS[operand].width != 16 || value.part < PART_HIGH || value.part > PART_CALL) {
        return false;
    }
    uint32_t number = value.number + (value.part == PART_HIGH ? 0x8000 : 0);
    *field = (uint16_t)(value.part == PART_LOW ? number : number >> 16);
    if (value.has_symbol || value.part > PART_LOW) {
        *field = 0;
        match->relocation = part_relocation(value.part);
        match->relocated = value;
    }
    return true;
}

static bool match_number(Operand operand, const Argument *argument, Match *match, int32_t *field) {
    if (argument->kind != ARGUMENT_VALUE) {
        return false;
    }
    if (!value_is_number(argument->value)) {
        return match_part(operand, argument->value, match, field);
    }
    *field = (int32_t)argument->value.number;
    // A bit field's position is the operand before its size.
    bool is_too_long = OPERAND_FORMS[operand].notation == NOTATION_SIZE && *field > 32 - field[-1];
    match->bad_value = operand_fits(operand, *field) && !is_too_long ? OPERAND_NONE : operand;
    return match->bad_value == OPERAND_NONE;
}

static bool match_target(Operand operand, const Argument *argument, Match *match, int32_t *field) {
    if (argument->kind != ARGUMENT_VALUE) {
        return false;
    }
    Value value = argument->value;
    match->is_inner_branch = value.part == PART_DISTANCE;
    value.number -= operand == OPERAND_BRANCH ? 4 : 0; // From the next instruction.
    *field = match->is_inner_branch ? (int32_t)value.number : 0;
    if (!match->is_inner_branch) {
        match->relocation = operand == OPERAND_BRANCH ? RELOCATION_BRANCH : RELOCATION_JUMP;
        match->relocated = value;
    }
    return value.part == PART_WHOLE || match->is_inner_branch;
}

static bool match_operand(const Assembler *assembler, const InstructionForm *row, unsigned index,
                          const Argument *argument, Match *match) {
    Operand operand = row->operands[index];
    int32_t *field = &match->values[index];
    switch (OPERAND_FORMS[operand].notation) {
    case NOTATION_REGISTER:
        return match_register(argument, REGISTER_ZERO, 32, field);
    case NOTATION_BASE:
        *field = argument->reg;
        return argument->kind == ARGUMENT_VALUE && argument->reg != REGISTER_NONE;
    case NOTATION_SINGLE:
        return match_float_register(row, argument, field);
    case NOTATION_DOUBLE:
        if (!match_float_register(row, argument, field)) {
            return false;
        }
        match->bad_value =
            *field % 2 && !assembler->syntax->odd_doubles_assemble ? operand : OPERAND_NONE;
        return match->bad_value == OPERAND_NONE;
    case NOTATION_CONDITION:
        return match_register(argument, REGISTER_FCC0, 8, field) ||
               match_number(operand, argument, match, field);
    case NOTATION_COPROCESSOR:
        return match_register(argument, REGISTER_ZERO, 32, field) ||
               match_register(argument, REGISTER_F0, 32, field);
    case NOTATION_VECTOR:
        return match_register(argument, REGISTER_W0, 32, field);
    case NOTATION_TARGET:
        return match_target(operand, argument, match, field);
    default:
        return match_number(operand, argument, match, field);
    }
}

static Notation notation_at(const InstructionForm *row, unsigned index) {
    return index < MAX_OPERANDS ? OPERAND_FORMS[row->operands[index]].notation : NOTATION_NONE;
}

// Which operands are left out, as a set of bits: the last optional ones.
static unsigned omitted_operands(const InstructionForm *row, unsigned count, unsigned given) {
    unsigned omitted = 0;
    for (unsigned i = count; i-- > 0 && given < count;) {
        if (OPERAND_FORMS[row->operands[i]].optional) {
            omitted |= 1U << i;
            given++;
        }
    }
    return omitted;
}

static bool match_real(const Assembler *assembler, Operation operation, const Arguments *arguments,
                       Match *match) {
    const InstructionForm *row = &INSTRUCTION_FORMS[operation];
    *match = (Match){0};
    if (operation == OP_INVALID) {
        return false;
    }
    unsigned count = operand_count(operation);
    unsigned omitted = omitted_operands(row, count, arguments->count);
    for (unsigned i = 0; i < count; i++) {
        if (omitted >> i & 1) {
            match->values[i] = operand_default(row->operands[i]);
            continue;
        }
        if (match->taken == arguments->count) {
            return false;
        }
        // An offset and its base are one argument. After an index register, the base stands alone.
        const Argument *argument = &arguments->items[match->taken];
        bool has_base = argument->kind == ARGUMENT_VALUE && argument->reg != REGISTER_NONE;
        bool is_offset = has_base && notation_at(row, i + 1) == NOTATION_BASE;
        bool is_base = notation_at(row, i) == NOTATION_BASE &&
                       (notation_at(row, i - 1) != NOTATION_REGISTER || argument->is_base_alone);
        if ((has_base && !is_offset && !is_base) ||
            argument->is_lane != (notation_at(row, i) == NOTATION_LANE) ||
            !match_operand(assembler, row, i, argument, match)) {
            return false;
        }
        match->taken += !is_offset;
    }
    return match->taken == arguments->count;
}

// ---- Encoding ----

static bool emit_word(Assembler *assembler, uint32_t word) {
    char *bytes = emit_bytes(assembler, 4);
    if (bytes) {
        write_number(bytes, 4, assembler->options->big_endian, word);
    }
    return bytes != NULL;
}

// A syscall that only MARS has is evidence of it. A constant that is returned in $v0 is not.
static void watch_services(Assembler *assembler, Operation operation, const int32_t *values) {
    bool loads_constant = operation == OP_ORI || operation == OP_ADDIU || operation == OP_ADDI;
    if (loads_constant && values[0] == REGISTER_V0) {
        assembler->service = values[1] == REGISTER_ZERO ? values[2] : 0;
    } else if (operation == OP_JR) {
        assembler->service = 0;
    } else if (operation == OP_SYSCALL && assembler->service >= 30 && assembler->service <= 59) {
        note_evidence(assembler, DIALECT_MARS);
    }
}

static bool emit_real(Assembler *assembler, Operation operation, const Match *match) {
    if (!emit_word(assembler, instruction_encode(operation, match->values))) {
        return false;
    }
    if (match->relocation) {
        relocate_last(assembler, 4, match->relocation, match->relocated);
    }
    watch_services(assembler, operation, match->values);
    if (!operation_has_delay_slot(operation)) {
        return true;
    }
    assembler->has_branches = true;
    bool fills_slots =
        assembler->syntax->has_delay_slots || assembler->options->slots == SLOTS_FILLED;
    return !fills_slots || assembler->modes.no_reorder || match->is_inner_branch ||
           emit_word(assembler, INSTRUCTION_FORMS[OP_NOP].bits);
}

// ---- Saying what is wrong ----

static bool report_bad_value(Assembler *assembler, const Mnemonic *mnemonic, const Match *match,
                             const Argument *argument, Slice place) {
    const OperandForm *form = &OPERAND_FORMS[match->bad_value];
    const char *name = shown(assembler, mnemonic->name);
    if (form->notation == NOTATION_DOUBLE) {
        return error_at(assembler, place,
                        "a double fills two registers, so %s needs an even one here, not %s", name,
                        register_name(argument->reg));
    }
    OperandRange range = operand_range(match->bad_value);
    if (form->notation == NOTATION_SIZE) {
        range.highest -= match->values[match->taken - 1];
    }
    const char *multiple =
        range.step > 1 ? arena_format(&assembler->arena, "a multiple of %d ", range.step) : "";
    return error_at(assembler, place, "the %s of %s must be %sfrom %d to %d, but this is %lld",
                    form->notation == NOTATION_LANE ? "lane" : form->placeholder, name, multiple,
                    range.lowest, range.highest, (long long)argument->value.number);
}

// ---- Choosing a form ----

typedef struct {
    Match match;      // Against the real instruction.
    PseudoForm *form; // NULL if the real instruction is chosen.
    unsigned furthest;
} Choice;

static bool choose(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments,
                   Choice *choice) {
    bool is_real = match_real(assembler, mnemonic->operation, arguments, &choice->match);
    choice->furthest = choice->match.taken;
    choice->form = NULL;
    if (!is_real) {
        choice->form = match_pseudo(assembler, mnemonic, arguments, &choice->furthest);
    }
    return is_real || choice->form;
}

// Within an expansion, the name of a real instruction always means that instruction.
static bool choose_as_written(Assembler *assembler, const Mnemonic *mnemonic,
                              const Arguments *arguments, Choice *choice) {
    bool is_chosen = choose(assembler, mnemonic, arguments, choice);
    if (is_chosen && !choice->form && mnemonic->has_form_before_real && !assembler->options->bare) {
        PseudoForm *form = match_pseudo(assembler, mnemonic, arguments, &choice->furthest);
        if (form && (form->row->when & BEFORE_REAL)) {
            choice->form = form;
        }
    }
    return is_chosen;
}

bool takes_arguments(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments) {
    Choice choice;
    return choose(assembler, mnemonic, arguments, &choice);
}

static bool emit_choice(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments,
                        const Choice *choice) {
    return choice->form ? expand_pseudo(assembler, choice->form, arguments)
                        : emit_real(assembler, mnemonic->operation, &choice->match);
}

bool emit_instruction(Assembler *assembler, const Mnemonic *mnemonic, const Arguments *arguments) {
    // Rows that rewrite an address can lead back to one another, if it is the register that is
    // wrong.
    enum { DEEPEST_EXPANSION = 16 };
    Choice choice;
    if (choose(assembler, mnemonic, arguments, &choice) &&
        assembler->expansion_depth < DEEPEST_EXPANSION) {
        assembler->expansion_depth++;
        bool is_emitted = emit_choice(assembler, mnemonic, arguments, &choice);
        assembler->expansion_depth--;
        return is_emitted;
    }
    if (choice.match.bad_value != OPERAND_NONE &&
        OPERAND_FORMS[choice.match.bad_value].notation == NOTATION_DOUBLE) {
        return report_bad_value(assembler, mnemonic, &choice.match,
                                &arguments->items[choice.match.taken], assembler->first_word);
    }
    const Argument *culprit = &arguments->items[choice.furthest];
    bool is_past_last = choice.furthest < arguments->count && culprit->kind == ARGUMENT_REGISTER &&
                        culprit->reg == REGISTER_NONE;
    return error_at(assembler, assembler->first_word,
                    is_past_last ? "%s uses two registers, but none follows the one named"
                                 : "%s cannot take these operands",
                    shown(assembler, assembler->first_word));
}

// ---- Instructions as written ----

// Returns whether the instruction is to be assembled.
static bool check_section(Assembler *assembler) {
    const Syntax *syntax = assembler->syntax;
    if (section_is_code(current_section(assembler)) || syntax->stores_code_in_data ||
        make_section_code(assembler)) {
        return true;
    }
    if (!syntax->drops_code_in_data && !assembler->was_misplaced) {
        report_at(assembler, syntax->has_named_sections ? SEVERITY_WARNING : SEVERITY_ERROR,
                  assembler->first_word,
                  "this instruction is in the %s section, where it cannot run",
                  current_section(assembler)->name);
        report_note(&assembler->diagnostics, "add a line with .text above the first instruction");
        assembler->was_misplaced = true;
    }
    return syntax->has_named_sections; // Such code is there to be copied somewhere else.
}

// An undefined name is a label from another file, except where a constant or a register is
// likelier.
static bool check_immediates(Assembler *assembler, const PseudoForm *form,
                             const Arguments *arguments, const Slice *places) {
    for (unsigned i = 0; i < arguments->count; i++) {
        Value value = arguments->items[i].value;
        if (is_immediate(form, i) && value.has_symbol && !assembler->syntax->runs_despite_errors &&
            symbol_at(assembler, value.symbol)->binding == BINDING_LOCAL &&
            !find_definition(assembler, value.symbol) &&
            !may_be_in_another_file(assembler, value.symbol)) {
            return undefined_name(assembler, places[i], value.symbol);
        }
    }
    return true;
}

static bool is_refused_as_pseudo(const Assembler *assembler, const Mnemonic *mnemonic) {
    return assembler->options->bare &&
           (mnemonic->operation == OP_INVALID || !assembler->syntax->bare_allows_operand_forms);
}

static void note_who_takes(Assembler *assembler, const Mnemonic *mnemonic,
                           const Arguments *arguments, const PseudoForm *form) {
    unsigned when = form ? form->row->when : 0;
    if ((when & ONLY_MARS_HAS) || (mnemonic->operation == OP_BREAK && arguments->count == 0)) {
        note_evidence(assembler, DIALECT_MARS);
    } else if (when & ONLY_MIPSY_HAS) {
        note_evidence(assembler, DIALECT_MIPSY);
    } else if ((when & IF_EXTENDED) && !mnemonic->is_extension) {
        note_extended_form(assembler, mnemonic, form);
    }
}

bool assemble_instruction(Assembler *assembler, const Mnemonic *mnemonic) {
    Arguments arguments;
    Slice places[MAX_ARGUMENTS];
    Choice choice;
    assembler->token++;
    if (!check_section(assembler) || !align_section(assembler, 4) ||
        !parse_arguments(assembler, &arguments, places)) {
        return false;
    }
    bool is_chosen = choose_as_written(assembler, mnemonic, &arguments, &choice);
    bool is_refused = choice.form && is_refused_as_pseudo(assembler, mnemonic);
    unsigned taken = choice.match.taken;
    if ((!is_chosen || is_refused) && choice.match.bad_value && choice.furthest <= taken + 1) {
        return report_bad_value(assembler, mnemonic, &choice.match, &arguments.items[taken],
                                places[taken]);
    }
    if (!is_chosen) {
        return report_mismatch(assembler, mnemonic, &arguments, places, choice.furthest);
    }
    if (is_refused) {
        return error_at(assembler, assembler->first_word,
                        "%s%s is a pseudoinstruction, and those are turned off",
                        mnemonic->operation == OP_INVALID ? "" : "with these operands, ",
                        shown(assembler, mnemonic->name));
    }
    if (choice.form && !check_immediates(assembler, choice.form, &arguments, places)) {
        return false;
    }
    note_who_takes(assembler, mnemonic, &arguments, choice.form);
    if (assembler->options->on_instruction) {
        array_push(&assembler->written,
                   (WrittenInstruction){mnemonic->name, choice.form != NULL,
                                        position_at(assembler, assembler->first_word)});
    }
    return emit_choice(assembler, mnemonic, &arguments, &choice);
}
