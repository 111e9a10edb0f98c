// IEEE 754 arithmetic in integers alone: every rounding mode and flag, the same on every host.
// NaNs are MIPS's legacy ones, in which a set top fraction bit means signalling. Every NaN that an
// operation gives is the default one, whatever NaN went in.

#ifndef HILO_SOFT_FLOAT_H
#define HILO_SOFT_FLOAT_H

#include "hilo/base.h"

// A value is passed as its bits, a single's in the low 32.
typedef enum { FORMAT_SINGLE, FORMAT_DOUBLE } FloatFormat;

typedef struct {
    int exponent_bits, fraction_bits, bias;
} FloatLayout;

static inline FloatLayout float_layout(FloatFormat format) {
    return format == FORMAT_SINGLE ? (FloatLayout){8, 23, 127} : (FloatLayout){11, 52, 1023};
}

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
    bool flush_to_zero;       // A subnormal result becomes zero.
    unsigned flags;           // Each operation adds the FloatFlags that it raises.
    struct FloatSteps *steps; // Optional: where to record the working.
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

// ---- The working ----

typedef enum {
    FLOAT_ZERO,
    FLOAT_FINITE, // And not zero.
    FLOAT_INFINITE,
    FLOAT_QUIET_NAN,
    FLOAT_SIGNALLING_NAN
} FloatKind;

// Below the fraction's last bit are the guard bit, the round bit, and the sticky bit, which is set
// if any 1 was shifted out through it. These three are enough to round as if nothing were lost.
enum { EXTRA_BITS = 3 };

// A number taken apart. The significand has fraction_bits + EXTRA_BITS bits after its point.
typedef struct {
    uint64_t significand;
    int32_t exponent; // With no bias.
    uint8_t kind;     // A FloatKind.
    bool negative;
} FloatParts;

// A finite number comes out normalised, as 1.something, even if it was stored subnormal.
FloatParts soft_unpack(FloatFormat format, uint64_t bits);
// Normalises, rounds and packs a number whose significand is not zero.
uint64_t soft_round(FloatContext *context, FloatFormat format, FloatParts number);

typedef enum {
    STEP_ALIGN,       // The smaller operand, shifted right `amount` places.
    STEP_OPERATE,     // The sum, product or quotient.
    STEP_NORMALISE,   // Shifted right `amount` places, or left if that is negative.
    STEP_DENORMALISE, // Shifted right `amount` places, to reach the lowest exponent.
    STEP_ROUND,       // With `amount`, 0 or 1, added to the last place.
    STEP_RENORMALISE  // Rounding carried into a new place.
} FloatStepKind;

typedef struct {
    FloatStepKind kind;
    int amount;
    FloatParts number; // After the step.
} FloatStep;

// The steps of one operation. Zeros, infinities and NaNs need none.
typedef struct FloatSteps {
    FloatStep items[STEP_RENORMALISE + 1];
    size_t count;
} FloatSteps;

#endif
