// Lays out a table as aligned text, or as CSV.

#include "timing/text_table.h"

#include <inttypes.h>
#include <stdlib.h>

void text_table_add(TextTable *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    array_push(&table->cells, arena_vformat(&table->arena, format, arguments));
    va_end(arguments);
}

void text_table_add_count(TextTable *table, uint64_t count) {
    text_table_add(table, "%" PRIu64, count);
}

void text_table_end_heading(TextTable *table) {
    table->column_count = table->cells.count;
}

static void table_free(TextTable *table) {
    array_free(&table->cells);
    arena_free(&table->arena);
}

void text_table_finish(Buffer *out, TextTable *table) {
    struct {
        size_t width;
        bool has_words;
    } *columns = allocate(table->column_count * sizeof *columns);
    for (size_t i = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        size_t column = i % table->column_count;
        size_t length = strlen(cell);
        columns[column].width = length > columns[column].width ? length : columns[column].width;
        columns[column].has_words |=
            i >= table->column_count && strspn(cell, "0123456789.%-") < length;
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        Slice cell = slice_of(table->cells.items[i]);
        size_t column = i % table->column_count;
        size_t padding = columns[column].width - cell.length;
        bool is_left = columns[column].has_words;
        buffer_append_repeated(out, ' ', 2 + (is_left ? 0 : padding));
        buffer_append_printable(out, cell);
        buffer_append_repeated(out, ' ', is_left ? padding : 0);
        if (column + 1 == table->column_count) {
            end_line(out);
        }
    }
    free(columns);
    table_free(table);
}

// No cell needs quoting: each is a figure, or a setting that timing_set has accepted.
void text_table_finish_csv(Buffer *out, TextTable *table) {
    for (size_t i = 0; i < table->cells.count; i++) {
        buffer_append_text(out, table->cells.items[i]);
        buffer_append_byte(out, (i + 1) % table->column_count ? ',' : '\n');
    }
    table_free(table);
}

void end_line(Buffer *out) {
    while (out->length && out->bytes[out->length - 1] == ' ') {
        out->length--;
    }
    buffer_append_byte(out, '\n');
}
