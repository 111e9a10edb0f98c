// Tables for people to read, whose columns are as wide as they need to be.

#ifndef HILO_TIMING_TEXT_TABLE_H
#define HILO_TIMING_TEXT_TABLE_H

#include "hilo/base.h"

// Ready to use when zeroed.
typedef struct {
    Names cells; // Row after row.
    size_t column_count;
    Arena arena;
} TextTable;

void text_table_add(TextTable *table, const char *format, ...) PRINTF_LIKE(2);
void text_table_add_count(TextTable *table, uint64_t count);
void text_table_end_heading(TextTable *table); // The cells so far are the first row.
// Both free the table. Columns of figures are set to the right.
void text_table_finish(Buffer *out, TextTable *table);
void text_table_finish_csv(Buffer *out, TextTable *table);

void end_line(Buffer *out); // With no spaces before its end.

#endif
