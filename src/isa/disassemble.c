// Writes a word as the assembly that would produce it.

#include "hilo/isa.h"

// What encloses an operand that is joined to the one before it; or NULL.
static const char *brackets_of(Operand operand) {
    Notation notation = OPERAND_FORMS[operand].notation;
    return notation == NOTATION_BASE ? "()" : notation == NOTATION_LANE ? "[]" : NULL;
}

static void write_separator(Buffer *out, Operand operand, bool is_first) {
    if (brackets_of(operand)) {
        buffer_append_byte(out, brackets_of(operand)[0]);
    } else {
        buffer_append_text(out, is_first ? " " : ", ");
    }
}

static void write_closer(Buffer *out, Operand operand) {
    if (brackets_of(operand)) {
        buffer_append_byte(out, brackets_of(operand)[1]);
    }
}

static void write_hex(Buffer *out, uint32_t value, int digits) {
    buffer_append_text(out, "0x");
    buffer_append_hex(out, value, digits);
}

static void write_value(Buffer *out, Operand operand, int32_t value) {
    Register number = operand_register(operand, value);
    if (number != REGISTER_NONE) {
        buffer_append_text(out, register_name(number));
    } else if (operand == OPERAND_UNSIGNED && value >= 128) {
        write_hex(out, value, 4); // A large operand of ori or lui is a pattern, not a quantity.
    } else {
        buffer_append_text(out, OPERAND_FORMS[operand].notation == NOTATION_COPROCESSOR ? "$" : "");
        buffer_append_decimal(out, value);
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
        size_t length = out->length;
        buffer_append_text(out, " # ");
        if (!format_unsupported_mnemonic(out, word)) {
            out->length = length;
        }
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
