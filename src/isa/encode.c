// Puts operands into a word, and takes them out again.

#include "hilo/isa.h"

static uint32_t field_of(Operand operand, uint32_t word) {
    const OperandForm *form = &OPERAND_FORMS[operand];
    return word >> form->shift & ((1U << form->width) - 1);
}

static bool is_signed(Operand operand) {
    return OPERAND_FORMS[operand].notation == NOTATION_SIGNED || operand == OPERAND_BRANCH;
}

OperandRange operand_range(Operand operand) {
    const OperandForm *form = &OPERAND_FORMS[operand];
    if (form->notation == NOTATION_SIZE) {
        return (OperandRange){1, 32, 1};
    }
    int32_t step = 1 << form->scale;
    int32_t span = operand == OPERAND_RD_TWICE ? 32 : step << form->width;
    int32_t lowest = is_signed(operand) ? -span / 2 : 0;
    return (OperandRange){lowest, lowest + span - step, step};
}

bool operand_fits(Operand operand, int64_t value) {
    OperandRange range = operand_range(operand);
    return value >= range.lowest && value <= range.highest && (value & (range.step - 1)) == 0;
}

int32_t operand_default(Operand operand) {
    return operand == OPERAND_LINK ? REGISTER_RA : 0;
}

int32_t operand_value(Operand operand, uint32_t word) {
    const OperandForm *form = &OPERAND_FORMS[operand];
    int32_t field = (int32_t)field_of(operand, word);
    switch (operand) {
    case OPERAND_RD_TWICE:
        return field % 32;
    case OPERAND_EXT_SIZE:
        return field + 1;
    case OPERAND_INS_SIZE:
        return field + 1 - (int32_t)field_of(OPERAND_POSITION, word);
    default:
        return (is_signed(operand) ? sign_extend(field, form->width) : field) * (1 << form->scale);
    }
}

// The inverse of operand_value. `word` holds the operands before this one.
static int32_t field_for(Operand operand, int32_t value, uint32_t word) {
    switch (operand) {
    case OPERAND_RD_TWICE:
        return value << 5 | value;
    case OPERAND_EXT_SIZE:
        return value - 1;
    case OPERAND_INS_SIZE:
        return value - 1 + (int32_t)field_of(OPERAND_POSITION, word);
    default:
        return value >> OPERAND_FORMS[operand].scale;
    }
}

uint32_t instruction_encode(Operation operation, const int32_t values[MAX_OPERANDS]) {
    const InstructionForm *row = &INSTRUCTION_FORMS[operation];
    uint32_t word = row->bits;
    for (unsigned i = 0; i < MAX_OPERANDS && row->operands[i] != OPERAND_NONE; i++) {
        const OperandForm *form = &OPERAND_FORMS[row->operands[i]];
        uint32_t field = field_for(row->operands[i], values[i], word);
        word |= (field & ((1U << form->width) - 1)) << form->shift;
    }
    return word;
}
