// Writes a floating-point number as SPIM or MARS prints it.
//
// MARS prints with Java 17, which makes digits one at a time until they identify the number, by
// Steele and White's method. Java does not always stop at the fewest, and saved outputs hold what
// it printed, so its shortcuts, and even the widths of its integers, are kept here.

#include "hilo/dialect.h"

#include <math.h>
#include <stdio.h>

// 0.d1d2d3... times 10 to the power `point`.
typedef struct {
    char digits[32];
    int count, point;
} Decimal;

// An odd `fraction` of `length` bits, the highest of which is worth 2 to the power `exponent`.
typedef struct {
    uint64_t fraction;
    int length, exponent;
    int precision; // How many bits its format has at this size.
} Binary;

// ---- Long integers, in two's complement, which wrap at their own width ----

enum { MOST_LIMBS = 40 }; // Enough for the least and the greatest double.

typedef struct {
    int width;
    uint32_t limbs[MOST_LIMBS]; // The lowest first.
} Integer;

static void multiply(Integer *number, uint32_t factor) {
    uint64_t carry = 0;
    for (int i = 0; i < number->width; i++, carry >>= 32) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = carry;
    }
}

static void add(Integer *number, const Integer *other, int sign) {
    int64_t carry = 0;
    for (int i = 0; i < number->width; i++, carry >>= 32) {
        carry += number->limbs[i] + sign * (int64_t)other->limbs[i];
        number->limbs[i] = carry;
    }
}

static int compare(const Integer *a, const Integer *b) {
    int top = a->width - 1;
    for (int i = top; i >= 0; i--) {
        if (a->limbs[i] != b->limbs[i]) {
            uint32_t sign = i == top ? 0x80000000 : 0;
            return (a->limbs[i] ^ sign) < (b->limbs[i] ^ sign) ? -1 : 1;
        }
    }
    return 0;
}

static Integer scaled(int width, uint64_t value, int twos, int fives) {
    Integer number = {width, {value, value >> 32}};
    for (; twos > 0; twos -= 16) {
        multiply(&number, twos < 16 ? 1U << twos : 1U << 16);
    }
    for (; fives > 0; fives--) {
        multiply(&number, 5);
    }
    return number;
}

// ---- Finding the digits ----

// What is left to write is rest / unit, and anything within margin / unit of that will do.
typedef struct {
    Integer rest, unit, margin;
    Integer ten_units;
    bool may_round_down, may_round_up;
} Division;

static int greater(int a, int b) {
    return a > b ? a : b;
}

static int bits_in_power_of_five(int power) {
    return power < 27 ? (int)ceil(power * 2.321928094887362) : 3 * power;
}

static Division begin_division(Binary number, int power_of_ten) {
    int rest_fives = greater(0, -power_of_ten);
    int unit_fives = greater(0, power_of_ten);
    // The powers of two in the three numbers matter only in relation to each other.
    int rest_twos = number.exponent - number.length + 1 - power_of_ten;
    int margin_twos = number.exponent - number.precision - (number.length == 1) - power_of_ten;
    int unit_twos = greater(0, -margin_twos);
    rest_twos += unit_twos;
    margin_twos += unit_twos;

    int bits = greater(number.length + rest_twos + bits_in_power_of_five(rest_fives),
                       unit_twos + 1 + bits_in_power_of_five(unit_fives + 1));
    int width = bits < 64 ? bits / 32 + 1 : bits / 32 + 2;
    if (width > MOST_LIMBS) {
        width = MOST_LIMBS;
    }
    return (Division){.rest = scaled(width, number.fraction, rest_twos, rest_fives),
                      .unit = scaled(width, 1, unit_twos, unit_fives),
                      .margin = scaled(width, 1, margin_twos, rest_fives),
                      .ten_units = scaled(width, 10, unit_twos, unit_fives)};
}

static char next_digit(Division *division) {
    char digit = '0';
    for (; compare(&division->rest, &division->unit) >= 0; digit++) {
        add(&division->rest, &division->unit, -1);
    }
    multiply(&division->rest, 10);
    multiply(&division->margin, 10);
    Integer reach = division->rest;
    add(&reach, &division->margin, 1);
    bool has_wrapped = compare(&division->margin, &(Integer){.width = reach.width}) <= 0;
    int beyond = compare(&reach, &division->ten_units);
    division->may_round_down = has_wrapped || compare(&division->rest, &division->margin) < 0;
    division->may_round_up = has_wrapped || beyond > 0 || (beyond == 0 && reach.width > 2);
    return digit;
}

static void round_up(Decimal *decimal) {
    int place = decimal->count - 1;
    for (; place >= 0 && decimal->digits[place] == '9'; place--) {
        decimal->digits[place] = '0';
    }
    decimal->point += place < 0;
    decimal->digits[greater(place, 0)]++;
}

static Decimal divide_into_digits(Binary number) {
    // A tangent to the logarithm, so the guess is right or one too high.
    double mantissa = ldexp((double)number.fraction, 1 - number.length);
    int power = (int)floor((mantissa - 1.5) * 0.289529654 + 0.176091259 +
                           number.exponent * 0.301029995663981);
    Division division = begin_division(number, power);
    Decimal decimal = {.digits = {next_digit(&division)}};
    decimal.count = decimal.digits[0] != '0' || division.may_round_up;
    decimal.point = power + decimal.count;
    bool needs_more = decimal.point < -2 || decimal.point > 8;
    for (; needs_more || !(division.may_round_down || division.may_round_up); needs_more = false) {
        decimal.digits[decimal.count++] = next_digit(&division);
    }
    Integer excess = division.rest;
    multiply(&excess, 2);
    add(&excess, &division.ten_units, -1);
    int past_half = compare(&excess, &(Integer){.width = excess.width});
    bool is_nearer_above = past_half ? past_half > 0 : decimal.digits[decimal.count - 1] % 2;
    if (division.may_round_up && (!division.may_round_down || is_nearer_above)) {
        round_up(&decimal);
    }
    return decimal;
}

// A whole number that fits in 63 bits is written out, less the digits that mean nothing.
static Decimal digits_of_whole_number(Binary number) {
    uint64_t whole = number.fraction << (number.exponent - number.length + 1);
    uint64_t unit = 1;
    while (unit * 10 <= 1ULL << greater(0, number.exponent - number.precision - 1)) {
        unit *= 10;
    }
    Decimal decimal = {0};
    decimal.point = decimal.count = snprintf(decimal.digits, sizeof decimal.digits, "%llu",
                                             (unsigned long long)(whole + unit / 2) / unit * unit);
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0') {
        decimal.count--;
    }
    return decimal;
}

static Decimal digits_like_java(FloatFormat format, double magnitude) {
    if (magnitude == 0) {
        return (Decimal){"0", 1, 1};
    }
    int exponent = 0;
    uint64_t fraction = (uint64_t)ldexp(frexp(magnitude, &exponent), 53);
    int zeros = __builtin_ctzll(fraction);
    int precision = format == FORMAT_DOUBLE ? 53 : 24;
    int above_least = exponent + (format == FORMAT_DOUBLE ? 1074 : 149);
    Binary number = {fraction >> zeros, 53 - zeros, exponent - 1,
                     precision < above_least ? precision : above_least};
    return number.length <= exponent && exponent <= 63 ? digits_of_whole_number(number)
                                                       : divide_into_digits(number);
}

// ---- Writing them ----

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
    if (isinf(value)) {
        buffer_append_text(out, "Infinity");
        return;
    }
    Decimal decimal = digits_like_java(format, fabs(value));
    if (decimal.point >= -2 && decimal.point <= 7) {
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
    } else if (isnan(value)) { // As on Linux. Other systems' printf drops the sign.
        buffer_append_text(out, signbit(value) ? "-nan" : "nan");
    } else {
        buffer_format(out, format == FORMAT_DOUBLE ? "%.18g" : "%.8f", value);
    }
}
