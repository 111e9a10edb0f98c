// Gives string and character literals their bytes. Escapes are C's, except under the drop-ins.

#include "asm/assembler.h"

#include <ctype.h>

typedef struct {
    const char *next, *end;
} Cursor;

// Takes up to `most` digits, and returns how many there were.
static unsigned take_digits(Cursor *text, unsigned base, unsigned most, unsigned *value) {
    unsigned count = 0;
    for (*value = 0; count < most && text->next < text->end; count++, text->next++) {
        int c = tolower((uint8_t)*text->next);
        unsigned digit = isdigit(c) ? (unsigned)c - '0' : (unsigned)c - 'a' + 10;
        if (!isxdigit(c) || digit >= base) {
            break;
        }
        *value = *value * base + digit;
    }
    return count;
}

// Takes what follows a backslash and returns its byte, or returns -1 if it is no escape.
static int take_escape(Cursor *text, const Escapes *escapes) {
    static const char LETTERS[] = "nt\"rbf\\'ave?0";
    static const char BYTES[] = "\n\t\"\r\b\f\\'\a\v\033?";
    char first = *text->next;
    if (first && strchr(escapes->letters, first)) {
        text->next++;
        return BYTES[strchr(LETTERS, first) - LETTERS]; // For 0, that is the final NUL.
    }
    bool is_hex = strchr(escapes->hex_letters, first) != NULL;
    Cursor digits = {text->next + is_hex, text->end};
    unsigned value = 0;
    unsigned count = take_digits(&digits, is_hex ? 16 : 8, is_hex ? 2 : 3, &value);
    if (count == 0 || (!is_hex && !strchr(escapes->octal_starts, first))) {
        return -1;
    }
    *text = digits;
    if (escapes->octal_is_misread && !is_hex) {
        value = value % 64 + value / 64 * 8;
    }
    return (uint8_t)value;
}

// Takes one UTF-8 character and returns its code. Any other byte stands for itself.
static unsigned take_character(Cursor *text) {
    uint8_t first = *text->next++;
    unsigned extra = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : first >= 0xc2;
    unsigned code = first & 0x3fU >> extra;
    for (unsigned i = 0; i < extra; i++) {
        if (text->next + i >= text->end || (text->next[i] & 0xc0) != 0x80) {
            return first;
        }
        code = code << 6 | (text->next[i] & 0x3f);
    }
    text->next += extra;
    return extra ? code : first;
}

static Cursor contents_of(const Token *token) {
    return (Cursor){token->text.start + token->quote_length[0],
                    token->text.start + token->text.length - token->quote_length[1]};
}

// MARS keeps the low byte of each of Java's 16-bit characters. What is not UTF-8 reads as U+FFFD.
static void copy_java_character(Cursor *text, Buffer *out) {
    const char *start = text->next;
    unsigned code = take_character(text);
    if (code >= 0x80 && text->next == start + 1) {
        code = 0xfffd;
    } else if (code > 0xffff) {
        buffer_append_byte(out, (int)((code - 0x10000) >> 10 & 0xff));
    }
    buffer_append_byte(out, (int)(code & 0xff));
}

void decode_string(Assembler *assembler, const Token *token, Buffer *out) {
    const Syntax *syntax = assembler->syntax;
    for (Cursor text = contents_of(token); text.next < text.end;) {
        if (*text.next == '\\' && text.next + 1 < text.end) {
            const char *escape = ++text.next;
            int byte = take_escape(&text, syntax->escapes);
            if (byte == 0 && text.next == escape + 1) {
                note_evidence(assembler, DIALECT_MARS); // SPIM wants three digits.
            }
            if (byte >= 0 || syntax->keeps_unknown_escapes) {
                buffer_append_byte(out, byte >= 0 ? byte : '\\');
            }
        } else if (syntax->one_byte_per_character) {
            copy_java_character(&text, out);
        } else {
            buffer_append_byte(out, *text.next++);
        }
    }
}

bool decode_character(Assembler *assembler, const Token *token, int64_t *code) {
    Cursor text = contents_of(token);
    bool is_empty = text.next == text.end;
    if (!is_empty && *text.next == '\\') {
        char letter = *++text.next;
        if (isdigit((uint8_t)letter) || letter == '\'') {
            note_evidence(assembler, DIALECT_MARS);
        }
        *code = take_escape(&text, &C_ESCAPES);
        if (*code < 0) {
            *code = take_character(&text);
        }
    } else if (!is_empty) {
        *code = take_character(&text);
    }
    if (is_empty || text.next != text.end) {
        return error_at(assembler, token->place,
                        "single quotes hold exactly one character; a string takes double quotes");
    }
    return true;
}
