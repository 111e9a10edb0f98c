// What a test does and what it expects, as the suite's reader leaves it for the runner.

#ifndef HILO_GRADE_PLAN_H
#define HILO_GRADE_PLAN_H

#include "hilo/grade.h"

// A list whose items belong to the suite's arena.
#define List(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
    }

#define list_allocate(arena, list, room)                                                           \
    ((list)->count = 0, (list)->items = arena_allocate(arena, (room) * sizeof *(list)->items))

typedef List(const char *) Words;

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

// ---- Places and what they hold ----

// The address of the label, if there is one, plus the bits.
typedef struct {
    const char *label;
    uint64_t bits;
} SymbolicValue;

typedef enum { UNIT_WORD, UNIT_HALF, UNIT_BYTE, UNIT_FLOAT, UNIT_DOUBLE, UNIT_STRING } Unit;

static inline unsigned unit_size(Unit unit) {
    return (const uint8_t[]){4, 2, 1, 4, 8, 1}[unit];
}

static inline bool unit_is_real(Unit unit) {
    return unit == UNIT_FLOAT || unit == UNIT_DOUBLE;
}

enum { MOST_VALUES_SHOWN = 16 }; // Of a list, in a message.

// One entry of `set` or `expect`.
typedef struct {
    const char *name;      // Of the place, as the suite wrote it.
    const char *written;   // The value, likewise.
    Register base;         // REGISTER_NONE if the place involves none.
    SymbolicValue address; // Added to the register, for a place in memory.
    bool in_memory;
    bool is_pointer; // A register or an argument that was given a list or a string points to it.

    Unit unit;
    List(SymbolicValue) values;
    Slice text;
    // The text looks like a label too, which is in `values`. Only the program can settle it.
    bool may_be_label;
    double tolerance; // Negative if the suite gave none.
} PlaceValue;

typedef List(PlaceValue) PlaceValues;

// ---- Other expectations ----

typedef enum { SPACE_EXACT, SPACE_TRAILING, SPACE_COLLAPSE, SPACE_IGNORE } Whitespace;

typedef struct pcre2_real_code_8 Pattern;

typedef struct {
    const char *name;
    Slice text;
} NamedText;

typedef List(NamedText) NamedTexts;

// A fault, a build error or a finding that must come. What is zero need not match.
typedef struct {
    const char *kind, *words;
    uint64_t line;
} ExpectedDiagnostic;

typedef List(ExpectedDiagnostic) ExpectedDiagnostics;

typedef struct {
    uint32_t column, row, colour;
} Pixel;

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
} Build;

// The file that a test's data and stubs seem to come from.
#define FIXTURE_NAME "<test>"

// What a label of a test's data and stubs is, if it is not data of some Unit.
enum { LABEL_OF_OTHER_DATA = UNIT_STRING + 1, LABEL_OF_CODE };

typedef struct Plan {
    const Build *build;
    Settings settings;
    Words library;
    TeacherCode fixture;      // Its data and stubs.
    const char *fixture_text; // NULL if it has none.
    Map fixture_labels;       // The Unit of each, or LABEL_OF_CODE and so on.
    bool passes_data;         // It gives the program an address in its data.
    Words stubs;
    Words forbidden;
    bool forbids_pseudoinstructions;

    double seconds;
    const char *call; // NULL to run the whole program.
    PlaceValues set;
    Slice input;
    NamedTexts input_files;

    PlaceValues expect;
    Whitespace whitespace;
    Slice output, errors; // Their `start` is NULL if anything will do.
    const char *pattern_text;
    Pattern *pattern;
    NamedTexts output_files;
    uint64_t status; // NO_LIMIT if any will do, as for the budgets.
    uint64_t instruction_budget, cycle_budget;
    const ExpectedDiagnostic *fault;
    ExpectedDiagnostics findings;
    List(Pixel) pixels;
} Plan;

static inline bool fixture_defines(const Plan *plan, const char *label) {
    return has_name(&plan->fixture_labels, label);
}

static inline bool plan_forbids(const Plan *plan, const char *mnemonic) {
    for (size_t i = 0; i < plan->forbidden.count; i++) {
        if (strcasecmp(plan->forbidden.items[i], mnemonic) == 0) {
            return true;
        }
    }
    return false;
}

#endif
