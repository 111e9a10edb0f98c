// Lays out a table as aligned text, or as CSV.

#include "hilo/base.h"

#include <inttypes.h>

static void end_row(Table *table) {
    array_push(&table->cells, NULL);
    table->cells_in_row = 0;
}

void table_row(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cell = arena_vformat(&table->arena, format, arguments);
    for (char *tab; (tab = strchr(cell, '\t')); cell = tab + 1) {
        *tab = '\0';
        array_push(&table->cells, cell);
    }
    array_push(&table->cells, cell);
    va_end(arguments);
    end_row(table);
}

void table_add(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    array_push(&table->cells, arena_vformat(&table->arena, format, arguments));
    va_end(arguments);
    if (++table->cells_in_row == table->column_count) {
        end_row(table);
    }
}

void table_add_count(Table *table, uint64_t count) {
    table_add(table, "%" PRIu64, count);
}

void table_end_heading(Table *table) {
    table->column_count = table->cells_in_row;
    end_row(table);
}

static void table_free(Table *table) {
    array_free(&table->cells);
    arena_free(&table->arena);
}

typedef struct {
    size_t width;
    bool has_words; // Below its heading.
} Column;

static Column *measure_columns(Table *table) {
    Column *columns = arena_allocate(&table->arena, table->cells.count * sizeof *columns);
    for (size_t i = 0, row = 0, column = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        if (cell) {
            size_t length = strlen(cell);
            if (length > columns[column].width) {
                columns[column].width = length;
            }
            columns[column].has_words |= row > 0 && strspn(cell, "0123456789.%-") < length;
        }
        row += !cell;
        column = cell ? column + 1 : 0;
    }
    return columns;
}

void table_finish(Table *table, Buffer *out) {
    enum { GAP = 2 };
    const Column *columns = measure_columns(table);
    for (size_t i = 0, column = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        if (cell) {
            size_t padding = columns[column].width - strlen(cell);
            bool is_left =
                table->alignment ? table->alignment[column] == 'l' : columns[column].has_words;
            buffer_append_repeated(out, ' ', GAP + (is_left ? 0 : padding));
            buffer_append_printable(out, slice_of(cell));
            buffer_append_repeated(out, ' ', is_left ? padding : 0);
        } else {
            buffer_end_line(out);
        }
        column = cell ? column + 1 : 0;
    }
    table_free(table);
}

void table_finish_csv(Table *table, Buffer *out) {
    for (size_t i = 0; i + 1 < table->cells.count; i++) {
        if (table->cells.items[i]) {
            buffer_append_text(out, table->cells.items[i]);
            buffer_append_byte(out, table->cells.items[i + 1] ? ',' : '\n');
        }
    }
    table_free(table);
}
