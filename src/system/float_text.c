// Writes a floating-point number as SPIM or MARS prints it.

#include "hilo/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// 0.d1d2d3... times 10 to the power `point`.
typedef struct {
    char digits[24];
    int count, point;
} Decimal;

// The fewest digits, but at least two, that read back as the same number.
static Decimal shortest_decimal(FloatFormat format, double magnitude) {
    char text[32];
    // If some length is enough then so is every longer one, so halving finds the least.
    int enough = 17;
    for (int too_few = 1; enough - too_few > 1;) {
        int middle = (too_few + enough) / 2;
        snprintf(text, sizeof text, "%.*e", middle - 1, magnitude);
        double read = format == FORMAT_DOUBLE ? strtod(text, NULL) : strtof(text, NULL);
        *(read == magnitude ? &enough : &too_few) = middle;
    }
    snprintf(text, sizeof text, "%.*e", enough - 1, magnitude);
    Decimal decimal = {.digits = {text[0]}, .count = enough};
    memcpy(decimal.digits + 1, text + 2, enough - 1);
    decimal.point = (int)strtol(text + enough + 2, NULL, 10) + 1;
    decimal.count -= enough == 2 && decimal.digits[1] == '0';
    return decimal;
}

// Digits on both sides of the point, padded with zeros.
static void write_plainly(Buffer *out, const Decimal *decimal, int point) {
    int first = point > 0 ? 0 : point - 1;
    int end = decimal->count > point ? decimal->count : point + 1;
    for (int i = first; i < end; i++) {
        if (i == point) {
            buffer_append_byte(out, '.');
        }
        buffer_append_byte(out, i >= 0 && i < decimal->count ? decimal->digits[i] : '0');
    }
}

static void format_like_java(Buffer *out, FloatFormat format, double value) {
    if (isnan(value)) {
        buffer_append_text(out, "NaN");
        return;
    }
    buffer_append_text(out, signbit(value) ? "-" : "");
    double magnitude = fabs(value);
    if (isinf(value)) {
        buffer_append_text(out, "Infinity");
        return;
    }
    Decimal decimal = shortest_decimal(format, magnitude);
    if (magnitude == 0 || (magnitude >= 1e-3 && magnitude < 1e7)) {
        write_plainly(out, &decimal, decimal.point);
    } else {
        write_plainly(out, &decimal, 1);
        buffer_format(out, "E%d", decimal.point - 1);
    }
}

void format_float(Buffer *out, FloatStyle style, FloatFormat format, uint64_t bits) {
    double value = float_value(format, bits);
    if (style == FLOATS_LIKE_JAVA) {
        format_like_java(out, format, value);
    } else {
        buffer_format(out, format == FORMAT_DOUBLE ? "%.18g" : "%.8f", value);
    }
}
