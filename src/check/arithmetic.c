// The `divide-by-zero` and `overflow` findings: arithmetic that goes wrong without an exception.

#include "check/checker.h"

#include <inttypes.h>

// ---- Division ----

static void report_zero_divisor(Checker *checker, uint32_t address, Register divisor) {
    if (!begin_finding(checker, FINDING_DIVIDE_BY_ZERO, address)) {
        return;
    }
    uint32_t writer = checker->state.writers[divisor];
    if (divisor == REGISTER_ZERO || divisor == REGISTER_AT || checker->user_address != address) {
        describe_finding(checker, "%s divides by zero", subject_text(checker));
    } else {
        describe_finding(checker, "%s divides by %s, which %s%s", subject_text(checker),
                         register_name(divisor), writer ? "became zero at " : "is zero",
                         writer ? line_text(checker, writer) : "");
        note_line(checker, writer, "%s was set here", register_name(divisor));
        note_unset_copy(checker, checker->state.marks[divisor]);
    }
    finish_finding(checker, "a division by zero has no result, and leaves nothing of use in Hi and "
                            "Lo: test the divisor first");
}

void check_division(Checker *checker, const Step *step) {
    if (step->rt == 0) {
        report_zero_divisor(checker, step_address(step), step->decoded->instruction.rt);
    }
}

// A three-operand div branches over a break, so with a zero divisor it never gets to divide.
void check_division_guard(Checker *checker, const Step *branch) {
    const Instruction *guard = &branch->decoded->instruction;
    if (guard->rt != REGISTER_ZERO || guard->immediate - guard->address > 12) {
        return;
    }
    Decoded division = code_at(checker, guard->immediate);
    if (division.class == CLASS_DIVIDE && division.instruction.rt == guard->rs &&
        code_at(checker, guard->immediate - 4).instruction.operation == OP_BREAK) {
        report_zero_divisor(checker, guard->address, guard->rs);
    }
}

// ---- Products ----

static Product wide_product(const Step *step) {
    Operation operation = step->decoded->instruction.operation;
    Product product = {step_address(step), step->rs, step->rt};
    if (operation == OP_MULTU) {
        return (uint64_t)step->rs * step->rt > UINT32_MAX ? product : (Product){0};
    }
    product.left = (int32_t)step->rs;
    product.right = (int32_t)step->rt;
    int64_t result = product.left * product.right;
    return result != (int32_t)result ? product : (Product){0};
}

// Keeping the lower half is fine if the program goes on to look at the upper one.
static void keep_lower_half(Checker *checker, const Step *step, Product product) {
    uint32_t address = step_address(step);
    if (!product.site || is_built_in_code(checker, address) ||
        next_use(checker, address, REGISTER_HI) == NEXT_USE_READ ||
        !begin_finding(checker, FINDING_OVERFLOW, address)) {
        return;
    }
    Instruction multiply = code_at(checker, product.site).instruction;
    Register kept = step->decoded->instruction.rd;
    int64_t value = register_value(checker, kept);
    describe_finding(checker,
                     "%s * %s at %s is %" PRId64 " * %" PRId64
                     ", which overflows 32 bits, so %s keeps only %" PRId64,
                     register_name(multiply.rs), register_name(multiply.rt),
                     line_text(checker, product.site), product.left, product.right,
                     register_name(kept), multiply.operation == OP_MULTU ? value : (int32_t)value);
    if (!on_same_line(checker, product.site, address)) {
        note_line(checker, product.site, "the product was made here");
    }
    finish_finding(checker, "test Hi with mfhi: a product fits if Hi is 0 after multu, or is the "
                            "sign of Lo after mult");
}

void check_product(Checker *checker, const Step *step) {
    Product *latest = &checker->state.product;
    switch (step->decoded->instruction.operation) {
    case OP_MUL:
        *latest = (Product){0};
        keep_lower_half(checker, step, wide_product(step));
        break;
    case OP_MULT:
    case OP_MULTU:
        *latest = wide_product(step);
        break;
    case OP_MFLO:
        keep_lower_half(checker, step, *latest);
        break;
    default:
        if (lists_register(step->decoded->registers.reads, REGISTER_HI) ||
            lists_register(step->decoded->registers.writes, REGISTER_LO)) {
            *latest = (Product){0};
        }
    }
}
