// The rules of the checker, for every instruction. Start reading here.
//
// Beside each register and each word of memory the checker keeps a shadow value, which we call its
// mark (marks.h). When an instruction moves or computes a value, the checker does the same with the
// marks. When an instruction depends on a value, the checker looks at its mark:
//
//     main: addiu $sp, $sp, -4    the new word on the stack is unset
//           lw    $t0, 0($sp)     so $t0 is unset; a copy is not yet a mistake      (accesses.c)
//           addiu $t1, $t0, 1     so $t1 is unset too                               (values.c)
//           bnez  $t1, main       a decision by an unset value: this is a finding (uninitialized.c)
//
// Valgrind's Memcheck finds unset values in the same way. Marks also say which buffer a pointer
// points to (bounds.c), which type a number has (float_types.c), and which registers a call has
// overwritten (calls.c). Mistakes in the flow of control need no marks: see outline.c and loops.c.
//
// shortcuts.c does the common cases more quickly. It adds no rule, and a test compares the two.

#include "check/checker.h"

// `xor $t0, $t0, $t0` and its like give the same result whatever the register holds.
static bool ignores_operands(const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_XOR:
    case OP_SUB:
    case OP_SUBU:
    case OP_SLT:
    case OP_SLTU:
    case OP_BEQ:
    case OP_BNE:
        return instruction->rs == instruction->rt;
    case OP_AND:
    case OP_MUL:
        return instruction->rs == REGISTER_ZERO || instruction->rt == REGISTER_ZERO;
    case OP_ANDI:
        return instruction->immediate == 0;
    default:
        return false;
    }
}

// An instruction that raised an exception changed nothing, but what it read may be why.
void check_failed_step(Checker *checker, const Step *step) {
    const Decoded *decoded = step->decoded;
    if (decoded->instruction.operation == OP_SYSCALL) {
        check_syscall_arguments(checker, step_address(step));
    } else if (decoded->class == CLASS_LOAD || decoded->class == CLASS_STORE) {
        check_access(checker, step);
    } else {
        check_not_clobbered(checker, step_address(step), decoded->registers.reads);
        check_set(checker, step_address(step), decoded->registers.reads, "fails on");
    }
}

void follow_instruction(Checker *checker, const Step *step) {
    const Decoded *decoded = step->decoded;
    if (step->outcome == OUTCOME_EXCEPTION) {
        check_failed_step(checker, step);
    } else if (step->outcome == OUTCOME_SYSCALL) {
        follow_syscall(checker, step_address(step));
    } else if (ignores_operands(&decoded->instruction)) {
        write_results(checker, step, 0);
    } else if (decoded->class == CLASS_LOAD || decoded->class == CLASS_STORE) {
        follow_access(checker, step);
    } else if (decoded->class == CLASS_BRANCH || decoded->class == CLASS_JUMP) {
        follow_jump(checker, step);
    } else if (decoded->registers.writes[0] >= REGISTER_W0) {
        follow_vector_result(checker, step);
    } else {
        follow_computation(checker, step);
    }
}

// A call or return takes effect after its delay slot. If a trap or an interrupt comes instead of
// the slot, the jump will run again later, so it does not count now.
static void follow_delay_slot(Checker *checker, const Step *step) {
    Transfer *transfer = &checker->state.transfer;
    uint32_t jump = transfer->site;
    bool is_slot = step_address(step) == jump + 4;
    if (!is_slot || step->outcome == OUTCOME_EXCEPTION) {
        transfer->kind = TRANSFER_NONE;
    }
    follow_instruction(checker, step);
    if (is_slot && transfer->site == jump) {
        finish_transfer(checker);
    }
}

void look_closer(Checker *checker, const Step *step) {
    if (flags_at(&checker->outline, step_address(step)) & IS_SUSPECT) {
        follow_suspect(checker, step);
    }
    watch_loops(checker, step);
}

void observe_plainly(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    Checker *checker = (Checker *)observer;
    if (checker->state.transfer.kind == TRANSFER_NONE) {
        follow_instruction(checker, step);
    } else {
        follow_delay_slot(checker, step);
    }
    look_closer(checker, step);
}
