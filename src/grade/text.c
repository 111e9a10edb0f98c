// Compares text, and shows where it differs. Lines are shown in quotes, because the commonest
// mistakes are a space or a newline that nobody can see.
//
// The lines shown as unchanged are a longest common subsequence, as in `diff`. For the expected
// lines a b c and the actual lines a c d, the table holds that length for each pair of endings:
//
//           a  c  d
//        a  2  1  0       Start at the top left. Equal lines go down and right together:    a
//        b  1  1  0       Otherwise go down, if that loses nothing:                       - b
//        c  1  1  0                                                                         c
//           0  0  0       and else go right:                                              + d

#include "grade/text.h"

#include <ctype.h>

enum { LONGEST_QUOTE = 100, CONTEXT_LINES = 2, LINES_COMPARED = 60, MOST_LINES_SHOWN = 16 };

// ---- Showing ----

static void format_escaped(Buffer *out, char character, char quote) {
    static const char SPECIAL[] = "\n\t\r\\";
    const char *special = memchr(SPECIAL, character, sizeof SPECIAL);
    if (special || character == quote) {
        buffer_format(out, "\\%c", special ? "ntr\\0"[special - SPECIAL] : quote);
    } else if (isprint((unsigned char)character)) {
        buffer_append_byte(out, character);
    } else {
        buffer_format(out, "\\x%02x", (unsigned char)character);
    }
}

void quote_text(Buffer *out, Slice text) {
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < text.length && i < LONGEST_QUOTE; i++) {
        format_escaped(out, text.start[i], '"');
    }
    buffer_append_text(out, text.length > LONGEST_QUOTE ? "\"..." : "\"");
}

void quote_character(Buffer *out, char character) {
    buffer_append_byte(out, '\'');
    format_escaped(out, character, '\'');
    buffer_append_byte(out, '\'');
}

// ---- Comparing ----

// Rewrites each run of white space that comes before something else. One at the end is dropped.
static Slice normalize(Buffer *out, Slice text, Whitespace whitespace) {
    if (whitespace == SPACE_EXACT) {
        return text;
    }
    size_t run = 0; // Where the white space before `i` starts.
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] == '\n' && whitespace == SPACE_TRAILING) {
            buffer_append_byte(out, '\n');
            run = i + 1;
        } else if (!isspace((unsigned char)text.start[i])) {
            if (whitespace == SPACE_TRAILING) {
                buffer_append(out, text.start + run, i - run);
            } else if (whitespace == SPACE_COLLAPSE && run < i && out->length) {
                buffer_append_byte(out, ' ');
            }
            buffer_append_byte(out, text.start[i]);
            run = i + 1;
        }
    }
    while (out->length && out->bytes[out->length - 1] == '\n') {
        out->length--;
    }
    return (Slice){out->bytes, out->length};
}

bool texts_agree(Slice expected, Slice actual, Whitespace whitespace) {
    Buffer first = {0};
    Buffer second = {0};
    bool agree = slices_equal(normalize(&first, expected, whitespace),
                              normalize(&second, actual, whitespace));
    buffer_free(&first);
    buffer_free(&second);
    return agree;
}

// ---- Differences ----

// With its newline, if it has one.
static Slice take_line(Slice *text) {
    const char *newline = text->length ? memchr(text->start, '\n', text->length) : NULL;
    Slice line = {text->start, newline ? (size_t)(newline + 1 - text->start) : text->length};
    *text = newline ? (Slice){newline + 1, text->length - line.length} : (Slice){"", 0};
    return line;
}

// The lines from just before the first difference. There are few, so the time is bounded too.
typedef struct {
    Slice lines[LINES_COMPARED];
    size_t count;
} Window;

static Window open_window(Slice text, size_t first) {
    Window window = {0};
    for (size_t i = 0; text.length && window.count < LINES_COMPARED; i++) {
        window.lines[window.count] = take_line(&text);
        window.count += i >= first;
    }
    return window;
}

typedef struct {
    Window expected, actual;
    Whitespace whitespace;
    size_t skipped; // Characters left off the start of long lines, to bring a difference into view.
    // The length of the longest common subsequence, from each pair of lines on.
    uint8_t common[LINES_COMPARED + 1][LINES_COMPARED + 1];
} Comparison;

static bool lines_agree(const Comparison *comparison, size_t i, size_t j) {
    return i < comparison->expected.count && j < comparison->actual.count &&
           texts_agree(comparison->expected.lines[i], comparison->actual.lines[j],
                       comparison->whitespace);
}

static void find_common_lines(Comparison *comparison) {
    for (size_t i = comparison->expected.count; i-- > 0;) {
        for (size_t j = comparison->actual.count; j-- > 0;) {
            uint8_t below = comparison->common[i + 1][j];
            uint8_t beside = comparison->common[i][j + 1];
            if (lines_agree(comparison, i, j)) {
                comparison->common[i][j] = comparison->common[i + 1][j + 1] + 1;
            } else {
                comparison->common[i][j] = below > beside ? below : beside;
            }
        }
    }
}

static void format_line(Buffer *out, char mark, Slice line, size_t skipped) {
    if (line.length <= skipped) {
        skipped = 0;
    }
    buffer_format(out, "  %c %s", mark, skipped ? "..." : "");
    quote_text(out, (Slice){line.start + skipped, line.length - skipped});
    buffer_append_byte(out, '\n');
}

static void format_lines(Buffer *out, const Comparison *comparison) {
    const Window *expected = &comparison->expected;
    const Window *actual = &comparison->actual;
    size_t removed_in_a_row = 0;
    for (size_t i = 0, j = 0, shown = 0; i < expected->count || j < actual->count; shown++) {
        bool rest_agrees = comparison->common[i][j] == expected->count - i &&
                           comparison->common[i][j] == actual->count - j;
        if (shown == MOST_LINES_SHOWN || (rest_agrees && shown > 2 * (size_t)CONTEXT_LINES)) {
            buffer_append_text(out, "    ...\n");
            return;
        }
        // Where nothing agrees, both sides get some of the room.
        bool must_add = j < actual->count && removed_in_a_row >= MOST_LINES_SHOWN / 2 &&
                        comparison->common[i][j] == 0;
        if (lines_agree(comparison, i, j)) {
            format_line(out, ' ', actual->lines[j++], 0);
            removed_in_a_row = 0;
            i++;
        } else if (i < expected->count && !must_add &&
                   comparison->common[i + 1][j] == comparison->common[i][j]) {
            format_line(out, '-', expected->lines[i++], comparison->skipped);
            removed_in_a_row++;
        } else {
            format_line(out, '+', actual->lines[j++], comparison->skipped);
        }
    }
}

void format_difference(Buffer *out, Slice expected, Slice actual, Whitespace whitespace) {
    Slice rest[2] = {expected, actual};
    Slice lines[2] = {0};
    size_t number = 0;
    do {
        lines[0] = take_line(&rest[0]);
        lines[1] = take_line(&rest[1]);
        number++;
    } while ((rest[0].length || rest[1].length) && texts_agree(lines[0], lines[1], whitespace));
    size_t same = 0;
    while (same < lines[0].length && same < lines[1].length &&
           lines[0].start[same] == lines[1].start[same]) {
        same++;
    }
    size_t first = number > CONTEXT_LINES ? number - 1 - CONTEXT_LINES : 0;
    Comparison comparison = {open_window(expected, first), open_window(actual, first), whitespace,
                             .skipped = same > LONGEST_QUOTE - 20 ? same - LONGEST_QUOTE / 2 : 0};
    find_common_lines(&comparison);
    if (actual.length == 0) {
        buffer_append_text(out, " is empty (- expected):\n");
    } else {
        buffer_format(out, " differs at line %zu%s (- expected, + actual):\n", number,
                      texts_agree(expected, actual, SPACE_IGNORE) ? ", in white space alone" : "");
    }
    format_lines(out, &comparison);
}
