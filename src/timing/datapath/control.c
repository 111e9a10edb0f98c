// The control unit's truth table and the ALU, as in section 4.4 of Patterson and Hennessy, and how
// the value on a wire is written.
//
// The book's datapath runs add, sub, and, or, slt, lw, sw, beq and j. The table adds each
// instruction that needs no new wire: only another ALU operation, width of access or test of Zero.

#include "timing/datapath/control.h"

#include <inttypes.h>

#define X DONT_CARE
// clang-format off
//                                RegDst  MemtoReg  MemRead   Branch  ALUOp
//                                    ALUSrc   RegWrite  MemWrite  Jump
static const Signals R_FORMAT =      {1,  0,  0,   1,   0,   0,   0,  0,  2};
static const Signals LOAD =          {0,  1,  1,   1,   1,   0,   0,  0,  0};
static const Signals STORE =         {X,  1,  X,   0,   0,   1,   0,  0,  0};
static const Signals BRANCH =        {X,  0,  X,   0,   0,   0,   1,  0,  1};
static const Signals JUMP =          {X,  X,  X,   0,   0,   0,   0,  1,  X};
static const Signals ADD_IMMEDIATE = {0,  1,  0,   1,   0,   0,   0,  0,  0};
static const Signals BY_OPCODE =     {0,  1,  0,   1,   0,   0,   0,  0,  3};
// clang-format on
#undef X

static const Control CONTROLS[OPERATION_COUNT] = {
    [OP_NOP] = {&R_FORMAT, ALU_AND}, // All its registers are $zero, so any operation will do.
    [OP_ADD] = {&R_FORMAT, ALU_ADD},
    [OP_ADDU] = {&R_FORMAT, ALU_ADD},
    [OP_SUB] = {&R_FORMAT, ALU_SUBTRACT},
    [OP_SUBU] = {&R_FORMAT, ALU_SUBTRACT},
    [OP_AND] = {&R_FORMAT, ALU_AND},
    [OP_OR] = {&R_FORMAT, ALU_OR},
    [OP_XOR] = {&R_FORMAT, ALU_XOR},
    [OP_NOR] = {&R_FORMAT, ALU_NOR},
    [OP_SLT] = {&R_FORMAT, ALU_LESS},
    [OP_SLTU] = {&R_FORMAT, ALU_LESS_UNSIGNED},
    [OP_ADDI] = {&ADD_IMMEDIATE, ALU_ADD},
    [OP_ADDIU] = {&ADD_IMMEDIATE, ALU_ADD},
    [OP_SLTI] = {&BY_OPCODE, ALU_LESS},
    [OP_SLTIU] = {&BY_OPCODE, ALU_LESS_UNSIGNED},
    [OP_ANDI] = {&BY_OPCODE, ALU_AND},
    [OP_ORI] = {&BY_OPCODE, ALU_OR},
    [OP_XORI] = {&BY_OPCODE, ALU_XOR},
    [OP_LUI] = {&BY_OPCODE, ALU_UPPER},
    [OP_LW] = {&LOAD, ALU_ADD},
    [OP_LH] = {&LOAD, ALU_ADD},
    [OP_LHU] = {&LOAD, ALU_ADD},
    [OP_LB] = {&LOAD, ALU_ADD},
    [OP_LBU] = {&LOAD, ALU_ADD},
    [OP_SW] = {&STORE, ALU_ADD},
    [OP_SH] = {&STORE, ALU_ADD},
    [OP_SB] = {&STORE, ALU_ADD},
    [OP_BEQ] = {&BRANCH, ALU_SUBTRACT},
    [OP_BNE] = {&BRANCH, ALU_SUBTRACT},
    [OP_J] = {&JUMP, ALU_NONE},
};

Control control_for(Operation operation) {
    return CONTROLS[operation];
}

const char *why_no_path(Operation operation) {
    const InstructionForm *form = &INSTRUCTION_FORMS[operation];
    if (operation_has_delay_slot(operation) && form->writes[0] != OPERAND_NONE) {
        return "no wire takes the return address to a register";
    }
    if (operation_has_operand(operation, OPERAND_SHIFT)) {
        return "no wire takes the shift amount to the ALU";
    }
    switch (form->class) {
    case CLASS_JUMP:
        return "no wire leads from a register to the PC";
    case CLASS_BRANCH:
        return "its only branches are beq and bne";
    case CLASS_LOAD:
    case CLASS_STORE:
        return "it has only plain loads and stores of the general registers";
    case CLASS_MULTIPLY:
    case CLASS_DIVIDE:
        return "it has no multiplier or divider";
    case CLASS_SYSTEM:
        return "it has nothing for system calls or exceptions";
    case CLASS_ALU:
        return "it has only the general registers, and an ALU that adds, compares and does logic";
    default:
        return "it has no floating-point unit";
    }
}

uint32_t alu_compute(AluOperation operation, uint32_t a, uint32_t b) {
    switch (operation) {
    case ALU_AND:
        return a & b;
    case ALU_OR:
        return a | b;
    case ALU_SUBTRACT:
        return a - b;
    case ALU_LESS:
        return (int32_t)a < (int32_t)b;
    case ALU_NOR:
        return ~(a | b);
    case ALU_XOR:
        return a ^ b;
    case ALU_LESS_UNSIGNED:
        return a < b;
    case ALU_UPPER:
        return b << 16;
    default:
        return a + b;
    }
}

// ---- Values as text ----

#define WIRE_FORM(NAME, name, notation) {name, notation},
const WireForm WIRE_FORMS[WIRE_COUNT] = {WIRES(WIRE_FORM)};

void wire_format(Buffer *out, WireName name, Wire wire) {
    enum { LARGEST_DECIMAL = 0xffff };
    // The book gives the four control lines for only six operations.
    static const char *const OPERATIONS[] = {
        [ALU_AND] = "0000 and",      [ALU_OR] = "0001 or",         [ALU_ADD] = "0010 add",
        [ALU_SUBTRACT] = "0110 sub", [ALU_LESS] = "0111 slt",      [ALU_NOR] = "1100 nor",
        [ALU_XOR] = "xor",           [ALU_LESS_UNSIGNED] = "sltu", [ALU_UPPER] = "lui"};
    WireNotation notation = WIRE_FORMS[name].notation;
    int32_t number = (int32_t)wire.value;
    if (!wire.has_value || notation == AS_BUNDLE) {
        return;
    }
    if (notation >= AS_SIGNAL && wire.value == DONT_CARE) {
        buffer_append_text(out, notation == AS_TWO_BITS ? "XX" : "X");
    } else if (notation == AS_OPERATION) {
        buffer_append_text(out, OPERATIONS[wire.value]);
    } else if (notation == AS_TWO_BITS) {
        buffer_format(out, "%d%d", number >> 1, number & 1);
    } else if (notation == AS_REGISTER) {
        buffer_append_text(out, register_name(wire.value));
    } else if (notation == AS_WORD) {
        buffer_format(out, "0x%08" PRIx32, wire.value);
    } else if (number >= -LARGEST_DECIMAL && number <= LARGEST_DECIMAL) {
        buffer_append_decimal(out, number);
    } else {
        buffer_format(out, "0x%" PRIx32, wire.value);
    }
}
