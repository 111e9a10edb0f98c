// Runs each algorithm of `hilo explain`, and compares its last line with C's arithmetic.

#include "../support/random_float.h"
#include "hilo/explain.h"
#include "hilo/isa.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[2000];
} Text;

static PRINTF_LIKE(1) Text text_of(const char *format, ...) {
    Text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static Text last_line(const char *request, ExplainOptions options) {
    Buffer out = {0};
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    if (explain(&out, request, &options, &sources, &diagnostics) != EXPLAINED) {
        fail_msg("%s: %s", request, diagnostics.list.items[0].message);
    }
    out.length--;
    Text line = text_of("%s", strrchr(buffer_text(&out), '\n') + 1);
    buffer_free(&out);
    sources_free(&sources);
    diagnostics_free(&diagnostics);
    return line;
}

// ---- Integers ----

typedef void Check(ExplainOptions options, int64_t a, int64_t b);

// What a register of the options' width makes of a number.
static int64_t kept(ExplainOptions options, uint64_t value) {
    return options.is_unsigned ? (int64_t)(value & (((uint64_t)1 << options.bits) - 1))
                               : sign_extend((uint32_t)value, options.bits);
}

static const char *remark_on(ExplainOptions options, int64_t exact) {
    return kept(options, exact) == exact ? "" : " (overflow)";
}

static Text work(const char *topic, ExplainOptions options, int64_t a, int64_t b) {
    return last_line(text_of("%s %" PRId64 " %" PRId64, topic, a, b).text, options);
}

static void for_operand_pairs(Check *check) {
    uint64_t seed = 6;
    for (int is_unsigned = 0; is_unsigned < 2; is_unsigned++) {
        ExplainOptions options = {.is_unsigned = is_unsigned};
        for (options.bits = 2; options.bits <= 6; options.bits++) {
            for (uint64_t pair = 0; pair >> 2 * options.bits == 0; pair++) {
                check(options, kept(options, pair), kept(options, pair >> options.bits));
            }
        }
        for (int round = 0; round < 400; round++) {
            options.bits = round % 4 ? 32 : 7 + random_below(&seed, 25);
            uint64_t top = (uint64_t)1 << (options.bits - 1);
            uint64_t values[] = {top,
                                 top - 1,
                                 -1,
                                 random_bits(&seed),
                                 random_bits(&seed),
                                 random_bits(&seed) >> (33 + random_below(&seed, 31))};
            check(options, kept(options, values[random_below(&seed, COUNT_OF(values))]),
                  kept(options, values[random_below(&seed, COUNT_OF(values))]));
        }
    }
}

static void check_adders(ExplainOptions options, int64_t a, int64_t b) {
    for (options.adder = ADDER_RIPPLE; options.adder <= ADDER_LOOKAHEAD; options.adder++) {
        for (int subtracts = 0; subtracts < 2; subtracts++) {
            int64_t exact = subtracts ? a - b : a + b;
            Text expected =
                text_of("%" PRId64 " %c %" PRId64 " = %" PRId64 "%s", a, "+-"[subtracts], b,
                        kept(options, exact), remark_on(options, exact));
            assert_string_equal(work(subtracts ? "sub" : "add", options, a, b).text, expected.text);
        }
    }
}

static void check_multipliers(ExplainOptions options, int64_t a, int64_t b) {
    uint64_t product = (uint64_t)a * (uint64_t)b;
    int64_t lo = kept(options, product);
    Text expected = text_of(
        "%" PRId64 " * %" PRId64 " = %s%s", a, b,
        options.is_unsigned ? text_of("%" PRIu64, product).text : text_of("%" PRId64, a * b).text,
        (uint64_t)lo == product ? "" : text_of(" (overflow: Lo alone keeps %" PRId64 ")", lo).text);
    for (Multiplier kind = MULTIPLIER_WIDE; kind <= MULTIPLIER_BOOTH; kind++) {
        options.multiplier = kind;
        assert_string_equal(work("multiply", options, a, b).text, expected.text);
    }
}

static void check_divider(ExplainOptions options, int64_t a, int64_t b) {
    if (b != 0) {
        Text expected =
            text_of("%" PRId64 " / %" PRId64 " = quotient %" PRId64 ", remainder %" PRId64 "%s", a,
                    b, kept(options, a / b), a % b, remark_on(options, a / b));
        assert_string_equal(work("divide", options, a, b).text, expected.text);
    }
}

static void check_shifter(ExplainOptions options, int64_t a, int64_t b) {
    int places = (int)((uint64_t)b % (options.bits + 1));
    int64_t doubled = (int64_t)((uint64_t)a << places);
    int64_t logical =
        kept((ExplainOptions){.bits = options.bits, .is_unsigned = true}, a) >> places;
    Text both = text_of(" arithmetic, %" PRId64 " logical", logical);
    Text expected = text_of("%" PRId64 " << %d = %" PRId64 "%s; %" PRId64 " >> %d = %" PRId64 "%s",
                            a, places, kept(options, doubled), remark_on(options, doubled), a,
                            places, a >> places, options.is_unsigned ? "" : both.text);
    assert_string_equal(work("shift", options, a, places).text, expected.text);
}

TEST(adders_agree_with_c) {
    for_operand_pairs(check_adders);
}

TEST(multipliers_agree_with_c) {
    for_operand_pairs(check_multipliers);
}

TEST(division_agrees_with_c) {
    for_operand_pairs(check_divider);
}

TEST(shifts_agree_with_c) {
    for_operand_pairs(check_shifter);
}

// ---- Floating point ----

typedef union {
    uint64_t bits;
    float as_single;
    double as_double;
} HostFloat;

static double value_of(FloatFormat format, HostFloat value) {
    return format == FORMAT_SINGLE ? value.as_single : value.as_double;
}

static void check_float(const char *request, FloatFormat format, HostFloat host, bool overflows) {
    if (isnan(value_of(format, host))) {
        host.bits = format == FORMAT_SINGLE ? 0x7fbfffff : 0x7ff7ffffffffffff;
    }
    Text line = last_line(request, (ExplainOptions){.format = format});
    Text expected = text_of("= 0x%0*" PRIx64 "%s", format == FORMAT_SINGLE ? 8 : 16, host.bits,
                            overflows ? " (overflow)" : "");
    if (strcmp(strrchr(line.text, '='), expected.text) != 0) {
        fail_msg("%s does not end in %s", line.text, expected.text);
    }
}

#define OPERATE(symbol, x, y)                                                                      \
    ((symbol) == '+'   ? (x) + (y)                                                                 \
     : (symbol) == '-' ? (x) - (y)                                                                 \
     : (symbol) == 'x' ? (x) * (y)                                                                 \
                       : (x) / (y))

TEST(float_arithmetic_gives_the_hosts_bits) {
    uint64_t seed = 754;
    for (int round = 0; round < 16000; round++) {
        FloatFormat format = round & 1;
        char symbol = "+-x/"[round >> 1 & 3];
        HostFloat a = {random_float(&seed, format)};
        HostFloat b = {random_float(&seed, format)};
        HostFloat host = {0};
        if (format == FORMAT_SINGLE) {
            host.as_single = OPERATE(symbol, a.as_single, b.as_single);
        } else {
            host.as_double = OPERATE(symbol, a.as_double, b.as_double);
        }
        double y = value_of(format, b);
        check_float(text_of("float 0x%" PRIx64 " %c 0x%" PRIx64, a.bits, symbol, b.bits).text,
                    format, host,
                    isinf(value_of(format, host)) && isfinite(value_of(format, a)) && isfinite(y) &&
                        y != 0);
    }
}

static void check_decimal(FloatFormat format, const char *decimal) {
    HostFloat host = {0};
    if (format == FORMAT_SINGLE) {
        host.as_single = strtof(decimal, NULL);
    } else {
        host.as_double = strtod(decimal, NULL);
    }
    check_float(text_of("float %s", decimal).text, format, host, isinf(value_of(format, host)));
}

TEST(decimals_are_encoded_as_the_host_encodes_them) {
    uint64_t seed = 10;
    for (int round = 0; round < 600; round++) {
        FloatFormat format = round & 1;
        HostFloat value = {random_float(&seed, format)};
        long double x = value_of(format, value);
        long double next = value_of(format, (HostFloat){value.bits + 1});
        if (isfinite(x) && isfinite(next)) {
            check_decimal(format, text_of("%.*Lg", 1 + (int)random_below(&seed, 20), x).text);
            // Exactly between two neighbours, and then just off it.
            check_decimal(format, text_of("%.800Lg", (x + next) / 2).text);
            check_decimal(format, text_of("%.30Lg", (x + next) / 2).text);
        }
    }
    static const char *const CORNERS[] = {"0",     "-0.0",    ".5",   "5.",          "007",
                                          "1e999", "-1e-999", "1E+2", "3.4028236e38"};
    for (size_t i = 0; i < 2 * COUNT_OF(CORNERS); i++) {
        check_decimal(i & 1, CORNERS[i / 2]);
    }
}

// ---- Encodings ----

TEST(every_row_is_explained_from_its_word_and_back) {
    uint64_t seed = 32;
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        const InstructionForm *row = &INSTRUCTION_FORMS[operation];
        int32_t values[MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < operand_count(operation); i++) {
            values[i] = 2 + 2 * (int32_t)random_below(&seed, 3);
        }
        Text word = text_of("0x%08" PRIx32, instruction_encode(operation, values));
        Text line = last_line(word.text, (ExplainOptions){0});
        const char *assembly = strchr(line.text, '=') + 2;
        assert_true(slice_is((Slice){assembly, strcspn(assembly, " ")}, row->mnemonic));
        if (operand_count(operation) && !operation_has_delay_slot(operation)) {
            assert_contains(last_line(assembly, (ExplainOptions){0}).text, word.text);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adders_agree_with_c),
        cmocka_unit_test(multipliers_agree_with_c),
        cmocka_unit_test(division_agrees_with_c),
        cmocka_unit_test(shifts_agree_with_c),
        cmocka_unit_test(float_arithmetic_gives_the_hosts_bits),
        cmocka_unit_test(decimals_are_encoded_as_the_host_encodes_them),
        cmocka_unit_test(every_row_is_explained_from_its_word_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
