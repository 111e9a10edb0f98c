// IEEE 754 arithmetic in integers alone: every rounding mode and flag, the same on every host.
// NaNs are MIPS's legacy ones, in which a set top fraction bit means signalling.

#ifndef HILO_SOFT_FLOAT_H
#define HILO_SOFT_FLOAT_H

#include "hilo/base.h"

// A value is passed as its bits, a single's in the low 32.
typedef enum { FORMAT_SINGLE, FORMAT_DOUBLE } FloatFormat;

// Both are numbered as in the FPU's control register.
typedef enum { ROUND_TO_NEAREST, ROUND_TOWARD_ZERO, ROUND_UP, ROUND_DOWN } Rounding;
typedef enum {
    FLAG_INEXACT = 1,
    FLAG_UNDERFLOW = 2,
    FLAG_OVERFLOW = 4,
    FLAG_DIVIDE_BY_ZERO = 8,
    FLAG_INVALID = 16
} FloatFlag;

typedef struct {
    Rounding rounding;
    bool flush_to_zero; // A subnormal result becomes zero.
    unsigned flags;     // Each operation adds the FloatFlags that it raises.
} FloatContext;

// Numbered as the low bits of a c.cond instruction's condition.
typedef enum { ORDER_GREATER = 0, ORDER_UNORDERED = 1, ORDER_EQUAL = 2, ORDER_LESS = 4 } FloatOrder;

uint64_t soft_add(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b);
uint64_t soft_subtract(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b);
uint64_t soft_multiply(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b);
uint64_t soft_divide(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b);
uint64_t soft_square_root(FloatContext *context, FloatFormat format, uint64_t a);
// A signalling NaN is always invalid; a quiet one only if `signalling`.
FloatOrder soft_compare(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b,
                        bool signalling);
uint64_t soft_convert(FloatContext *context, FloatFormat to, FloatFormat from, uint64_t a);
uint64_t soft_from_integer(FloatContext *context, FloatFormat format, int64_t value);
// `bits` is 32 or 64. A NaN, or a value out of range either way, is invalid and gives the largest
// such integer.
int64_t soft_to_integer(FloatContext *context, FloatFormat format, uint64_t a, unsigned bits);

#endif
