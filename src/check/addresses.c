// The `wrong-type` finding for an address that is used as a number. Nearly always, la stands where
// lw was meant, or a string is printed with the syscall for an integer:
//
//     count: .word 5
//            la  $t0, count       the mark of $t0 says that it points to a single number
//            mul $t1, $t0, $t2    a finding: there is no sense in multiplying that address
//
// An array's address takes part in all sorts of arithmetic, so nothing is said about one.

#include "check/checker.h"

// The label of the single number whose address a register holds, or NULL.
static const Symbol *scalar_in(const Checker *checker, Register number) {
    Mark mark = checker->state.marks[number];
    return !(mark & MARK_UNSET) && mark_kind(mark) == POINTS_TO_DATA && mark & MARK_SCALAR
               ? symbol_of(checker, mark)
               : NULL;
}

// The la that a pointer came from: the register's own writer, or else the only one in the program.
static uint32_t find_la(const Checker *checker, Register number, const Symbol *label) {
    uint32_t found = 0;
    unsigned count = 0;
    for (size_t i = 0; i < checker->image->references.count; i++) {
        const DataReference *reference = &checker->image->references.items[i];
        if (reference->label == label->value &&
            flags_at(&checker->outline, reference->site) & IS_HAND_WRITTEN &&
            code_at(checker, reference->site).class == CLASS_ALU) {
            found = reference->site;
            count++;
            if (found == checker->state.writers[number]) {
                return found;
            }
        }
    }
    return count == 1 ? found : 0;
}

static void report_scalar(Checker *checker, uint32_t site, Register number, const char *use) {
    const Symbol *label = scalar_in(checker, number);
    if (!(flags_at(&checker->outline, site) & IS_HAND_WRITTEN) ||
        !begin_finding_about(checker, FINDING_WRONG_TYPE, site, label->value)) {
        return;
    }
    describe_finding(checker, "this line %s %s, which holds the address of %s and not its value",
                     use, register_name(number), label->name);
    note_line(checker, find_la(checker, number, label), "the address was taken here");
    finish_finding(checker,
                   arena_format(&checker->words,
                                "la gives a label's address; %s loads what is stored there",
                                label->contents == CONTENTS_BYTES ? "lb" : "lw"));
}

// ---- In arithmetic ----

// A null pointer is 0, and -1 is a common sign of failure.
static bool is_small_number(const Checker *checker, Register number, uint32_t value) {
    return value - 1 < UINT16_MAX && (checker->state.marks[number] & ~(Mark)MARK_CLOBBERED) == 0;
}

static const char *use_as_number(const Checker *checker, const Step *step, bool is_left) {
    const Instruction *instruction = &step->decoded->instruction;
    Register other = is_left ? instruction->rt : instruction->rs;
    switch (instruction->operation) {
    case OP_MUL:
    case OP_MULT:
    case OP_MULTU:
        return "multiplies";
    case OP_DIV:
    case OP_DIVU: // To divide by 4 or 8 may be a test of alignment.
        return !is_left || (step->rt != 4 && step->rt != 8) ? "divides with" : NULL;
    case OP_ADD:
    case OP_ADDU:
        return scalar_in(checker, other) ? "adds another address to" : NULL;
    case OP_SLTI:
        return is_small_number(checker, REGISTER_ZERO, instruction->immediate)
                   ? "compares a small number with"
                   : NULL;
    case OP_SLT:
    case OP_BEQ:
    case OP_BNE:
        return is_small_number(checker, other, is_left ? step->rt : step->rs)
                   ? "compares a small number with"
                   : NULL;
    default:
        return NULL;
    }
}

void check_address_operands(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    if (!((checker->state.marks[instruction->rs] | checker->state.marks[instruction->rt]) &
          MARK_SCALAR)) {
        return;
    }
    for (int is_left = 1; is_left >= 0; is_left--) {
        Register number = is_left ? instruction->rs : instruction->rt;
        const Symbol *label = scalar_in(checker, number);
        if (label && (is_left ? step->rs : step->rt) == label->value &&
            lists_register(step->decoded->registers.reads, number) &&
            use_as_number(checker, step, is_left)) {
            report_scalar(checker, instruction->address, number,
                          use_as_number(checker, step, is_left));
            return;
        }
    }
}

// ---- In a syscall that prints a number ----

static bool holds_text(const Checker *checker, const Symbol *label) {
    uint64_t byte = 0;
    uint32_t length = 0;
    while (label->contents == CONTENTS_SPACE && length < label->extent &&
           machine_read(checker->machine, label->value + length, 1, &byte) &&
           (byte == '\n' || (byte >= ' ' && byte <= '~'))) {
        length++;
    }
    return label->contents == CONTENTS_TEXT || (length >= 2 && byte == 0);
}

static void report_string(Checker *checker, uint32_t site, const Symbol *label, const char *as) {
    if (!begin_finding_about(checker, FINDING_WRONG_TYPE, site,
                             checker->state.writers[REGISTER_V0])) {
        return;
    }
    describe_finding(checker, "this line prints the address of the string %s as %s", label->name,
                     as);
    bool is_stale = checker->state.syscall.argument_writer == checker->state.writers[REGISTER_A0];
    note_line(checker, checker->state.writers[REGISTER_A0],
              is_stale ? "$a0 was last set here, for an earlier syscall" : "$a0 was set here");
    if (!is_stale || !note_reversed_move(checker, site, REGISTER_A0)) {
        note_service(checker);
    }
    finish_finding(checker, is_stale ? "put the value to print in $a0 first"
                                     : "syscall 4 prints a string: choose it with li $v0, 4");
}

// A lesson on addresses prints a variable's address on purpose, but then it loads the value too.
void check_printed_number(Checker *checker, uint32_t site, const char *as) {
    uint32_t value = register_value(checker, REGISTER_A0);
    const Symbol *scalar = scalar_in(checker, REGISTER_A0);
    if (scalar && value == scalar->value && count_references(checker, scalar, false) == 1 &&
        find_la(checker, REGISTER_A0, scalar) == checker->state.writers[REGISTER_A0] &&
        next_use(checker, checker->state.writers[REGISTER_A0], REGISTER_A0) != NEXT_USE_READ) {
        report_scalar(checker, site, REGISTER_A0, "prints");
    }
    const Symbol *label = value > UINT16_MAX ? label_holding(checker, value) : NULL;
    if (label && label->value == value && label_behind(checker, value) &&
        holds_text(checker, label)) {
        report_string(checker, site, label, as);
    }
}
