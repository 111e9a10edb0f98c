// The output of cpp says where each of its lines came from. After the marker
//
//     # 12 "start.S" 2
//
// the next line is line 12 of start.S, in errors and in the table of source lines. To the rest of
// the assembler a marker is a comment. A person may write a comment of the same form, so markers
// count only in a file that starts with one, as cpp's output always does.

#include "asm/assembler.h"

#include <stdlib.h>

enum { MOST_MARKED_FILES = 2000 };

typedef struct {
    uint32_t line;
    Token name;
} Marker;

static bool parse_marker(const char *text, Marker *marker) {
    if (text[0] != '#' || text[1] != ' ' || !is_digit(text[2])) {
        return false;
    }
    char *end = NULL;
    unsigned long long line = strtoull(text + 2, &end, 10);
    size_t length = end[0] == ' ' && end[1] == '"' ? literal_length(end + 1) : 0;
    if (length < 3 || end[length] != '"' || line > INT32_MAX) {
        return false;
    }
    *marker = (Marker){line, {.text = {end + 1, length}, .quote_length = {1, 1}}};
    const char *flags = end + 1 + length;
    flags += strspn(flags, " 1234");
    return *flags == '\n' || *flags == '\0';
}

bool starts_with_line_marker(const char *text) {
    Marker marker;
    return parse_marker(text, &marker) && marker.line <= 1;
}

void follow_line_marker(Assembler *assembler, Input *input, const char *text) {
    Marker marker;
    // <built-in> and <command-line> are not files, and give no code.
    if (!parse_marker(text, &marker) || marker.name.text.start[1] == '<') {
        return;
    }
    if (assembler->object->files.count == MOST_MARKED_FILES) {
        assembler->first_word = (Slice){text, 1};
        limit_error(assembler, "cpp's markers pass the limit of %d files", MOST_MARKED_FILES);
        return;
    }
    Buffer *name = &assembler->scratch;
    name->length = 0;
    decode_string(assembler, &marker.name, name);
    input->file = object_add_file(assembler->object, buffer_text(name));
    input->line = marker.line - 1;
}
