// Integer arithmetic, logic, shifts and traps.

#ifndef HILO_MACHINE_EXECUTE_INTEGER_H
#define HILO_MACHINE_EXECUTE_INTEGER_H

#include "machine/execute.h"

// Short functions read best on one line each.
// clang-format off

// ---- Arithmetic and logic ----

ALWAYS_INLINE Outcome add_or_trap(Machine *machine, unsigned destination, int32_t a, int32_t b) {
    int32_t sum = 0;
    if (UNLIKELY(__builtin_add_overflow(a, b, &sum))) {
        return raise_exception(machine, EXCEPTION_OVERFLOW);
    }
    return set_register(machine, destination, sum);
}

EXECUTE(sub) {
    int32_t difference = 0;
    if (UNLIKELY(__builtin_sub_overflow((int32_t)RS, (int32_t)RT, &difference))) {
        return raise_exception(machine, EXCEPTION_OVERFLOW);
    }
    return set_rd(difference);
}

EXECUTE(nop)   { return OUTCOME_NEXT; }
EXECUTE(add)   { return add_or_trap(machine, instruction->rd, RS, RT); }
EXECUTE(addu)  { return set_rd(RS + RT); }
EXECUTE(subu)  { return set_rd(RS - RT); }
EXECUTE(and)   { return set_rd(RS & RT); }
EXECUTE(or)    { return set_rd(RS | RT); }
EXECUTE(xor)   { return set_rd(RS ^ RT); }
EXECUTE(nor)   { return set_rd(~(RS | RT)); }
EXECUTE(slt)   { return set_rd((int32_t)RS < (int32_t)RT); }
EXECUTE(sltu)  { return set_rd(RS < RT); }

EXECUTE(addi)  { return add_or_trap(machine, instruction->rt, RS, IMMEDIATE); }
EXECUTE(addiu) { return set_rt(RS + IMMEDIATE); }
EXECUTE(slti)  { return set_rt((int32_t)RS < (int32_t)IMMEDIATE); }
EXECUTE(sltiu) { return set_rt(RS < IMMEDIATE); }
EXECUTE(andi)  { return set_rt(RS & IMMEDIATE); }
EXECUTE(ori)   { return set_rt(RS | IMMEDIATE); }
EXECUTE(xori)  { return set_rt(RS ^ IMMEDIATE); }
EXECUTE(lui)   { return set_rt(IMMEDIATE << 16); }

// ---- Shifts and bit fields ----

ALWAYS_INLINE uint32_t rotate_right(uint32_t value, unsigned distance) {
    return value >> distance % 32 | value << (32 - distance) % 32;
}

ALWAYS_INLINE uint32_t leading_zeros(uint32_t value) { return value ? __builtin_clz(value) : 32; }

// Ones from bit 0 up to bit `last`.
ALWAYS_INLINE uint32_t ones_through(unsigned last) { return UINT32_MAX >> (31 - last); }

EXECUTE(sll)   { return set_rd(RT << instruction->sa); }
EXECUTE(srl)   { return set_rd(RT >> instruction->sa); }
EXECUTE(sra)   { return set_rd((int32_t)RT >> instruction->sa); }
EXECUTE(rotr)  { return set_rd(rotate_right(RT, instruction->sa)); }
EXECUTE(sllv)  { return set_rd(RT << RS % 32); }
EXECUTE(srlv)  { return set_rd(RT >> RS % 32); }
EXECUTE(srav)  { return set_rd((int32_t)RT >> RS % 32); }
EXECUTE(rotrv) { return set_rd(rotate_right(RT, RS)); }
EXECUTE(clz)   { return set_rd(leading_zeros(RS)); }
EXECUTE(clo)   { return set_rd(leading_zeros(~RS)); }
EXECUTE(seb)   { return set_rd(sign_extend(RT, 8)); }
EXECUTE(seh)   { return set_rd(sign_extend(RT, 16)); }
EXECUTE(wsbh)  { return set_rd((RT & 0x00ff00ff) << 8 | (RT & 0xff00ff00) >> 8); }

// The sa field holds the position. The rd field holds ext's size less one, and ins's last bit.
EXECUTE(ext)   { return set_rt(RS >> instruction->sa & ones_through(instruction->rd)); }

EXECUTE(ins) {
    uint32_t field = ones_through(instruction->rd) & UINT32_MAX << instruction->sa;
    return set_rt((RT & ~field) | (RS << instruction->sa & field));
}

// ---- Conditional moves ----

ALWAYS_INLINE Outcome move_if(Machine *machine, const Instruction *instruction, bool condition) {
    return set_rd(machine->processor.registers[condition ? instruction->rs : instruction->rd]);
}

EXECUTE(movz) { return move_if(machine, instruction, RT == 0); }
EXECUTE(movn) { return move_if(machine, instruction, RT != 0); }
EXECUTE(movf) { return move_if(machine, instruction, !tested_condition(machine, instruction)); }
EXECUTE(movt) { return move_if(machine, instruction, tested_condition(machine, instruction)); }

// ---- Multiplication and division ----

ALWAYS_INLINE uint64_t product(int32_t a, int32_t b)            { return (int64_t)a * b; }
ALWAYS_INLINE uint64_t unsigned_product(uint32_t a, uint32_t b) { return (uint64_t)a * b; }
ALWAYS_INLINE uint64_t hi_lo(const Machine *machine)            { return (uint64_t)HI << 32 | LO; }

ALWAYS_INLINE Outcome set_hi_lo(Machine *machine, uint64_t value) {
    HI = value >> 32;
    LO = value;
    return OUTCOME_NEXT;
}

EXECUTE(mult)  { return set_hi_lo(machine, product(RS, RT)); }
EXECUTE(multu) { return set_hi_lo(machine, unsigned_product(RS, RT)); }
EXECUTE(madd)  { return set_hi_lo(machine, hi_lo(machine) + product(RS, RT)); }
EXECUTE(maddu) { return set_hi_lo(machine, hi_lo(machine) + unsigned_product(RS, RT)); }
EXECUTE(msub)  { return set_hi_lo(machine, hi_lo(machine) - product(RS, RT)); }
EXECUTE(msubu) { return set_hi_lo(machine, hi_lo(machine) - unsigned_product(RS, RT)); }
EXECUTE(mfhi)  { return set_rd(HI); }
EXECUTE(mflo)  { return set_rd(LO); }
EXECUTE(mthi)  { HI = RS; return OUTCOME_NEXT; }
EXECUTE(mtlo)  { LO = RS; return OUTCOME_NEXT; }

EXECUTE(mul) {
    uint64_t whole = product(RS, RT);
    if (machine->quirks.mul_writes_hi_lo) {
        set_hi_lo(machine, whole);
    }
    return set_rd(whole);
}

// The one signed quotient that does not fit in 32 bits.
ALWAYS_INLINE bool quotient_overflows(uint32_t dividend, uint32_t divisor) {
    return UNLIKELY(divisor == UINT32_MAX && dividend == 0x80000000);
}

ALWAYS_INLINE bool divide_is_skipped(const Machine *machine, uint32_t dividend, uint32_t divisor) {
    return UNLIKELY(divisor == 0) ||
           (quotient_overflows(dividend, divisor) && machine->quirks.overflowing_divide_skips);
}

EXECUTE(div) {
    int32_t dividend = RS;
    int32_t divisor = RT;
    if (!divide_is_skipped(machine, dividend, divisor)) {
        if (quotient_overflows(dividend, divisor)) {
 divisor = 1;
}
        LO = dividend / divisor;
        HI = dividend % divisor;
    }
    return OUTCOME_NEXT;
}

EXECUTE(divu) {
    uint32_t dividend = RS;
    uint32_t divisor = RT;
    if (!divide_is_skipped(machine, dividend, divisor)) {
        LO = dividend / divisor;
        HI = dividend % divisor;
    }
    return OUTCOME_NEXT;
}

// ---- Traps ----

ALWAYS_INLINE Outcome trap_if(Machine *machine, bool condition) {
    return UNLIKELY(condition) ? raise_exception(machine, EXCEPTION_TRAP) : OUTCOME_NEXT;
}

EXECUTE(teq)   { return trap_if(machine, RS == RT); }
EXECUTE(tne)   { return trap_if(machine, RS != RT); }
EXECUTE(tge)   { return trap_if(machine, (int32_t)RS >= (int32_t)RT); }
EXECUTE(tgeu)  { return trap_if(machine, RS >= RT); }
EXECUTE(tlt)   { return trap_if(machine, (int32_t)RS < (int32_t)RT); }
EXECUTE(tltu)  { return trap_if(machine, RS < RT); }
EXECUTE(teqi)  { return trap_if(machine, RS == IMMEDIATE); }
EXECUTE(tnei)  { return trap_if(machine, RS != IMMEDIATE); }
EXECUTE(tgei)  { return trap_if(machine, (int32_t)RS >= (int32_t)IMMEDIATE); }
EXECUTE(tgeiu) { return trap_if(machine, RS >= IMMEDIATE); }
EXECUTE(tlti)  { return trap_if(machine, (int32_t)RS < (int32_t)IMMEDIATE); }
EXECUTE(tltiu) { return trap_if(machine, RS < IMMEDIATE); }

// clang-format on

#endif
