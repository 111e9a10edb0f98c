// Reads the operands of the integer topics, and gives registers of any width their values.

#include "explain/topics.h"

#include <ctype.h>

bool is_negative(const Lesson *lesson, uint64_t value) {
    return !lesson->options.is_unsigned && bit_at(value, lesson->options.bits - 1);
}

int64_t value_of(const Lesson *lesson, uint64_t value) {
    return (int64_t)(is_negative(lesson, value) ? value | ~all_ones(lesson->options.bits) : value);
}

uint64_t magnitude_of(const Lesson *lesson, uint64_t value) {
    return (uint64_t)imaxabs(value_of(lesson, value));
}

const char *number_system(const Lesson *lesson) {
    return lesson->options.is_unsigned ? "unsigned" : "two's complement";
}

static unsigned digit_value(unsigned char digit) {
    return isdigit(digit) ? digit - '0' : isxdigit(digit) ? tolower(digit) - 'a' + 10 : 16;
}

bool starts_with_radix(const char *text) {
    return strncasecmp(text, "0x", 2) == 0 || strncasecmp(text, "0b", 2) == 0;
}

bool scan_whole_number(const char **text, uint64_t *value) {
    unsigned radix = 10;
    if (starts_with_radix(*text)) {
        radix = tolower((unsigned char)(*text)[1]) == 'x' ? 16 : 2;
        *text += 2;
    }
    bool is_valid = digit_value(**text) < radix;
    for (*value = 0; digit_value(**text) < radix; *text += 1 + ((*text)[1] == '_')) {
        is_valid &= !__builtin_mul_overflow(*value, radix, value) &&
                    !__builtin_add_overflow(*value, digit_value(**text), value);
    }
    return is_valid;
}

static bool refuse_range(Lesson *lesson, const char *text, uint64_t magnitude) {
    unsigned bits = lesson->options.bits;
    uint64_t lowest = lesson->options.is_unsigned ? 0 : (uint64_t)1 << (bits - 1);
    refuse(lesson, "%s does not fit %u bits, %s, which hold %" PRId64 " to %" PRId64, text, bits,
           number_system(lesson), value_of(lesson, lowest),
           value_of(lesson, (lowest - 1) & all_ones(bits)));
    if (strlen(text) == bits && strspn(text, "01") == bits) {
        report_note(lesson->diagnostics, "if it is binary, write 0b%s", text);
    } else if (text[0] != '-' && magnitude <= all_ones(bits)) {
        report_note(lesson->diagnostics, "it fits with --unsigned");
    }
    return false;
}

bool read_integer(Lesson *lesson, const char *text, uint64_t *value) {
    bool negative = text[0] == '-';
    const char *rest = text + (negative || text[0] == '+');
    bool is_pattern = starts_with_radix(text);
    uint64_t magnitude = 0;
    if (!scan_whole_number(&rest, &magnitude) || *rest) {
        return refuse(lesson, "'%s' is not a number of up to %d bits, such as -7, 0x1f or 0b1010",
                      text, EXPLAIN_MOST_BITS);
    }
    uint64_t all = all_ones(lesson->options.bits);
    *value = (negative ? -magnitude : magnitude) & all;
    bool keeps_sign = is_negative(lesson, *value) == (negative && magnitude != 0);
    return (magnitude <= all &&
            (is_pattern || (keeps_sign && magnitude_of(lesson, *value) == magnitude))) ||
           refuse_range(lesson, text, magnitude);
}

bool begin_with_two_integers(Lesson *lesson, const char *symbol, uint64_t *a, uint64_t *b) {
    const Names *words = &lesson->words;
    const char *between = words->count == 3 ? words->items[1] : "";
    bool has_symbol = strcmp(strcmp(between, "x") == 0 ? "*" : between, symbol) == 0;
    if (words->count != 2 && !has_symbol) {
        return refuse(lesson, "this topic takes two numbers after its name, such as 5 3");
    }
    if (!read_integer(lesson, words->items[0], a) || !read_integer(lesson, *array_last(words), b)) {
        return false;
    }
    buffer_format(lesson->out, "%" PRId64 " %s %" PRId64 " in %u bits, %s\n\n",
                  value_of(lesson, *a), symbol, value_of(lesson, *b), lesson->options.bits,
                  number_system(lesson));
    return true;
}
