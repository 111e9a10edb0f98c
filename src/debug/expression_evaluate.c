// Works an expression out by C's rules, with 32-bit integers that wrap as the machine's do.

#include "debug/expression.h"

typedef struct {
    const Term *terms;
    Machine *machine;
    Buffer *problem;
    bool failed;
} Evaluation;

PRINTF_LIKE(2) static TypedValue fail(Evaluation *evaluation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!evaluation->failed) {
        buffer_vformat(evaluation->problem, format, arguments);
    }
    va_end(arguments);
    evaluation->failed = true;
    return (TypedValue){0};
}

static TypedValue truth(bool is_true) {
    return (TypedValue){TYPE_INT, is_true};
}

// A double holds every 32-bit integer exactly, so this serves for all types.
static bool compare(TermKind kind, double a, double b) {
    switch (kind) {
    case TERM_EQUAL:
        return a == b;
    case TERM_UNEQUAL:
        return a != b;
    case TERM_LESS:
        return a < b;
    case TERM_AT_MOST:
        return a <= b;
    case TERM_GREATER:
        return a > b;
    default:
        return a >= b;
    }
}

static int64_t calculate_integers(TermKind kind, int64_t a, int64_t b) {
    enum { LONGEST_SHIFT = 32 };
    unsigned distance = (uint32_t)b < LONGEST_SHIFT ? b : LONGEST_SHIFT;
    switch (kind) {
    case TERM_OR:
        return a | b;
    case TERM_XOR:
        return a ^ b;
    case TERM_AND:
        return a & b;
    case TERM_SHIFT_LEFT:
        return (uint32_t)((uint64_t)a << distance);
    case TERM_SHIFT_RIGHT:
        return a >> distance;
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return (uint32_t)a * (uint32_t)b;
    case TERM_DIVIDE:
        return a / b;
    default:
        return a % b;
    }
}

static TypedValue calculate_reals(Evaluation *evaluation, TermKind kind, TypedValue left,
                                  TypedValue right) {
    double a = value_real(left), b = value_real(right);
    switch (kind) {
    case TERM_ADD:
        return value_of_real(left.type, a + b);
    case TERM_SUBTRACT:
        return value_of_real(left.type, a - b);
    case TERM_MULTIPLY:
        return value_of_real(left.type, a * b);
    case TERM_DIVIDE:
        return value_of_real(left.type, a / b);
    default:
        return fail(evaluation, "that operator needs integers; (int) makes one");
    }
}

static ValueType common_type(TermKind kind, ValueType left, ValueType right) {
    if (type_is_float(left) || type_is_float(right)) {
        return left == TYPE_DOUBLE || right == TYPE_DOUBLE ? TYPE_DOUBLE : TYPE_FLOAT;
    }
    bool is_shift = kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT;
    return left == TYPE_UNSIGNED || (right == TYPE_UNSIGNED && !is_shift) ? TYPE_UNSIGNED
                                                                          : TYPE_INT;
}

static TypedValue calculate(Evaluation *evaluation, TermKind kind, TypedValue left,
                            TypedValue right) {
    ValueType type = common_type(kind, left.type, right.type);
    left = value_convert(left, type);
    right = value_convert(right, type);
    if (kind >= TERM_EQUAL && kind <= TERM_AT_LEAST) {
        return truth(compare(kind, value_real(left), value_real(right)));
    }
    if (type_is_float(type)) {
        return calculate_reals(evaluation, kind, left, right);
    }
    int64_t divisor = value_integer(right);
    if ((kind == TERM_DIVIDE || kind == TERM_REMAINDER) && divisor == 0) {
        return fail(evaluation, "that divides by zero");
    }
    return value_of_bits(type, calculate_integers(kind, value_integer(left), divisor));
}

static TypedValue evaluate(Evaluation *evaluation, uint32_t index);

static bool is_true(Evaluation *evaluation, uint32_t index) {
    return value_real(evaluate(evaluation, index)) != 0;
}

static Place find_place(Evaluation *evaluation, uint32_t index) {
    const Term *term = &evaluation->terms[index];
    if (term->kind == TERM_REGISTER) {
        return term->place;
    }
    TypedValue address =
        evaluate(evaluation, term->kind == TERM_MEMORY ? term->operands[0] : index);
    if (type_is_float(address.type)) {
        fail(evaluation, "an address must be an integer");
    }
    return (Place){PLACE_MEMORY, address.bits, .type = term->place.type};
}

static TypedValue read_place(Evaluation *evaluation, Place place) {
    TypedValue value;
    if (place_read(evaluation->machine, place, &value)) {
        return value;
    }
    if (memory_permissions(evaluation->machine->memory, place.number) & IS_DEVICE) {
        return fail(evaluation, DEVICE_PROBLEM, place.number);
    }
    return fail(evaluation, "there is no memory to read at 0x%08x", place.number);
}

static TypedValue evaluate(Evaluation *evaluation, uint32_t index) {
    const Term *term = &evaluation->terms[index];
    const uint32_t *operands = term->operands;
    switch (term->kind) {
    case TERM_CONSTANT:
        return term->value;
    case TERM_REGISTER:
    case TERM_MEMORY:
        return read_place(evaluation, find_place(evaluation, index));
    case TERM_CAST:
        return value_convert(evaluate(evaluation, operands[0]), term->place.type);
    case TERM_POINTER_CAST:
        return value_convert(evaluate(evaluation, operands[0]), TYPE_UNSIGNED);
    case TERM_CHOICE:
        return evaluate(evaluation, operands[is_true(evaluation, operands[0]) ? 1 : 2]);
    case TERM_OR_ELSE:
        return truth(is_true(evaluation, operands[0]) || is_true(evaluation, operands[1]));
    case TERM_AND_ALSO:
        return truth(is_true(evaluation, operands[0]) && is_true(evaluation, operands[1]));
    default: {
        TypedValue left = evaluate(evaluation, operands[0]);
        return calculate(evaluation, term->kind, left, evaluate(evaluation, operands[1]));
    }
    }
}

bool expression_evaluate(const Expression *expression, Machine *machine, TypedValue *value,
                         Buffer *problem) {
    Evaluation evaluation = {expression->terms.items, machine, problem, false};
    *value = evaluate(&evaluation, expression->root);
    return !evaluation.failed;
}

bool expression_place(const Expression *expression, Machine *machine, Place *place,
                      Buffer *problem) {
    Evaluation evaluation = {expression->terms.items, machine, problem, false};
    *place = find_place(&evaluation, expression->root);
    // Memory that is named with * may come later. Any other expression was most likely not meant as
    // an address at all, as in `watch $t0 == 5`.
    TermKind kind = evaluation.terms[expression->root].kind;
    if (kind != TERM_REGISTER && kind != TERM_MEMORY &&
        !memory_permissions(machine->memory, place->number)) {
        fail(&evaluation, "that is a value, not a place; name a register, a label or *ADDRESS, "
                          "as in 'watch $t0 if $t0 == 5'");
    }
    return !evaluation.failed;
}

bool expression_needs_a_stop(const Expression *expression) {
    for (size_t i = 0; i < expression->terms.count; i++) {
        const Term *term = &expression->terms.items[i];
        if (term->kind == TERM_REGISTER && term->place.kind != PLACE_REGISTER) {
            return true;
        }
    }
    return false;
}
