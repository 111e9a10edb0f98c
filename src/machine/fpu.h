// Floating-point arithmetic. The host does the usual case: rounding to nearest, with a result in
// the normal range. The only flag that case can raise is "inexact", and a few more operations tell
// whether it did. Everything else goes to soft_float.c, so no host's flags or modes are needed.
//
// Singles are worked as doubles and rounded again. For these operations that gives the same bits,
// because a double has more than twice a single's precision.

#ifndef HILO_MACHINE_FPU_H
#define HILO_MACHINE_FPU_H

#include "machine/execute.h"

#include <math.h>

typedef struct {
    uint64_t bits;
    unsigned flags;
    bool is_declined; // By the quick loop.
} FloatResult;

#define RESULT_DECLINED ((FloatResult){.is_declined = true})

typedef enum {
    FLOAT_ADD,
    FLOAT_SUBTRACT,
    FLOAT_MULTIPLY,
    FLOAT_DIVIDE,
    FLOAT_SQUARE_ROOT, // These have no second operand.
    FLOAT_CONVERT,     // From the other format.
    FLOAT_FROM_INTEGER
} FloatOperation;

FloatResult operate_in_software(const Machine *machine, FloatOperation operation,
                                FloatFormat format, uint64_t a, uint64_t b);

// The power of two of a double's lowest set bit.
ALWAYS_INLINE int lowest_bit(double value) {
    uint64_t bits = float_bits(FORMAT_DOUBLE, value);
    int exponent = (int)(bits >> 52 & 0x7ff);
    return (exponent ? exponent : 1) - 1075 + __builtin_ctzll(bits | 1ULL << 52);
}

// The true product's lowest set bit is the product of its factors', and rounding would lose it.
ALWAYS_INLINE bool is_exact_product(double a, double b, double result) {
    return a * b == result && lowest_bit(a) + lowest_bit(b) == lowest_bit(result);
}

typedef struct {
    double value;
    bool is_exact;
    bool may_be_zero; // If so, a zero is no underflow.
} HostResult;

ALWAYS_INLINE HostResult operate_on_host(FloatOperation operation, FloatFormat format, uint64_t a,
                                         uint64_t b) {
    // If a single's product, quotient or root is inexact, rounding it to a single shows that.
    bool is_single = format == FORMAT_SINGLE;
    double x = float_value(format, a);
    double y = operation == FLOAT_SUBTRACT ? -float_value(format, b) : float_value(format, b);
    switch (operation) {
    case FLOAT_ADD:
    case FLOAT_SUBTRACT:
        return (HostResult){x + y, (x + y - x == y) & (x + y - y == x), true};
    case FLOAT_MULTIPLY:
        return (HostResult){x * y, is_single || is_exact_product(x, y, x * y), x == 0 || y == 0};
    case FLOAT_DIVIDE:
        return (HostResult){x / y, is_single || is_exact_product(x / y, y, x), x == 0};
    case FLOAT_SQUARE_ROOT:
        y = __builtin_sqrt(x); // The instruction. MinGW's function rounds twice.
        return (HostResult){y, is_single || is_exact_product(y, y, x), true};
    case FLOAT_CONVERT:
        x = float_value(is_single ? FORMAT_DOUBLE : FORMAT_SINGLE, a);
        return (HostResult){x, true, x == 0};
    default:
        return (HostResult){(int32_t)a, true, true};
    }
}

// Whether the result is so far from underflow and overflow that it can only be inexact.
ALWAYS_INLINE bool is_well_in_range(FloatFormat format, uint64_t bits) {
    FloatLayout layout = float_layout(format);
    unsigned largest = (1U << layout.exponent_bits) - 1;
    unsigned exponent = bits >> layout.fraction_bits & largest;
    return LIKELY(exponent > 1 && exponent < largest);
}

ALWAYS_INLINE bool is_true_zero(FloatFormat format, uint64_t bits, HostResult host) {
    return float_value(format, bits) == 0 && host.may_be_zero;
}

ALWAYS_INLINE FloatResult float_operate(const Machine *machine, FloatOperation operation,
                                        FloatFormat format, uint64_t a, uint64_t b) {
    if (LIKELY(machine->processor.float_status.rounding == ROUND_TO_NEAREST)) {
        HostResult host = operate_on_host(operation, format, a, b);
        uint64_t bits = float_bits(format, host.value);
        if (is_well_in_range(format, bits)) {
            bool is_exact = host.is_exact &&
                            (format == FORMAT_DOUBLE || float_value(format, bits) == host.value);
            return (FloatResult){bits, .flags = is_exact ? 0 : FLAG_INEXACT};
        }
        if (is_true_zero(format, bits, host)) {
            return (FloatResult){bits, .flags = 0};
        }
    }
    return QUICK ? RESULT_DECLINED : operate_in_software(machine, operation, format, a, b);
}

// ---- Flags that are worked out later ----

// Most programs raise "inexact" early, and never clear or enable it. From then on, whether a result
// is exact shows only in `cause`, and only until the next operation. So the quick loop just keeps
// the operands, and puts this in `cause`, with the format and operation. When it leaves,
// settle_flags does the last operation again.
enum { FLAGS_POSTPONED = 0x80, POSTPONED_FORMAT_SHIFT = 1, POSTPONED_OPERATION_SHIFT = 2 };

void settle_flags(Machine *machine);

ALWAYS_INLINE FloatResult operate_or_postpone(Machine *machine, FloatOperation operation,
                                              FloatFormat format, uint64_t a, uint64_t b) {
    if (!QUICK || UNLIKELY(!internals(machine)->may_postpone)) {
        return float_operate(machine, operation, format, a, b);
    }
    HostResult host = operate_on_host(operation, format, a, b);
    uint64_t bits = float_bits(format, host.value);
    if (!is_well_in_range(format, bits) && !is_true_zero(format, bits, host)) {
        return RESULT_DECLINED;
    }
    internals(machine)->postponed[0] = a;
    internals(machine)->postponed[1] = b;
    return (FloatResult){bits, .flags = FLAGS_POSTPONED | format << POSTPONED_FORMAT_SHIFT |
                                        operation << POSTPONED_OPERATION_SHIFT};
}

ALWAYS_INLINE void decide_on_postponing(Machine *machine) {
    const FloatStatus *status = &machine->processor.float_status;
    internals(machine)->may_postpone =
        status->rounding == ROUND_TO_NEAREST && status->flags & ~status->enables & FLAG_INEXACT;
}

// ---- Conversions to integers ----

// For cvt, round, trunc, ceil and floor, which `function`, the word's last field, tells apart.
ALWAYS_INLINE bool is_cvt(unsigned function) {
    return function >= 0x20;
}

ALWAYS_INLINE Rounding rounding_of_conversion(const Machine *machine, unsigned function) {
    if (!is_cvt(function)) {
        return function % 4; // round, trunc, ceil and floor are in Rounding's order.
    }
    return machine->quirks.conversion_truncates ? ROUND_TOWARD_ZERO
                                                : machine->processor.float_status.rounding;
}

FloatResult to_integer_in_software(const Machine *machine, FloatFormat format, uint64_t a,
                                   unsigned function, unsigned bits);

ALWAYS_INLINE FloatResult float_to_integer(const Machine *machine, FloatFormat format, uint64_t a,
                                           unsigned function, unsigned bits) {
    double value = float_value(format, a);
    if (rounding_of_conversion(machine, function) == ROUND_TOWARD_ZERO && fabs(value) < INT32_MAX) {
        return (FloatResult){(int32_t)value, .flags = (int32_t)value == value ? 0 : FLAG_INEXACT};
    }
    return QUICK ? RESULT_DECLINED : to_integer_in_software(machine, format, a, function, bits);
}

#endif
