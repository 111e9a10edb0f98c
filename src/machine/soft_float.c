// IEEE 754 arithmetic in the textbook's steps: unpack the operands, align them, operate on their
// significands, then normalise, round and pack the result. One implementation serves both formats,
// which differ only in their FloatLayout.
//
// Every operation ends in soft_round. A significand keeps three extra bits until then: the guard,
// round and sticky bits. To add 16777216 (2^24) and 3 as singles, whose fractions have 23 bits:
//
//     unpack     1.00000000000000000000000 000 x 2^24
//                1.10000000000000000000000 000 x 2^1
//     align      0.00000000000000000000001 100 x 2^24    the smaller moves 23 places right
//     add        1.00000000000000000000001 100 x 2^24    it is already normalised
//     round      1.00000000000000000000010     x 2^24    16777220, and the result is inexact
//
// Extra bits below 100 are less than half of the last place, and are dropped. Above 100, they add
// one to the last place. Exactly 100, as here, is a tie, which goes to the even neighbour.

#include "hilo/soft_float.h"

#include <assert.h>

typedef unsigned __int128 Wide;

static uint64_t low_bits(int count) {
    return ((uint64_t)1 << count) - 1;
}

// How many bits of a significand are after its point.
static int point_of(FloatFormat format) {
    return float_layout(format).fraction_bits + EXTRA_BITS;
}

static int highest_bit(uint64_t value) {
    return 63 - __builtin_clzll(value);
}

// Whatever falls off the end is remembered in the lowest bit.
static uint64_t shift_right_sticky(uint64_t value, int places) {
    return places >= 64 ? value != 0 : value >> places | ((value & low_bits(places)) != 0);
}

// Shifts right, or left if `places` is negative, and adjusts the exponent to keep the value.
static FloatParts shifted(FloatParts number, int places) {
    number.significand = places >= 0 ? shift_right_sticky(number.significand, places)
                                     : number.significand << -places;
    number.exponent += places;
    return number;
}

static void record(FloatContext *context, FloatStepKind kind, int amount, FloatParts number) {
    FloatSteps *steps = context->steps;
    if (UNLIKELY(steps) && steps->count < COUNT_OF(steps->items)) {
        steps->items[steps->count++] = (FloatStep){kind, amount, number};
    }
}

// ---- Unpacking and packing ----

ALWAYS_INLINE FloatParts unpack(FloatFormat format, uint64_t bits) {
    FloatLayout layout = float_layout(format);
    uint64_t fraction = bits & low_bits(layout.fraction_bits);
    uint64_t exponent = bits >> layout.fraction_bits & low_bits(layout.exponent_bits);
    FloatParts number = {.significand = fraction << EXTRA_BITS,
                         .exponent = (int)exponent - layout.bias,
                         .kind = FLOAT_FINITE,
                         .negative = bits >> (layout.fraction_bits + layout.exponent_bits) & 1};
    if (exponent == low_bits(layout.exponent_bits)) {
        if (fraction == 0) {
            number.kind = FLOAT_INFINITE;
        } else if (fraction >> (layout.fraction_bits - 1)) {
            number.kind = FLOAT_SIGNALLING_NAN;
        } else {
            number.kind = FLOAT_QUIET_NAN;
        }
    } else if (exponent) {
        number.significand |= (uint64_t)1 << point_of(format); // The hidden bit.
    } else if (fraction) {
        // A subnormal has the lowest normal exponent, and no hidden bit.
        number.exponent++;
        number = shifted(number, highest_bit(number.significand) - point_of(format));
    } else {
        number.kind = FLOAT_ZERO;
    }
    return number;
}

FloatParts soft_unpack(FloatFormat format, uint64_t bits) {
    return unpack(format, bits);
}

static uint64_t pack(FloatFormat format, bool negative, uint64_t exponent, uint64_t fraction) {
    FloatLayout layout = float_layout(format);
    uint64_t sign_bit = (uint64_t)1 << (layout.exponent_bits + layout.fraction_bits);
    return (negative ? sign_bit : 0) | exponent << layout.fraction_bits | fraction;
}

static uint64_t zero(FloatFormat format, bool negative) {
    return pack(format, negative, 0, 0);
}

static uint64_t infinity(FloatFormat format, bool negative) {
    return pack(format, negative, low_bits(float_layout(format).exponent_bits), 0);
}

static uint64_t not_a_number(FloatContext *context, FloatFormat format, bool invalid) {
    if (invalid) {
        context->flags |= FLAG_INVALID;
    }
    return infinity(format, false) | low_bits(float_layout(format).fraction_bits - 1);
}

static bool is_nan(FloatParts number) {
    return number.kind >= FLOAT_QUIET_NAN;
}

static bool either_is(FloatKind kind, FloatParts x, FloatParts y) {
    return x.kind == kind || y.kind == kind;
}

static uint64_t result_of_nans(FloatContext *context, FloatFormat format, FloatParts x,
                               FloatParts y) {
    return not_a_number(context, format, either_is(FLOAT_SIGNALLING_NAN, x, y));
}

// ---- Rounding ----

// Whether dropping the `extra` bits should add one to the last place that is kept.
static bool rounds_away(Rounding rounding, bool negative, bool last_is_odd, uint64_t extra) {
    enum { HALF = 1 << (EXTRA_BITS - 1) };
    if (rounding == ROUND_TO_NEAREST) {
        return extra + last_is_odd > HALF; // A tie goes to the even neighbour.
    }
    return extra != 0 && rounding == (negative ? ROUND_DOWN : ROUND_UP);
}

// The significand without its extra bits.
static uint64_t rounded(Rounding rounding, FloatParts number) {
    uint64_t kept = number.significand >> EXTRA_BITS;
    uint64_t extra = number.significand & low_bits(EXTRA_BITS);
    return kept + rounds_away(rounding, number.negative, kept & 1, extra);
}

static bool is_inexact(FloatParts number) {
    return number.significand & low_bits(EXTRA_BITS);
}

// Trades leading bits for range, so that a tiny number can have the lowest exponent.
static FloatParts denormalise(FloatContext *context, FloatFormat format, FloatParts number) {
    FloatLayout layout = float_layout(format);
    int places = 1 - layout.bias - number.exponent;
    // MIPS judges tininess after rounding: a number that would round up to a normal is not tiny.
    bool is_tiny = places > 1 || !(rounded(context->rounding, number) >> layout.fraction_bits >> 1);
    number = shifted(number, places);
    if (is_tiny && is_inexact(number)) {
        context->flags |= FLAG_UNDERFLOW;
    }
    record(context, STEP_DENORMALISE, places, number);
    return number;
}

static uint64_t overflow(FloatContext *context, FloatFormat format, bool negative) {
    context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
    // The largest finite number is the pattern of bits before infinity.
    bool stays_finite = !rounds_away(context->rounding, negative, true, low_bits(EXTRA_BITS));
    return infinity(format, negative) - stays_finite;
}

uint64_t soft_round(FloatContext *context, FloatFormat format, FloatParts number) {
    FloatLayout layout = float_layout(format);
    int places = highest_bit(number.significand) - point_of(format);
    number = shifted(number, places);
    record(context, STEP_NORMALISE, places, number);

    if (number.exponent < 1 - layout.bias) {
        if (context->flush_to_zero) {
            return zero(format, number.negative);
        }
        number = denormalise(context, format, number);
    }

    if (is_inexact(number)) {
        context->flags |= FLAG_INEXACT;
    }
    uint64_t kept = number.significand >> EXTRA_BITS;
    uint64_t result = rounded(context->rounding, number);
    number.significand = result << EXTRA_BITS;
    record(context, STEP_ROUND, (int)(result - kept), number);
    if (number.significand >> point_of(format) > 1) {
        number = shifted(number, 1);
        record(context, STEP_RENORMALISE, 1, number);
    }

    if (number.exponent > layout.bias) {
        return overflow(context, format, number.negative);
    }
    bool is_normal = number.significand >> point_of(format);
    return pack(format, number.negative, is_normal ? number.exponent + layout.bias : 0,
                number.significand >> EXTRA_BITS & low_bits(layout.fraction_bits));
}

// ---- Arithmetic ----

static uint64_t finish(FloatContext *context, FloatFormat format, bool negative, int exponent,
                       uint64_t significand) {
    FloatParts number = {significand, exponent, FLOAT_FINITE, negative};
    record(context, STEP_OPERATE, 0, number);
    // Opposites cancel to +0, except when rounding down.
    return significand ? soft_round(context, format, number)
                       : zero(format, context->rounding == ROUND_DOWN);
}

// Compares magnitudes. Neither is a NaN.
static bool is_smaller(FloatParts x, FloatParts y) {
    if (x.kind != y.kind) {
        return x.kind < y.kind;
    }
    return x.exponent != y.exponent ? x.exponent < y.exponent : x.significand < y.significand;
}

uint64_t soft_add(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b) {
    FloatParts x = unpack(format, a);
    FloatParts y = unpack(format, b);
    if (is_nan(x) || is_nan(y)) {
        return result_of_nans(context, format, x, y);
    }
    FloatParts large = is_smaller(x, y) ? y : x;
    FloatParts small = is_smaller(x, y) ? x : y;
    bool subtracts = x.negative != y.negative;
    if (large.kind == FLOAT_INFINITE) {
        return subtracts && small.kind == FLOAT_INFINITE ? not_a_number(context, format, true)
                                                         : infinity(format, large.negative);
    }
    if (large.kind == FLOAT_ZERO) {
        return zero(format, subtracts ? context->rounding == ROUND_DOWN : large.negative);
    }
    if (small.kind != FLOAT_ZERO) {
        int places = large.exponent - small.exponent;
        small = shifted(small, places);
        record(context, STEP_ALIGN, places, small);
    }
    return finish(context, format, large.negative, large.exponent,
                  subtracts ? large.significand - small.significand
                            : large.significand + small.significand);
}

uint64_t soft_subtract(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b) {
    uint64_t sign_bit = zero(format, true);
    return soft_add(context, format, a, b ^ sign_bit);
}

uint64_t soft_multiply(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b) {
    FloatParts x = unpack(format, a);
    FloatParts y = unpack(format, b);
    bool negative = x.negative != y.negative;
    if (is_nan(x) || is_nan(y)) {
        return result_of_nans(context, format, x, y);
    }
    if (either_is(FLOAT_INFINITE, x, y)) {
        return either_is(FLOAT_ZERO, x, y) ? not_a_number(context, format, true)
                                           : infinity(format, negative);
    }
    if (either_is(FLOAT_ZERO, x, y)) {
        return zero(format, negative);
    }
    // The product has twice as many bits after its point, and the lower half becomes sticky.
    Wide product = (Wide)x.significand * y.significand;
    bool sticky = (uint64_t)product & low_bits(point_of(format));
    return finish(context, format, negative, x.exponent + y.exponent,
                  (uint64_t)(product >> point_of(format)) | sticky);
}

uint64_t soft_divide(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b) {
    FloatParts x = unpack(format, a);
    FloatParts y = unpack(format, b);
    bool negative = x.negative != y.negative;
    if (is_nan(x) || is_nan(y)) {
        return result_of_nans(context, format, x, y);
    }
    if (x.kind == y.kind && x.kind != FLOAT_FINITE) {
        return not_a_number(context, format, true);
    }
    if (x.kind == FLOAT_INFINITE || y.kind == FLOAT_ZERO) {
        if (x.kind == FLOAT_FINITE) {
            context->flags |= FLAG_DIVIDE_BY_ZERO;
        }
        return infinity(format, negative);
    }
    if (x.kind == FLOAT_ZERO || y.kind == FLOAT_INFINITE) {
        return zero(format, negative);
    }
    assert(y.significand != 0);
    Wide dividend = (Wide)x.significand << point_of(format);
    uint64_t quotient = (uint64_t)(dividend / y.significand);
    bool has_remainder = (Wide)quotient * y.significand != dividend;
    return finish(context, format, negative, x.exponent - y.exponent, quotient | has_remainder);
}

// The longhand method: each pair of the radicand's bits gives one bit of the root. Both have
// `point` bits after their point.
static uint64_t sticky_root(uint64_t radicand, int point) {
    uint64_t pending = radicand << (62 - point); // The next pair is at the top.
    uint64_t root = 0;
    uint64_t remainder = 0;
    for (int i = 0; i <= point; i++) {
        remainder = remainder << 2 | pending >> 62;
        pending <<= 2;
        uint64_t trial = root << 2 | 1;
        bool fits = remainder >= trial;
        if (fits) {
            remainder -= trial;
        }
        root = root << 1 | fits;
    }
    return root | (remainder != 0);
}

uint64_t soft_square_root(FloatContext *context, FloatFormat format, uint64_t a) {
    FloatParts x = unpack(format, a);
    if (is_nan(x)) {
        return result_of_nans(context, format, x, x);
    }
    if (x.kind == FLOAT_ZERO) {
        return zero(format, x.negative);
    }
    if (x.negative) {
        return not_a_number(context, format, true);
    }
    if (x.kind == FLOAT_INFINITE) {
        return infinity(format, false);
    }
    x = shifted(x, -(x.exponent & 1)); // Only an even exponent can be halved.
    return finish(context, format, false, x.exponent / 2,
                  sticky_root(x.significand, point_of(format)));
}

FloatOrder soft_compare(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b,
                        bool signalling) {
    FloatParts x = unpack(format, a);
    FloatParts y = unpack(format, b);
    if (is_nan(x) || is_nan(y)) {
        if (signalling || either_is(FLOAT_SIGNALLING_NAN, x, y)) {
            context->flags |= FLAG_INVALID;
        }
        return ORDER_UNORDERED;
    }
    // The one that is further from zero decides, by its sign.
    if (is_smaller(x, y)) {
        return y.negative ? ORDER_GREATER : ORDER_LESS;
    }
    if (is_smaller(y, x) || (x.negative != y.negative && x.kind != FLOAT_ZERO)) {
        return x.negative ? ORDER_LESS : ORDER_GREATER;
    }
    return ORDER_EQUAL;
}

// ---- Conversions ----

uint64_t soft_convert(FloatContext *context, FloatFormat to, FloatFormat from, uint64_t a) {
    FloatParts x = unpack(from, a);
    if (is_nan(x)) {
        return result_of_nans(context, to, x, x);
    }
    if (x.kind != FLOAT_FINITE) {
        return x.kind == FLOAT_ZERO ? zero(to, x.negative) : infinity(to, x.negative);
    }
    x.exponent += point_of(to) - point_of(from);
    return soft_round(context, to, x);
}

uint64_t soft_from_integer(FloatContext *context, FloatFormat format, int64_t value) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    FloatParts number = {magnitude, point_of(format), FLOAT_FINITE, value < 0};
    return value ? soft_round(context, format, number) : zero(format, false);
}

int64_t soft_to_integer(FloatContext *context, FloatFormat format, uint64_t a, unsigned bits) {
    FloatParts x = unpack(format, a);
    uint64_t largest = low_bits((int)bits - 1);
    if (x.kind <= FLOAT_FINITE && x.exponent < 64) {
        // Bring the units' place to the last bit of the fraction, so that rounding drops the rest.
        int places = float_layout(format).fraction_bits - x.exponent;
        if (places > 0) {
            x = shifted(x, places);
        }
        uint64_t magnitude = rounded(context->rounding, x) << (places < 0 ? -places : 0);
        if (magnitude <= largest + x.negative) {
            if (is_inexact(x)) {
                context->flags |= FLAG_INEXACT;
            }
            return (int64_t)(x.negative ? -magnitude : magnitude);
        }
    }
    context->flags |= FLAG_INVALID;
    return (int64_t)largest;
}
