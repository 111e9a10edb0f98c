// Finds which instruction a word is, and which registers it uses.

#include "hilo/isa.h"

// A plain search will do, since the machine decodes each word of a program only once.
Operation operation_of(uint32_t word) {
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        if ((word & INSTRUCTION_FORMS[operation].mask) == INSTRUCTION_FORMS[operation].bits) {
            return operation;
        }
    }
    return OP_INVALID;
}

static uint32_t immediate_of(Operation operation, uint32_t word, uint32_t address) {
    uint32_t next = address + 4;
    if (operation_has_operand(operation, OPERAND_BRANCH)) {
        return next + operand_value(OPERAND_BRANCH, word);
    }
    if (operation_has_operand(operation, OPERAND_JUMP)) {
        return (next & 0xf0000000) | operand_value(OPERAND_JUMP, word);
    }
    bool is_unsigned = operation_has_operand(operation, OPERAND_UNSIGNED);
    return operand_value(is_unsigned ? OPERAND_UNSIGNED : OPERAND_SIGNED, word);
}

Instruction instruction_decode(uint32_t word, uint32_t address) {
    Operation operation = operation_of(word);
    return (Instruction){.operation = operation,
                         .rs = word >> 21 & 31,
                         .rt = word >> 16 & 31,
                         .rd = word >> 11 & 31,
                         .sa = word >> 6 & 31,
                         .immediate = immediate_of(operation, word, address),
                         .address = address};
}

// The first Register that an operand names.
static Register register_of(Operand operand, uint32_t word) {
    switch (operand) {
    case OPERAND_RA:
        return REGISTER_RA;
    case OPERAND_HI:
        return REGISTER_HI;
    case OPERAND_LO:
        return REGISTER_LO;
    default:
        break;
    }
    int32_t number = operand_value(operand, word);
    switch (OPERAND_FORMS[operand].notation) {
    case NOTATION_SINGLE:
        return REGISTER_F0 + number;
    case NOTATION_DOUBLE:
        return REGISTER_F0 + (operand == OPERAND_DS_HIGH ? number | 1 : number & ~1);
    case NOTATION_CONDITION:
        return REGISTER_FCC0 + number;
    default:
        return number;
    }
}

static void list_registers(uint8_t *list, const uint8_t operands[MAX_OPERANDS], uint32_t word) {
    for (unsigned i = 0; i < MAX_OPERANDS && operands[i] != OPERAND_NONE; i++) {
        Register first = register_of(operands[i], word);
        if (first != REGISTER_ZERO) {
            *list++ = first;
        }
        if (OPERAND_FORMS[operands[i]].notation == NOTATION_DOUBLE &&
            operands[i] != OPERAND_DS_HIGH) {
            *list++ = first + 1;
        }
    }
}

RegisterUse instruction_registers(Operation operation, uint32_t word) {
    RegisterUse use = {0};
    list_registers(use.reads, INSTRUCTION_FORMS[operation].reads, word);
    list_registers(use.writes, INSTRUCTION_FORMS[operation].writes, word);
    return use;
}

bool instruction_has_even_pairs(Operation operation, uint32_t word) {
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        Operand operand = INSTRUCTION_FORMS[operation].operands[i];
        if (OPERAND_FORMS[operand].notation == NOTATION_DOUBLE &&
            operand_value(operand, word) % 2 != 0) {
            return false;
        }
    }
    return true;
}
