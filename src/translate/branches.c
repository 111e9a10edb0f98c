// Branches, jumps, calls and returns.
//
// A delay slot runs before its branch has had any effect. So if the slot has to leave, the
// interpreter simply starts again from the branch.
//
// A guest call is also a host call, and `jr $ra` a host return, which the host predicts well. The
// code after the call checks that it is where the guest meant to go.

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

static bool changes_operands(const Decoded *slot, const Decoded *branch) {
    return slot &&
           strpbrk((const char *)slot->registers.writes, (const char *)branch->registers.reads);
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

// ---- Conditional branches ----

static void compare_operands(Compiler *compiler, const Instruction *instruction, BranchKind kind) {
    compare_values(compiler, kind == TESTS_CONDITION ? TESTED_CONDITION : RS,
                   kind == COMPARES_REGISTERS ? RT : constant(0));
}

static void translate_conditional(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    const Instruction *instruction = &branch->instruction;
    BranchForm form = form_of(instruction);
    if (!slot || (!form.is_likely && !changes_operands(slot, branch))) {
        translate_slot(compiler, slot);
        compare_operands(compiler, instruction, form.kind);
        jump_to_block(compiler, form.condition, instruction->immediate);
        return;
    }
    // The branch must decide first, so each way has its own copy of the slot.
    compare_operands(compiler, instruction, form.kind);
    uint32_t not_taken = x86_jump_later(CODE, opposite(form.condition));
    Knowledge known = compiler->known;
    translate_instruction(compiler, slot);
    jump_to_block(compiler, ALWAYS, instruction->immediate);
    x86_aim(CODE, not_taken, x86_here(CODE));
    compiler->known = known;
    if (form.is_likely) {
        x86_arithmetic(CODE, WIDE | ADD, in_register(BUDGET), constant(1));
    } else {
        translate_instruction(compiler, slot);
    }
}

// ---- Calls and returns ----

// Where the target of a jr or jalr will be after the slot has run and the link has been written.
static Place keep_target(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    const Instruction *instruction = &branch->instruction;
    if (!changes_operands(slot, branch) && !changes_operands(branch, branch)) {
        return RS;
    }
    move_value(compiler, IN_MACHINE(jump_target), RS);
    return IN_MACHINE(jump_target);
}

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
    Place target = is_direct ? IMMEDIATE : keep_target(compiler, branch, slot);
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
    Place target = keep_target(compiler, branch, slot);
    translate_slot(compiler, slot);
    x86_move(CODE, EAX, target);
    if (branch->instruction.rs == REGISTER_RA) {
        x86_plain(CODE, X86_RETURN);
    } else {
        jump_through_entries(compiler, X86_JUMP);
    }
}

bool translate_branch(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                      uint32_t *next) {
    const Instruction *instruction = &branch->instruction;
    BranchForm form = form_of(instruction);
    bool skips = slot || (form.is_likely && compiler->machine->habits.likely_always_skips);
    *next = instruction->address + (skips ? 8 : 4);
    x86_move(CODE, IN_MACHINE(processor.last_branch), constant(instruction->address));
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
        translate_conditional(compiler, branch, slot);
        return true;
    }
}
