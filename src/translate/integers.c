// Integer arithmetic, logic, shifts and traps.

#include "translate/compiler.h"

#define HI guest_register(compiler, REGISTER_HI)
#define LO guest_register(compiler, REGISTER_LO)

// Added to a rule's detail.
enum { UNSIGNED = 1 << 8, KIND = UNSIGNED - 1 };

// ---- Arithmetic and logic ----

// x86 has two operands where MIPS has three, so this finds the shortest way to say to = a op b.
void combine(Compiler *compiler, Arithmetic arithmetic, Place to, Place a, Place b) {
    bool prefers_swapped = a.kind == CONSTANT || (same_place(to, b) && b.kind != CONSTANT);
    if (arithmetic != SUBTRACT && prefers_swapped) {
        Place first = b;
        b = a;
        a = first;
    }
    if (arithmetic != AND && same_place(b, constant(0))) {
        move_value(compiler, to, a);
        return;
    }
    if (same_place(to, a) && to.kind == IN_MEMORY) {
        x86_arithmetic(CODE, arithmetic, to,
                       b.kind == IN_MEMORY ? in_register(held_in_register(compiler, b, RAX)) : b);
        return;
    }
    Place work = same_place(to, b) ? EAX : result_register(to);
    bool keeps_byte = same_place(b, constant(UINT8_MAX));
    if (arithmetic == AND && (keeps_byte || same_place(b, constant(UINT16_MAX)))) {
        x86_binary(CODE, keeps_byte ? X86_ZERO_EXTEND_BYTE : X86_ZERO_EXTEND_HALF, work.base,
                   not_constant(compiler, a, RAX));
    } else if (arithmetic == ADD && a.kind == IN_REGISTER && b.kind != IN_MEMORY &&
               !same_place(work, a)) {
        x86_binary(CODE, X86_LOAD_ADDRESS, work.base,
                   b.kind == CONSTANT ? at(a.base, b.number) : at_indexed(a.base, b.base, 0));
    } else {
        x86_move(CODE, work, a);
        x86_arithmetic(CODE, arithmetic, work, b);
    }
    move_value(compiler, to, work);
}

static void combine_or_trap(Compiler *compiler, Arithmetic arithmetic, Place to, Place a, Place b) {
    x86_move(CODE, EAX, a);
    x86_arithmetic(CODE, arithmetic, EAX, b);
    leave_if(compiler, IF_OVERFLOW);
    move_value(compiler, to, EAX);
}

// clang-format off
TRANSLATE(nothing)            {}
TRANSLATE(registers)          { combine(compiler, detail, TO_RD, RS, RT); }
TRANSLATE(immediate)          { combine(compiler, detail, TO_RT, RS, IMMEDIATE); }
TRANSLATE(trapping)           { combine_or_trap(compiler, detail, TO_RD, RS, RT); }
TRANSLATE(trapping_immediate) { combine_or_trap(compiler, detail, TO_RT, RS, IMMEDIATE); }
// clang-format on

Register fused_operand(const Compiler *compiler, const Instruction *instruction) {
    Register rt = instruction->rt;
    if (instruction->operation == OP_MOVN || instruction->operation == OP_MOVZ) {
        bool is_only_tested = rt != instruction->rs && rt != instruction->rd;
        return is_only_tested && is_comparison(postponed_value(compiler, rt)) ? rt : REGISTER_ZERO;
    }
    Register base = base_register(instruction);
    return is_comparison(postponed_value(compiler, base)) ? REGISTER_ZERO : base;
}

TRANSLATE(nor) {
    Place work = result_register(TO_RD);
    combine(compiler, OR, work, RS, RT);
    x86_unary(CODE, X86_NOT, work);
    move_value(compiler, TO_RD, work);
}

// ---- Shifts and bit fields ----

static void shift(Compiler *compiler, Shift kind, Place to, Place value, Place distance) {
    Place work = same_place(to, value) && to.kind == IN_MEMORY ? to : result_register(to);
    x86_move(CODE, work, value);
    x86_shift(CODE, kind, work, distance);
    move_value(compiler, to, work);
}

TRANSLATE(shift) {
    shift(compiler, detail, TO_RD, RT, constant(instruction->sa));
}

TRANSLATE(variable_shift) {
    x86_move(CODE, ECX, RS);
    shift(compiler, detail, TO_RD, RT, ECX);
}

// The detail is the bits to flip first.
TRANSLATE(count_leading) {
    combine(compiler, XOR, EAX, RS, constant(detail));
    x86_move(CODE, ECX, constant(32 ^ 31));
    x86_binary(CODE, X86_HIGHEST_BIT, RAX, EAX);
    x86_binary(CODE, X86_MOVE_IF + IF_EQUAL, RAX, ECX);
    combine(compiler, XOR, TO_RD, EAX, constant(31));
}

TRANSLATE(extend) {
    Place work = result_register(TO_RD);
    x86_binary(CODE, detail, work.base, not_constant(compiler, RT, RAX));
    move_value(compiler, TO_RD, work);
}

TRANSLATE(wsbh) {
    x86_move(CODE, EAX, RT);
    x86_on_register(CODE, X86_SWAP_BYTES, RAX);
    shift(compiler, ROTATE_RIGHT, TO_RD, EAX, constant(16));
}

static uint32_t ones_through(unsigned last) {
    return UINT32_MAX >> (31 - last);
}

TRANSLATE(ext) {
    Place work = result_register(TO_RT);
    shift(compiler, SHIFT_RIGHT, work, RS, constant(instruction->sa));
    combine(compiler, AND, TO_RT, work, constant(ones_through(instruction->rd)));
}

TRANSLATE(ins) {
    uint32_t field = ones_through(instruction->rd) & UINT32_MAX << instruction->sa;
    Place work = result_register(TO_RT);
    shift(compiler, SHIFT_LEFT, ECX, RS, constant(instruction->sa));
    x86_arithmetic(CODE, AND, ECX, constant(field));
    combine(compiler, AND, work, RT, constant(~field));
    combine(compiler, OR, TO_RT, work, ECX);
}

// ---- Conditional moves ----

static void move_if(Compiler *compiler, const Instruction *instruction, bool if_zero,
                    Register tested) {
    work_out(compiler, instruction->rd);
    Place work = result_register(TO_RD);
    Condition not_zero = test_register(compiler, tested);
    x86_move(CODE, work, TO_RD);
    x86_binary(CODE, X86_MOVE_IF + (if_zero ? opposite(not_zero) : not_zero), work.base,
               not_constant(compiler, RS, RCX));
    move_value(compiler, TO_RD, work);
}

// clang-format off
TRANSLATE(move_on_register)  { move_if(compiler, instruction, detail == IF_EQUAL, instruction->rt); }
TRANSLATE(move_on_condition) { move_if(compiler, instruction, detail == IF_EQUAL, TESTED_CONDITION); }
TRANSLATE(move_from)         { move_value(compiler, TO_RD, guest_register(compiler, detail)); }
TRANSLATE(move_to)           { move_value(compiler, guest_register(compiler, detail), RS); }
// clang-format on

// ---- Multiplication and division ----

static void widen(Compiler *compiler, HostRegister to, Place value, bool is_unsigned) {
    if (is_unsigned) {
        x86_move(CODE, in_register(to), value);
    } else {
        x86_binary(CODE, X86_SIGN_EXTEND_WORD, to, not_constant(compiler, value, to));
    }
}

// Leaves the product's low half in RAX, and its high half in RCX.
static void multiply(Compiler *compiler, const Instruction *instruction, bool is_unsigned) {
    widen(compiler, RAX, RS, is_unsigned);
    widen(compiler, RCX, RT, is_unsigned);
    x86_binary(CODE, WIDE | X86_MULTIPLY, RAX, ECX);
    x86_binary(CODE, WIDE | X86_LOAD, RCX, EAX);
    x86_shift(CODE, WIDE | SHIFT_RIGHT, ECX, constant(32));
}

static void set_hi_lo(Compiler *compiler) {
    x86_move(CODE, LO, EAX);
    x86_move(CODE, HI, ECX);
}

TRANSLATE(mult) {
    multiply(compiler, instruction, detail & UNSIGNED);
    set_hi_lo(compiler);
}

TRANSLATE(accumulate) {
    multiply(compiler, instruction, detail & UNSIGNED);
    x86_arithmetic(CODE, detail & KIND, LO, EAX);
    x86_arithmetic(CODE, (detail & KIND) == ADD ? ADD_CARRY : SUBTRACT_BORROW, HI, ECX);
}

TRANSLATE(mul) {
    if (compiler->machine->quirks.mul_writes_hi_lo) {
        translate_mult(compiler, instruction, 0);
        move_value(compiler, TO_RD, EAX);
        return;
    }
    Place work = result_register(TO_RD);
    bool swaps = same_place(work, RT);
    x86_move(CODE, work, swaps ? RT : RS);
    x86_binary(CODE, X86_MULTIPLY, work.base, not_constant(compiler, swaps ? RS : RT, RCX));
    move_value(compiler, TO_RD, work);
}

// Divisors of 0 and -1 are special. The host needs RDX, which is pinned.
TRANSLATE(divide) {
    bool is_unsigned = detail & UNSIGNED;
    x86_move(CODE, ECX, RT);
    combine(compiler, ADD, EAX, ECX, constant(1));
    x86_arithmetic(CODE, COMPARE, EAX, constant(1));
    leave_if(compiler, IF_NOT_ABOVE);
    x86_move(CODE, EAX, RS);
    x86_on_register(CODE, X86_PUSH, RDX);
    if (is_unsigned) {
        x86_move(CODE, in_register(RDX), constant(0));
    } else {
        x86_plain(CODE, X86_SIGN_INTO_RDX);
    }
    x86_unary(CODE, is_unsigned ? X86_DIVIDE_UNSIGNED : X86_DIVIDE, ECX);
    x86_move(CODE, ECX, in_register(RDX));
    x86_on_register(CODE, X86_POP, RDX);
    set_hi_lo(compiler);
}

// ---- Traps, and the thread pointer ----

TRANSLATE(trap) {
    compare_values(compiler, RS, RT);
    leave_if(compiler, detail);
}

TRANSLATE(trap_immediate) {
    compare_values(compiler, RS, IMMEDIATE);
    leave_if(compiler, detail);
}

TRANSLATE(rdhwr) {
    enum { THREAD_POINTER = 29 };
    if (instruction->rd == THREAD_POINTER) {
        move_value(compiler, TO_RT, IN_FRAME(thread_pointer));
    } else {
        leave_if(compiler, ALWAYS);
    }
}

const Rule INTEGER_RULES[OPERATION_COUNT] = {
    [OP_NOP] = {translate_nothing, 0},
    [OP_SSNOP] = {translate_nothing, 0},
    [OP_EHB] = {translate_nothing, 0},
    [OP_SYNC] = {translate_nothing, 0},
    [OP_PREF] = {translate_nothing, 0},
    [OP_PREFX] = {translate_nothing, 0},
    [OP_ADD] = {translate_trapping, ADD},
    [OP_SUB] = {translate_trapping, SUBTRACT},
    [OP_ADDI] = {translate_trapping_immediate, ADD},
    [OP_SUBU] = {translate_registers, SUBTRACT},
    [OP_AND] = {translate_registers, AND},
    [OP_OR] = {translate_registers, OR},
    [OP_XOR] = {translate_registers, XOR},
    [OP_NOR] = {translate_nor, 0},
    [OP_ANDI] = {translate_immediate, AND},
    [OP_ORI] = {translate_immediate, OR},
    [OP_XORI] = {translate_immediate, XOR},
    // These go through postponed.c, unless they write to $zero.
    [OP_ADDU] = {translate_nothing, 0},
    [OP_ADDIU] = {translate_nothing, 0},
    [OP_LUI] = {translate_nothing, 0},
    [OP_SLT] = {translate_nothing, 0},
    [OP_SLTU] = {translate_nothing, 0},
    [OP_SLTI] = {translate_nothing, 0},
    [OP_SLTIU] = {translate_nothing, 0},

    [OP_SLL] = {translate_shift, SHIFT_LEFT},
    [OP_SRL] = {translate_shift, SHIFT_RIGHT},
    [OP_SRA] = {translate_shift, SHIFT_SIGNED},
    [OP_ROTR] = {translate_shift, ROTATE_RIGHT},
    [OP_SLLV] = {translate_variable_shift, SHIFT_LEFT},
    [OP_SRLV] = {translate_variable_shift, SHIFT_RIGHT},
    [OP_SRAV] = {translate_variable_shift, SHIFT_SIGNED},
    [OP_ROTRV] = {translate_variable_shift, ROTATE_RIGHT},
    [OP_CLZ] = {translate_count_leading, 0},
    [OP_CLO] = {translate_count_leading, UINT32_MAX},
    [OP_SEB] = {translate_extend, X86_SIGN_EXTEND_BYTE},
    [OP_SEH] = {translate_extend, X86_SIGN_EXTEND_HALF},
    [OP_WSBH] = {translate_wsbh, 0},
    [OP_EXT] = {translate_ext, 0},
    [OP_INS] = {translate_ins, 0},

    [OP_MOVZ] = {translate_move_on_register, IF_EQUAL},
    [OP_MOVN] = {translate_move_on_register, IF_NOT_EQUAL},
    [OP_MOVF] = {translate_move_on_condition, IF_EQUAL},
    [OP_MOVT] = {translate_move_on_condition, IF_NOT_EQUAL},
    [OP_MFHI] = {translate_move_from, REGISTER_HI},
    [OP_MFLO] = {translate_move_from, REGISTER_LO},
    [OP_MTHI] = {translate_move_to, REGISTER_HI},
    [OP_MTLO] = {translate_move_to, REGISTER_LO},

    [OP_MUL] = {translate_mul, 0},
    [OP_MULT] = {translate_mult, 0},
    [OP_MULTU] = {translate_mult, UNSIGNED},
    [OP_MADD] = {translate_accumulate, ADD},
    [OP_MADDU] = {translate_accumulate, ADD | UNSIGNED},
    [OP_MSUB] = {translate_accumulate, SUBTRACT},
    [OP_MSUBU] = {translate_accumulate, SUBTRACT | UNSIGNED},
    [OP_DIV] = {translate_divide, 0},
    [OP_DIVU] = {translate_divide, UNSIGNED},

    [OP_TEQ] = {translate_trap, IF_EQUAL},
    [OP_TNE] = {translate_trap, IF_NOT_EQUAL},
    [OP_TGE] = {translate_trap, IF_NOT_LESS},
    [OP_TGEU] = {translate_trap, IF_NOT_BELOW},
    [OP_TLT] = {translate_trap, IF_LESS},
    [OP_TLTU] = {translate_trap, IF_BELOW},
    [OP_TEQI] = {translate_trap_immediate, IF_EQUAL},
    [OP_TNEI] = {translate_trap_immediate, IF_NOT_EQUAL},
    [OP_TGEI] = {translate_trap_immediate, IF_NOT_LESS},
    [OP_TGEIU] = {translate_trap_immediate, IF_NOT_BELOW},
    [OP_TLTI] = {translate_trap_immediate, IF_LESS},
    [OP_TLTIU] = {translate_trap_immediate, IF_BELOW},
    [OP_RDHWR] = {translate_rdhwr, 0},
};
