// Branches, jumps, calls and returns.
//
// A branch compares first, and each of its two ways has its own copy of the delay slot. If the slot
// has to leave, the interpreter simply starts again from the branch.
//
//     bnez  $t0, loop     test ebx, ebx
//     addiu $t0, $t0, 1   je   side
//                         add  ebx, 1     the slot, on the usual way
//                         ...
//                   side: add  ebx, 1     and on the other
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

// A call links, and records $sp, before its slot runs, and a return reads $ra. A slot that could
// tell is rare.
bool can_translate_branch(const Decoded *branch, const Decoded *slot) {
    BranchKind kind = form_of(&branch->instruction).kind;
    if (slot && kind == JUMPS_TO_REGISTER && branch->instruction.rs == REGISTER_RA) {
        return !lists(slot->registers.writes, REGISTER_RA);
    }
    if (!slot || (kind != CALLS && kind != CALLS_REGISTER)) {
        return kind != UNKNOWN;
    }
    Register link = branch->registers.writes[0];
    return !lists(slot->registers.reads, link) && !lists(slot->registers.writes, link) &&
           !lists(slot->registers.writes, REGISTER_SP);
}

bool is_conditional_branch(const Decoded *branch) {
    BranchKind kind = form_of(&branch->instruction).kind;
    return kind == COMPARES_REGISTERS || kind == COMPARES_WITH_ZERO || kind == TESTS_CONDITION;
}

bool is_direct_jump(const Decoded *branch) {
    return form_of(&branch->instruction).kind == JUMPS;
}

uint32_t address_after(const Compiler *compiler, const Block *block) {
    const Instruction *instruction = &block->branch->instruction;
    bool skips = form_of(instruction).is_likely && compiler->machine->quirks.likely_always_skips;
    return instruction->address + (block->slot || skips ? 8 : 4);
}

// After this, the branch has run, and the code can no longer leave to start it again.
static void pass_branch(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    if (slot) {
        compiler->upcoming.next++;
        pin_operands(compiler, slot);
        translate_instruction(compiler, slot);
    }
    compiler->now.unpaid += slot ? 2 : 1;
    compiler->now.owes_last_branch = true;
    compiler->now.last_branch = branch->instruction.address;
}

static SidePath *add_side_path(Compiler *compiler, const Block *block, Condition condition,
                               Edge edge) {
    SidePath path = {block->branch,
                     block->slot,
                     x86_jump_later(CODE, condition),
                     edge,
                     .snapshot = compiler->now,
                     .postponed = compiler->postponed,
                     .known = compiler->known};
    array_push(&compiler->side_paths, path);
    return array_last(&compiler->side_paths);
}

// ---- Conditional branches ----

// The register, if the branch is a beqz or a bnez of a postponed comparison; or else $zero.
static Register tested_comparison(const Compiler *compiler, const Instruction *instruction) {
    bool is_so = form_of(instruction).kind == COMPARES_REGISTERS &&
                 instruction->rt == REGISTER_ZERO &&
                 is_comparison(postponed_value(compiler, instruction->rs));
    return is_so ? instruction->rs : REGISTER_ZERO;
}

// Sets the host's flags, and returns the Condition on which the branch is taken.
static Condition compare_operands(Compiler *compiler, const Decoded *branch) {
    const Instruction *instruction = &branch->instruction;
    BranchForm form = form_of(instruction);
    Register tested = tested_comparison(compiler, instruction);
    prepare_operands(compiler, branch, tested);
    if (tested != REGISTER_ZERO || form.kind == TESTS_CONDITION) {
        Condition not_zero = test_register(compiler, tested ? tested : TESTED_CONDITION);
        return form.condition == IF_NOT_EQUAL ? not_zero : opposite(not_zero);
    }
    compare_values(compiler, RS, form.kind == COMPARES_REGISTERS ? RT : constant(0));
    return form.condition;
}

static void go_one_way(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                       bool is_taken) {
    BranchForm form = form_of(&branch->instruction);
    Register tested = tested_comparison(compiler, &branch->instruction);
    postpone_constant(compiler, tested, is_taken == (form.condition == IF_NOT_EQUAL));
    if (slot && form.is_likely && !is_taken) {
        tally_skipped_slot(compiler);
        slot = NULL;
    }
    pass_branch(compiler, branch, slot);
}

static Edge translate_conditional(Compiler *compiler, const Block *block, const Site *site) {
    const Instruction *instruction = &block->branch->instruction;
    Edge edges[2];
    predict_branch(site, block->branch, address_after(compiler, block), edges);
    bool is_taken = edges[0].address == instruction->immediate;
    Condition taken = compare_operands(compiler, block->branch);
    add_side_path(compiler, block, is_taken ? opposite(taken) : taken, edges[1])->is_taken =
        !is_taken;
    go_one_way(compiler, block->branch, block->slot, is_taken);
    return edges[0];
}

// ---- Calls ----

// Runs the slot, and sets the link.
static void begin_call(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    pass_branch(compiler, branch, slot);
    uint32_t link = branch->instruction.address + (slot ? 8 : 4);
    postpone_constant(compiler, branch->registers.writes[0], link);
}

// That and the return address make a HostCall.
static void push_stack_pointer(Compiler *compiler) {
    settle_for_entry(compiler);
    x86_unary(CODE, X86_PUSH_PLACE, guest_register(compiler, REGISTER_SP));
}

static Edge end_call(Compiler *compiler, CallSite call, const Decoded *slot) {
    uint32_t link = call.address + (slot ? 8 : 4);
    call.return_position = x86_here(CODE);
    array_push(&compiler->calls, call);
    compare_values(compiler, guest_register(compiler, REGISTER_RA), constant(link));
    x86_jump(CODE, IF_NOT_EQUAL, compiler->gateway.stray_return);
    x86_on_register(CODE, X86_POP, RCX);
    begin_entry(compiler, link);
    return (Edge){link, .must_join = true};
}

static Edge call_procedure(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                           uint32_t procedure) {
    pay_up(compiler, slot ? 2 : 1);
    require_zero_bits(compiler, REGISTER_SP, compiler->plan.stack_bits);
    begin_call(compiler, branch, slot);
    compiler->now.owes_last_branch = !hides_last_branch(compiler, procedure);
    push_stack_pointer(compiler);
    Link link = {x86_jump_later(CODE, AS_A_CALL), procedure};
    array_push(&compiler->call_links, link);
    return end_call(compiler, (CallSite){.address = branch->instruction.address, procedure}, slot);
}

// ---- Jumps to a register ----

// Returns whether it had to copy the target, because the branch or its slot changes the register.
static bool keep_target(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    Register number = branch->instruction.rs;
    bool changes =
        lists(branch->registers.writes, number) || (slot && lists(slot->registers.writes, number));
    if (changes) {
        move_value(compiler, IN_FRAME(jump_target), current_value(compiler, number));
    }
    return changes;
}

static void load_target(Compiler *compiler, const Decoded *branch, bool was_kept) {
    x86_move(CODE, EAX,
             was_kept ? IN_FRAME(jump_target) : current_value(compiler, branch->instruction.rs));
}

static Edge call_any_procedure(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    pay_up(compiler, slot ? 2 : 1);
    require_zero_bits(compiler, REGISTER_SP, compiler->plan.stack_bits);
    require_zero_bits(compiler, branch->instruction.rs, 3);
    bool was_kept = keep_target(compiler, branch, slot);
    begin_call(compiler, branch, slot);
    push_stack_pointer(compiler);
    load_target(compiler, branch, was_kept);
    x86_move(CODE, at(RSP, 4), EAX); // The HostCall's procedure.
    go_through_entries(compiler, X86_CALL);
    return end_call(compiler,
                    (CallSite){.address = branch->instruction.address, .is_indirect = true}, slot);
}

// The jump has run by now, so if $sp is not as the Plan says, the code goes to `way_out`.
static void check_stack_pointer(Compiler *compiler, uint32_t way_out) {
    unsigned bits = compiler->plan.stack_bits;
    if (bits & ~compiler->known.zero_bits[REGISTER_SP]) {
        x86_with_byte(CODE, X86_TEST_BYTE, guest_register(compiler, REGISTER_SP), bits);
        x86_jump(CODE, IF_NOT_EQUAL, way_out);
    }
}

static void jump_anywhere(Compiler *compiler, const Decoded *branch, const Decoded *slot) {
    pay_up(compiler, slot ? 2 : 1);
    bool was_kept = keep_target(compiler, branch, slot);
    pass_branch(compiler, branch, slot);
    settle_for_entry(compiler);
    if (branch->instruction.rs == REGISTER_RA) {
        check_stack_pointer(compiler, compiler->gateway.leave_returning);
        x86_plain(CODE, X86_RETURN);
    } else {
        load_target(compiler, branch, was_kept);
        check_stack_pointer(compiler, compiler->gateway.leave);
        jump_through_entries(compiler);
    }
}

static bool go_to_any_target(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                             Edge *edge) {
    if (form_of(&branch->instruction).kind == CALLS_REGISTER) {
        *edge = call_any_procedure(compiler, branch, slot);
        return true;
    }
    jump_anywhere(compiler, branch, slot);
    return false;
}

// Most jumps to a register always go to one place. To test for it is quicker than to look it up.
static bool translate_indirect(Compiler *compiler, const Block *block, const Site *site,
                               Edge *edge) {
    const Instruction *instruction = &block->branch->instruction;
    bool calls = form_of(instruction).kind == CALLS_REGISTER;
    prepare_operands(compiler, block->branch, REGISTER_ZERO);
    if (!has_usual_target(site) || (!calls && instruction->rs == REGISTER_RA)) {
        return go_to_any_target(compiler, block->branch, block->slot, edge);
    }
    compare_values(compiler, RS, constant(site->target));
    add_side_path(compiler, block, IF_NOT_EQUAL, (Edge){0});
    if (calls) {
        *edge = call_procedure(compiler, block->branch, block->slot, site->target);
    } else {
        pass_branch(compiler, block->branch, block->slot);
        *edge = (Edge){site->target, .must_join = true};
    }
    return true;
}

// ---- Any branch ----

bool translate_branch(Compiler *compiler, const Block *block, const Site *site, Edge *edge) {
    const Instruction *instruction = &block->branch->instruction;
    uint32_t target = instruction->immediate;
    switch (form_of(instruction).kind) {
    case JUMPS:
        pass_branch(compiler, block->branch, block->slot);
        *edge = (Edge){target, site->runs, target <= instruction->address};
        return true;
    case CALLS:
        if (instruction->operation == OP_BGEZAL && target == address_after(compiler, block)) {
            begin_call(compiler, block->branch, block->slot); // It only wants its own address.
            *edge = (Edge){target, site->runs, false};
        } else {
            *edge = call_procedure(compiler, block->branch, block->slot, target);
        }
        return true;
    case JUMPS_TO_REGISTER:
    case CALLS_REGISTER:
        return translate_indirect(compiler, block, site, edge);
    default:
        *edge = translate_conditional(compiler, block, site);
        return true;
    }
}

bool translate_side_path(Compiler *compiler, const SidePath *path, Edge *edge) {
    if (!is_conditional_branch(path->branch)) {
        return go_to_any_target(compiler, path->branch, path->slot, edge);
    }
    go_one_way(compiler, path->branch, path->slot, path->is_taken);
    *edge = path->edge;
    return true;
}
