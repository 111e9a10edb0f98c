// Multiplication: the textbook's three serial multipliers, the array multiplier and Booth's
// algorithm. Each takes two n-bit registers and returns the 2n bits of their product.
//
// All but Booth's add a shifted multiplicand for each 1 in the multiplier. With 6 = 0110,
// 5 x 6 = 5 x 2 + 5 x 4. Booth's algorithm subtracts where a run of ones begins, and adds after it
// ends: 5 x 6 = 5 x 8 - 5 x 2. That works for a negative multiplier too.

#include "explain/topics.h"

static const char *addition_for(unsigned bit) {
    return bit ? "bit is 1: add" : "bit is 0: add nothing";
}

static uint64_t with_wide_adder(Buffer *out, unsigned bits, uint64_t multiplicand,
                                uint64_t multiplier) {
    buffer_format(out, "Serial, with a 2n-bit adder: the multiplicand moves left.\n\n");
    Table table = {.alignment = "rllll"};
    table_row(&table, "step\taction\tmultiplier\tmultiplicand\tproduct");
    uint64_t product = 0;
    const char *action = "start";
    // Two rows to a step: add, then shift.
    for (unsigned row = 0; row <= 2 * bits; row++) {
        if (row % 2) {
            action = addition_for(multiplier & 1);
            if (multiplier & 1) {
                product += multiplicand;
            }
        } else if (row) {
            action = "shift";
            multiplicand <<= 1;
            multiplier >>= 1;
        }
        table_row(&table, "%s\t%s\t%s\t%s\t%s", row % 2 ? phrase("%u", row / 2 + 1).text : "",
                  action, binary(multiplier, bits).text, binary(multiplicand, 2 * bits).text,
                  binary(product, 2 * bits).text);
    }
    draw_table(&table, out);
    return product;
}

// The second and third multipliers differ only in where the multiplier is kept.
static uint64_t with_narrow_adder(Buffer *out, unsigned bits, uint64_t multiplicand,
                                  uint64_t multiplier, bool is_shared) {
    buffer_format(out, "Serial, with %s\nThe multiplicand, %s, is added to the upper half.\n\n",
                  is_shared ? "the multiplier in the lower half of the product register."
                            : "an n-bit adder: the product moves right.",
                  binary(multiplicand, bits).text);
    Table table = {.alignment = "rlrll"};
    table_row(&table, "step\taction\tcarry\tproduct\t%s", is_shared ? "" : "multiplier");
    uint64_t upper = 0; // With the adder's carry above it.
    uint64_t lower = is_shared ? multiplier : 0;
    const char *action = "start";
    for (unsigned row = 0; row <= 2 * bits; row++) {
        if (row % 2) {
            unsigned bit = (is_shared ? lower : multiplier) & 1;
            action = addition_for(bit);
            if (bit) {
                upper += multiplicand;
            }
        } else if (row) {
            action = "shift right";
            lower = lower >> 1 | (upper & 1) << (bits - 1);
            upper >>= 1;
            multiplier >>= 1;
        }
        table_row(&table, "%s\t%s\t%u\t%s %s\t%s", row % 2 ? phrase("%u", row / 2 + 1).text : "",
                  action, bit_at(upper, bits), binary(upper, bits).text, binary(lower, bits).text,
                  is_shared ? "" : binary(multiplier, bits).text);
    }
    draw_table(&table, out);
    return upper << bits | lower;
}

// The serial multipliers know nothing of signs, so they are given magnitudes.
static uint64_t serially(Lesson *lesson, uint64_t a, uint64_t b) {
    Buffer *out = lesson->out;
    unsigned bits = lesson->options.bits;
    Multiplier chosen = lesson->options.multiplier;
    uint64_t x = magnitude_of(lesson, a);
    uint64_t y = magnitude_of(lesson, b);
    if (is_negative(lesson, a) || is_negative(lesson, b)) {
        buffer_format(out, "Multiply the magnitudes, %" PRIu64 " and %" PRIu64 ".\n\n", x, y);
    }
    uint64_t product = 0;
    for (Multiplier kind = MULTIPLIER_WIDE; kind <= MULTIPLIER_SHARED; kind++) {
        if (chosen == kind || chosen == MULTIPLIER_SERIAL) {
            product = kind == MULTIPLIER_WIDE
                          ? with_wide_adder(out, bits, x, y)
                          : with_narrow_adder(out, bits, x, y, kind == MULTIPLIER_SHARED);
            buffer_format(out, "The product register holds %" PRIu64 ".\n\n", product);
        }
    }
    if (is_negative(lesson, a) != is_negative(lesson, b)) {
        buffer_append_text(out, "The signs differ, so negate it.\n\n");
        product = -product & all_ones(2 * bits);
    }
    return product;
}

static Phrase product_in_decimal(const Lesson *lesson, uint64_t product) {
    unsigned bits = 2 * lesson->options.bits;
    bool negative = !lesson->options.is_unsigned && bit_at(product, bits - 1);
    return phrase("%s%" PRIu64, negative ? "-" : "",
                  negative ? -product & all_ones(bits) : product);
}

static uint64_t with_array(Lesson *lesson, uint64_t a, uint64_t b) {
    unsigned bits = lesson->options.bits;
    bool is_signed = !lesson->options.is_unsigned;
    buffer_format(lesson->out,
                  "Array: a row of AND gates forms each partial product, and a row of adders adds "
                  "it in.\n%s\n",
                  is_signed ? "Each is sign-extended. The multiplier's sign bit has a negative "
                              "weight, so its row is negated.\n"
                            : "");
    Table table = {.alignment = "lrrl"};
    table_row(&table, "multiplicand\t%s\t%" PRId64, binary(a, bits).text, value_of(lesson, a));
    table_row(&table, "multiplier\tx %s\t%" PRId64, binary(b, bits).text, value_of(lesson, b));
    table_row(&table, "\tpartial products\t\tsum so far");
    uint64_t product = 0;
    for (unsigned place = 0; place < bits; place++) {
        uint64_t row = bit_at(b, place) ? (uint64_t)value_of(lesson, a) : 0;
        if (is_signed && place == bits - 1) {
            row = -row;
        }
        uint64_t partial = row << place & all_ones(2 * bits);
        product = (product + partial) & all_ones(2 * bits);
        table_row(&table, "bit %u is %u\t%s%*s\t%s\t%s", place, bit_at(b, place),
                  binary(row, is_signed ? 2 * bits - place : bits).text, (int)place, "",
                  product_in_decimal(lesson, partial).text, binary(product, 2 * bits).text);
    }
    table_row(&table, "product\t%s\t%s", binary(product, 2 * bits).text,
              product_in_decimal(lesson, product).text);
    draw_table(&table, lesson->out);
    return product;
}

// A run of ones is worth the place above it less its lowest place.
static int booth_digit(unsigned bit, unsigned bit_to_the_right) {
    return (int)bit_to_the_right - (int)bit;
}

static void draw_recoding(Buffer *out, uint64_t multiplier, unsigned bits) {
    buffer_append_text(out, "Booth: each bit of the multiplier, with the one to its right, gives a "
                            "digit.\n10 is -1, 01 is +1, and 00 and 11 are 0.\n\n  multiplier");
    for (unsigned place = bits; place-- > 0;) {
        buffer_format(out, "%3u", bit_at(multiplier, place));
    }
    buffer_append_text(out, " (0)\n  recoded   ");
    for (unsigned place = bits; place-- > 0;) {
        int digit = booth_digit(bit_at(multiplier, place), bit_at(multiplier << 1, place));
        buffer_format(out, digit ? "%+3d" : "%3d", digit);
    }
    buffer_append_text(out, "\n\n");
}

static uint64_t with_booth(Lesson *lesson, uint64_t a, uint64_t b) {
    static const char *const ACTIONS[] = {"00: add nothing", "01: add", "10: subtract",
                                          "11: add nothing"};
    // The method is for signed numbers, so unsigned ones get a 0 in front. The upper half needs one
    // more bit if the multiplicand is the one number that has no negative.
    unsigned bits = lesson->options.bits + lesson->options.is_unsigned;
    unsigned upper_bits = bits + (a == (uint64_t)1 << (bits - 1));
    uint64_t multiplicand = (uint64_t)value_of(lesson, a);
    draw_recoding(lesson->out, b, bits);
    buffer_format(lesson->out, "The multiplicand is %s, and its negative is %s.\n\n",
                  binary(multiplicand, upper_bits).text, binary(-multiplicand, upper_bits).text);

    Table table = {.alignment = "rlll"};
    table_row(&table, "step\taction\tproduct\tbit shifted out");
    uint64_t upper = 0;
    uint64_t lower = b;
    unsigned previous = 0;
    const char *action = "start";
    for (unsigned row = 0; row <= 2 * bits; row++) {
        if (row % 2) {
            action = ACTIONS[(lower & 1) << 1 | previous];
            upper =
                (upper + multiplicand * booth_digit(lower & 1, previous)) & all_ones(upper_bits);
        } else if (row) {
            action = "shift right with sign";
            previous = lower & 1;
            lower = lower >> 1 | (upper & 1) << (bits - 1);
            upper = upper >> 1 | (upper & (uint64_t)1 << (upper_bits - 1));
        }
        table_row(&table, "%s\t%s\t%s %s\t%u", row % 2 ? phrase("%u", row / 2 + 1).text : "",
                  action, binary(upper, upper_bits).text, binary(lower, bits).text, previous);
    }
    draw_table(&table, lesson->out);
    return (upper << bits | lower) & all_ones(2 * lesson->options.bits);
}

// Says whether Lo alone holds the product.
static bool judge_fit(Lesson *lesson, uint64_t hi, uint64_t lo) {
    unsigned bits = lesson->options.bits;
    bool fits = hi == (is_negative(lesson, lo) ? all_ones(bits) : 0);
    buffer_format(lesson->out, "Hi = %s and Lo = %s. Hi is %s%s, so the product %s %u bits.\n",
                  binary(hi, bits).text, binary(lo, bits).text, fits ? "" : "not ",
                  lesson->options.is_unsigned ? "0" : "the sign of Lo",
                  fits ? "fits" : "does not fit", bits);
    return fits;
}

bool explain_multiplication(Lesson *lesson) {
    uint64_t a = 0;
    uint64_t b = 0;
    if (!begin_with_two_integers(lesson, "*", &a, &b)) {
        return false;
    }
    Multiplier kind = lesson->options.multiplier;
    uint64_t product = kind == MULTIPLIER_ARRAY   ? with_array(lesson, a, b)
                       : kind == MULTIPLIER_BOOTH ? with_booth(lesson, a, b)
                                                  : serially(lesson, a, b);
    uint64_t lo = product & all_ones(lesson->options.bits);
    bool fits = judge_fit(lesson, product >> lesson->options.bits, lo);
    buffer_format(
        lesson->out, "%" PRId64 " * %" PRId64 " = %s%s\n", value_of(lesson, a), value_of(lesson, b),
        product_in_decimal(lesson, product).text,
        fits ? "" : phrase(" (overflow: Lo alone keeps %" PRId64 ")", value_of(lesson, lo)).text);
    return true;
}
