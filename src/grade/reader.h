// What the parts of the suite's reader share. Each reader takes a NULL node, for a key that was not
// given, and then leaves its result alone. After a mistake it reports it and goes on.

#ifndef HILO_GRADE_READER_H
#define HILO_GRADE_READER_H

#include "grade/plan.h"
#include "hilo/document.h"

typedef struct {
    Suite *suite;
    Arena *arena; // The suite's.
    Sources *sources;
    Diagnostics *diagnostics;
    const Node *top, *test; // The suite's map, and that of the test being read.
    const char *test_keys, *limit_keys, *budget_keys, *diagnostic_keys; // From keys_of.
    Map test_names;
    Build *common_build;           // For the tests that change nothing about it.
    const Node *checked_forbidden; // The latest list of instructions found to be sound.
} Reader;

// ---- The table of keys (keys.c) ----

#define WHITESPACE_CHOICES "exact trailing collapse ignore" // In the order of Whitespace.

const char *keys_of(Arena *arena, SuiteMap map); // Their names, with a space between.
SuiteKey key_of_setting(const Setting *row);

// ---- Plain values (read_basics.c) ----

// The test's own value for a key, or else the suite's, or else NULL.
const Node *setting(const Reader *reader, const char *key);
// Reports it only once, though a mistake at the top of a suite is met again for every test.
bool mistake(Reader *reader, const Node *node, const char *format, ...) PRINTF_LIKE(3);
// `choices` are words with a space between. Returns which one the node is, or -1.
int find_word(const char *choices, Slice word);
int read_yaml_choice(Reader *reader, const Node *node, const char *what, const char *choices);
// Whether the node is a map. Reports each key that is not among the words of `keys`.
bool read_yaml_keys(Reader *reader, const Node *node, const char *what, const char *keys);

bool parse_yaml_real(const char *text, double *value);
bool read_yaml_text(Reader *reader, const Node *node, Slice *text);
const char *read_yaml_name(Reader *reader, const Node *node); // NULL if there is none.
void read_yaml_flag(Reader *reader, const Node *node, bool *flag);
void read_yaml_count(Reader *reader, const Node *node, uint64_t largest, uint64_t *count);
void read_yaml_amount(Reader *reader, const Node *node, double *amount);
Words read_yaml_words(Reader *reader, const Node *node);
void read_yaml_lines(Reader *reader, const Node *node,
                     Slice *text); // Text, or a list of its lines.
NamedTexts read_named_texts(Reader *reader, const Node *node);

// One value may stand where a list of them is wanted.
static inline size_t item_count(const Node *node) {
    return !node ? 0 : node->kind == NODE_LIST ? node->count : 1;
}

static inline const Node *item_at(const Node *node, size_t index) {
    return node->kind == NODE_LIST ? node->items[index] : node;
}

// ---- The larger parts ----

void read_settings(Reader *reader, Plan *plan); // read_settings.c
bool test_changes_assembly(const Reader *reader);
void read_building(Reader *reader, Plan *plan);     // read_building.c
void read_place_values(Reader *reader, Plan *plan); // read_places.c
void read_expectations(Reader *reader, Plan *plan); // read_expectations.c
// Opens a file that is named from the suite's folder.
Source *read_file_name(Reader *reader, const Node *node);
void teacher_code_free(TeacherCode *code);

#endif
