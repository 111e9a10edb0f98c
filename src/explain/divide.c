// Restoring division. The dividend moves left out of the quotient register into the remainder, and
// the quotient's bits take its place. For 7 / 3 in three bits:
//
//                                 remainder  quotient
//     start                       000        111
//     shift; 1 - 3 is negative    001        110       so restore, and the new bit is 0
//     shift; 3 - 3 is not         000        101       so the new bit is 1
//     shift; 1 - 3 is negative    001        010       quotient 2, remainder 1

#include "explain/topics.h"

typedef struct {
    unsigned bits;
    uint64_t remainder; // One bit wider than the others, for the sign of a trial subtraction.
    uint64_t quotient;
} Divider;

static void draw_step(Table *table, const Divider *divider, const char *step, const char *action) {
    table_row(table, "%s\t%s\t%s\t%s", step, action,
              binary(divider->remainder, divider->bits + 1).text,
              binary(divider->quotient, divider->bits).text);
}

static Divider divide_magnitudes(Buffer *out, unsigned bits, uint64_t dividend, uint64_t divisor) {
    buffer_format(out,
                  "Restoring division of %s by %s. The remainder has an extra bit, its sign.\n\n",
                  binary(dividend, bits).text, binary(divisor, bits).text);
    Divider divider = {.bits = bits, .quotient = dividend};
    Table table = {.alignment = "rlll"};
    table_row(&table, "step\taction\tremainder\tquotient");
    draw_step(&table, &divider, "", "start");
    for (unsigned step = 1; step <= bits; step++) {
        divider.remainder = divider.remainder << 1 | bit_at(divider.quotient, bits - 1);
        divider.quotient = divider.quotient << 1 & all_ones(bits);
        draw_step(&table, &divider, phrase("%u", step).text, "shift both left");
        divider.remainder = (divider.remainder - divisor) & all_ones(bits + 1);
        draw_step(&table, &divider, "", "subtract the divisor");
        if (bit_at(divider.remainder, bits)) {
            divider.remainder = (divider.remainder + divisor) & all_ones(bits + 1);
            draw_step(&table, &divider, "", "negative: restore, bit is 0");
        } else {
            divider.quotient |= 1;
            draw_step(&table, &divider, "", "not negative: bit is 1");
        }
    }
    draw_table(&table, out);
    return divider;
}

bool explain_division(Lesson *lesson) {
    Buffer *out = lesson->out;
    unsigned bits = lesson->options.bits;
    uint64_t a = 0;
    uint64_t b = 0;
    if (!begin_with_two_integers(lesson, "/", &a, &b)) {
        return false;
    }
    if (b == 0) {
        refuse(lesson, "division by zero has no quotient");
        report_note(lesson->diagnostics, "div does not check for it, so a program has to");
        return false;
    }
    if (is_negative(lesson, a) || is_negative(lesson, b)) {
        buffer_format(out, "Divide the magnitudes, %" PRIu64 " and %" PRIu64 ".\n\n",
                      magnitude_of(lesson, a), magnitude_of(lesson, b));
    }
    Divider result = divide_magnitudes(out, bits, magnitude_of(lesson, a), magnitude_of(lesson, b));
    bool signs_differ = is_negative(lesson, a) != is_negative(lesson, b);
    if (signs_differ) {
        buffer_append_text(out, "The signs differ, so negate the quotient.\n");
        result.quotient = -result.quotient & all_ones(bits);
    }
    if (is_negative(lesson, a)) {
        buffer_append_text(out, "The remainder has the dividend's sign, so negate it.\n");
        result.remainder = -result.remainder & all_ones(bits);
    }
    // Only the most negative number divided by -1 can do this.
    bool overflows = !signs_differ && is_negative(lesson, result.quotient);
    buffer_format(out, "Lo = %s, the quotient, and Hi = %s, the remainder.\n",
                  binary(result.quotient, bits).text, binary(result.remainder, bits).text);
    buffer_format(out,
                  "%" PRId64 " / %" PRId64 " = quotient %" PRId64 ", remainder %" PRId64 "%s\n",
                  value_of(lesson, a), value_of(lesson, b), value_of(lesson, result.quotient),
                  value_of(lesson, result.remainder), overflows ? " (overflow)" : "");
    return true;
}
