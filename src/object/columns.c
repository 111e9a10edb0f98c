// The words and columns of the tables that describe objects: the linker's map, and `hilo dump`.

#include "hilo/object.h"

const char *binding_name(Binding binding) {
    static const char *const NAMES[] = {"local", "global", "weak"};
    return NAMES[binding];
}

void column_end(Buffer *out, size_t start, size_t width) {
    size_t used = out->length - start;
    if (width) {
        buffer_append_repeated(out, ' ', used + 2 > width ? 2 : width - used);
    }
}

void column_text(Buffer *out, const char *text, size_t width) {
    size_t start = out->length;
    buffer_append_printable(out, slice_of(text));
    column_end(out, start, width);
}

void column_position(Buffer *out, Position position, size_t width) {
    size_t start = out->length;
    column_text(out, position.file ? position.file : "", 0);
    if (position.line) {
        buffer_append_byte(out, ':');
        buffer_append_decimal(out, position.line);
    }
    column_end(out, start, width);
}
