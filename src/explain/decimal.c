// Exact decimal numbers, with the pencil-and-paper halving and doubling that turn them into binary.
//
// 6.5 is halved twice to give 1.625, so it is 1.625 x 2^2. Each doubling of the fraction then gives
// one bit: 0.625 becomes 1.25, 0.25 becomes 0.5, and 0.5 becomes 1.0. So 6.5 is 1.101 x 2^2.

#include "explain/topics.h"

#include <ctype.h>
#include <stdlib.h>

static void prepend_zeros(Decimal *number, size_t count) {
    size_t length = number->digits.length;
    buffer_extend(&number->digits, count);
    memmove(number->digits.bytes + count, number->digits.bytes, length);
    memset(number->digits.bytes, 0, count);
    number->whole_digits += count;
}

static void move_point(Decimal *number, long places) {
    prepend_zeros(number, 1 + (places < 0 ? -places : 0));
    buffer_append_repeated(&number->digits, 0, places > 0 ? places : 0);
    number->whole_digits += places;
}

static void scan_digits(const char **text, Decimal *number) {
    for (; isdigit((unsigned char)**text); ++*text) {
        buffer_append_byte(&number->digits, **text - '0');
    }
}

bool decimal_scan(const char **text, Decimal *number) {
    scan_digits(text, number);
    number->whole_digits = number->digits.length;
    if (**text == '.') {
        ++*text;
        scan_digits(text, number);
    }
    long exponent = 0;
    if (**text == 'e' || **text == 'E') {
        char *rest = NULL;
        exponent = strtol(*text + 1, &rest, 10);
        if (rest > *text + 1) {
            *text = rest;
        }
    }
    if (number->digits.length == 0 || number->digits.length > MAX_DECIMAL_DIGITS ||
        exponent < -MAX_DECIMAL_EXPONENT || exponent > MAX_DECIMAL_EXPONENT) {
        return false;
    }
    move_point(number, exponent);
    return true;
}

// The place of the first digit that is not zero, or the number of digits.
static size_t first_figure(const Decimal *number) {
    size_t i = 0;
    while (i < number->digits.length && number->digits.bytes[i] == 0) {
        i++;
    }
    return i;
}

bool decimal_is_zero(const Decimal *number) {
    return first_figure(number) == number->digits.length;
}

// Only numbers below 1 are doubled, so no carry leaves the first digit.
void decimal_double(Decimal *number) {
    int carry = 0;
    for (size_t i = number->digits.length; i-- > 0;) {
        int doubled = 2 * number->digits.bytes[i] + carry;
        number->digits.bytes[i] = (char)(doubled % 10);
        carry = doubled / 10;
    }
}

static void halve(Decimal *number) {
    int remainder = 0;
    for (size_t i = 0; i < number->digits.length; i++) {
        int dividend = 10 * remainder + number->digits.bytes[i];
        number->digits.bytes[i] = (char)(dividend / 2);
        remainder = dividend % 2;
    }
    if (remainder) {
        buffer_append_byte(&number->digits, 5);
    }
}

int decimal_normalise(Decimal *number) {
    size_t units = number->whole_digits - 1;
    int exponent = 0;
    for (; first_figure(number) < units || number->digits.bytes[units] > 1; exponent++) {
        halve(number);
    }
    for (; number->digits.bytes[units] == 0; exponent--) {
        decimal_double(number);
    }
    return exponent;
}

unsigned decimal_take_whole(Decimal *number) {
    char *units = &number->digits.bytes[number->whole_digits - 1];
    unsigned whole = (unsigned char)*units;
    *units = 0;
    return whole;
}

Phrase decimal_phrase(const Decimal *number) {
    enum { SHOWN = 20 };
    const char *digits = number->digits.bytes + number->whole_digits - 1;
    size_t places = number->digits.length - number->whole_digits;
    while (places && digits[places] == 0) {
        places--;
    }
    Phrase result = phrase("%d%s", digits[0], places ? "." : "");
    for (size_t i = 1; i <= places && i <= SHOWN; i++) {
        result.text[i + 1] = (char)('0' + digits[i]);
        result.text[i + 2] = '\0';
    }
    return phrase("%.32s%s", result.text, places > SHOWN ? "..." : "");
}
