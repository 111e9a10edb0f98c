// Writes a word as the assembly that would produce it.

#include "hilo/isa.h"

static void write_separator(Buffer *out, Operand operand, bool is_first) {
    if (OPERAND_FORMS[operand].notation == NOTATION_BASE) {
        buffer_append_byte(out, '(');
    } else {
        buffer_append_text(out, is_first ? " " : ", ");
    }
}

static void write_closer(Buffer *out, Operand operand) {
    if (OPERAND_FORMS[operand].notation == NOTATION_BASE) {
        buffer_append_byte(out, ')');
    }
}

static void write_hex(Buffer *out, uint32_t value, int digits) {
    buffer_append_text(out, "0x");
    buffer_append_hex(out, value, digits);
}

static void write_value(Buffer *out, Operand operand, int32_t value) {
    switch (OPERAND_FORMS[operand].notation) {
    case NOTATION_REGISTER:
    case NOTATION_BASE:
        buffer_append_text(out, register_name(value));
        break;
    case NOTATION_SINGLE:
    case NOTATION_DOUBLE:
        buffer_append_text(out, register_name(REGISTER_F0 + value));
        break;
    case NOTATION_CONDITION:
        buffer_append_text(out, register_name(REGISTER_FCC0 + value));
        break;
    case NOTATION_COPROCESSOR:
        buffer_append_byte(out, '$');
        buffer_append_decimal(out, value);
        break;
    default:
        // A large operand of ori or lui is a pattern of bits, not a quantity.
        if (operand == OPERAND_UNSIGNED && value >= 128) {
            write_hex(out, value, 4);
        } else {
            buffer_append_decimal(out, value);
        }
    }
}

static bool has_default(Operand operand, uint32_t word) {
    return OPERAND_FORMS[operand].optional &&
           operand_value(operand, word) == operand_default(operand);
}

// Of break's two codes, the first can be left out only if the second is.
static bool is_left_out(Operand operand, uint32_t word) {
    return has_default(operand, word) &&
           (operand != OPERAND_BREAK_CODE || has_default(OPERAND_TRAP_CODE, word));
}

void disassemble(Buffer *out, uint32_t word, uint32_t address, const char *target_name) {
    Instruction instruction = instruction_decode(word, address);
    const InstructionForm *row = &INSTRUCTION_FORMS[instruction.operation];
    buffer_append_text(out, row->mnemonic);
    if (instruction.operation == OP_INVALID) {
        buffer_append_byte(out, ' ');
        write_hex(out, word, 8);
    }
    bool is_first = true;
    for (unsigned i = 0; i < MAX_OPERANDS && row->operands[i] != OPERAND_NONE; i++) {
        Operand operand = row->operands[i];
        if (is_left_out(operand, word)) {
            continue;
        }
        write_separator(out, operand, is_first);
        if (OPERAND_FORMS[operand].notation != NOTATION_TARGET) {
            write_value(out, operand, operand_value(operand, word));
        } else if (target_name) {
            buffer_append_printable(out, slice_of(target_name));
        } else {
            write_hex(out, instruction.immediate, 8);
        }
        write_closer(out, operand);
        is_first = false;
    }
}

void operation_format_syntax(Buffer *out, Operation operation) {
    const InstructionForm *row = &INSTRUCTION_FORMS[operation];
    buffer_append_text(out, row->mnemonic);
    for (unsigned i = 0; i < operand_count(operation); i++) {
        const OperandForm *form = &OPERAND_FORMS[row->operands[i]];
        write_separator(out, row->operands[i], i == 0);
        buffer_format(out, form->optional ? "[%s]" : "%s", form->placeholder);
        write_closer(out, row->operands[i]);
    }
}
