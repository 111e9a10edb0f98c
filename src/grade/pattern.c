// Regular expressions. The C library matches POSIX's, but most people write Perl's, so what those
// add is translated first.

#include "grade/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_GROUP = 100, LARGEST_PATTERN = 4000 };

static const struct {
    char letter;
    const char *alone, *in_brackets;
} ESCAPES[] = {
    {'d', "[0-9]", "0-9"},
    {'D', "([^0-9]|\n)", NULL},
    {'s', "[[:space:]]", "[:space:]"},
    {'S', "[^[:space:]]", "[:graph:]"},
    {'w', "[[:alnum:]_]", "[:alnum:]_"},
    {'W', "([^[:alnum:]_]|\n)", NULL},
    {'n', "\n", "\n"},
    {'t', "\t", "\t"},
    {'r', "\r", "\r"},
    {'A', "\\`", NULL},
    {'Z', "\\'", NULL},
    {'z', "\\'", NULL},
    {'b', "\\b", NULL},
    {'B', "\\B", NULL},
};

static bool translate_escape(Buffer *out, char letter, bool in_brackets) {
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++) {
        const char *meaning = in_brackets ? ESCAPES[i].in_brackets : ESCAPES[i].alone;
        if (ESCAPES[i].letter == letter && meaning) {
            buffer_append_text(out, meaning);
            return true;
        }
    }
    bool is_special = strchr("^$.[]|()*+?{}\\", letter) != NULL;
    buffer_format(out, in_brackets ? "[.%c.]" : is_special ? "\\%c" : "%c", letter);
    return letter && !isalnum((unsigned char)letter);
}

// Returns the length of a leading (?ims).
static size_t read_flags(const char *expression, bool *ignores_case, bool *dot_takes_all) {
    size_t length = strncmp(expression, "(?", 2) == 0 ? 2 + strspn(expression + 2, "ims") : 0;
    if (!length || expression[length] != ')') {
        return 0;
    }
    *ignores_case = memchr(expression, 'i', length) != NULL;
    *dot_takes_all = memchr(expression, 's', length) != NULL;
    return length + 1;
}

// The C library copies whatever is repeated, and recurses into groups, with no limit of its own.
typedef struct {
    uint64_t whole, last_item;
    uint64_t group_starts[DEEPEST_GROUP + 1];
    unsigned depth;
    bool is_in_count;
} Size;

// Of the item before {3}, {3,} or {3,5}.
static uint64_t copies_made(const char *count) {
    char *end = NULL;
    uint64_t least = strtoul(count + 1, &end, 10);
    uint64_t most = *end == ',' ? strtoul(end + 1, NULL, 10) : least;
    uint64_t copies = most > least ? most : least + (*end == ',');
    return least > LARGEST_PATTERN || most > LARGEST_PATTERN ? LARGEST_PATTERN + 1
                                                             : copies + !copies;
}

static void measure(Size *size, const char *item) {
    if (size->is_in_count) {
        size->is_in_count = *item != '}';
    } else if (strchr("*+?{", *item)) {
        size->is_in_count = *item == '{';
        uint64_t copies = size->is_in_count ? copies_made(item) : 2;
        size->whole += size->last_item * (copies - 1);
        size->last_item *= copies;
    } else if (*item == ')' && size->depth) {
        size->last_item = size->whole - size->group_starts[--size->depth];
    } else {
        size->group_starts[size->depth] = size->whole++;
        size->depth += *item == '(';
        size->last_item = 1;
    }
}

static const char *translate(Buffer *out, const char *next, bool dot_takes_all, Arena *arena) {
    const char *first_member = NULL; // Of the brackets that we are in.
    Size size = {0};
    for (; *next; next++) {
        if (!first_member) {
            measure(&size, next);
        }
        if (size.depth > DEEPEST_GROUP || size.whole > LARGEST_PATTERN) {
            return arena_format(arena,
                                "it passes the limit of %d items, counting each repetition, or of "
                                "%d groups inside one another",
                                LARGEST_PATTERN, DEEPEST_GROUP);
        }
        if (*next == '\\') {
            if (!translate_escape(out, *++next, first_member != NULL)) {
                return arena_format(arena, "\\%.1s is not known here", next);
            }
        } else if (first_member) {
            size_t length = strncmp(next, "[:", 2) == 0 ? strcspn(next, "]") : 0;
            length = next[length] ? length : 0;
            first_member = *next == ']' && next > first_member ? NULL : first_member;
            buffer_append(out, next, length + 1);
            next += length;
        } else if (*next == '.' && dot_takes_all) {
            buffer_append_text(out, "(.|\n)");
        } else {
            buffer_append_byte(out, *next);
            first_member = *next == '[' ? next + 1 + (next[1] == '^') : NULL;
            // Whether there is a match depends neither on what is captured nor on greed.
            next += strncmp(next, "(?:", 3) == 0 ? 2 : strchr("*+?}", *next) && next[1] == '?';
        }
    }
    return NULL;
}

const char *pattern_compile(regex_t *pattern, const char *expression, Arena *arena) {
    bool ignores_case = false;
    bool dot_takes_all = false;
    expression += read_flags(expression, &ignores_case, &dot_takes_all);
    // Anchored, it takes one pass over the text, and not one from every character.
    Buffer translated = {0};
    buffer_append_text(&translated, "\\`(.|\n)*(");
    const char *problem = translate(&translated, expression, dot_takes_all, arena);
    buffer_append_byte(&translated, ')');
    int flags = REG_EXTENDED | REG_NOSUB | REG_NEWLINE | (ignores_case ? REG_ICASE : 0);
    int error = problem ? 0 : regcomp(pattern, buffer_text(&translated), flags);
    if (error) {
        char words[100];
        regerror(error, pattern, words, sizeof words);
        problem = arena_copy_text(arena, words);
    }
    buffer_free(&translated);
    return problem;
}

bool pattern_is_in(const regex_t *pattern, Slice text) {
    Buffer copy = {0};
    for (size_t i = 0; i < text.length; i++) {
        buffer_append_byte(&copy, text.start[i] ? text.start[i] : '?'); // A NUL would end it.
    }
    bool is_in = regexec(pattern, buffer_text(&copy), 0, NULL, 0) == 0;
    buffer_free(&copy);
    return is_in;
}
