// What the two files that read a value share. A condition holds values, and a list holds
// conditions.

#ifndef HILO_GRADE_READ_VALUES_H
#define HILO_GRADE_READ_VALUES_H

#include "grade/reader.h"

enum { GUESSED_UNIT = -1 }; // In place of a Unit, when the suite names none.

// ---- read_values.c ----

bool is_fraction(const Node *node);
Unit guess_unit(const ValueReader *context, const Node *node);
bool read_number_of(const ValueReader *context, const Node *node, Unit unit, SymbolicValue *value);
void format_scalar(Buffer *out, const Node *node);
TestValue read_value_as(const ValueReader *context, const Node *node, int unit);

// ---- read_conditions.c ----

// Each appends the condition to `written`, in words.
void read_value_range(const ValueReader *context, const Node *map, int unit, TestValue *value,
                      Buffer *written);
void read_choices(const ValueReader *context, const Node *map, int unit, TestValue *value,
                  Buffer *written);
void read_range_with_gap(const ValueReader *context, const Node *map, int unit, TestValue *value,
                         Buffer *written);

#endif
