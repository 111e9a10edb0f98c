// Binary numbers and tables, from which every explanation is drawn.

#include "explain/topics.h"

#include <stdio.h>

enum { MAX_COLUMNS = 12, GAP = 2 };

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase binary(uint64_t value, unsigned bits) {
    Phrase result = {0};
    for (unsigned i = 0; i < bits; i++) {
        result.text[i] = (char)('0' + bit_at(value, bits - 1 - i));
    }
    return result;
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

void table_row(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&table->cells, format, arguments);
    va_end(arguments);
    buffer_append_byte(&table->cells, '\n');
}

static void measure_columns(const char *cell, size_t widths[MAX_COLUMNS]) {
    for (size_t column = 0; *cell;) {
        size_t length = strcspn(cell, "\t\n");
        widths[column] = length > widths[column] ? length : widths[column];
        column = cell[length] == '\t' ? column + 1 : 0;
        cell += length + 1;
    }
}

void table_finish(Table *table, Buffer *out) {
    size_t widths[MAX_COLUMNS] = {0};
    const char *cell = buffer_text(&table->cells);
    measure_columns(cell, widths);
    // Spaces wait until text follows them, so that no line ends in any.
    for (size_t column = 0, spaces = 0; *cell;) {
        size_t length = strcspn(cell, "\t\n");
        size_t padding = widths[column] - length;
        bool to_the_right = table->alignment[column] == 'r';
        spaces += GAP + (to_the_right ? padding : 0);
        if (length) {
            buffer_append_repeated(out, ' ', spaces);
            buffer_append(out, cell, length);
            spaces = 0;
        }
        spaces += to_the_right ? 0 : padding;
        column++;
        if (cell[length] == '\n') {
            buffer_append_byte(out, '\n');
            column = spaces = 0;
        }
        cell += length + 1;
    }
    buffer_append_byte(out, '\n');
    buffer_free(&table->cells);
}
