// What the parts of the suite's reader share. Each reader takes a NULL node, for a key that was not
// given, and then leaves its result alone. After a mistake it reports it and goes on.

#ifndef HILO_GRADE_READER_H
#define HILO_GRADE_READER_H

#include "grade/plan.h"

typedef struct {
    Suite *suite;
    Arena *arena; // The suite's, or one that lasts as long as a smaller input is being tried.
    Sources *sources;
    FolderLister *list_folder;
    Diagnostics *diagnostics;
    const Node *top, *test;            // The suite's map, and that of the test being read.
    const char *keys[SUITE_MAP_COUNT]; // From keys_of.
    Map test_names;
    Build *common_build;       // For the tests that change nothing about it.
    const Rules *common_rules; // Likewise.
    Buffer mnemonics;    // Every instruction's, with a space after each, once a rule needs them.
    size_t values_drawn; // At random, for all the tests so far.
    // In the case being read: each name that a step saves, and whether it has by this step.
    Map saved;
    size_t repeated_mistakes; // Which were not reported again.
} Reader;

// ---- The table of keys (keys.c) ----

#define WHITESPACE_CHOICES "exact trailing collapse ignore" // In the order of Whitespace.

const char *keys_of(Reader *reader, SuiteMap map); // Their names, with a space between.
SuiteKey key_of_setting(const Setting *row);

// ---- Plain values (read_basics.c) ----

// The test's own value for a key, or else the suite's, or else NULL.
const Node *setting(const Reader *reader, const char *key);
// Reports it only once, though a mistake at the top of a suite is met again for every test.
bool mistake(Reader *reader, const Node *node, const char *format, ...) PRINTF_LIKE(3);
// It counts each time that one was met. So if it has not grown, what was just read can be used.
size_t mistakes_met(const Reader *reader);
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

// ---- Making nodes (nodes.c) ----

// Each seems to have been written where `origin` was.
const Node *node_plain(Arena *arena, const Node *origin, const char *format, ...) PRINTF_LIKE(3);
const Node *node_quoted(Arena *arena, const Node *origin, Slice text);
Node *node_list(Arena *arena, const Node *origin, size_t room);
void node_append(Node *list, const Node *item);
const Node *node_pair(Arena *arena, const Node *origin, const char *key, const Node *item);
// A copy of the map, in which the key has that item. A NULL item takes the key out.
const Node *node_with(Arena *arena, const Node *map, const char *key, const Node *item);
const Node *node_merged(Arena *arena, const Node *map, const Node *overrides);
// A copy of a map or list, for the caller to change its items.
Node *node_copy(Arena *arena, const Node *node);

// ---- Other files (read_files.c) ----

// Opens a file that is named from the suite's folder.
Source *read_file_name(Reader *reader, const Node *node);
// A copy of a suite, test or step, with the file's text in place of each {file: NAME}.
const Node *with_files_read(Reader *reader, const Node *map);
const Node *read_pairs(Reader *reader, const Node *test); // A list of tests, one for each pair.

// ---- Places and values (read_places.c, read_values.c) ----

// What a value is for, which helps to tell what was meant.
typedef struct {
    Reader *reader;
    const Plan *plan;
    const TestPlace *place;
    bool is_expected;
} ValueReader;

// A number, a label, or a label plus or minus a number.
bool parse_address(Arena *arena, const char *text, SymbolicValue *value);
bool read_place(Reader *reader, const Node *key, TestPlace *place);
// Whether a step of this case saves the name. It is a mistake if none has yet.
bool is_saved_name(Reader *reader, const Node *node, const char *name);
bool is_float_register(const TestPlace *place);
// The unit that the test's own data gives a label, as in `name: .half 1, 2`; or else -1.
int declared_unit(const Plan *plan, const char *label);
int find_unit(Slice word); // That "halves", "byte" and so on name; or else -1.
TestValue read_test_value(const ValueReader *context, const Node *node);
size_t read_link_index(Reader *reader, const Node *map, size_t fields); // Its key `next`.
void read_step_places(Reader *reader, const Plan *plan, TestStep *step);

// ---- The larger parts ----

void read_settings(Reader *reader, Plan *plan); // read_settings.c
void finish_limits(Reader *reader, Plan *plan);
bool test_changes_assembly(const Reader *reader);
void read_building(Reader *reader, Plan *plan); // read_building.c
void teacher_code_free(TeacherCode *code);
void read_rules(Reader *reader, Plan *plan); // read_rules.c
void read_budget(Reader *reader, Plan *plan);
void read_expectations(Reader *reader, Plan *plan); // read_expectations.c
void read_digits(Reader *reader, TestStep *step);
void read_step_expectations(Reader *reader, const Plan *plan, TestStep *step);
void read_compared(Reader *reader, TestStep *step); // read_compared.c
void find_calls(Plan *plan, const Node *test);      // read_cases.c
void read_cases(Reader *reader, Plan *plan, const Test *test);
Case read_case(Reader *reader, const Plan *plan, const Node *node); // read_steps.c
bool expects_anything(const Node *map); // Whether the test or step has a key that does.

#endif
