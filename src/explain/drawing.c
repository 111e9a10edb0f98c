// Binary numbers and tables, from which every explanation is drawn.

#include "explain/topics.h"

#include <stdio.h>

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

void draw_table(Table *table, Buffer *out) {
    table_finish(table, out);
    buffer_append_byte(out, '\n');
}
