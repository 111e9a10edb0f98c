// What the topics of `hilo explain` share.

#ifndef HILO_EXPLAIN_TOPICS_H
#define HILO_EXPLAIN_TOPICS_H

#include "hilo/explain.h"

#include <assert.h>
#include <inttypes.h>

typedef struct {
    Buffer *out;
    ExplainOptions options; // `bits` is never 0.
    Sources *sources;
    Diagnostics *diagnostics;
    bool is_unassembled;  // It failed because of an error in an instruction.
    const char *operands; // The request after its first word.
    Names words;          // The same, split at spaces and commas.
} Lesson;

// ---- Topics ----

// Each returns false after reporting what is wrong with its operands.
bool explain_addition(Lesson *lesson);
bool explain_subtraction(Lesson *lesson);
bool explain_shift(Lesson *lesson);
bool explain_multiplication(Lesson *lesson);
bool explain_division(Lesson *lesson);
bool explain_float(Lesson *lesson);
bool explain_cache(Lesson *lesson);
bool explain_tlb(Lesson *lesson);
bool explain_datapath(Lesson *lesson);
bool explain_word(Lesson *lesson, const char *text);
bool explain_instruction(Lesson *lesson, const char *text, Sources *sources);

// Reports an error, and returns false.
bool refuse(Lesson *lesson, const char *format, ...) PRINTF_LIKE(2);

// ---- Integers of any width ----

// A register is held as its bits, with zeros above them.
static inline uint64_t all_ones(unsigned bits) {
    assert(bits >= 1 && bits <= 64);
    return UINT64_MAX >> (64 - bits);
}

static inline unsigned bit_at(uint64_t value, unsigned place) {
    assert(place < 64);
    return value >> place & 1;
}

// These take a register of the lesson's width, and read it as signed unless the lesson is unsigned.
bool is_negative(const Lesson *lesson, uint64_t value);
int64_t value_of(const Lesson *lesson, uint64_t value);
uint64_t magnitude_of(const Lesson *lesson, uint64_t value);

// Reads decimal, 0x or 0b digits, and leaves `text` after them. False if there are none or if they
// need more than 64 bits.
bool scan_whole_number(const char **text, uint64_t *value);
bool starts_with_radix(const char *text); // 0x or 0b.
// A decimal number must be in the lesson's range; 0x and 0b give the register's bits.
bool read_integer(Lesson *lesson, const char *text, uint64_t *value);
// Reads the two operands, and writes a heading such as "5 + 3 in 4 bits, two's complement".
bool begin_with_two_integers(Lesson *lesson, const char *symbol, uint64_t *a, uint64_t *b);
const char *number_system(const Lesson *lesson);

// ---- Decimal fractions ----

// Text that lasts to the end of the expression that asked for it.
typedef struct {
    char text[96];
} Phrase;

// A number that is not negative, held exactly.
typedef struct {
    Buffer digits;       // Each is 0 to 9, not a character.
    size_t whole_digits; // How many are before the point: at least one.
} Decimal;

enum { MAX_DECIMAL_DIGITS = 2000, MAX_DECIMAL_EXPONENT = 999 };

// Reads "12.5e-3" and leaves `text` after it. False if there is no such number within the limits.
bool decimal_scan(const char **text, Decimal *number);
bool decimal_is_zero(const Decimal *number);
void decimal_double(Decimal *number);
// Halves or doubles a number other than zero until it is 1.something. Returns the power of two that
// was taken out.
int decimal_normalise(Decimal *number);
// Removes and returns the whole part of a number below 10.
unsigned decimal_take_whole(Decimal *number);
Phrase decimal_phrase(const Decimal *number); // Of a number below 10; cut short if it is long.

// ---- Drawing ----

Phrase phrase(const char *format, ...) PRINTF_LIKE(1);
Phrase binary(uint64_t value, unsigned bits);
const char *plural(uint64_t count); // "s" or "".

void draw_table(Table *table, Buffer *out); // And a blank line. It frees the table.

#endif
