// Floating-point arithmetic. The host does the usual case: rounding to nearest, with a result in
// the normal range. The only flag that case can raise is "inexact", and a few more operations tell
// whether it did. Everything else goes to soft_float.c, so no host's flags or modes are needed.
//
// Singles are worked as doubles and rounded again. For these operations that gives the same bits,
// because a double has more than twice a single's precision.

#ifndef HILO_MACHINE_FPU_H
#define HILO_MACHINE_FPU_H

#include "hilo/machine.h"

#include <float.h>
#include <math.h>

typedef struct {
    uint64_t bits;
    unsigned flags;
} FloatResult;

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
// For cvt, round, trunc, ceil and floor, which `function`, the word's last field, tells apart.
FloatResult float_to_integer(const Machine *machine, FloatFormat format, uint64_t a,
                             unsigned function, unsigned bits);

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

ALWAYS_INLINE FloatResult float_operate(const Machine *machine, FloatOperation operation,
                                        FloatFormat format, uint64_t a, uint64_t b) {
    if (LIKELY(machine->processor.float_status.rounding == ROUND_TO_NEAREST)) {
        HostResult host = operate_on_host(operation, format, a, b);
        uint64_t bits = float_bits(format, host.value);
        double size = fabs(host.value);
        if (LIKELY(format == FORMAT_DOUBLE ? size > DBL_MIN && size < DBL_MAX
                                           : size > FLT_MIN && size < FLT_MAX)) {
            bool is_exact = host.is_exact &&
                            (format == FORMAT_DOUBLE || float_value(format, bits) == host.value);
            return (FloatResult){bits, is_exact ? 0 : FLAG_INEXACT};
        }
        if (size == 0 && host.may_be_zero) {
            return (FloatResult){bits, 0};
        }
    }
    return operate_in_software(machine, operation, format, a, b);
}

#endif
