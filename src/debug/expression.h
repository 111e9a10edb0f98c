// C expressions. One is parsed once, since a breakpoint's condition may be tested a million times.

#ifndef HILO_DEBUG_EXPRESSION_H
#define HILO_DEBUG_EXPRESSION_H

#include "hilo/debug_values.h"
#include "hilo/object.h"

typedef enum {
    TERM_CONSTANT,
    TERM_REGISTER,
    TERM_MEMORY, // At the address that its operand gives.
    TERM_CAST,
    TERM_POINTER_CAST, // Changes nothing, but tells `*` what to read.
    TERM_CHOICE,
    TERM_OR_ELSE,
    TERM_AND_ALSO,
    TERM_OR,
    TERM_XOR,
    TERM_AND,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER
} TermKind;

typedef struct {
    TermKind kind;
    uint32_t operands[3]; // Indexes of earlier terms.
    TypedValue value;     // Of a constant.
    const Symbol *label;  // That a constant is the address of, or NULL.
    Place place;          // A register; or just the type, of memory or a cast.
} Term;

typedef struct {
    Array(Term) terms;
    uint32_t root;
} Expression;

#define DEVICE_PROBLEM "0x%08x belongs to a device, which a look would disturb"

// Where names are looked up.
typedef struct {
    const Object *image;
    Sources *sources;
} Scope;

// The type of `label[i]`, or else of `*label`. Returns NULL, or why the type is only a guess.
const char *declared_type(const Scope *scope, const Symbol *label, bool is_indexed,
                          ValueType *type);

// Each returns false after appending what is wrong to `problem`.
bool expression_parse(Expression *expression, const char *text, Scope scope, Buffer *problem);
bool expression_evaluate(const Expression *expression, Machine *machine, TypedValue *value,
                         Buffer *problem);
bool expression_place(const Expression *expression, Machine *machine, Place *place,
                      Buffer *problem);

// Whether it reads pc or a coprocessor's register, which are right only when the machine has
// stopped.
bool expression_needs_a_stop(const Expression *expression);

static inline void expression_free(Expression *expression) {
    array_free(&expression->terms);
}

#endif
