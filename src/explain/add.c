// Addition and subtraction, a bit at a time, on a ripple-carry or a carry-lookahead adder.
//
// A place generates a carry if both its bits are 1, and propagates one if either is. In 0101 +
// 0011, place 0 generates, and places 1 and 2 propagate. A ripple adder passes that carry up one
// place at a time. A lookahead adder finds it at once, from
//
//     c3 = g2 + p2 g1 + p2 p1 g0 + p2 p1 p0 c0
//
// Delays count levels of AND, OR and NOT gates. Generate and propagate take one level, a carry two
// more (AND, OR), and a sum bit three (NOT, AND, OR) once its carry is known.

#include "explain/topics.h"

enum { GENERATE_LEVELS = 1, CARRY_LEVELS = 2, SUM_LEVELS = 3 };

typedef struct {
    unsigned bits;
    uint64_t a, b;
    uint64_t carries; // Bit i is the carry into place i.
    uint64_t sum;
} Addition;

// Sets a place's sum bit and its carry out.
static void settle(Addition *addition, unsigned place, unsigned carry_out) {
    addition->sum |= (addition->a ^ addition->b ^ addition->carries) & (uint64_t)1 << place;
    addition->carries |= (uint64_t)carry_out << (place + 1);
}

static void ripple(Buffer *out, Addition *addition, bool is_timed) {
    Table table = {.alignment = "rrrrrrrr"};
    table_row(&table, "bit\ta\tb\tcarry in\tsum\tcarry out%s",
              is_timed ? "\tsum ready at\tcarry ready at" : "");
    unsigned carry_time = 0;
    unsigned sum_time = 0;
    for (unsigned place = 0; place < addition->bits; place++) {
        unsigned a = bit_at(addition->a, place);
        unsigned b = bit_at(addition->b, place);
        unsigned carry_in = bit_at(addition->carries, place);
        unsigned carry_out = (a & b) | ((a | b) & carry_in);
        settle(addition, place, carry_out);
        sum_time = carry_time + SUM_LEVELS;
        if (place == 0) {
            carry_time = GENERATE_LEVELS;
        }
        carry_time += CARRY_LEVELS;
        table_row(&table, "%u\t%u\t%u\t%u\t%u\t%u%s", place, a, b, carry_in,
                  bit_at(addition->sum, place), carry_out,
                  is_timed ? phrase("\t%u\t%u", sum_time, carry_time).text : "");
    }
    draw_table(&table, out);
    if (is_timed) {
        buffer_format(out,
                      "Each carry waits for the one before it. The first takes 3 levels of gates "
                      "and each\nother 2 more; a sum bit takes 3 after its carry in. With n = %u:\n"
                      "  the last carry takes  3 + 2(n - 1) = %u gate delays\n"
                      "  the sum takes         4 + 2(n - 1) = %u gate delays\n\n",
                      addition->bits, carry_time, sum_time);
    }
}

static void write_carry_equations(Buffer *out, unsigned bits) {
    enum { SHOWN = 4 };
    buffer_append_text(out, "A place generates a carry if g = a AND b, and propagates one if "
                            "p = a OR b.\nEach carry is worked out from those alone:\n\n");
    for (int carry = 1; carry <= SHOWN && carry <= (int)bits; carry++) {
        buffer_format(out, "  c%d =", carry);
        for (int source = carry - 1; source >= -1; source--) {
            for (int place = carry - 1; place > source; place--) {
                buffer_format(out, " p%d", place);
            }
            buffer_append_text(out, source < 0 ? " c0\n" : phrase(" g%d +", source).text);
        }
    }
    buffer_append_text(out, bits > SHOWN ? "  and so on\n\n" : "\n");
}

// Evaluates the equation for the carry out of `place`, and names its first term that is 1.
static bool look_ahead(const Addition *addition, unsigned place, Phrase *cause) {
    // The carry into the adder acts as if a place below the lowest had generated it.
    uint64_t generate = (addition->a & addition->b) << 1 | bit_at(addition->carries, 0);
    uint64_t propagate = addition->a | addition->b;
    for (unsigned source = place + 2; source-- > 0;) {
        uint64_t path = all_ones(place + 1) >> source << source;
        if (bit_at(generate, source) && (propagate & path) == path) {
            *cause = phrase("%c%u%s", source ? 'g' : 'c', source ? source - 1 : 0,
                            path ? ", propagated" : "");
            return true;
        }
    }
    return false;
}

static void lookahead(Buffer *out, Addition *addition) {
    write_carry_equations(out, addition->bits);
    Table table = {.alignment = "rrrrrrrrl"};
    table_row(&table, "bit\ta\tb\tgenerate\tpropagate\tcarry in\tsum\tcarry out\tfrom");
    for (unsigned place = 0; place < addition->bits; place++) {
        unsigned a = bit_at(addition->a, place);
        unsigned b = bit_at(addition->b, place);
        Phrase cause = {0};
        bool carry_out = look_ahead(addition, place, &cause);
        settle(addition, place, carry_out);
        table_row(&table, "%u\t%u\t%u\t%u\t%u\t%u\t%u\t%d\t%s", place, a, b, a & b, a | b,
                  bit_at(addition->carries, place), bit_at(addition->sum, place), carry_out,
                  cause.text);
    }
    draw_table(&table, out);
    buffer_format(out,
                  "Any carry takes %d levels of gates, however wide the adder: g and p, AND, then "
                  "OR.\nThe sum takes %d.\n\n",
                  GENERATE_LEVELS + CARRY_LEVELS, GENERATE_LEVELS + CARRY_LEVELS + SUM_LEVELS);
}

static void draw_sum(Lesson *lesson, const Addition *addition, bool subtracts) {
    unsigned bits = addition->bits;
    Table table = {.alignment = "lrr"};
    table_row(&table, "carries\t%s", binary(addition->carries, bits + 1).text);
    table_row(&table, "a\t%s\t%" PRId64, binary(addition->a, bits).text,
              value_of(lesson, addition->a));
    table_row(&table, "%s\t+ %s\t%" PRId64, subtracts ? "NOT b" : "b",
              binary(addition->b, bits).text, value_of(lesson, addition->b));
    table_row(&table, "sum\t%s\t%" PRId64, binary(addition->sum, bits).text,
              value_of(lesson, addition->sum));
    draw_table(&table, lesson->out);
}

static bool judge_overflow(Lesson *lesson, const Addition *addition, bool subtracts) {
    unsigned into_sign = bit_at(addition->carries, addition->bits - 1);
    unsigned last = bit_at(addition->carries, addition->bits);
    bool overflows = last != (lesson->options.is_unsigned ? subtracts : into_sign);
    if (!lesson->options.is_unsigned) {
        buffer_format(lesson->out, "The last two carries, %u into the sign bit and %u out, %s",
                      into_sign, last, overflows ? "differ" : "agree");
    } else {
        const char *meaning = last ? ", which means no borrow" : ", which means a borrow";
        buffer_format(lesson->out, "The last carry is %u%s", last, subtracts ? meaning : "");
    }
    buffer_format(lesson->out, ", so the result %s.\n", overflows ? "does not fit" : "fits");
    return overflows;
}

static bool add_or_subtract(Lesson *lesson, bool subtracts) {
    const char *symbol = subtracts ? "-" : "+";
    uint64_t a = 0;
    uint64_t b = 0;
    if (!begin_with_two_integers(lesson, symbol, &a, &b)) {
        return false;
    }
    Addition addition = {.bits = lesson->options.bits, .a = a, .b = b};
    if (subtracts) {
        addition.b ^= all_ones(addition.bits);
        addition.carries = 1;
        buffer_format(lesson->out, "a - b is a + NOT b + 1: invert %s to %s, and carry a 1 in.\n\n",
                      binary(b, addition.bits).text, binary(addition.b, addition.bits).text);
    }
    if (lesson->options.adder == ADDER_LOOKAHEAD) {
        lookahead(lesson->out, &addition);
    } else {
        ripple(lesson->out, &addition, lesson->options.adder == ADDER_RIPPLE);
    }
    draw_sum(lesson, &addition, subtracts);
    bool overflows = judge_overflow(lesson, &addition, subtracts);
    buffer_format(lesson->out, "%" PRId64 " %s %" PRId64 " = %" PRId64 "%s\n", value_of(lesson, a),
                  symbol, value_of(lesson, b), value_of(lesson, addition.sum),
                  overflows ? " (overflow)" : "");
    return true;
}

bool explain_addition(Lesson *lesson) {
    return add_or_subtract(lesson, false);
}

bool explain_subtraction(Lesson *lesson) {
    return add_or_subtract(lesson, true);
}
