// Numbers and switches as people write them in options, suites and links.

#include "hilo/base.h"

#include <ctype.h>
#include <stdlib.h>

static int digit_value(char character) {
    int lower = tolower((unsigned char)character);
    if (isdigit(lower)) {
        return lower - '0';
    }
    return isalpha(lower) ? lower - 'a' + 10 : INT8_MAX;
}

bool text_to_integer(const char *text, int64_t *value) {
    bool is_negative = *text == '-';
    text += *text == '-' || *text == '+';
    int letter = *text == '0' ? tolower((unsigned char)text[1]) : 0;
    int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    text += base == 10 ? 0 : 2;
    if (!*text) {
        return false;
    }
    int64_t magnitude = 0;
    for (const char *next = text; *next; next++) {
        int digit = digit_value(*next);
        if ((*next != '_' || next == text) &&
            (digit >= base || __builtin_mul_overflow(magnitude, base, &magnitude) ||
             __builtin_add_overflow(magnitude, digit, &magnitude))) {
            return false;
        }
    }
    *value = is_negative ? -magnitude : magnitude;
    return true;
}

bool text_to_count(const char *text, uint64_t *count) {
    int64_t whole = -1;
    char *end = NULL;
    double real = strtod(text, &end);
    if (!text_to_integer(text, &whole) && end != text && !*end && real >= 0 && real < 1e18 &&
        real == (double)(int64_t)real) {
        whole = (int64_t)real;
    }
    if (whole >= 0) {
        *count = whole;
    }
    return whole >= 0;
}

bool text_to_size(const char *text, uint64_t *size) {
    if (text_to_count(text, size)) {
        return true;
    }
    char *rest = NULL;
    double number = strtod(text, &rest);
    int unit = place_among(slice_of(rest + strspn(rest, " ")), "B|K|KB|KiB|M|MB|MiB|G|GB|GiB");
    double bytes = unit < 0 ? -1 : number * (1 << 10 * ((unit + 2) / 3));
    if (rest == text || !(bytes >= 0)) {
        return false;
    }
    *size = bytes < 1e18 ? (uint64_t)bytes : INT64_MAX; // Past every limit.
    return true;
}

bool text_to_switch(const char *text, bool *is_on) {
    int place = place_among(slice_of(text), "off|on|false|true|no|yes");
    if (place >= 0) {
        *is_on = place % 2;
    }
    return place >= 0;
}
