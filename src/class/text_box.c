// Recovers a program that a student pasted into a site's text box. The site stores
//
//     <p>main:&nbsp; li $a0, '&lt;'<br>jr $ra</p>
//
// for the two lines `main:  li $a0, '<'` and `jr $ra`.

#include "class/names.h"
#include "hilo/cross_reference.h"

#include <ctype.h>
#include <stdlib.h>

// ---- HTML ----

static void end_line(Buffer *out) {
    if (out->length > 0 && out->bytes[out->length - 1] != '\n') {
        buffer_append_byte(out, '\n');
    }
}

// Each of these returns what follows the thing that it has read.

static const char *read_tag(Buffer *out, const char *tag) {
    const char *start = tag + 1 + (tag[1] == '/');
    Slice name = {start, strcspn(start, " \t\n/>")};
    if (place_among(name, "br") == 0) {
        buffer_append_byte(out, '\n');
    } else if (place_among(name, "p|div|pre|li|tr|h1|h2|h3|h4|h5|h6|blockquote") >= 0) {
        end_line(out);
    }
    const char *end = tag + strcspn(tag, ">");
    end += *end == '>';
    bool has_ended_line = out->length > 0 && out->bytes[out->length - 1] == '\n';
    return end + (has_ended_line && *end == '\n' && place_among(name, "br|p|div|li|tr") >= 0);
}

// The sites keep other characters as they are, in UTF-8.
static const char *read_entity(Buffer *out, const char *entity) {
    enum { NO_BREAK_SPACE = 0xa0, LONGEST_NAME = 8 };
    Slice name = {entity + 1, 0};
    while (name.length < LONGEST_NAME && name.start[name.length] &&
           name.start[name.length] != ';') {
        name.length++;
    }
    int place = place_among(name, "lt|gt|amp|quot|apos|nbsp");
    unsigned long code = place >= 0 ? "<>&\"' "[place] : 0;
    if (entity[1] == '#') {
        bool is_hexadecimal = tolower((unsigned char)entity[2]) == 'x';
        code = strtoul(entity + 2 + is_hexadecimal, NULL, is_hexadecimal ? 16 : 10);
    }
    if (name.start[name.length] != ';' || code == 0 || (code > 0x7f && code != NO_BREAK_SPACE)) {
        buffer_append_byte(out, '&');
        return entity + 1;
    }
    buffer_append_byte(out, code == NO_BREAK_SPACE ? ' ' : (int)code);
    return name.start + name.length + 1;
}

static void append_html(Buffer *out, const char *next, const char *end) {
    static const char NO_BREAK_SPACE[] = "\xc2\xa0";
    while (next < end) {
        if (*next == '<' && (isalpha((unsigned char)next[1]) || next[1] == '/' || next[1] == '!')) {
            next = read_tag(out, next);
        } else if (*next == '&') {
            next = read_entity(out, next);
        } else if (strncmp(next, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
            buffer_append_byte(out, ' ');
            next += strlen(NO_BREAK_SPACE);
        } else {
            buffer_append_byte(out, *next++);
        }
    }
}

// ---- The sites' pages ----

// What follows `mark`, or all of the text if it has none.
static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? found + strlen(mark) : text;
}

static void append_from_receipt(Buffer *out, const char *receipt) {
    const char *start = after(receipt, "\nSubmission Field:\n");
    const char *end = strstr(start, "\n\nComments:\n");
    if (start == receipt || !end) {
        return;
    }
    Slice field = {start, end - start};
    if (slice_find(field, "</") || slice_find(field, "<br")) {
        append_html(out, start, end);
    } else { // It is plain text, in which `# if a<b` starts no tag.
        buffer_append(out, field.start, field.length);
    }
}

void append_typed_text(Buffer *out, HandedKind kind, const char *page) {
    if (kind == HANDED_RECEIPT) {
        append_from_receipt(out, page);
        return;
    }
    const char *start = after(page, "</head>");
    if (start != page) { // Canvas adds a head, and a heading with the student's name.
        start = after(start, "</h1>");
    }
    append_html(out, start + strspn(start, "\n"), page + strlen(page));
}

// In every language, the first line is like "Name: Ada Byron (abyron)".
Slice receipt_username(const char *receipt) {
    const char *end = receipt + strcspn(receipt, "\r\n");
    const char *start = end;
    while (start > receipt && start[-1] != '(') {
        start--;
    }
    bool is_found = start > receipt && start < end && end[-1] == ')';
    return (Slice){start, is_found ? end - start - 1 : 0};
}

// ---- Telling a program from prose ----

// In a program, most statements are a directive or have a register after their first word. A few
// lines of prose, such as "Here is my answer", leave it a program: one that has an error.
bool looks_like_assembly(Slice text) {
    enum { ENOUGH_BYTES = 1 << 18 };
    while (text.length > ENOUGH_BYTES ||
           (text.length > 0 && !strchr("\n", text.start[text.length]))) {
        text.length = least(text.length - 1, ENOUGH_BYTES); // To the end of a line.
    }
    Lexemes words = {0};
    scan_text(text, &words);
    size_t statements = 0;
    size_t instructions = 0;
    size_t directives = 0;
    for (size_t i = 0; i < words.count; i++) {
        const Lexeme *word = &words.items[i];
        statements += word->starts_statement;
        if (word->kind == LEXEME_OPERATION) {
            instructions += i + 1 < words.count && word[1].kind == LEXEME_REGISTER;
            directives += word->text.start[0] == '.';
        }
    }
    array_free(&words);
    return instructions > 0 && 3 * (instructions + directives) > statements;
}
