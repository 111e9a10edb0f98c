// What a test does and what it expects, as the suite's reader leaves it for the runner.

#ifndef HILO_GRADE_PLAN_H
#define HILO_GRADE_PLAN_H

#include "grade/case.h"

static inline Slice buffer_slice(const Buffer *buffer) {
    return (Slice){buffer->length ? buffer->bytes : "", buffer->length};
}

static inline bool has_word(const Words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++) {
        if (strcmp(words->items[i], word) == 0) {
            return true;
        }
    }
    return false;
}

static inline bool has_name(const Map *names, const char *name) {
    uint32_t unused = 0;
    return map_find(names, slice_of(name), &unused);
}

// ---- Expectations of the whole test ----

typedef enum { SPACE_EXACT, SPACE_TRAILING, SPACE_COLLAPSE, SPACE_IGNORE } Whitespace;

// A fault, a build error or a finding that must come. What is zero need not match.
typedef struct {
    const char *kind, *words;
    uint64_t line;
} ExpectedDiagnostic;

typedef List(ExpectedDiagnostic) ExpectedDiagnostics;

typedef enum { RECURSION_ALLOWED, RECURSION_REQUIRED, RECURSION_FORBIDDEN } RecursionRule;

// What the submission's source must have, and must not.
typedef struct {
    Words forbidden;
    bool forbids_pseudoinstructions;
    List(Register) forbidden_registers;
    List(Words) required; // It needs one instruction of each.
    RecursionRule recursion;
} Rules;

static inline bool has_rules(const Rules *rules) {
    return rules->forbidden.count || rules->required.count || rules->recursion;
}

// ---- Building ----

// Code of the teacher's is assembled twice, since a submission may need delay slots or not.
typedef struct {
    ProgramParts plain, delayed;
} TeacherCode;

// What decides how a submission is assembled. Tests that agree on it share one.
typedef struct Build {
    const Suite *suite;
    bool is_common; // It is that of every test that changes nothing about the build.
    Words program;
    AssemblyOptions options;
    uint64_t memory_limit; // The greatest that any of its tests has.
    TeacherCode files;
    size_t archive_count; // The first members in `files` are those of the key `archive`.
    Names reference;      // The paths of the teacher's answer, if there is one.
} Build;

// The file that a test's data and stubs seem to come from.
#define FIXTURE_NAME "<test>"

// What a label of a test's data and stubs is, if it is not data of some Unit.
enum { LABEL_OF_OTHER_DATA = UNIT_STRING + 1, LABEL_OF_CODE };

typedef struct {
    const char *name;
    bool may_be_letter; // It is a value of one letter, which is a character if it is no label.
} NeededLabel;

typedef struct Plan {
    const Build *build;
    Settings settings;
    Words library;
    TeacherCode fixture;      // Its data and stubs.
    const char *fixture_text; // NULL if it has none.
    Map fixture_labels;       // The Unit of each, or LABEL_OF_CODE and so on.
    bool passes_data;         // It gives the program an address in its data.
    Words stubs;
    bool is_public; // Students may read the teacher's code that it needs.
    Rules rules;
    bool allows_undefined; // A label that nothing defines fails the test only if it is reached.

    const Node *node;
    Array(Case) cases; // It passes if all of them do.
    const char *call;  // The first procedure that it calls; NULL if it runs the whole program.
    Names calls;       // All of them.
    Array(NeededLabel) labels; // That the program must have for it, in the order of their uses.
    double seconds;

    Whitespace whitespace;
    uint64_t instruction_budget, cycle_budget, cost_budget; // NO_LIMIT if any will do.
    const uint32_t *weights; // For each Operation; NULL if it has no cost.
    const ExpectedDiagnostic *fault;
    ExpectedDiagnostics findings;

    // The reference as it is linked for this test. It is kept only to try smaller random input.
    Object *reference_image;
    Map reference_labels;
} Plan;

static inline bool fixture_defines(const Plan *plan, const char *label) {
    return has_name(&plan->fixture_labels, label);
}

#endif
