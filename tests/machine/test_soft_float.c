// Compares the portable arithmetic with the host's, in results and flags, in every rounding mode.
// The host's NaNs are not MIPS's, so those are checked here by example and against QEMU elsewhere.

#include "../support/random_float.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>

enum { ROUNDS = 40000 };

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, ROOT, CONVERT, FROM_INTEGER, JOB_COUNT } Job;

typedef union {
    uint64_t bits;
    float as_single;
    double as_double;
} Value;

static FloatFormat other_format(FloatFormat format) {
    return format == FORMAT_SINGLE ? FORMAT_DOUBLE : FORMAT_SINGLE;
}

static bool is_nan(FloatFormat format, uint64_t bits) {
    Value value = {bits};
    return format == FORMAT_SINGLE ? isnan(value.as_single) : isnan(value.as_double);
}

static uint64_t random_number(uint64_t *seed, FloatFormat format) {
    uint64_t bits = random_float(seed, format);
    return is_nan(format, bits) ? random_number(seed, format) : bits;
}

static void start_host(Rounding rounding) {
    static const int MODES[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    fesetround(MODES[rounding]);
    feclearexcept(FE_ALL_EXCEPT);
}

static unsigned finish_host(void) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetround(FE_TONEAREST);
    return (raised & FE_INEXACT ? FLAG_INEXACT : 0) | (raised & FE_UNDERFLOW ? FLAG_UNDERFLOW : 0) |
           (raised & FE_OVERFLOW ? FLAG_OVERFLOW : 0) | (raised & FE_INVALID ? FLAG_INVALID : 0) |
           (raised & FE_DIVBYZERO ? FLAG_DIVIDE_BY_ZERO : 0);
}

// Each case reads the volatile operands itself, so no other can be worked out ahead and raise
// flags.
#define ON_HOST(Type, field, other_field, root)                                                    \
    (job == ADD        ? x.field + y.field                                                         \
     : job == SUBTRACT ? x.field - y.field                                                         \
     : job == MULTIPLY ? x.field * y.field                                                         \
     : job == DIVIDE   ? x.field / y.field                                                         \
     : job == ROOT     ? root(x.field)                                                             \
     : job == CONVERT  ? (Type)x.other_field                                                       \
                       : (Type)(int64_t)x.bits)

static uint64_t on_host(FloatContext *context, Job job, FloatFormat format, uint64_t a,
                        uint64_t b) {
    volatile Value x = {a};
    volatile Value y = {b};
    volatile Value result = {0};
    start_host(context->rounding);
    if (format == FORMAT_SINGLE) {
        result.as_single = ON_HOST(float, as_single, as_double, sqrtf);
    } else {
        result.as_double = ON_HOST(double, as_double, as_single, sqrt);
    }
    context->flags = finish_host();
    uint64_t default_nan = format == FORMAT_SINGLE ? 0x7fbfffff : 0x7ff7ffffffffffff;
    return is_nan(format, result.bits) ? default_nan : result.bits;
}

static uint64_t in_software(FloatContext *context, Job job, FloatFormat format, uint64_t a,
                            uint64_t b) {
    switch (job) {
    case ADD:
        return soft_add(context, format, a, b);
    case SUBTRACT:
        return soft_subtract(context, format, a, b);
    case MULTIPLY:
        return soft_multiply(context, format, a, b);
    case DIVIDE:
        return soft_divide(context, format, a, b);
    case ROOT:
        return soft_square_root(context, format, a);
    case CONVERT:
        return soft_convert(context, format, other_format(format), a);
    default:
        return soft_from_integer(context, format, (int64_t)a);
    }
}

// Hosts differ on whether a result that rounds up to the smallest normal number has underflowed.
static unsigned comparable_flags(FloatFormat format, uint64_t result) {
    FloatLayout layout = float_layout(format);
    uint64_t sign = (uint64_t)1 << (layout.fraction_bits + layout.exponent_bits);
    return (result & ~sign) == (uint64_t)1 << layout.fraction_bits ? ~FLAG_UNDERFLOW : ~0;
}

static void compare_with_host(uint64_t *seed, Job job, FloatFormat format) {
    uint64_t a = random_number(seed, job == CONVERT ? other_format(format) : format);
    uint64_t b = random_number(seed, format);
    if (job == FROM_INTEGER) {
        a = (int64_t)(random_float(seed, FORMAT_DOUBLE) << 12) >> random_below(seed, 64);
    }
    FloatContext host = {.rounding = random_below(seed, 4)};
    FloatContext soft = host;
    uint64_t expected = on_host(&host, job, format, a, b);
    uint64_t actual = in_software(&soft, job, format, a, b);
    if (actual != expected || (soft.flags ^ host.flags) & comparable_flags(format, actual)) {
        fail_msg("job %d, format %d, rounding %d of %" PRIx64 " and %" PRIx64 " gave %" PRIx64
                 " with flags %x, not %" PRIx64 " with %x",
                 job, format, soft.rounding, a, b, actual, soft.flags, expected, host.flags);
    }
}

TEST(arithmetic_matches_the_host) {
    uint64_t seed = 754;
    for (int round = 0; round < ROUNDS; round++) {
        for (Job job = 0; job < JOB_COUNT; job++) {
            compare_with_host(&seed, job, FORMAT_SINGLE);
            compare_with_host(&seed, job, FORMAT_DOUBLE);
        }
    }
}

static double value_of(FloatFormat format, uint64_t bits) {
    Value value = {bits};
    return format == FORMAT_SINGLE ? value.as_single : value.as_double;
}

TEST(comparisons_match_the_host) {
    uint64_t seed = 1985;
    for (int round = 0; round < ROUNDS; round++) {
        FloatFormat format = round & 1;
        uint64_t a = random_float(&seed, format);
        uint64_t b = random_float(&seed, format);
        double x = value_of(format, a);
        double y = value_of(format, b);
        FloatOrder expected = x < y    ? ORDER_LESS
                              : x > y  ? ORDER_GREATER
                              : x == y ? ORDER_EQUAL
                                       : ORDER_UNORDERED;
        FloatContext context = {0};
        assert_int_equal(soft_compare(&context, format, a, b, true), expected);
        assert_int_equal(context.flags, expected == ORDER_UNORDERED ? FLAG_INVALID : 0);
    }
}

TEST(integers_match_the_host) {
    uint64_t seed = 2008;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        FloatFormat format = round & 1;
        int bits = round & 2 ? 64 : 32;
        uint64_t a = random_float(&seed, format);
        FloatContext context = {.rounding = random_below(&seed, 4)};
        volatile double x = value_of(format, a);
        start_host(context.rounding);
        volatile double whole = nearbyint(x);
        finish_host();
        bool fits = whole >= -ldexp(1, bits - 1) && whole < ldexp(1, bits - 1);
        assert_int_equal(soft_to_integer(&context, format, a, bits),
                         fits ? (int64_t)whole : INT64_MAX >> (64 - bits));
        assert_int_equal(context.flags, !fits ? FLAG_INVALID : whole != x ? FLAG_INEXACT : 0);
    }
}

TEST(corners_are_those_of_mips) {
    static const struct {
        Job job;
        bool flush_to_zero;
        uint32_t a, b, result, flags;
    } CASES[] = {
        {ADD, false, 0xff800123, 0x3f800000, 0x7fbfffff, 0},            // A quiet NaN.
        {ADD, false, 0x3f800000, 0x7fc00000, 0x7fbfffff, FLAG_INVALID}, // A signalling one.
        // Both round to the smallest normal, but only the second would not with more exponents.
        {MULTIPLY, false, 0x007fffff, 0x3f800001, 0x00800000, FLAG_INEXACT},
        {MULTIPLY, false, 0x00ffffff, 0x3f000000, 0x00800000, FLAG_INEXACT | FLAG_UNDERFLOW},
        {MULTIPLY, true, 0x807fffff, 0x3f800001, 0x80000000, 0},
        {ADD, true, 0x00000001, 0x00000000, 0x00000000, 0},
        {ADD, true, 0x00400000, 0x00400000, 0x00800000, 0}, // Operands are not flushed.
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        FloatContext context = {.flush_to_zero = CASES[i].flush_to_zero};
        assert_int_equal(in_software(&context, CASES[i].job, FORMAT_SINGLE, CASES[i].a, CASES[i].b),
                         CASES[i].result);
        assert_int_equal(context.flags, CASES[i].flags);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_matches_the_host),
        cmocka_unit_test(comparisons_match_the_host),
        cmocka_unit_test(integers_match_the_host),
        cmocka_unit_test(corners_are_those_of_mips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
