// One run of a test: its input, its steps, and what each of them expects. Most tests have one case
// of one step. `steps` gives a case more steps, and `cases` or `repeat` give a test more cases.

#ifndef HILO_GRADE_CASE_H
#define HILO_GRADE_CASE_H

#include "hilo/document.h"
#include "hilo/grade.h"

// A list whose items belong to an arena.
#define List(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
    }

#define list_allocate(arena, list, room)                                                           \
    ((list)->count = 0, (list)->items = arena_allocate(arena, (room) * sizeof *(list)->items))

typedef List(const char *) Words;

// ---- Places ----

typedef struct TestValue TestValue;

// The address of the label, or the value saved under that name, if there is one; plus the bits.
typedef struct {
    const char *label;
    uint64_t bits;
    const TestValue *inner; // In a list, an item that is more than a number has only this.
} SymbolicValue;

// For 8(4($v0)), `base` is $v0, `address` is 4, and the one hop is 8.
typedef struct {
    const char *name;         // As the suite wrote it.
    Register base;            // REGISTER_NONE if it involves none.
    SymbolicValue address;    // Added to the register. A saved value has only this.
    List(SymbolicValue) hops; // Each is added to the word at the address so far.
    bool in_memory;
} TestPlace;

// ---- Values ----

typedef enum { UNIT_WORD, UNIT_HALF, UNIT_BYTE, UNIT_FLOAT, UNIT_DOUBLE, UNIT_STRING } Unit;

static inline unsigned unit_size(Unit unit) {
    return (const uint8_t[]){4, 2, 1, 4, 8, 1}[unit];
}

static inline bool unit_is_real(Unit unit) {
    return unit == UNIT_FLOAT || unit == UNIT_DOUBLE;
}

static inline FloatFormat unit_format(Unit unit) {
    return unit == UNIT_DOUBLE ? FORMAT_DOUBLE : FORMAT_SINGLE;
}

enum { MOST_VALUES_SHOWN = 16 }; // Of a list, in a message.

typedef enum {
    VALUE_DATA,   // The `values`, or the `text` of a string.
    VALUE_LINKED, // Each of the `parts` is a node's words. Its word `link` points to the next.
    // The rest can be expected, but not set.
    VALUE_RANGE, // From the first of the `values` to the second.
    VALUE_NOT,   // Anything but the one part.
    VALUE_ONE_OF,
    VALUE_ALL_OF, // Of two parts.
    VALUE_ANY
} ValueKind;

struct TestValue {
    ValueKind kind;
    const char *written; // For messages.
    bool is_pointer;     // The place holds its address, as a register does for a list or a string.
    Unit unit;
    List(SymbolicValue) values;
    Slice text;
    // The text looks like a label too, which is in `values`. Only the program can settle it.
    bool may_be_label;
    double tolerance; // Negative if the suite gave none.
    List(TestValue) parts;
    size_t link, node_words;
    bool has_minimum, has_maximum;
};

// How many bytes it needs outside its place, for all that it points to.
uint64_t room_for(const TestValue *value);

// One entry of `set` or `expect`.
typedef struct {
    TestPlace place;
    TestValue value;
    const char *saved_as; // "$arg1" and so on, for an argument.
} PlaceValue;

typedef List(PlaceValue) PlaceValues;

// ---- Steps ----

typedef struct pcre2_real_code_8 Pattern;

typedef struct {
    const char *name;
    Slice text;
} NamedText;

typedef List(NamedText) NamedTexts;

typedef struct {
    uint32_t column, row, colour;
    uint32_t count; // Of units, from that one to the right.
} Pixel;

// What a seven-segment digit must show.
typedef struct {
    char name;        // A character, or 0 if it is given as segments.
    uint8_t segments; // Those that are lit beside the character's own.
} Digit;

typedef struct {
    const char *name;
    TestPlace place;
} Saving;

// One entry of `compare`: a result that is to be taken from the reference.
typedef struct {
    enum { TAKE_OUTPUT, TAKE_ERRORS, TAKE_STATUS, TAKE_PICTURE, TAKE_FILE, TAKE_PLACE } what;
    const Node *key; // The place, or the file's name.
    TestPlace place;
    bool has_shape; // The suite gave the rest, or an argument shows it.
    Unit unit;
    uint64_t count;          // Of units; NO_LIMIT for a single one, which is not a list.
    size_t link, node_words; // Of a linked list, if the second is not 0.
} Compared;

typedef enum {
    ACTION_NONE, // It only sets or looks.
    ACTION_CALL,
    ACTION_RUN // The whole program runs, or goes on, until the step's time or its own end.
} Action;

typedef struct {
    const Node *node;
    size_t number;    // In `steps`, from 1. The test's own keys make a step too, whose number is 0.
    const char *name; // Or NULL.
    Action action;
    const char *call;
    uint64_t time; // In nanoseconds; NO_LIMIT if it has none.
    const char *time_text;
    Slice input; // Its `start` is NULL if the input goes on as it was.
    PlaceValues set;

    PlaceValues expect;
    Slice output, errors; // Their `start` is NULL if anything will do.
    const char *pattern_text;
    Pattern *pattern;
    bool pattern_is_unwanted;
    NamedTexts output_files;
    List(Pixel) pixels;
    bool has_digits;
    Digit digits[2]; // The left one first.
    List(Compared) compared;
    List(Saving) savings;
    const char *hint;
} TestStep;

// ---- Cases ----

enum {
    MILLISECOND = 1000000,
    // A game that runs this long without waiting for anything is taken never to wait again.
    STILL_PICTURE_STEPS = 10000000
};

typedef struct {
    uint64_t time; // In nanoseconds.
    const char *time_text;
    Slice keys;
} TimedKeys;

typedef struct {
    const Node *node; // As a test that has no random value and names no file.
    Words arguments;  // Of the whole program.
    Slice input;
    NamedTexts input_files;
    List(TimedKeys) keys; // In order of time.
    List(TestStep) steps;
    size_t last_action; // The last step that runs anything. It alone may exit or fault.
    uint64_t status;    // NO_LIMIT if any will do.
    uint64_t last_time; // That its keys and steps name.
    bool is_game;       // It names a time.
    const char *hint;   // Of a test that has steps.

    // If its input is random: where that came from, and what was drawn.
    const struct InputSpace *space;
    const int64_t *sample;
} Case;

void case_free(const Case *test_case); // Only its patterns are outside its arena.

#endif
