// Comparing a program's text with what was expected, and showing both.

#ifndef HILO_GRADE_TEXT_H
#define HILO_GRADE_TEXT_H

#include "grade/plan.h"

// In quotes, with C's escapes for all that is not plain to see, and cut short if it is long.
void quote_text(Buffer *out, Slice text);
void quote_character(Buffer *out, char character);

bool texts_agree(Slice expected, Slice actual, Whitespace whitespace);
// Ends a sentence that names the text, and then lists the lines that differ.
void format_difference(Buffer *out, Slice expected, Slice actual, Whitespace whitespace);

// Returns NULL, or what is wrong with the expression.
const char *pattern_compile(regex_t *pattern, const char *expression, Arena *arena);
bool pattern_is_in(const regex_t *pattern, Slice text);

#endif
