// IEEE 754 encoding and arithmetic. The steps shown are those that the simulator's own arithmetic
// (src/machine/soft_float.c) records as it works. For 1.5 + 0.75, in binary:
//
//     operands    1.1 x 2^0 and 1.1 x 2^-1
//     align       1.10 x 2^0 + 0.11 x 2^0    the smaller moves right until the exponents agree
//     add         10.01 x 2^0
//     normalise   1.001 x 2^1                one digit before the point
//     round       1.001 x 2^1 = 2.25         no bit was lost, so nothing changes

#include "explain/topics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    Slice text;
    uint64_t bits;
    unsigned flags; // Raised in turning it into binary.
    FloatSteps steps;
    Buffer working; // How its digits became bits.
} Number;

typedef struct {
    const char *symbols; // The first is the one shown.
    uint64_t (*operate)(FloatContext *context, FloatFormat format, uint64_t a, uint64_t b);
} Operator;

static const Operator OPERATORS[] = {
    {"+", soft_add}, {"-", soft_subtract}, {"xX*", soft_multiply}, {"/", soft_divide}};

static FloatLayout layout_of(const Lesson *lesson) {
    return float_layout(lesson->options.format);
}

static unsigned width_of(const Lesson *lesson) {
    return 1 + layout_of(lesson).exponent_bits + layout_of(lesson).fraction_bits;
}

// ---- Reading ----

// Each doubling of the fraction moves its next bit in front of the point.
static FloatParts convert_digits(const Lesson *lesson, Decimal *decimal, Buffer *out) {
    int fraction_bits = layout_of(lesson).fraction_bits;
    FloatParts parts = {.exponent = decimal_normalise(decimal), .kind = FLOAT_FINITE};
    Phrase scaling = phrase("%s it %d time%s to get", parts.exponent < 0 ? "Double" : "Halve",
                            abs(parts.exponent), plural(abs(parts.exponent)));
    buffer_format(out, "%s %s x 2^%d.\n", parts.exponent ? scaling.text : "Its size is already",
                  decimal_phrase(decimal).text, parts.exponent);
    parts.significand = decimal_take_whole(decimal);
    Table table = {.alignment = "rlll"};
    if (!decimal_is_zero(decimal)) {
        buffer_append_text(out, "Then each doubling of the fraction gives its next bit.\n\n");
        table_row(&table, "place\tfraction\tdoubled\tbit");
    }
    for (int place = 1; place < fraction_bits + EXTRA_BITS; place++) {
        parts.significand <<= 1;
        if (!decimal_is_zero(decimal)) {
            Phrase before = decimal_phrase(decimal);
            decimal_double(decimal);
            Phrase after = decimal_phrase(decimal);
            parts.significand |= decimal_take_whole(decimal);
            const char *extra = place == fraction_bits + 1 ? "guard" : "round";
            table_row(&table, "%s\t%s\t%s\t%u",
                      place > fraction_bits ? extra : phrase("%d", place).text, before.text,
                      after.text, bit_at(parts.significand, 0));
        }
    }
    parts.significand = parts.significand << 1 | !decimal_is_zero(decimal);
    if (!decimal_is_zero(decimal)) {
        table_row(&table, "sticky\t%s\tis left\t1", decimal_phrase(decimal).text);
    }
    draw_table(&table, out);
    return parts;
}

static bool read_decimal(const Lesson *lesson, const char **text, bool negative, Number *number) {
    Decimal decimal = {0};
    bool is_valid = decimal_scan(text, &decimal);
    if (is_valid && !decimal_is_zero(&decimal)) {
        FloatParts parts = convert_digits(lesson, &decimal, &number->working);
        parts.negative = negative;
        FloatContext context = {.rounding = lesson->options.rounding, .steps = &number->steps};
        number->bits = soft_round(&context, lesson->options.format, parts);
        number->flags = context.flags;
    }
    buffer_free(&decimal.digits);
    return is_valid;
}

static bool skip_word(const char **text, const char *word) {
    bool is_there = strncasecmp(*text, word, strlen(word)) == 0;
    if (is_there) {
        *text += strlen(word);
    }
    return is_there;
}

// TopicOptions a decimal number, inf, nan, or the bits themselves after 0x or 0b.
static bool read_number_text(const Lesson *lesson, const char **text, Number *number) {
    FloatLayout layout = layout_of(lesson);
    uint64_t infinity = all_ones(layout.exponent_bits) << layout.fraction_bits;
    number->text.start = *text;
    bool negative = **text == '-';
    *text += negative || **text == '+';
    bool is_valid = true;
    if (starts_with_radix(number->text.start)) {
        is_valid =
            scan_whole_number(text, &number->bits) && number->bits <= all_ones(width_of(lesson));
    } else if (skip_word(text, "infinity") || skip_word(text, "inf")) {
        number->bits = infinity;
    } else if (skip_word(text, "nan")) {
        number->bits = infinity | all_ones(layout.fraction_bits - 1);
    } else {
        is_valid = read_decimal(lesson, text, negative, number);
    }
    number->bits |= (uint64_t)negative << (width_of(lesson) - 1);
    number->text.length = *text - number->text.start;
    *text += strspn(*text, " ");
    return is_valid;
}

static const Operator *read_operator(const char **text) {
    for (size_t i = 0; **text && i < COUNT_OF(OPERATORS); i++) {
        if (strchr(OPERATORS[i].symbols, **text)) {
            *text += 1 + strspn(*text + 1, " ");
            return &OPERATORS[i];
        }
    }
    return NULL;
}

// ---- Drawing ----

static double on_host(const Lesson *lesson, uint64_t bits) {
    union {
        uint64_t bits;
        float as_single;
        double as_double;
    } value = {bits};
    return lesson->options.format == FORMAT_SINGLE ? value.as_single : value.as_double;
}

// The fewest digits that identify the number.
static Phrase in_decimal(const Lesson *lesson, uint64_t bits) {
    double value = on_host(lesson, bits);
    if (!isfinite(value)) {
        return phrase("%s", isnan(value) ? "NaN" : value < 0 ? "-infinity" : "infinity");
    }
    bool is_single = lesson->options.format == FORMAT_SINGLE;
    for (int digits = is_single ? FLT_DIG : DBL_DIG;; digits++) {
        Phrase text = phrase("%.*g", digits, value);
        if ((is_single ? strtof(text.text, NULL) : strtod(text.text, NULL)) == value) {
            return text;
        }
    }
}

static Phrase in_hex(const Lesson *lesson, uint64_t bits) {
    return phrase("0x%0*" PRIx64, (int)width_of(lesson) / 4, bits);
}

static void write_exact_value(Buffer *out, double value) {
    enum { MOST_SHOWN = 60, ALL = 800 };
    Buffer exact = {0};
    buffer_format(&exact, "%.*g", ALL, value);
    buffer_format(out, "The value stored is %s %.*g.\n",
                  exact.length <= MOST_SHOWN ? "exactly" : "about",
                  exact.length <= MOST_SHOWN ? ALL : 25, value);
    buffer_free(&exact);
}

static void draw_fields(const Lesson *lesson, uint64_t bits) {
    static const char *const SPECIAL[] = {
        [FLOAT_ZERO] = "all 0: zero",
        [FLOAT_FINITE] = "not 0: subnormal, with no hidden 1",
        [FLOAT_INFINITE] = "all 0: infinity",
        [FLOAT_QUIET_NAN] = "not 0: NaN, quiet on MIPS since the top bit is 0",
        [FLOAT_SIGNALLING_NAN] = "not 0: NaN, signalling on MIPS since the top bit is 1"};
    FloatLayout layout = layout_of(lesson);
    FloatParts parts = soft_unpack(lesson->options.format, bits);
    int exponent = (int)(bits >> layout.fraction_bits & all_ones(layout.exponent_bits));
    bool is_normal = parts.kind == FLOAT_FINITE && exponent != 0;
    Phrase meaning = is_normal
                         ? phrase("%d - %d (the bias) = %d", exponent, layout.bias, parts.exponent)
                     : exponent ? phrase("all 1: not finite")
                                : phrase("all 0: counts as %d", 1 - layout.bias);
    Table table = {.alignment = "lll"};
    table_row(&table, "sign\t%d\t%s", parts.negative, parts.negative ? "negative" : "positive");
    table_row(&table, "exponent\t%s\t%s", binary(exponent, layout.exponent_bits).text,
              meaning.text);
    table_row(&table, "fraction\t%s\t%s", binary(bits, layout.fraction_bits).text,
              is_normal ? "after a hidden 1" : SPECIAL[parts.kind]);
    table_row(&table, "word\t%s\t%s", in_hex(lesson, bits).text, in_decimal(lesson, bits).text);
    draw_table(&table, lesson->out);
}

static void draw_parts(const Lesson *lesson, Table *table, const char *step, FloatParts number,
                       const char *remark) {
    int fraction_bits = layout_of(lesson).fraction_bits;
    uint64_t whole = number.significand >> (fraction_bits + EXTRA_BITS);
    table_row(table, "%s\t%c%s.%s\t%s\tx 2^%d\t%s", step, number.negative ? '-' : '+',
              binary(whole, whole > 1 ? 2 : 1).text,
              binary(number.significand >> EXTRA_BITS, fraction_bits).text,
              binary(number.significand, EXTRA_BITS).text, number.exponent, remark);
}

static const char *reason_for_rounding(const Lesson *lesson, uint64_t extra_bits) {
    static const char *const DIRECTIONS[] = {[ROUND_TOWARD_ZERO] = "toward zero",
                                             [ROUND_UP] = "toward +infinity",
                                             [ROUND_DOWN] = "toward -infinity"};
    enum { HALF = 1 << (EXTRA_BITS - 1) };
    if (lesson->options.rounding != ROUND_TO_NEAREST) {
        return DIRECTIONS[lesson->options.rounding];
    }
    return extra_bits < HALF ? "under half" : extra_bits > HALF ? "over half" : "a tie, to even";
}

// `operation` says what STEP_OPERATE did.
static void draw_steps(const Lesson *lesson, Table *table, const FloatSteps *steps,
                       const char *operation) {
    static const char *const NAMES[] = {"align",       "operate", "normalise",
                                        "denormalise", "round",   "normalise"};
    uint64_t extra_bits = 0;
    for (size_t i = 0; i < steps->count; i++) {
        const FloatStep *step = &steps->items[i];
        Phrase remark =
            step->amount ? phrase("shift %s%s %d", step->kind == STEP_ALIGN ? "the smaller " : "",
                                  step->amount > 0 ? "right" : "left", abs(step->amount))
                         : phrase("no shift");
        if (step->kind == STEP_OPERATE) {
            remark = phrase("%s", operation);
        } else if (step->kind == STEP_ROUND) {
            remark = extra_bits ? phrase("%s: %s", reason_for_rounding(lesson, extra_bits),
                                         step->amount ? "add 1" : "drop GRS")
                                : phrase("exact");
        }
        draw_parts(lesson, table, NAMES[step->kind], step->number, remark.text);
        extra_bits = step->number.significand & all_ones(EXTRA_BITS);
    }
    draw_table(table, lesson->out);
}

static Table begin_steps(const Lesson *lesson) {
    buffer_append_text(lesson->out, "GRS are the guard, round and sticky bits.\n\n");
    Table table = {.alignment = "lrlll"};
    table_row(&table, "step\tsignificand\tGRS");
    return table;
}

// Everything but the last line.
static void draw_result(const Lesson *lesson, uint64_t bits, unsigned flags) {
    static const char *const FLAG_NAMES[] = {"inexact", "underflow", "overflow", "divide by zero",
                                             "invalid"};
    if (flags & FLAG_OVERFLOW) {
        buffer_format(lesson->out, "The exponent is above %d, the highest there is.\n\n",
                      layout_of(lesson).bias);
    }
    draw_fields(lesson, bits);
    if (soft_unpack(lesson->options.format, bits).kind == FLOAT_FINITE) {
        write_exact_value(lesson->out, on_host(lesson, bits));
    }
    for (unsigned i = 0; i < COUNT_OF(FLAG_NAMES); i++) {
        if (bit_at(flags, i)) {
            buffer_format(lesson->out, "%s%s%s", flags % (1U << i) ? "" : "Flags: ", FLAG_NAMES[i],
                          flags >> i > 1 ? ", " : ".\n");
        }
    }
}

// ---- The two lessons ----

static const char *precision_of(const Lesson *lesson) {
    return lesson->options.format == FORMAT_SINGLE ? "single" : "double";
}

static void explain_encoding(Lesson *lesson, Number *number) {
    int length = (int)number->text.length;
    buffer_format(lesson->out, "%.*s in %s precision\n\n%s", length, number->text.start,
                  precision_of(lesson), buffer_text(&number->working));
    if (number->steps.count) {
        Table table = begin_steps(lesson);
        draw_steps(lesson, &table, &number->steps, "");
    }
    draw_result(lesson, number->bits, number->flags);
    Phrase result = starts_with_radix(number->text.start) ? in_decimal(lesson, number->bits)
                                                          : in_hex(lesson, number->bits);
    buffer_format(lesson->out, "%.*s = %s%s\n", length, number->text.start, result.text,
                  number->flags & FLAG_OVERFLOW ? " (overflow)" : "");
}

static void draw_operand(const Lesson *lesson, char name, const Number *number) {
    const char *remark = number->flags & FLAG_OVERFLOW  ? ", which is too large (overflow)"
                         : number->flags & FLAG_INEXACT ? ", which has to be rounded"
                                                        : "";
    buffer_format(lesson->out, "%c = %.*s%s\n", name, (int)number->text.length, number->text.start,
                  remark);
    draw_fields(lesson, number->bits);
}

static void draw_arithmetic(const Lesson *lesson, char symbol, const Number numbers[2],
                            const FloatSteps *steps) {
    FloatParts a = soft_unpack(lesson->options.format, numbers[0].bits);
    FloatParts b = soft_unpack(lesson->options.format, numbers[1].bits);
    if (a.kind == FLOAT_ZERO || b.kind == FLOAT_ZERO || !steps->count) {
        buffer_append_text(lesson->out, "With a zero, an infinity or a NaN there is nothing to "
                                        "work out: a rule gives the result.\n\n");
        return;
    }
    b.negative ^= symbol == '-';
    Table table = begin_steps(lesson);
    draw_parts(lesson, &table, "unpack a", a, "");
    draw_parts(lesson, &table, "unpack b", b, symbol == '-' ? "with its sign flipped" : "");
    draw_steps(lesson, &table, steps,
               symbol == 'x'              ? "multiply; add the exponents"
               : symbol == '/'            ? "divide; subtract the exponents"
               : a.negative == b.negative ? "same signs: add"
                                          : "signs differ: subtract");
}

static void explain_arithmetic(Lesson *lesson, const Operator *chosen, const Number numbers[2]) {
    Buffer sum = {0};
    buffer_format(&sum, "%.*s %c %.*s", (int)numbers[0].text.length, numbers[0].text.start,
                  chosen->symbols[0], (int)numbers[1].text.length, numbers[1].text.start);
    buffer_format(lesson->out, "%s in %s precision\n\n", buffer_text(&sum), precision_of(lesson));
    draw_operand(lesson, 'a', &numbers[0]);
    draw_operand(lesson, 'b', &numbers[1]);

    FloatSteps steps = {0};
    FloatContext context = {.rounding = lesson->options.rounding, .steps = &steps};
    uint64_t result =
        chosen->operate(&context, lesson->options.format, numbers[0].bits, numbers[1].bits);
    draw_arithmetic(lesson, chosen->symbols[0], numbers, &steps);
    draw_result(lesson, result, context.flags);
    bool overflows = (context.flags | numbers[0].flags | numbers[1].flags) & FLAG_OVERFLOW;
    buffer_format(lesson->out, "%s = %s = %s%s\n", buffer_text(&sum),
                  in_decimal(lesson, result).text, in_hex(lesson, result).text,
                  overflows ? " (overflow)" : "");
    buffer_free(&sum);
}

bool explain_float(Lesson *lesson) {
    Number numbers[2] = {0};
    const char *text = lesson->operands;
    bool is_valid = read_number_text(lesson, &text, &numbers[0]);
    const Operator *chosen = read_operator(&text);
    is_valid = is_valid && (!chosen || read_number_text(lesson, &text, &numbers[1])) && !*text;
    if (!is_valid) {
        refuse(lesson, "float takes a number, or two with +, -, x or / between them, not '%s'",
               lesson->operands);
        report_note(lesson->diagnostics,
                    "a number is decimal (up to %d digits, and e-%d to e%d), inf, nan, or its "
                    "bits after 0x: 32, or 64 with --double",
                    MAX_DECIMAL_DIGITS, MAX_DECIMAL_EXPONENT, MAX_DECIMAL_EXPONENT);
        report_note(lesson->diagnostics, "write x to multiply, since the shell expands *");
    } else if (chosen) {
        explain_arithmetic(lesson, chosen, numbers);
    } else {
        explain_encoding(lesson, &numbers[0]);
    }
    buffer_free(&numbers[0].working);
    buffer_free(&numbers[1].working);
    return is_valid;
}
