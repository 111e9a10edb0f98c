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
             (MARK_UNUSABLE | MARK_SCALAR));
}

// An instruction that makes a plain number from at most two registers.
ALWAYS_INLINE bool compute(Checker *checker, const Decoded *decoded) {
    return has_good_operands(checker, decoded) &&
           mark_result(checker, decoded, decoded->registers.writes[0], 0);
}

ALWAYS_INLINE bool add_registers(Checker *checker, const Decoded *decoded) {
    Mark left = operand_mark(checker, decoded, decoded->instruction.rs);
    Mark right = operand_mark(checker, decoded, decoded->instruction.rt);
    return !((left | right) & MARK_UNUSABLE) && !(left && right) &&
           mark_result(checker, decoded, decoded->instruction.rd, left | right);
}

ALWAYS_INLINE bool subtract(Checker *checker, const Decoded *decoded) {
    Mark left = operand_mark(checker, decoded, decoded->instruction.rs);
    Mark right = operand_mark(checker, decoded, decoded->instruction.rt);
    return !((left | right) & MARK_UNUSABLE) &&
           mark_result(checker, decoded, decoded->instruction.rd, difference_mark(left, right));
}

// What complete_pointer gives for an upper half, if it has been asked about this address before.
ALWAYS_INLINE bool recall_pointer(const Checker *checker, const Decoded *decoded, Mark *mark) {
    uint32_t address = (mark_detail(*mark) << 16) + decoded->instruction.immediate;
    *mark = checker->known_addresses[address_slot(address)].mark;
    return checker->known_addresses[address_slot(address)].address == address;
}

// A counter that never had its first value stays as unset as it was.
ALWAYS_INLINE bool counts_on_from_unset(const Instruction *instruction, Mark mark) {
    return (mark & (MARK_UNUSABLE | MARK_SCALAR)) == MARK_UNSET &&
           instruction->operation != OP_ORI && instruction->rs == instruction->rt;
}

// This may be the second half of an la.
ALWAYS_INLINE bool add_immediate(Checker *checker, const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    Mark mark = operand_mark(checker, decoded, instruction->rs);
    if (UNLIKELY(mark & MARK_UNUSABLE)) {
        return counts_on_from_unset(instruction, mark) &&
               mark_result(checker, decoded, instruction->rt, mark);
    }
    return (mark_kind(mark) != POINTS_BY_UPPER_HALF || recall_pointer(checker, decoded, &mark)) &&
           mark_result(checker, decoded, instruction->rt, mark);
}

// One that reads and writes floating-point registers, Hi or Lo. Its operands may have that type.
ALWAYS_INLINE bool compute_elsewhere(Checker *checker, const Decoded *decoded, Mark type,
                                     Mark result) {
    CheckState *state = &checker->state;
    const uint8_t *reads = decoded->registers.reads;
    const uint8_t *writes = decoded->registers.writes;
    Mark operands = state->marks[reads[0]] | state->marks[reads[1]];
    if (type == HOLDS_DOUBLE) {
        operands |= state->marks[reads[2]] | state->marks[reads[3]];
    }
    if (operands & ~type) {
        return false;
    }
    state->marks[writes[0]] = state->marks[writes[1]] = result;
    state->writers[writes[0]] = state->writers[writes[1]] = decoded->instruction.address;
    if (type == 0) { // mul may write Hi and Lo as well.
        state->marks[writes[2]] = 0;
        state->writers[writes[2]] = decoded->instruction.address;
    }
    state->marks[REGISTER_ZERO] = 0;
    state->usage.written |= register_bit(writes[0]) | register_bit(writes[1]);
    return true;
}

ALWAYS_INLINE bool move_float(Checker *checker, const Decoded *decoded, Mark type) {
    const Mark *marks = checker->state.marks;
    const uint8_t *reads = decoded->registers.reads;
    Mark mark = marks[reads[0]];
    return (type == HOLDS_SINGLE || marks[reads[1]] == mark) &&
           compute_elsewhere(checker, decoded, type, mark);
}

ALWAYS_INLINE bool stays_inside(const Checker *checker, Mark pointer, Access bytes, bool is_store) {
    const CheckState *state = &checker->state;
    uint32_t end = bytes.address + bytes.size;
    if (bytes.address >= checker->shadow.fresh.stack.start) {
        return bytes.address >= state->stack_pointer && bytes.address < state->stack_top;
    }
    if (mark_kind(pointer) == POINTS_TO_DATA || mark_kind(pointer) == POINTS_TO_BUFFER) {
        const Symbol *label = symbol_of(checker, pointer);
        bool is_bounded = is_store && mark_kind(pointer) == POINTS_TO_BUFFER;
        return lies_within(bytes, label->value, is_bounded ? label->size : label->extent);
    }
    if (mark_kind(pointer) == POINTS_TO_BLOCK) {
        const HeapBlock *block = &checker->blocks.items[mark_detail(pointer)];
        return end <= block->start + block->size;
    }
    if (mark_kind(pointer) == POINTS_TO_ALLOCATION) {
        const Allocation *block = &checker->allocations.items[mark_detail(pointer)];
        return end <= block->start + block->size;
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
    if (mark_kind(pointer) == POINTS_BY_UPPER_HALF && !recall_pointer(checker, decoded, &pointer)) {
        return NULL;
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

ALWAYS_INLINE bool is_time_to_look(const Checker *checker) {
    return checker->machine->processor.instructions >= checker->state.loop.next_look;
}

// Whether look_closer has anything to do, other than for a loop that is being watched.
ALWAYS_INLINE bool deserves_a_look(const Checker *checker, const Step *step) {
    return is_time_to_look(checker) || flags_at(&checker->outline, step_address(step)) & IS_SUSPECT;
}

// ---- Choosing among them ----

// When the checker is alert, observe_alertly does this for every instruction.
ALWAYS_INLINE void look_unless_alert(Checker *checker, const Step *step) {
    if (UNLIKELY(deserves_a_look(checker, step)) && !checker->state.is_alert) {
        look_closer(checker, step);
    }
}

static __attribute__((noinline)) void follow_plainly(Checker *checker, const Step *step) {
    follow_instruction(checker, step);
    look_unless_alert(checker, step);
}

// Each is a function of its own, so that the simple ones need no stack frame.
#define SHORTCUT(name, is_common_case)                                                             \
    static void name(Checker *checker, const Step *step) {                                         \
        if (UNLIKELY(!(is_common_case))) {                                                         \
            follow_plainly(checker, step);                                                         \
        }                                                                                          \
    }

SHORTCUT(on_compute, compute(checker, step->decoded))
SHORTCUT(on_add_immediate, add_immediate(checker, step->decoded))
SHORTCUT(on_add, add_registers(checker, step->decoded))
SHORTCUT(on_subtract, subtract(checker, step->decoded))
SHORTCUT(on_upper, mark_result(checker, step->decoded, step->decoded->instruction.rt,
                               make_mark(POINTS_BY_UPPER_HALF,
                                         step->decoded->instruction.immediate & 0xffff)))
SHORTCUT(on_single, compute_elsewhere(checker, step->decoded, HOLDS_SINGLE, HOLDS_SINGLE))
SHORTCUT(on_double, compute_elsewhere(checker, step->decoded, HOLDS_DOUBLE, HOLDS_DOUBLE))
SHORTCUT(on_compare_single, compute_elsewhere(checker, step->decoded, HOLDS_SINGLE, 0))
SHORTCUT(on_compare_double, compute_elsewhere(checker, step->decoded, HOLDS_DOUBLE, 0))
SHORTCUT(on_move_single, move_float(checker, step->decoded, HOLDS_SINGLE))
SHORTCUT(on_move_double, move_float(checker, step->decoded, HOLDS_DOUBLE))
SHORTCUT(on_multiply, !checker->options.overflow && has_good_operands(checker, step->decoded) &&
                          step->decoded->registers.writes[0] != REGISTER_SP &&
                          compute_elsewhere(checker, step->decoded, 0, 0))
SHORTCUT(on_divide, step->rt != 0 && !checker->options.overflow &&
                        has_good_operands(checker, step->decoded) &&
                        compute_elsewhere(checker, step->decoded, 0, 0))
SHORTCUT(on_move_from_product, !checker->options.overflow && compute(checker, step->decoded))
SHORTCUT(on_load_word, load_word(checker, step))
SHORTCUT(on_load_part, load_part(checker, step))
SHORTCUT(on_store_word, store(checker, step, true))
SHORTCUT(on_store_part, store(checker, step, false))
SHORTCUT(on_branch, has_good_operands(checker, step->decoded) && !is_time_to_look(checker))
SHORTCUT(on_branch_if_different, has_good_operands(checker, step->decoded) &&
                                     !may_be_failed_guard(step) && !is_time_to_look(checker))
SHORTCUT(on_nop, true)

static void on_jump(Checker *checker, const Step *step) {
    if (UNLIKELY(range_contains(checker->allocators.range, step->decoded->instruction.immediate))) {
        follow_jump(checker, step);
    }
    look_unless_alert(checker, step);
}

static void on_call(Checker *checker, const Step *step) {
    const Instruction *jal = &step->decoded->instruction;
    bool has_slot = checker->machine->delay_slots;
    if (jal->immediate == jal->address + (has_slot ? 8 : 4)) {
        follow_jump(checker, step);
        return;
    }
    mark_result(checker, step->decoded, REGISTER_RA, 0);
    if (has_slot) {
        checker->state.transfer = (Transfer){TRANSFER_CALL, jal->address, jal->immediate, jal->rs};
    } else {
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
    [OP_ADDI] = on_add_immediate, [OP_ADDIU] = on_add_immediate, [OP_ORI] = on_add_immediate,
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
    [OP_BC1T] = on_branch, [OP_J] = on_jump, [OP_NOP] = on_nop,
    [OP_JAL] = on_call, [OP_JR] = on_jump_register,

    [OP_ADD_S] = on_single, [OP_SUB_S] = on_single, [OP_MUL_S] = on_single, [OP_DIV_S] = on_single,
    [OP_ADD_D] = on_double, [OP_SUB_D] = on_double, [OP_MUL_D] = on_double, [OP_DIV_D] = on_double,
    [OP_C_LT_S] = on_compare_single, [OP_C_LE_S] = on_compare_single, [OP_C_EQ_S] = on_compare_single,
    [OP_C_LT_D] = on_compare_double, [OP_C_LE_D] = on_compare_double, [OP_C_EQ_D] = on_compare_double,
    [OP_MOV_S] = on_move_single, [OP_MOV_D] = on_move_double};
// clang-format on

ALWAYS_INLINE void take_shortcut(Checker *checker, const Step *step) {
    if (UNLIKELY(step->outcome == OUTCOME_EXCEPTION)) {
        follow_plainly(checker, step);
    } else {
        checker->shortcuts[step->decoded->instruction.operation](checker, step);
    }
}

ALWAYS_INLINE void on_delay_slot(Checker *checker, const Step *step) {
    uint32_t jump = checker->state.transfer.site;
    if (step_address(step) != jump + 4 || step->outcome == OUTCOME_EXCEPTION) {
        checker->state.transfer.kind = TRANSFER_NONE;
    }
    take_shortcut(checker, step);
    if (step_address(step) == jump + 4 && checker->state.transfer.site == jump) {
        finish_transfer(checker);
    }
}

static __attribute__((noinline)) void observe_alertly(Checker *checker, const Step *step) {
    CheckState *state = &checker->state;
    bool was_alert = state->is_alert;
    if (state->transfer.kind != TRANSFER_NONE) {
        on_delay_slot(checker, step);
    } else {
        take_shortcut(checker, step);
    }
    if (was_alert && (state->loop.steps_left || deserves_a_look(checker, step))) {
        look_closer(checker, step);
    }
}

void observe_quickly(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    Checker *checker = (Checker *)observer;
    if (UNLIKELY(checker->state.transfer.kind | checker->state.is_alert)) {
        observe_alertly(checker, step);
    } else {
        take_shortcut(checker, step);
    }
}

// The interpreter calls this for a step that did not trap.
static void observe_untrapped(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    Checker *checker = (Checker *)observer;
    if (UNLIKELY(checker->state.transfer.kind | checker->state.is_alert)) {
        observe_alertly(checker, step);
    } else {
        checker->shortcuts[step->decoded->instruction.operation](checker, step);
    }
}

void choose_shortcuts(Checker *checker) {
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++) {
        checker->shortcuts[operation] =
            SHORTCUTS[operation] ? SHORTCUTS[operation] : follow_plainly;
    }
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        checker->handlers[class] = observe_untrapped;
    }
    checker->observer = (Observer){.after_step = observe_quickly, .after_class = checker->handlers};
}
