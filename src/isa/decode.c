// Finds which instruction a word is, and which registers it uses.
//
// A row of the table has a mask, which covers every bit that is not an operand's. For 0x8fa80004,
// the mask of lw is 0xfc000000. That leaves 0x8c000000, which are the bits of lw. The rest of the
// word is its operands: base 29, rt 8 and offset 4, so it is `lw $t0, 4($sp)`.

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

static void decode_operand(Instruction *instruction, Operand operand, uint32_t word) {
    uint32_t value = operand_value(operand, word);
    uint32_t next = instruction->address + 4;
    switch (OPERAND_FORMS[operand].notation) {
    case NOTATION_BASE:
        instruction->rs = value;
        break;
    case NOTATION_TARGET:
        instruction->immediate =
            operand == OPERAND_JUMP ? (next & 0xf0000000) | value : next + value;
        break;
    case NOTATION_SIGNED:
    case NOTATION_UNSIGNED:
    case NOTATION_LANE:
        instruction->immediate = value;
        break;
    default:
        break;
    }
}

Instruction instruction_decode(uint32_t word, uint32_t address) {
    Instruction instruction = {.operation = operation_of(word),
                               .rs = word >> 21 & 31,
                               .rt = word >> 16 & 31,
                               .rd = word >> 11 & 31,
                               .sa = word >> 6 & 31,
                               .immediate = sign_extend(word, 16),
                               .address = address};
    const uint8_t *operands = INSTRUCTION_FORMS[instruction.operation].operands;
    for (unsigned i = 0; i < MAX_OPERANDS && operands[i] != OPERAND_NONE; i++) {
        decode_operand(&instruction, operands[i], word);
    }
    return instruction;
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
    if (OPERAND_FORMS[operand].notation == NOTATION_DOUBLE) {
        number = operand == OPERAND_DS_HIGH ? number | 1 : number & ~1;
    }
    return operand_register(operand, number);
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
