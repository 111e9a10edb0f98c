// Branches, jumps, calls and returns.
//
// A delay slot runs before its branch has had any effect. So if the slot has to leave, the
// interpreter simply starts again from the branch. Here the slot changes what the branch tests:
//
//     bnez  $t0, loop     mov [spare], ebx    keep the old $t0
//     addiu $t0, $t0, 1   add ebx, 1          the slot
//                         cmp [spare], 0
//                         jne loop            the branch
//
// A guest call is also a host `call`, and `jr $ra` a host `ret`, which the host predicts well. A
// program may change $ra, so the code after each call checks where the guest meant to go.

#include "translate/compiler.h"

typedef enum {
    UNKNOWN,
    COMPARES_REGISTERS,
    COMPARES_WITH_ZERO,
    TESTS_CONDITION,
    JUMPS,
    CALLS,
    JUMPS_TO_REGISTER,
    CALLS_REGISTER
} BranchKind;

typedef struct {
    uint8_t kind;      // A BranchKind.
    uint8_t condition; // The Condition on which it is taken.
    bool is_likely;
} BranchForm;

static const BranchForm FORMS[OPERATION_COUNT] = {
    [OP_BEQ] = {COMPARES_REGISTERS, IF_EQUAL, false},
    [OP_BNE] = {COMPARES_REGISTERS, IF_NOT_EQUAL, false},
    [OP_BLEZ] = {COMPARES_WITH_ZERO, IF_NOT_GREATER, false},
    [OP_BGTZ] = {COMPARES_WITH_ZERO, IF_GREATER, false},
    [OP_BLTZ] = {COMPARES_WITH_ZERO, IF_LESS, false},
    [OP_BGEZ] = {COMPARES_WITH_ZERO, IF_NOT_LESS, false},
    [OP_BC1F] = {TESTS_CONDITION, IF_EQUAL, false},
    [OP_BC1T] = {TESTS_CONDITION, IF_NOT_EQUAL, false},
    [OP_BEQL] = {COMPARES_REGISTERS, IF_EQUAL, true},
    [OP_BNEL] = {COMPARES_REGISTERS, IF_NOT_EQUAL, true},
    [OP_BLEZL] = {COMPARES_WITH_ZERO, IF_NOT_GREATER, true},
    [OP_BGTZL] = {COMPARES_WITH_ZERO, IF_GREATER, true},
    [OP_BLTZL] = {COMPARES_WITH_ZERO, IF_LESS, true},
    [OP_BGEZL] = {COMPARES_WITH_ZERO, IF_NOT_LESS, true},
    [OP_BC1FL] = {TESTS_CONDITION, IF_EQUAL, true},
    [OP_BC1TL] = {TESTS_CONDITION, IF_NOT_EQUAL, true},
    [OP_J] = {JUMPS, ALWAYS, false},
    [OP_JAL] = {CALLS, ALWAYS, false},
    [OP_JR] = {JUMPS_TO_REGISTER, ALWAYS, false},
    [OP_JR_HB] = {JUMPS_TO_REGISTER, ALWAYS, false},
    [OP_JALR] = {CALLS_REGISTER, ALWAYS, false},
    [OP_JALR_HB] = {CALLS_REGISTER, ALWAYS, false},
};

static BranchForm form_of(const Instruction *instruction) {
    Operation operation = instruction->operation;
    if (instruction->rs == REGISTER_ZERO) {
        if (operation == OP_BGEZ || (operation == OP_BEQ && instruction->rt == REGISTER_ZERO)) {
            return FORMS[OP_J]; // b
        }
        if (operation == OP_BGEZAL) {
            return FORMS[OP_JAL]; // bal
        }
    }
    return FORMS[operation];
}

static bool lists(const uint8_t *registers, Register number) {
    return number != REGISTER_ZERO && strchr((const char *)registers, (int)number);
}

// A call links, and records $sp, before its slot runs. A slot that could tell is rare.
bool can_translate_branch(const Decoded *branch, const Decoded *slot) {
    BranchKind kind = form_of(&branch->instruction).kind;
    if (!slot || (kind != CALLS && kind != CALLS_REGISTER)) {
        return kind != UNKNOWN;
    }
    Register link = branch->registers.writes[0];
    return !lists(slot->registers.reads, link) && !lists(slot->registers.writes, link) &&
           !lists(slot->registers.writes, REGISTER_SP);
}

static void translate_slot(Compiler *compiler, const Decoded *slot) {
    if (slot) {
        translate_instruction(compiler, slot);
    }
}

// Where a register's present value will be once `writer` has run. No instruction that can be in a
// slot writes two registers that one branch reads, so one spare place is enough.
static Place value_before(Compiler *compiler, const Decoded *writer, Register number) {
    Place place = guest_register(compiler, number);
    if (!writer || !lists(writer->registers.writes, number)) {
        return place;
    }
    move_value(compiler, IN_INTERNALS(jump_target), place);
    return IN_INTERNALS(jump_target);
}

// ---- Conditional branches ----

// Runs the slot, if there is one, and sets the host's flags as if it had not.
static void compare_operands(Compiler *compiler, const Instruction *instruction,
                             const Decoded *slot) {
    BranchKind kind = form_of(instruction).kind;
    Register first =
        kind == TESTS_CONDITION ? REGISTER_FCC0 + instruction->rt / 4 : instruction->rs;
    Register second = kind == COMPARES_REGISTERS ? instruction->rt : REGISTER_ZERO;
    Place a = value_before(compiler, slot, first);
    Place b = value_before(compiler, slot, second);
    translate_slot(compiler, slot);
    compare_values(compiler, a, b);
}

static void translate_conditional(Compiler *compiler, const Instruction *instruction,
                                  const Decoded *slot) {
    BranchForm form = form_of(instruction);
    if (!slot || !form.is_likely) {
        compare_operands(compiler, instruction, slot);
        jump_to_block(compiler, form.condition, instruction->immediate);
        return;
    }
    compare_operands(compiler, instruction, NULL);
    uint32_t not_taken = x86_jump_later(CODE, opposite(form.condition));
    translate_instruction(compiler, slot);
    jump_to_block(compiler, ALWAYS, instruction->immediate);
    x86_aim(CODE, not_taken, x86_here(CODE));
    x86_arithmetic(CODE, WIDE | ADD, in_register(BUDGET), constant(1)); // For the skipped slot.
    tally_refund(compiler, compiler->resume_point.block_end, 1);
}

// ---- Calls and returns ----

#define IN_CALL(member) at_indexed(MACHINE, RCX, IN_MACHINE(processor.chain.calls[0].member).number)

// As the interpreter's record_call.
static void record_call(Compiler *compiler, uint32_t site, Place procedure) {
    _Static_assert(CALLS_KEPT / 2 == 1 << 8 && sizeof(Call) == 1 << 4,
                   "call_slot is built in here");
    x86_move(CODE, EAX, IN_MACHINE(processor.chain.depth));
    x86_binary(CODE, X86_ZERO_EXTEND_BYTE, RCX, EAX);
    x86_arithmetic(CODE, ADD, ECX, constant(CALLS_KEPT / 2));
    x86_arithmetic(CODE, COMPARE, EAX, constant(CALLS_KEPT));
    x86_binary(CODE, X86_MOVE_IF + IF_BELOW, RCX, EAX);
    x86_shift(CODE, SHIFT_LEFT, ECX, constant(4));
    x86_move(CODE, IN_CALL(depth), EAX);
    x86_arithmetic(CODE, ADD, EAX, constant(1));
    x86_move(CODE, IN_MACHINE(processor.chain.depth), EAX);
    move_value(compiler, IN_CALL(site), constant(site));
    move_value(compiler, IN_CALL(procedure), procedure);
    move_value(compiler, IN_CALL(stack_pointer), guest_register(compiler, REGISTER_SP));
}

static void translate_call(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                           uint32_t link) {
    const Instruction *instruction = &branch->instruction;
    bool is_direct = form_of(instruction).kind == CALLS;
    // Leaving empties the host's stack, which calls that never return would overflow.
    x86_arithmetic(CODE, WIDE | COMPARE, in_register(RSP), IN_FRAME(stack_limit));
    leave_if(compiler, IF_BELOW);
    const Decoded *writer = branch->registers.writes[0] == instruction->rs ? branch : slot;
    Place target = is_direct ? IMMEDIATE : value_before(compiler, writer, instruction->rs);
    translate_slot(compiler, slot);
    move_value(compiler, guest_register(compiler, branch->registers.writes[0]), constant(link));
    record_call(compiler, instruction->address, target);
    if (is_direct) {
        jump_to_block(compiler, AS_A_CALL, instruction->immediate);
    } else {
        x86_move(CODE, EAX, target);
        jump_through_entries(compiler, X86_CALL);
    }
    x86_arithmetic(CODE, COMPARE, EAX, constant(link));
    x86_jump(CODE, IF_NOT_EQUAL, compiler->gateway.stray_return);
    x86_arithmetic(CODE, SUBTRACT, IN_MACHINE(processor.chain.depth), constant(1));
}

static void translate_jump_to_register(Compiler *compiler, const Decoded *branch,
                                       const Decoded *slot) {
    Place target = value_before(compiler, slot, branch->instruction.rs);
    translate_slot(compiler, slot);
    x86_move(CODE, EAX, target);
    if (branch->instruction.rs == REGISTER_RA) {
        x86_plain(CODE, X86_RETURN);
    } else {
        jump_through_entries(compiler, X86_JUMP);
    }
}

// ---- Any branch ----

// The Processor's last_branch shows only in a delay slot, and when a fetch fails. Neither can
// happen if plain code leads from `address` to another branch, for as long as that code stays as it
// is.
static bool hides_last_branch(const Compiler *compiler, uint32_t address) {
    Machine *machine = compiler->machine;
    machine_decode(machine, address - 4);
    unsigned length = straight_length(machine, address);
    uint32_t end = address + 4 * length;
    unsigned permissions =
        memory_permissions(machine->memory, address) | memory_permissions(machine->memory, end);
    bool may_be_slot = machine->delay_slots && is_branch(decoded_at(machine, address - 4));
    const Decoded *last = decoded_at(machine, end);
    if (may_be_slot || !last || form_of(&last->instruction).kind == UNKNOWN ||
        permissions & MAY_WRITE) {
        return false;
    }
    for (unsigned i = 0; i <= length; i++) {
        decoded_at(machine, address + 4 * i)->is_translated = true;
    }
    return true;
}

static void note_branch(Compiler *compiler, const Instruction *instruction, uint32_t next) {
    BranchKind kind = form_of(instruction).kind;
    bool is_direct = kind != JUMPS_TO_REGISTER && kind != CALLS_REGISTER;
    bool is_conditional = is_direct && kind != JUMPS && kind != CALLS;
    if (!is_direct || !hides_last_branch(compiler, instruction->immediate) ||
        (is_conditional && !hides_last_branch(compiler, next))) {
        x86_move(CODE, IN_MACHINE(processor.last_branch), constant(instruction->address));
    }
    Decoded *target = decoded_at(compiler->machine, instruction->immediate);
    if (is_direct && target) {
        target->is_target = true; // So that other blocks end there, and do not copy it.
    }
}

bool translate_branch(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                      uint32_t *next) {
    const Instruction *instruction = &branch->instruction;
    BranchForm form = form_of(instruction);
    bool skips = slot || (form.is_likely && compiler->machine->quirks.likely_always_skips);
    *next = instruction->address + (skips ? 8 : 4);
    note_branch(compiler, instruction, *next);
    switch (form.kind) {
    case JUMPS:
        translate_slot(compiler, slot);
        *next = instruction->immediate;
        return true;
    case JUMPS_TO_REGISTER:
        translate_jump_to_register(compiler, branch, slot);
        return false;
    case CALLS:
    case CALLS_REGISTER:
        if (instruction->operation == OP_BGEZAL && instruction->immediate == *next) {
            translate_slot(compiler, slot); // It only wants to learn its own address.
            move_value(compiler, guest_register(compiler, REGISTER_RA), constant(*next));
        } else {
            translate_call(compiler, branch, slot, *next);
        }
        return true;
    default:
        translate_conditional(compiler, instruction, slot);
        return true;
    }
}
