// Floating-point operands that find faults: zeros, subnormals, infinities, NaNs, the ends of the
// range, and fractions with long runs of ones or zeros, which make ties and carries.

#ifndef HILO_TESTS_RANDOM_FLOAT_H
#define HILO_TESTS_RANDOM_FLOAT_H

#include "hilo/soft_float.h"
#include "unit.h"

static inline uint64_t random_float(uint64_t *seed, FloatFormat format) {
    FloatLayout layout = float_layout(format);
    uint64_t all = ((uint64_t)1 << layout.fraction_bits) - 1;
    uint64_t run = all >> random_below(seed, layout.fraction_bits);
    uint64_t noise = random_bits(seed);
    uint64_t fractions[] = {0, all, run, ~run, run + 1, noise & ~run, noise | run, noise};
    int bias = layout.bias;
    int near = (int)random_below(seed, 3);
    int exponents[] = {near,
                       2 * bias + 1 - near,
                       bias - near,
                       bias + near,
                       bias / 2 + near,
                       bias - layout.fraction_bits - near,
                       bias + (int)random_below(seed, 66),
                       (int)random_below(seed, 2 * bias + 2)};
    uint64_t sign = (uint64_t)random_below(seed, 2) << layout.exponent_bits;
    uint64_t exponent = exponents[random_below(seed, COUNT_OF(exponents))];
    uint64_t fraction = fractions[random_below(seed, COUNT_OF(fractions))] & all;
    return (sign | exponent) << layout.fraction_bits | fraction;
}

#endif
