// Follows values through arithmetic. To compute with an unset value is not a mistake in itself. The
// bytes of the result that depend on it are unset too, until something is decided by them. With ??
// for an unset byte, and $t0 = ?? ?? ?? 41:
//
//     andi $t1, $t0, 0xff    00 00 00 41    a known 0 settles a bit, so $t1 is set
//     sll  $t2, $t0, 8       ?? ?? 41 00    the unset bytes move with the shift
//     addu $t3, $t2, $t1     ?? ?? 41 41    a carry goes only upwards

#include "check/checker.h"

void write_register(Checker *checker, Register number, Mark mark, uint32_t writer) {
    CheckState *state = &checker->state;
    if (number != REGISTER_ZERO) {
        state->marks[number] = mark & ~(Mark)MARK_CLOBBERED;
        state->writers[number] = writer;
        state->usage.written |= register_bit(number);
    }
    if (number == REGISTER_SP) {
        move_stack_pointer(checker, writer);
    }
}

void write_results(Checker *checker, const Step *step, Mark mark) {
    for (const uint8_t *written = step->decoded->registers.writes; *written; written++) {
        write_register(checker, *written, mark, step_address(step));
    }
}

// ---- Which bytes are unset ----

static uint32_t unset_bits(Mark mark) {
    return (mark & 1 ? 0xffU : 0) | (mark & 2 ? 0xff00U : 0) | (mark & 4 ? 0xff0000U : 0) |
           (mark & 8 ? 0xff000000U : 0);
}

static unsigned bytes_with_any(uint32_t bits) {
    return (bits & 0xff ? 1 : 0) | (bits & 0xff00 ? 2 : 0) | (bits & 0xff0000 ? 4 : 0) |
           (bits & 0xff000000 ? 8 : 0);
}

// Marks are kept by byte, so a bit field that is set must count for all of its bytes.
static uint32_t whole_bytes(uint32_t bits) {
    return unset_bits(bytes_with_any(bits));
}

typedef struct {
    uint32_t value, unset;
} Bits;

// A known 0 settles a bit of an `and`. Compilers clear a bit field with a mask that is mostly ones.
static uint32_t unset_after_and(const Checker *checker, Bits left, Bits right) {
    uint32_t settled = (~left.value & ~left.unset) | (~right.value & ~right.unset);
    bool clears_field = checker->is_compiled && __builtin_popcount(settled) <= 16;
    return (left.unset | right.unset) & ~(clears_field ? whole_bytes(settled) : settled);
}

static Bits inverted(Bits bits) {
    return (Bits){~bits.value, bits.unset};
}

static uint32_t unset_after_shift(Operation operation, uint32_t unset, unsigned amount) {
    switch (operation) {
    case OP_SLL:
    case OP_SLLV:
        return unset << amount;
    case OP_SRL:
    case OP_SRLV:
        return unset >> amount;
    case OP_SRA:
    case OP_SRAV:
        return (int32_t)unset >> amount;
    default:
        return unset >> amount | unset << (32 - amount) % 32;
    }
}

static uint32_t low_bits(unsigned count) {
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

// The bits of the result that depend on unset bits, given that some operand has those.
static uint32_t unset_result(const Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    Bits rs = {step->rs, unset_bits(checker->state.marks[instruction->rs])};
    Bits rt = {step->rt, unset_bits(checker->state.marks[instruction->rt])};
    Bits immediate = {instruction->immediate, 0};
    uint32_t either = rs.unset | rt.unset;
    switch (instruction->operation) {
    case OP_AND:
        return unset_after_and(checker, rs, rt);
    case OP_ANDI:
        return unset_after_and(checker, rs, immediate);
    case OP_OR:
    case OP_NOR:
        return unset_after_and(checker, inverted(rs), inverted(rt));
    case OP_ORI:
        return unset_after_and(checker, inverted(rs), inverted(immediate));
    case OP_XOR:
        return either;
    case OP_XORI:
        return rs.unset;
    case OP_ADD: // A carry goes only upwards.
    case OP_ADDU:
    case OP_SUB:
    case OP_SUBU:
        return either | -either;
    case OP_ADDI:
    case OP_ADDIU:
        return rs.unset | -rs.unset;
    case OP_SLL:
    case OP_SRL:
    case OP_SRA:
    case OP_ROTR:
        return unset_after_shift(instruction->operation, rt.unset, instruction->sa);
    case OP_SLLV:
    case OP_SRLV:
    case OP_SRAV:
    case OP_ROTRV:
        return rs.unset & 31 ? UINT32_MAX
                             : unset_after_shift(instruction->operation, rt.unset, rs.value % 32);
    case OP_SEB:
        return sign_extend(rt.unset, 8);
    case OP_SEH:
        return sign_extend(rt.unset, 16);
    case OP_WSBH:
        return (rt.unset & 0x00ff00ff) << 8 | (rt.unset >> 8 & 0x00ff00ff);
    case OP_EXT:
        return rs.unset >> instruction->sa & low_bits(instruction->rd + 1);
    case OP_INS: {
        uint32_t field = low_bits(instruction->rd + 1) & ~low_bits(instruction->sa);
        return (rt.unset & ~whole_bytes(field)) | (rs.unset << instruction->sa & field);
    }
    default:
        return UINT32_MAX;
    }
}

// ---- Results ----

// Where the unset operands began, or 0 if there are none.
static Mark unset_operands(const Checker *checker, const uint8_t *reads) {
    Mark merged = 0;
    for (; *reads; reads++) {
        Mark mark = checker->state.marks[*reads];
        if (mark & MARK_UNSET) {
            merged = merge_origins(merged, mark);
        }
    }
    return merged;
}

// What a result points to, or which type it has.
static Mark known_result(Checker *checker, const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    Mark left = checker->state.marks[instruction->rs] & ~(Mark)MARK_CLOBBERED;
    Mark right = checker->state.marks[instruction->rt] & ~(Mark)MARK_CLOBBERED;
    switch (instruction->operation) {
    case OP_LUI:
        return make_mark(POINTS_BY_UPPER_HALF, instruction->immediate & 0xffff);
    case OP_ADDI:
    case OP_ADDIU:
    case OP_ORI:
        return complete_pointer(checker, left, instruction->immediate);
    case OP_ADD:
    case OP_ADDU:
    case OP_OR:
        return sum_mark(left, right);
    case OP_SUB:
    case OP_SUBU:
        return difference_mark(left, right);
    default:
        return float_result(checker, decoded);
    }
}

// Whether a conditional move moved. False for any other instruction too.
static bool is_conditional_move(const Checker *checker, const Step *step, bool *moved) {
    bool condition = register_value(checker, REGISTER_FCC0 + step->decoded->instruction.rt / 4);
    switch (step->decoded->instruction.operation) {
    case OP_MOVZ:
    case OP_MOVZ_S:
    case OP_MOVZ_D:
        *moved = step->rt == 0;
        return true;
    case OP_MOVN:
    case OP_MOVN_S:
    case OP_MOVN_D:
        *moved = step->rt != 0;
        return true;
    case OP_MOVF:
    case OP_MOVF_S:
    case OP_MOVF_D:
        *moved = !condition;
        return true;
    case OP_MOVT:
    case OP_MOVT_S:
    case OP_MOVT_D:
        *moved = condition;
        return true;
    default:
        return false;
    }
}

static void follow_conditional_move(Checker *checker, const Step *step, bool moved) {
    const Instruction *instruction = &step->decoded->instruction;
    const uint8_t *writes = step->decoded->registers.writes;
    const Mark *marks = checker->state.marks;
    Register source = writes[0] < REGISTER_F0 ? instruction->rs : REGISTER_F0 + instruction->rd;
    Register tested = operation_has_operand(instruction->operation, OPERAND_CC_TESTED)
                          ? REGISTER_FCC0 + instruction->rt / 4
                          : instruction->rt;
    uint8_t used[] = {tested ? tested : source, moved ? source : 0, 0};
    check_not_clobbered(checker, instruction->address, used);
    if (marks[tested] & MARK_UNSET) {
        write_results(checker, step, with_unset_bytes(marks[tested], MARK_UNSET));
        return;
    }
    for (unsigned i = 0; moved && writes[i]; i++) {
        write_register(checker, writes[i], marks[source + i], instruction->address);
    }
}

// These copy each register that they read to the one in the same place among those they write.
static bool is_plain_move(const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_MOV_S:
    case OP_MOV_D:
    case OP_MFC1:
    case OP_MTC1:
        return true;
    case OP_ADDU:
    case OP_OR:
        return instruction->rs == REGISTER_ZERO || instruction->rt == REGISTER_ZERO;
    default:
        return false;
    }
}

static bool is_trap(Operation operation) {
    return operation >= OP_TEQ && operation <= OP_TLTIU;
}

static void follow_move(Checker *checker, const Step *step) {
    const Instruction *move = &step->decoded->instruction;
    const RegisterUse *use = &step->decoded->registers;
    for (unsigned i = 0; use->writes[i]; i++) {
        Mark mark = checker->state.marks[use->reads[i]];
        if (move->operation == OP_MTC1) {
            mark = mark_float_bits(mark, step->rt);
        } else if (move->operation == OP_MFC1 && !(mark & MARK_UNSET)) {
            mark = 0; // The program wants the bits.
        } else if (is_move(step->decoded) && mark == never_set_register(use->reads[i]) &&
                   !checker->state.unset_copies[use->reads[i]]) {
            checker->state.unset_copies[use->reads[i]] = move->address;
        }
        write_register(checker, use->writes[i], mark, move->address);
    }
}

void follow_computation(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    const RegisterUse *use = &step->decoded->registers;
    bool moved = false;
    if (is_conditional_move(checker, step, &moved)) {
        follow_conditional_move(checker, step, moved);
        return;
    }
    uint8_t inserted[] = {instruction->rs, 0};
    check_not_clobbered(checker, instruction->address,
                        instruction->operation == OP_INS ? inserted : use->reads);
    if (is_plain_move(instruction)) {
        follow_move(checker, step);
        return;
    }
    check_address_operands(checker, step);
    check_float_operands(checker, step->decoded);
    if (is_trap(instruction->operation)) {
        check_decision(checker, step);
    } else if (instruction->operation == OP_CTC1) {
        memset(checker->state.marks + REGISTER_FCC0, 0, 8 * sizeof(Mark));
    } else if (step->decoded->class == CLASS_DIVIDE) {
        check_division(checker, step);
    }
    if (checker->options.overflow) {
        check_product(checker, step);
    }
    Mark origin = unset_operands(checker, use->reads);
    write_results(checker, step,
                  origin ? with_unset_bytes(origin, bytes_with_any(unset_result(checker, step)))
                         : known_result(checker, step->decoded));
}

// ---- Decisions ----

void check_decision(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    const uint8_t *reads = step->decoded->registers.reads;
    uint32_t unset = unset_bits(checker->state.marks[instruction->rs]);
    check_address_operands(checker, step);
    switch (instruction->operation) {
    case OP_BEQ: // Two values are known to differ if the bytes that are set do.
    case OP_BNE:
    case OP_BEQL:
    case OP_BNEL:
        unset |= unset_bits(checker->state.marks[instruction->rt]);
        if ((step->rs ^ step->rt) & ~unset) {
            return;
        }
        break;
    case OP_BLTZ:
    case OP_BGEZ:
        if ((int32_t)unset >= 0) {
            return;
        }
        break;
    default:
        break;
    }
    check_set(checker, instruction->address, reads,
              step->decoded->class == CLASS_JUMP     ? "jumps to the address in"
              : step->decoded->class == CLASS_BRANCH ? "branches on"
                                                     : "tests");
}
