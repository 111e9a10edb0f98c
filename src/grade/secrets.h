// Takes out of a suite all that belongs to its hidden tests.

#ifndef HILO_GRADE_SECRETS_H
#define HILO_GRADE_SECRETS_H

#include "grade/reader.h"

// The test's own value for a key, or else the suite's, or else NULL.
const Node *setting_of(const Suite *suite, const Test *test, const char *key);
// Opens a file that the suite names. NULL if there is none.
Source *open_beside_suite(const Suite *suite, Sources *sources, const char *name);
// The suite's own map, less what only hidden tests use. Warns of the data that it leaves out.
const Node *top_without_secrets(Arena *arena, const Suite *suite, Sources *sources,
                                Diagnostics *diagnostics);
// Of a test's and the suite's `data`, only what that test names, if the suite has hidden tests.
void append_data_without_secrets(Buffer *out, const Plan *plan, const char *data);
const Node *without_descriptions(Arena *arena, const Node *map); // At any depth of tests or steps.

#endif
