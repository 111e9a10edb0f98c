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

typedef enum { PATTERN_FOUND, PATTERN_ABSENT, PATTERN_PAST_LIMIT } PatternResult;

// Returns NULL after writing what is wrong with the regular expression.
Pattern *pattern_compile(const char *expression, Buffer *problem);
PatternResult pattern_search(const Pattern *pattern, Slice text);
void pattern_free(Pattern *pattern); // Takes NULL.

#endif
