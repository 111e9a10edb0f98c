// Logical and arithmetic shifts, one place at a time. In four bits, 1010 shifted right is 0101 (5)
// if a zero comes in, and 1101 (-3, half of -6) if the sign bit is copied.

#include "explain/topics.h"

typedef struct {
    uint64_t value;
    unsigned places;
    bool left, right;
} Shift;

// TopicOptions "VALUE [left|right] [PLACES]". With no direction, both are shown.
static bool read_shift(Lesson *lesson, Shift *shift) {
    const char *numbers[2] = {NULL, "1"};
    size_t count = 0;
    for (size_t i = 0; i < lesson->words.count; i++) {
        const char *word = lesson->words.items[i];
        if (strcmp(word, "left") == 0 || strcmp(word, "<<") == 0) {
            shift->left = true;
        } else if (strcmp(word, "right") == 0 || strcmp(word, ">>") == 0) {
            shift->right = true;
        } else if (count++ < COUNT_OF(numbers)) {
            numbers[count - 1] = word;
        }
    }
    if (count == 0 || count > COUNT_OF(numbers)) {
        return refuse(lesson,
                      "shift takes a number, a direction and a distance, such as -6 right 2");
    }
    if (!shift->left && !shift->right) {
        shift->left = shift->right = true;
    }
    const char *rest = numbers[1];
    uint64_t places = 0;
    if (!scan_whole_number(&rest, &places) || *rest || places > lesson->options.bits) {
        return refuse(lesson, "%u bits can be shifted by 0 to %u places, not by %s",
                      lesson->options.bits, lesson->options.bits, numbers[1]);
    }
    shift->places = (unsigned)places;
    return read_integer(lesson, numbers[0], &shift->value);
}

// Three cells: binary, hexadecimal and decimal.
static Phrase cells_of(unsigned bits, uint64_t value, int64_t number) {
    return phrase("%.32s\t0x%0*" PRIx64 "\t%" PRId64, binary(value, bits).text, (int)(bits + 3) / 4,
                  value, number);
}

static Phrase shift_left(Lesson *lesson, const Shift *shift) {
    unsigned bits = lesson->options.bits;
    bool is_unsigned = lesson->options.is_unsigned;
    buffer_format(lesson->out,
                  "Left (sll): a 0 comes in, and each step doubles the number.\n%s\n\n",
                  is_unsigned ? "That goes wrong where the top bit is 1."
                              : "Logical and arithmetic shifts give the same bits, but the "
                                "arithmetic one\ngoes wrong where the top two bits differ.");
    Table table = {.alignment = "rllrl"};
    table_row(&table, "step\tbits\thex\tvalue");
    uint64_t value = shift->value;
    bool overflows = false;
    table_row(&table, "0\t%s", cells_of(bits, value, value_of(lesson, value)).text);
    for (unsigned step = 1; step <= shift->places; step++) {
        bool is_lost = bit_at(value, bits - 1) != (is_unsigned ? 0 : bit_at(value, bits - 2));
        const char *why = is_unsigned ? "overflow: a 1 fell off" : "overflow: the top two differed";
        overflows |= is_lost;
        value = value << 1 & all_ones(bits);
        table_row(&table, "%u\t%s\t%s", step, cells_of(bits, value, value_of(lesson, value)).text,
                  is_lost ? why : "");
    }
    draw_table(&table, lesson->out);
    return phrase("%" PRId64 " << %u = %" PRId64 "%s", value_of(lesson, shift->value),
                  shift->places, value_of(lesson, value), overflows ? " (overflow)" : "");
}

static int64_t shift_right(Lesson *lesson, const Shift *shift, bool is_arithmetic) {
    unsigned bits = lesson->options.bits;
    buffer_append_text(lesson->out,
                       is_arithmetic ? "Right, arithmetic (sra): the sign comes in, and each step "
                                       "halves the number, rounding down.\n\n"
                                     : "Right, logical (srl): a 0 comes in, and each step halves "
                                       "the number read as unsigned.\n\n");
    Table table = {.alignment = "rllr"};
    table_row(&table, "step\tbits\thex\tvalue");
    uint64_t value = shift->value;
    int64_t number = 0;
    for (unsigned step = 0; step <= shift->places; step++) {
        number = is_arithmetic ? value_of(lesson, value) : (int64_t)value;
        table_row(&table, "%u\t%s", step, cells_of(bits, value, number).text);
        value = value >> 1 | (uint64_t)(is_arithmetic && bit_at(value, bits - 1)) << (bits - 1);
    }
    draw_table(&table, lesson->out);
    return number;
}

static Phrase shift_right_both_ways(Lesson *lesson, const Shift *shift) {
    int64_t value = value_of(lesson, shift->value);
    int64_t logical = shift_right(lesson, shift, false);
    if (lesson->options.is_unsigned) {
        return phrase("%" PRId64 " >> %u = %" PRId64, value, shift->places, logical);
    }
    return phrase("%" PRId64 " >> %u = %" PRId64 " arithmetic, %" PRId64 " logical", value,
                  shift->places, shift_right(lesson, shift, true), logical);
}

bool explain_shift(Lesson *lesson) {
    Shift shift = {0};
    if (!read_shift(lesson, &shift)) {
        return false;
    }
    buffer_format(lesson->out, "%" PRId64 " shifted by %u place%s in %u bits, %s\n\n",
                  value_of(lesson, shift.value), shift.places, plural(shift.places),
                  lesson->options.bits, number_system(lesson));
    Phrase left = shift.left ? shift_left(lesson, &shift) : (Phrase){0};
    Phrase right = shift.right ? shift_right_both_ways(lesson, &shift) : (Phrase){0};
    buffer_format(lesson->out, "%s%s%s\n", left.text, shift.left && shift.right ? "; " : "",
                  right.text);
    return true;
}
