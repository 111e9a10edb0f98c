// Quick ways to do what step.c says, for speed alone.
//
// Nearly every instruction reads only values that are in order, and needs no more than a mark on
// its result. For `addu $t2, $t0, $t1` that is two loads, a test and three stores. Whatever is out
// of the ordinary goes to follow_instruction. tests/check/test_shortcuts.c runs programs with and
// without this file, and compares all that the checker knows after each instruction.

#include "check/checker.h"

// ---- The stack ----

// What move_stack_pointer does for a push, or for a pop within one page that no snapshot shares.
static __attribute__((noinline)) void move_stack_quickly(Checker *checker, const Decoded *decoded) {
    uint32_t before = checker->state.stack_pointer;
    uint32_t after = register_value(checker, REGISTER_SP);
    Range stack = checker->shadow.fresh.stack;
    if (decoded->class == CLASS_ALU && is_frame_register(decoded->registers.reads[0]) &&
        after <= stack.end) {
        if (after <= before) {
            checker->state.stack_pointer = after;
            return;
        }
        ShadowPage *page = shadow_find(&checker->shadow, before);
        if (before >= stack.start && page && page->owners == 1 &&
            page->number == (after - 1) >> PAGE_BITS) {
            checker->state.stack_pointer = after;
            Mark *word = page_word(page, before);
            for (uint32_t count = after / 4 - before / 4; count > 0; count--) {
                *word++ = MARK_UNSET;
            }
            return;
        }
    }
    move_stack_pointer(checker, decoded->instruction.address);
}

// ---- The common cases. Each returns false, having changed nothing, if it is not one. ----

// $at is in order straight after it is written.
ALWAYS_INLINE bool is_in_order(const Checker *checker, const Decoded *decoded, Register number) {
    return number != REGISTER_AT ||
           checker->state.writers[REGISTER_AT] + 4 == decoded->instruction.address;
}

ALWAYS_INLINE Mark operand_mark(const Checker *checker, const Decoded *decoded, Register number) {
    return LIKELY(is_in_order(checker, decoded, number)) ? checker->state.marks[number]
                                                         : MARK_CLOBBERED;
}

// For a general register.
ALWAYS_INLINE bool mark_result(Checker *checker, const Decoded *decoded, Register number,
                               Mark mark) {
    CheckState *state = &checker->state;
    state->marks[number] = mark;
    state->marks[REGISTER_ZERO] = 0;
    state->writers[number] = decoded->instruction.address;
    state->usage.written |= 1ULL << number;
    if (UNLIKELY(number == REGISTER_SP)) {
        move_stack_quickly(checker, decoded);
    }
    return true;
}

ALWAYS_INLINE bool has_good_operands(const Checker *checker, const Decoded *decoded) {
    const uint8_t *reads = decoded->registers.reads;
    return !((operand_mark(checker, decoded, reads[0]) | operand_mark(checker, decoded, reads[1])) &
             MARK_UNUSABLE);
}

// An instruction that makes a plain number from at most two registers.
ALWAYS_INLINE bool compute(Checker *checker, const Decoded *decoded) {
    return has_good_operands(checker, decoded) &&
           mark_result(checker, decoded, decoded->registers.writes[0], 0);
}

// A pointer, plus or minus a number, points to the same thing.
ALWAYS_INLINE bool add_immediate(Checker *checker, const Decoded *decoded) {
    Mark mark = operand_mark(checker, decoded, decoded->instruction.rs);
    return !(mark & MARK_UNUSABLE) && mark_kind(mark) != POINTS_BY_UPPER_HALF &&
           mark_result(checker, decoded, decoded->instruction.rt, mark);
}

ALWAYS_INLINE bool add_registers(Checker *checker, const Decoded *decoded) {
    Mark left = operand_mark(checker, decoded, decoded->instruction.rs);
    Mark right = operand_mark(checker, decoded, decoded->instruction.rt);
    return !((left | right) & MARK_UNUSABLE) && !(left && right) &&
           mark_result(checker, decoded, decoded->instruction.rd, left | right);
}

// The second half of an la.
ALWAYS_INLINE bool finish_address(Checker *checker, const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    Mark mark = operand_mark(checker, decoded, instruction->rs);
    return !(mark & MARK_UNUSABLE) &&
           mark_result(checker, decoded, instruction->rt,
                       complete_pointer(checker, mark, instruction->immediate));
}

// One that reads and writes floating-point registers, Hi or Lo.
ALWAYS_INLINE bool compute_elsewhere(Checker *checker, const Decoded *decoded) {
    CheckState *state = &checker->state;
    const uint8_t *reads = decoded->registers.reads;
    const uint8_t *writes = decoded->registers.writes;
    if ((state->marks[reads[0]] | state->marks[reads[1]] | state->marks[reads[2]] |
         state->marks[reads[3]] | reads[4]) != 0) {
        return false;
    }
    state->marks[writes[0]] = state->marks[writes[1]] = state->marks[writes[2]] = 0;
    state->writers[writes[0]] = state->writers[writes[1]] = state->writers[writes[2]] =
        decoded->instruction.address;
    state->usage.written |= register_bit(writes[0]) | register_bit(writes[1]);
    return true;
}

ALWAYS_INLINE bool stays_inside(const Checker *checker, Mark pointer, Access bytes, bool is_store) {
    const CheckState *state = &checker->state;
    uint32_t end = bytes.address + bytes.size;
    if (bytes.address >= checker->shadow.fresh.stack.start) {
        return bytes.address >= state->stack_pointer && bytes.address < state->stack_top;
    }
    if (mark_kind(pointer) == POINTS_TO_BLOCK) {
        const HeapBlock *block = &checker->blocks.items[mark_detail(pointer)];
        return end <= block->start + block->size;
    }
    if (is_store && mark_kind(pointer) == POINTS_TO_BUFFER) {
        const Symbol *buffer = &checker->image->symbols.items[mark_detail(pointer)];
        return end <= buffer->value + buffer->size;
    }
    return end - 1 - state->heap_limit >= HEAP_MARGIN;
}

// The mark of the word that a load or store reaches, or NULL if anything is out of the ordinary.
ALWAYS_INLINE Mark *accessed_word(Checker *checker, const Step *step, bool is_store) {
    const Decoded *decoded = step->decoded;
    Mark pointer = operand_mark(checker, decoded, decoded->instruction.rs);
    Access bytes = {step->rs + decoded->instruction.immediate, decoded->bytes};
    ShadowPage *page = shadow_find(&checker->shadow, bytes.address);
    if (pointer & MARK_UNUSABLE || !page || (is_store && page->owners > 1)) {
        return NULL;
    }
    if (is_store && mark_kind(pointer) == POINTS_BY_UPPER_HALF) {
        pointer = complete_pointer(checker, pointer, decoded->instruction.immediate);
    }
    return stays_inside(checker, pointer, bytes, is_store) ? page_word(page, bytes.address) : NULL;
}

// A register that is saved before it is ever set comes back as it went.
ALWAYS_INLINE bool load_word(Checker *checker, const Step *step) {
    const Mark *word = accessed_word(checker, step, false);
    return word &&
           (!(*word & MARK_UNSET) ||
            (*word & (MARK_UNSET | MARK_KIND)) == (MARK_UNSET | BEGAN_IN_REGISTERS)) &&
           mark_result(checker, step->decoded, step->decoded->instruction.rt, *word);
}

ALWAYS_INLINE bool load_part(Checker *checker, const Step *step) {
    const Mark *word = accessed_word(checker, step, false);
    return word && !(*word & MARK_UNSET) &&
           mark_result(checker, step->decoded, step->decoded->instruction.rt, 0);
}

ALWAYS_INLINE bool store(Checker *checker, const Step *step, bool is_whole_word) {
    Register number = step->decoded->instruction.rt;
    Mark value = number == REGISTER_AT ? MARK_CLOBBERED : checker->state.marks[number];
    Mark *word = accessed_word(checker, step, true);
    if (!word || (is_whole_word ? value & MARK_CLOBBERED : (value | *word) & MARK_UNUSABLE)) {
        return false;
    }
    *word = is_whole_word ? value : 0;
    return true;
}

// The guard of a three-operand div is a bne over a break, which is not taken if the divisor is 0.
ALWAYS_INLINE bool may_be_failed_guard(const Step *step) {
    return step->outcome == OUTCOME_NOT_TAKEN &&
           step->decoded->instruction.immediate - step_address(step) <= 12;
}

// ---- Choosing among them ----

typedef void Shortcut(Checker *checker, const Step *step);

// Each is a function of its own, so that the simple ones need no stack frame.
#define SHORTCUT(name, is_common_case)                                                             \
    static void name(Checker *checker, const Step *step) {                                         \
        if (UNLIKELY(!(is_common_case))) {                                                         \
            follow_instruction(checker, step);                                                     \
        }                                                                                          \
    }

SHORTCUT(on_compute, compute(checker, step->decoded))
SHORTCUT(on_add_immediate, add_immediate(checker, step->decoded))
SHORTCUT(on_or_immediate, finish_address(checker, step->decoded))
SHORTCUT(on_add, add_registers(checker, step->decoded))
SHORTCUT(on_subtract, !checker->state.marks[step->decoded->instruction.rt] &&
                          add_registers(checker, step->decoded))
SHORTCUT(on_upper, mark_result(checker, step->decoded, step->decoded->instruction.rt,
                               make_mark(POINTS_BY_UPPER_HALF,
                                         step->decoded->instruction.immediate & 0xffff)))
SHORTCUT(on_float, compute_elsewhere(checker, step->decoded))
SHORTCUT(on_multiply, !checker->options.overflow && has_good_operands(checker, step->decoded) &&
                          step->decoded->registers.writes[0] != REGISTER_SP &&
                          compute_elsewhere(checker, step->decoded))
SHORTCUT(on_divide, step->rt != 0 && !checker->options.overflow &&
                        has_good_operands(checker, step->decoded) &&
                        compute_elsewhere(checker, step->decoded))
SHORTCUT(on_move_from_product, !checker->options.overflow && compute(checker, step->decoded))
SHORTCUT(on_load_word, load_word(checker, step))
SHORTCUT(on_load_part, load_part(checker, step))
SHORTCUT(on_store_word, store(checker, step, true))
SHORTCUT(on_store_part, store(checker, step, false))
SHORTCUT(on_branch, has_good_operands(checker, step->decoded))
SHORTCUT(on_branch_if_different,
         has_good_operands(checker, step->decoded) && !may_be_failed_guard(step))

static void on_call(Checker *checker, const Step *step) {
    const Instruction *jal = &step->decoded->instruction;
    if (checker->machine->delay_slots || jal->immediate == jal->address + 4) {
        follow_jump(checker, step);
    } else {
        mark_result(checker, step->decoded, REGISTER_RA, 0);
        enter_procedure(checker, jal->address, jal->immediate, jal->address + 4);
    }
}

static void on_jump_register(Checker *checker, const Step *step) {
    const Instruction *jr = &step->decoded->instruction;
    if (jr->rs != REGISTER_RA || checker->state.marks[REGISTER_RA] & MARK_UNUSABLE) {
        follow_jump(checker, step);
        return;
    }
    checker->state.transfer = (Transfer){TRANSFER_RETURN, jr->address, step->rs, REGISTER_RA};
    if (!checker->machine->delay_slots) {
        finish_transfer(checker);
    }
}

// clang-format off
static Shortcut *const SHORTCUTS[OPERATION_COUNT] = {
    [OP_ADDI] = on_add_immediate, [OP_ADDIU] = on_add_immediate, [OP_ORI] = on_or_immediate,
    [OP_ADD] = on_add, [OP_ADDU] = on_add, [OP_OR] = on_add,
    [OP_SUB] = on_subtract, [OP_SUBU] = on_subtract, [OP_LUI] = on_upper,

    [OP_AND] = on_compute, [OP_XOR] = on_compute, [OP_NOR] = on_compute, [OP_ANDI] = on_compute,
    [OP_XORI] = on_compute, [OP_SLT] = on_compute, [OP_SLTU] = on_compute, [OP_SLTI] = on_compute,
    [OP_SLTIU] = on_compute, [OP_SLL] = on_compute, [OP_SRL] = on_compute, [OP_SRA] = on_compute,
    [OP_SLLV] = on_compute, [OP_SRLV] = on_compute, [OP_SRAV] = on_compute, [OP_ROTR] = on_compute,
    [OP_SEB] = on_compute, [OP_SEH] = on_compute, [OP_EXT] = on_compute, [OP_INS] = on_compute,

    [OP_MUL] = on_multiply, [OP_MULT] = on_multiply, [OP_MULTU] = on_multiply,
    [OP_DIV] = on_divide, [OP_DIVU] = on_divide,
    [OP_MFHI] = on_move_from_product, [OP_MFLO] = on_move_from_product,

    [OP_LW] = on_load_word, [OP_LH] = on_load_part, [OP_LHU] = on_load_part,
    [OP_LB] = on_load_part, [OP_LBU] = on_load_part,
    [OP_SW] = on_store_word, [OP_SH] = on_store_part, [OP_SB] = on_store_part,

    [OP_BEQ] = on_branch, [OP_BNE] = on_branch_if_different, [OP_BLEZ] = on_branch,
    [OP_BGTZ] = on_branch, [OP_BLTZ] = on_branch, [OP_BGEZ] = on_branch, [OP_BC1F] = on_branch,
    [OP_BC1T] = on_branch, [OP_J] = on_branch, [OP_NOP] = on_branch,
    [OP_JAL] = on_call, [OP_JR] = on_jump_register,

    [OP_ADD_S] = on_float, [OP_ADD_D] = on_float, [OP_SUB_S] = on_float, [OP_SUB_D] = on_float,
    [OP_MUL_S] = on_float, [OP_MUL_D] = on_float, [OP_DIV_S] = on_float, [OP_DIV_D] = on_float,
    [OP_MOV_S] = on_float, [OP_MOV_D] = on_float, [OP_C_LT_S] = on_float, [OP_C_LT_D] = on_float,
    [OP_C_LE_S] = on_float, [OP_C_LE_D] = on_float, [OP_C_EQ_S] = on_float, [OP_C_EQ_D] = on_float};
// clang-format on

ALWAYS_INLINE void take_shortcut(Checker *checker, const Step *step) {
    Shortcut *shortcut = SHORTCUTS[step->decoded->instruction.operation];
    if (UNLIKELY(!shortcut || step->outcome == OUTCOME_EXCEPTION)) {
        shortcut = follow_instruction;
    }
    shortcut(checker, step);
}

static __attribute__((noinline)) void on_delay_slot(Checker *checker, const Step *step) {
    uint32_t jump = checker->state.transfer.site;
    if (step_address(step) != jump + 4 || step->outcome == OUTCOME_EXCEPTION) {
        observe_plainly(&checker->observer, checker->machine, step);
        return;
    }
    take_shortcut(checker, step);
    if (checker->state.transfer.site == jump) {
        finish_transfer(checker);
    }
}

void observe_quickly(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    Checker *checker = (Checker *)observer;
    if (UNLIKELY(checker->state.transfer.kind != TRANSFER_NONE)) {
        on_delay_slot(checker, step);
    } else {
        take_shortcut(checker, step);
    }
}
