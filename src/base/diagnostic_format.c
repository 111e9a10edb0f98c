// Writes a diagnostic as a compiler would:
//
//     sum.s:7:14: error: no register is called $t10
//         7 |     addi $t0, $t10, 1
//           |               ^~~~
//     note: the temporaries are $t0 to $t9

#include "hilo/base.h"

enum { WIDEST_QUOTE = 160 };

typedef struct {
    Buffer *out;
    Sources *sources;
    bool colour;
} Writer;

static const char BOLD[] = "1";
static const char RED[] = "1;31";
static const char GREEN[] = "1;32";
static const char MAGENTA[] = "1;35";
static const char CYAN[] = "1;36";
static const char PLAIN[] = "0";

static void set_style(const Writer *writer, const char *style) {
    if (writer->colour) {
        buffer_format(writer->out, "\033[%sm", style);
    }
}

static void write_place(const Writer *writer, Position position) {
    set_style(writer, BOLD);
    buffer_append_printable(writer->out, slice_of(position.file ? position.file : "hilo"));
    if (position.line) {
        buffer_format(writer->out, ":%u", position.line);
    }
    if (position.column) {
        buffer_format(writer->out, ":%u", position.column);
    }
    buffer_append_text(writer->out, ": ");
}

static void write_sentence(const Writer *writer, const char *style, const char *label,
                           const char *text) {
    set_style(writer, style);
    buffer_format(writer->out, "%s: ", label);
    set_style(writer, PLAIN);
    buffer_append_printable(writer->out, slice_of(text));
    buffer_append_byte(writer->out, '\n');
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

// Tabs are copied, so that the caret lines up whatever their width.
static void write_caret(const Writer *writer, Slice line, size_t start, size_t length) {
    buffer_append_text(writer->out, "      | ");
    for (size_t i = 0; i < start && i < line.length; i++) {
        if (!continues_character(line.start[i])) {
            buffer_append_byte(writer->out, line.start[i] == '\t' ? '\t' : ' ');
        }
    }
    set_style(writer, GREEN);
    buffer_append_byte(writer->out, '^');
    for (size_t i = start + 1; i < start + length && i < line.length; i++) {
        if (!continues_character(line.start[i])) {
            buffer_append_byte(writer->out, '~');
        }
    }
    set_style(writer, PLAIN);
    buffer_append_byte(writer->out, '\n');
}

static void write_quote(const Writer *writer, Position position) {
    Slice line = sources_line(writer->sources, position.file, position.line);
    if (line.length == 0) {
        return;
    }
    // A very long line is cut to the part around the caret.
    size_t caret = position.column && position.column <= line.length + 1 ? position.column - 1 : 0;
    size_t skipped = caret > WIDEST_QUOTE ? caret - WIDEST_QUOTE / 2 : 0;
    Slice shown = {line.start + skipped, line.length - skipped};
    bool is_cut = shown.length > WIDEST_QUOTE + 1;
    if (is_cut) {
        shown.length = WIDEST_QUOTE + 1;
    }

    buffer_format(writer->out, "%5u | ", position.line);
    buffer_append_printable(writer->out, shown);
    buffer_append_text(writer->out, is_cut ? "...\n" : "\n");
    if (position.column) {
        write_caret(writer, shown, caret - skipped, position.length);
    }
}

void diagnostic_format(Buffer *out, const Diagnostic *diagnostic, Sources *sources, bool colour) {
    const Writer writer = {out, sources, colour};
    const char *const colours[] = {RED, MAGENTA, CYAN};
    static const char *const WORDS[] = {"error", "warning", "note"};
    write_place(&writer, diagnostic->position);
    write_sentence(&writer, colours[diagnostic->severity], WORDS[diagnostic->severity],
                   diagnostic->message);
    write_quote(&writer, diagnostic->position);
    for (size_t i = 0; i < diagnostic->notes.count; i++) {
        const Note *note = &diagnostic->notes.items[i];
        if (note->position.file) {
            write_place(&writer, note->position);
        }
        write_sentence(&writer, CYAN, "note", note->text);
        write_quote(&writer, note->position);
    }
    for (size_t i = 0; i < diagnostic->calls.count; i++) {
        buffer_append_text(out, "  ");
        buffer_append_printable(out, slice_of(diagnostic->calls.items[i]));
        buffer_append_byte(out, '\n');
    }
}

void diagnostics_format(Buffer *out, const Diagnostics *diagnostics, Sources *sources,
                        bool colour) {
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        diagnostic_format(out, &diagnostics->list.items[i], sources, colour);
    }
    if (diagnostics->error_count + diagnostics->warning_count > diagnostics->list.count) {
        buffer_format(out, "hilo: the limit is %d errors and %d warnings; the rest are not shown\n",
                      MAX_DIAGNOSTICS, MAX_DIAGNOSTICS);
    }
}
