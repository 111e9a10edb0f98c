// Follows values through the vector unit. A vector has one mark, and counts as unset only if all of
// it is: a program may well fill just the lanes that it goes on to use.

#include "check/checker.h"

// Each lane of the result depends on that lane of every operand.
static bool is_arithmetic(Operation operation) {
    return operation >= OP_ADDV_B && operation <= OP_DPADD_S_D;
}

// `xor.v $w1, $w2, $w2` and its like give the same result whatever the register holds.
static bool cancels_out(const Instruction *instruction) {
    Operation operation = instruction->operation;
    return instruction->rt == instruction->rd &&
           (operation == OP_XOR_V || (operation >= OP_SUBV_B && operation <= OP_SUBV_D) ||
            (operation >= OP_CEQ_B && operation <= OP_CLT_S_D));
}

void follow_vector_result(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    check_not_clobbered(checker, instruction->address, step->decoded->registers.reads);
    Mark origin = 0;
    bool has_set_operand = false;
    for (const uint8_t *number = step->decoded->registers.reads; *number; number++) {
        Mark mark = checker->state.marks[*number];
        if ((mark & MARK_UNSET) == MARK_UNSET) {
            origin = merge_origins(origin, mark);
        } else {
            has_set_operand = true;
        }
    }
    // $zero, which is always set, is not among the reads.
    has_set_operand |= operation_has_operand(instruction->operation, OPERAND_VECTOR_RS) &&
                       instruction->rd == REGISTER_ZERO;
    bool is_set = !origin || cancels_out(instruction) ||
                  (has_set_operand && !is_arithmetic(instruction->operation));
    write_results(checker, step, is_set ? 0 : with_unset_bytes(origin, MARK_UNSET));
}

Mark read_vector(Checker *checker, Access bytes) {
    Mark mark = 0;
    for (uint32_t i = 0; i < bytes.size; i++) {
        mark = shadow_read(&checker->shadow, (Access){bytes.address + i, 1});
        if (!(mark & MARK_UNSET)) {
            return 0;
        }
    }
    return with_unset_bytes(mark, MARK_UNSET);
}

void write_vector(Checker *checker, Access bytes, Mark mark) {
    for (uint32_t i = 0; i < bytes.size; i++) {
        shadow_write(&checker->shadow, (Access){bytes.address + i, 1},
                     with_unset_bytes(mark, mark & 1));
    }
}
