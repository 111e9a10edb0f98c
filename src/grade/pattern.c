// Looks for a regular expression in a program's output, with PCRE2.
//
// PCRE2 backtracks, so (a+)+b can take 2^n steps to fail on n a's. Its match limit stops that, but
// starts again at each place in the text. So the expression gets a prefix that skips any text, and
// is tried just once, from the start. A search that meets the limit is made again by PCRE2's other
// matcher, which does not backtrack, so that right output is not failed for a careless pattern.

#include "grade/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_LIMIT = 10000000, MATCH_LIMIT_PER_BYTE = 50, HEAP_KIB = 32 << 10, DFA_WORDS = 1200 };

// In a suite, \Z is the very end, as in Python, and {,3} is {0,3}. PCRE2 spells both another way.
static void append_respelt(Buffer *out, const char *next) {
    bool is_in_brackets = false;
    for (; *next; next++) {
        buffer_append_byte(out, *next);
        if (*next == '\\' && next[1]) {
            next++;
            buffer_append_byte(out, *next == 'Z' ? 'z' : *next);
        } else if (*next == '[' || *next == ']') {
            is_in_brackets = *next == '[';
        } else if (!is_in_brackets && strncmp(next, "{,", 2) == 0 &&
                   next[2 + strspn(next + 2, "0123456789")] == '}') {
            buffer_append_byte(out, '0');
        }
    }
}

static pcre2_code *compile(const char *expression, int *error) {
    // Possessive repeats would be quicker, but the match limit does not count their steps.
    uint32_t options =
        PCRE2_ANCHORED | PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX | PCRE2_NO_AUTO_POSSESS;
    PCRE2_SIZE offset = 0;
    return pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, options, error, &offset,
                         NULL);
}

Pattern *pattern_compile(const char *expression, Buffer *problem) {
    Buffer respelt = {0};
    Buffer search = {0};
    append_respelt(&respelt, expression);
    // The last group is closed whether the expression ends in a (?x) comment, in \Q, or plainly.
    buffer_format(&search, "(*LF)(?s:.*?)(?:%s\\E(?x)\n)", buffer_text(&respelt));
    int error = 0;
    pcre2_code *alone = compile(buffer_text(&respelt), &error); // Or `a)(b` would pass.
    pcre2_code *code = alone ? compile(buffer_text(&search), &error) : NULL;
    if (!code) {
        PCRE2_UCHAR words[200];
        pcre2_get_error_message(error, words, sizeof words);
        buffer_append_text(problem, (const char *)words);
    }
    pcre2_code_free(alone);
    buffer_free(&respelt);
    buffer_free(&search);
    return code;
}

PatternResult pattern_search(const Pattern *pattern, Slice text) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    if (!match || !limits) {
        out_of_memory();
    }
    pcre2_set_match_limit(limits,
                          least(MATCH_LIMIT + MATCH_LIMIT_PER_BYTE * text.length, INT32_MAX));
    pcre2_set_heap_limit(limits, HEAP_KIB);
    PCRE2_SPTR subject = (PCRE2_SPTR)text.start;
    int result = pcre2_match(pattern, subject, text.length, 0, 0, match, limits);
    bool is_past_limit = result < 0 && result != PCRE2_ERROR_NOMATCH;
    if (is_past_limit) {
        int workspace[DFA_WORDS];
        result = pcre2_dfa_match(pattern, subject, text.length, 0, PCRE2_DFA_SHORTEST, match,
                                 limits, workspace, DFA_WORDS);
    }
    pcre2_match_context_free(limits);
    pcre2_match_data_free(match);
    if (result >= 0) {
        return PATTERN_FOUND;
    }
    return is_past_limit ? PATTERN_PAST_LIMIT : PATTERN_ABSENT;
}

void pattern_free(Pattern *pattern) {
    pcre2_code_free(pattern);
}
