// The floating-point instructions. Each is written once, for both formats.

#ifndef HILO_MACHINE_EXECUTE_FLOAT_H
#define HILO_MACHINE_EXECUTE_FLOAT_H

#include "machine/execute.h"
#include "machine/fpu.h"

// Makes execute_<name>_s and execute_<name>_d from the body that follows, which is given `format`.
#define EXECUTE_FLOAT(name)                                                                        \
    ALWAYS_INLINE Outcome float_##name(Machine *machine, const Instruction *instruction,           \
                                       FloatFormat format);                                        \
    EXECUTE(name##_s) {                                                                            \
        return float_##name(machine, instruction, FORMAT_SINGLE);                                  \
    }                                                                                              \
    EXECUTE(name##_d) {                                                                            \
        return float_##name(machine, instruction, FORMAT_DOUBLE);                                  \
    }                                                                                              \
    ALWAYS_INLINE Outcome float_##name(Machine *machine, const Instruction *instruction,           \
                                       FloatFormat format)

#define FR float_register(machine, format, instruction->rs)
#define FT float_register(machine, format, instruction->rt)
#define FS float_register(machine, format, instruction->rd)

// False if one of the flags raises an exception, so that no result may be written.
ALWAYS_INLINE bool record_flags(Machine *machine, unsigned flags) {
    FloatStatus *status = &machine->processor.float_status;
    status->cause = flags;
    if (QUICK && flags & FLAGS_POSTPONED) {
        return true;
    }
    if (UNLIKELY(flags & status->enables)) {
        return false;
    }
    status->flags |= flags;
    if (QUICK && flags) {
        decide_on_postponing(machine);
    }
    return true;
}

ALWAYS_INLINE Outcome move_to_fd(Machine *machine, const Instruction *instruction,
                                 FloatFormat format, uint64_t bits) {
    set_float_register(machine, format, instruction->sa, bits);
    return OUTCOME_NEXT;
}

ALWAYS_INLINE Outcome deliver(Machine *machine, const Instruction *instruction, FloatFormat format,
                              FloatResult result) {
    if (QUICK && result.is_declined) {
        return OUTCOME_DECLINED;
    }
    return record_flags(machine, result.flags)
               ? move_to_fd(machine, instruction, format, result.bits)
               : raise_exception(machine, EXCEPTION_FLOATING_POINT);
}

// The second step of an instruction that rounds twice, and raises the flags of both.
ALWAYS_INLINE FloatResult with_flags_of(FloatResult first, FloatResult second) {
    return (FloatResult){second.bits, first.flags | second.flags,
                         first.is_declined || second.is_declined};
}

ALWAYS_INLINE uint64_t sign_bit(FloatFormat format) {
    return format == FORMAT_DOUBLE ? 1ULL << 63 : 1ULL << 31;
}

#define operate(operation, a, b) operate_or_postpone(machine, operation, format, a, b)
#define operate_again(operation, a, b) float_operate(machine, operation, format, a, b)
#define set_fd(result) deliver(machine, instruction, format, result)
#define copy_to_fd(bits) move_to_fd(machine, instruction, format, bits)

ALWAYS_INLINE Outcome multiply_then(Machine *machine, const Instruction *instruction,
                                    FloatFormat format, FloatOperation operation, bool negate) {
    FloatResult rounded_product = operate(FLOAT_MULTIPLY, FS, FT);
    FloatResult result = operate_again(operation, rounded_product.bits, FR);
    result.bits ^= negate ? sign_bit(format) : 0;
    return set_fd(with_flags_of(rounded_product, result));
}

// clang-format off
EXECUTE_FLOAT(add)   { return set_fd(operate(FLOAT_ADD, FS, FT)); }
EXECUTE_FLOAT(sub)   { return set_fd(operate(FLOAT_SUBTRACT, FS, FT)); }
EXECUTE_FLOAT(mul)   { return set_fd(operate(FLOAT_MULTIPLY, FS, FT)); }
EXECUTE_FLOAT(div)   { return set_fd(operate(FLOAT_DIVIDE, FS, FT)); }
EXECUTE_FLOAT(sqrt)  { return set_fd(operate(FLOAT_SQUARE_ROOT, FS, 0)); }
EXECUTE_FLOAT(recip) { return set_fd(operate(FLOAT_DIVIDE, float_bits(format, 1), FS)); }
EXECUTE_FLOAT(madd)  { return multiply_then(machine, instruction, format, FLOAT_ADD, false); }
EXECUTE_FLOAT(msub)  { return multiply_then(machine, instruction, format, FLOAT_SUBTRACT, false); }
EXECUTE_FLOAT(nmadd) { return multiply_then(machine, instruction, format, FLOAT_ADD, true); }
EXECUTE_FLOAT(nmsub) { return multiply_then(machine, instruction, format, FLOAT_SUBTRACT, true); }

EXECUTE_FLOAT(rsqrt) {
    FloatResult root = operate(FLOAT_SQUARE_ROOT, FS, 0);
    FloatResult result = operate_again(FLOAT_DIVIDE, float_bits(format, 1), root.bits);
    return set_fd(with_flags_of(root, result));
}

// ---- Moves, which raise no flags ----

EXECUTE_FLOAT(abs)  { return copy_to_fd(FS & ~sign_bit(format)); }
EXECUTE_FLOAT(neg)  { return copy_to_fd(FS ^ sign_bit(format)); }
EXECUTE_FLOAT(mov)  { return copy_to_fd(FS); }
EXECUTE_FLOAT(movz) { return RT == 0 ? copy_to_fd(FS) : OUTCOME_NEXT; }
EXECUTE_FLOAT(movn) { return RT != 0 ? copy_to_fd(FS) : OUTCOME_NEXT; }
EXECUTE_FLOAT(movf) { return tested_condition(machine, instruction) ? OUTCOME_NEXT : copy_to_fd(FS); }
EXECUTE_FLOAT(movt) { return tested_condition(machine, instruction) ? copy_to_fd(FS) : OUTCOME_NEXT; }

EXECUTE(mfc1)  { return set_rt(float_register(machine, FORMAT_SINGLE, instruction->rd)); }
EXECUTE(mfhc1) { return set_rt(float_register(machine, FORMAT_SINGLE, instruction->rd + 1)); }
EXECUTE(mtc1)  { return set_register(machine, REGISTER_F0 + instruction->rd, RT); }
EXECUTE(mthc1) { return set_register(machine, REGISTER_F0 + instruction->rd + 1, RT); }
EXECUTE(cfc1)  { return set_rt(machine_float_control(machine, instruction->rd)); }
// clang-format on

// Setting a cause bit and its enable bit together raises that exception. The sixth cause,
// "unimplemented operation", has no enable bit and always does.
EXECUTE(ctc1) {
    const FloatStatus *status = &machine->processor.float_status;
    machine_set_float_control(machine, instruction->rd, RT);
    if (status->cause & (status->enables | CAUSE_UNIMPLEMENTED)) {
        return raise_exception(machine, EXCEPTION_FLOATING_POINT);
    }
    return OUTCOME_NEXT;
}

// ---- Conversions ----

ALWAYS_INLINE Outcome convert(Machine *machine, const Instruction *instruction, FloatFormat format,
                              FloatFormat from) {
    return set_fd(operate(FLOAT_CONVERT, float_register(machine, from, instruction->rd), 0));
}

ALWAYS_INLINE Outcome convert_word(Machine *machine, const Instruction *instruction,
                                   FloatFormat format) {
    int64_t word = (int32_t)float_register(machine, FORMAT_SINGLE, instruction->rd);
    return set_fd(operate(FLOAT_FROM_INTEGER, word, 0));
}

ALWAYS_INLINE Outcome convert_long(Machine *machine, const Instruction *instruction,
                                   FloatFormat format) {
    if (QUICK) {
        return OUTCOME_DECLINED;
    }
    uint64_t integer = float_register(machine, FORMAT_DOUBLE, instruction->rd);
    return set_fd(operate_in_software(machine, FLOAT_FROM_INTEGER, format, integer, 0));
}

// The word's fmt field says what is converted, and its last field how that is rounded.
ALWAYS_INLINE Outcome convert_to_integer(Machine *machine, const Instruction *instruction,
                                         unsigned bits) {
    FloatFormat format = instruction->rs % 2 ? FORMAT_DOUBLE : FORMAT_SINGLE;
    FloatResult result = float_to_integer(machine, format, FS, IMMEDIATE % 64, bits);
    return deliver(machine, instruction, bits == 64 ? FORMAT_DOUBLE : FORMAT_SINGLE, result);
}

// clang-format off
EXECUTE(cvt_s_d) { return convert(machine, instruction, FORMAT_SINGLE, FORMAT_DOUBLE); }
EXECUTE(cvt_d_s) { return convert(machine, instruction, FORMAT_DOUBLE, FORMAT_SINGLE); }
EXECUTE(cvt_s_w) { return convert_word(machine, instruction, FORMAT_SINGLE); }
EXECUTE(cvt_d_w) { return convert_word(machine, instruction, FORMAT_DOUBLE); }
EXECUTE(cvt_s_l) { return convert_long(machine, instruction, FORMAT_SINGLE); }
EXECUTE(cvt_d_l) { return convert_long(machine, instruction, FORMAT_DOUBLE); }
EXECUTE(convert_to_word) { return convert_to_integer(machine, instruction, 32); }
EXECUTE(convert_to_long) { return convert_to_integer(machine, instruction, 64); }
// clang-format on

// ---- Comparisons ----

// The word's low three bits are the FloatOrders that make the condition true. The next one says
// whether even a quiet NaN is invalid.
EXECUTE_FLOAT(compare) {
    double a = float_value(format, FS);
    double b = float_value(format, FT);
    FloatOrder order = (a < b ? ORDER_LESS : 0) | (a == b ? ORDER_EQUAL : 0);
    unsigned flags = 0;
    if (UNLIKELY(isunordered(a, b))) {
        if (QUICK) {
            return OUTCOME_DECLINED;
        }
        FloatContext context = {0};
        bool signalling = IMMEDIATE & 8;
        order = soft_compare(&context, format, FS, FT, signalling);
        flags = context.flags;
        if (signalling && machine->quirks.invalid_compare_traps) {
            return raise_exception(machine, EXCEPTION_FLOATING_POINT);
        }
    }
    if (!record_flags(machine, flags)) {
        return raise_exception(machine, EXCEPTION_FLOATING_POINT);
    }
    return set_register(machine, REGISTER_FCC0 + instruction->sa / 4, (IMMEDIATE & order) != 0);
}

#endif
