// The shadow stack, which checks the calling convention. At each call it saves the registers, and
// at the return it compares them:
//
//     main:  li   $t0, 3
//            jal  count      saved: $s0 is 0, $t0 is 3, and $sp; the return address is noted
//            move $a0, $t0   `clobbered`: main set $t0, and the call changed it
//     count: li   $s0, 7
//            li   $t0, 9
//            jr   $ra        `callee-saved`: $s0 is 7, not 0. $t0 is noted as overwritten
//
// Hand-written code does not always pair jal with jr $ra. A tail call needs nothing here. A jal
// that is used as a goto leaves an entry behind, which goes when an outer call returns. unwinding.c
// deals with longjmp and its like.

#include "check/checker.h"

// When DEEPEST calls are in progress, half are forgotten. Those are from the middle, which is a
// recursion or a loop of gotos: the outermost are the program's other procedures.
enum { DEEPEST = 8192, OUTERMOST_KEPT = 1024 };

#define SAVED_REGISTERS (0x40ff0000ULL | 1ULL << REGISTER_GP | 0xfffULL << FIRST_SAVED_FLOAT)

uint32_t value_at_call(const Activation *call, Register number) {
    return number < REGISTER_F0 ? call->registers[number]
                                : call->saved_floats[number - FIRST_SAVED_FLOAT];
}

// ---- Calls ----

static void make_room(Checker *checker) {
    Activations *calls = &checker->calls;
    if (calls->count >= DEEPEST) {
        Activation *gap = calls->items + OUTERMOST_KEPT;
        calls->count -= DEEPEST / 2;
        memmove(gap, gap + DEEPEST / 2, (calls->count - OUTERMOST_KEPT) * sizeof *gap);
        gap[-1].has_forgotten_callees = true;
        checker->state.has_forgotten_calls = true;
    }
    array_reserve(calls, 1);
}

void enter_procedure(Checker *checker, uint32_t site, uint32_t procedure, uint32_t return_address) {
    Activations *calls = &checker->calls;
    if (UNLIKELY(calls->count == calls->capacity || calls->count >= DEEPEST)) {
        make_room(checker);
    }
    const uint32_t *registers = checker->machine->processor.registers;
    Activation *call = &calls->items[calls->count++];
    memcpy(call->registers, registers, sizeof call->registers);
    memcpy(call->saved_floats, registers + FIRST_SAVED_FLOAT, sizeof call->saved_floats);
    call->site = site;
    call->procedure = procedure;
    call->return_address = return_address;
    call->has_wrong_sp = call->has_forgotten_callees = call->has_stack_finding = false;
    call->is_watched = call->is_allocating = false;
    call->jump_in = 0;
    call->stack_switch.site = 0;
    call->unwound_return = 0;

    RegisterUsage *usage = &checker->state.usage;
    RegisterSet owned = usage->owned | usage->written;
    RegisterSet lost = usage->lost & ~usage->written;
    call->caller = (RegisterUsage){.owned = owned, .touched = usage->touched, .lost = lost};
    // A compiler skips an argument register to align a double, and may copy what it finds there.
    *usage = (RegisterUsage){.owned = owned & ARGUMENT_REGISTERS,
                             .lost = checker->is_compiled ? 0 : lost & ARGUMENT_REGISTERS};
    if (UNLIKELY(range_contains(checker->allocators.range, procedure))) {
        enter_allocator(checker, site, procedure);
    }
}

// ---- Returns ----

// A register that the caller never set may be a result, and one that is as it was has been
// restored.
static void leave_procedure(Checker *checker) {
    CheckState *state = &checker->state;
    const Activation *call = &checker->calls.items[--checker->calls.count];
    RegisterSet touched = state->usage.touched | state->usage.owned | state->usage.written;
    RegisterSet lost = call->caller.lost;
    RegisterSet temporaries = TEMPORARY_REGISTERS & ~checker->options.results;
    for (RegisterSet rest = touched & call->caller.owned & temporaries; rest;) {
        Register number = take_register(&rest);
        if (register_value(checker, number) != call->registers[number]) {
            lost |= register_bit(number);
            state->clobbers[number] =
                (Clobber){call->site, call->procedure, state->writers[number]};
        }
        if (lost & register_bit(number)) {
            state->marks[number] |= MARK_CLOBBERED;
        }
    }
    state->usage = (RegisterUsage){
        .owned = call->caller.owned, .touched = call->caller.touched | touched, .lost = lost};
}

bool is_main(const Checker *checker, const Activation *call) {
    const Symbol *symbol = image_symbol_at(checker->image, call->procedure);
    return (call == checker->calls.items && checker->state.starts_in_main) ||
           (symbol && strcmp(symbol->name, "main") == 0);
}

// Only the procedure that changed a register is blamed, and not those that called it.
static void check_saved_registers(Checker *checker, const Activation *call) {
    const RegisterUsage *usage = &checker->state.usage;
    RegisterSet changed = 0;
    for (RegisterSet rest = (usage->owned | usage->written) & SAVED_REGISTERS; rest;) {
        Register number = take_register(&rest);
        if (register_value(checker, number) != value_at_call(call, number)) {
            changed |= register_bit(number);
        }
    }
    if (checker->is_compiled) { // There it is the caller that restores $gp.
        changed &= ~register_bit(REGISTER_GP);
    }
    changed &= ~checker->options.results;
    if (UNLIKELY(changed) && !is_main(checker, call) &&
        !is_built_in_code(checker, checker->state.transfer.site)) {
        report_saved_registers(checker, call, changed);
    }
}

static void check_stack_pointer(Checker *checker, Activation *call) {
    if (UNLIKELY(checker->state.stack_pointer != call->registers[REGISTER_SP])) {
        if (!call->has_wrong_sp && !is_built_in_code(checker, checker->state.transfer.site)) {
            report_stack_pointer(checker, call);
        }
        if (call > checker->calls.items) {
            call[-1].has_wrong_sp = true;
        }
    }
}

// What was done after a jal that never returned counts as its caller's doing.
static void drop_gotos(Checker *checker, size_t count) {
    RegisterUsage *usage = &checker->state.usage;
    while (checker->calls.count > count) {
        const RegisterUsage *caller = &checker->calls.items[--checker->calls.count].caller;
        usage->owned |= caller->owned;
        usage->touched |= caller->touched;
    }
}

// `la $ra, next` and then a jump is a call too, though not one that the shadow stack saw.
static bool follows_handmade_call(const Checker *checker, uint32_t target) {
    enum { FARTHEST = 6 };
    uint32_t jump = target - (checker->machine->delay_slots ? 8 : 4);
    Decoded decoded = code_at(checker, jump);
    if (!operation_has_delay_slot(decoded.instruction.operation) || is_link(&decoded) ||
        lists_register(decoded.registers.reads, REGISTER_RA)) {
        return false;
    }
    for (uint32_t i = 1; i <= FARTHEST; i++) {
        decoded = code_at(checker, target - 4 * i);
        if (decoded.class == CLASS_ALU && decoded.registers.writes[0] == REGISTER_RA) {
            return true;
        }
    }
    return false;
}

// How many calls there are up to the innermost one that would return to `target`.
static size_t depth_returning_to(const Checker *checker, uint32_t target) {
    size_t depth = checker->calls.count;
    size_t first_match = 0;
    for (; depth > 0; depth--) {
        const Activation *call = &checker->calls.items[depth - 1];
        if (call->return_address == target) {
            if (call->registers[REGISTER_SP] == checker->state.stack_pointer) {
                return depth;
            }
            if (!first_match) {
                first_match = depth;
            }
        }
    }
    return first_match;
}

static void follow_watched_return(Checker *checker, const Activation *call) {
    if (call->is_allocating) {
        leave_allocator(checker, call->request);
    }
    if (call->registers[REGISTER_SP] == checker->state.stack_pointer &&
        checker->calls.count + 1 < checker->state.derailed_depth && checker->calls.count > 0) {
        checker->state.derailed_depth = 0;
    }
    check_return_runs_on(checker, call->return_address);
}

static void finish_return(Checker *checker) {
    Activation *call = array_last(&checker->calls);
    if (UNLIKELY(call->is_watched)) {
        check_jump_in(checker, call, true);
    }
    check_saved_registers(checker, call);
    check_stack_pointer(checker, call);
    leave_procedure(checker);
    if (UNLIKELY(call->is_watched)) {
        follow_watched_return(checker, call);
    }
}

static void follow_stray_return(Checker *checker, uint32_t target) {
    Activation *call = array_last(&checker->calls);
    if (checker->state.transfer.through != REGISTER_RA ||
        is_built_in_code(checker, checker->state.transfer.site) ||
        follows_handmade_call(checker, target)) {
        return;
    }
    Decoded writer = code_at(checker, checker->state.writers[REGISTER_RA]);
    if (call->has_wrong_sp || (checker->state.has_forgotten_calls && !is_link(&writer))) {
        return;
    }
    check_jump_in(checker, call, false);
    if (writer.instruction.operation == OP_JAL && writer.instruction.immediate == target) {
        check_return_runs_on(checker, target); // A call of the very next line was not recorded.
    }
    if (writer.class == CLASS_LOAD) { // With $sp wrong, $ra came from the wrong place.
        check_stack_pointer(checker, call);
    }
    report_return_address(checker, call);
    check_saved_registers(checker, call);
    check_stack_pointer(checker, call);
    call->has_wrong_sp = true;
    // If its own call replaced $ra, the procedure is still running.
    if (!is_link(&writer) && checker->calls.count > 1) {
        leave_procedure(checker);
    }
}

// Arguments lie in the caller's frame, so a procedure that pops them may go no higher than that.
static bool has_popped_arguments(const Checker *checker, const Activation *call) {
    uint32_t now = checker->state.stack_pointer;
    uint32_t highest =
        call > checker->calls.items ? call[-1].registers[REGISTER_SP] : checker->state.stack_top;
    return checker->options.callee_pops && now > call->registers[REGISTER_SP] && now <= highest;
}

static void follow_odd_return(Checker *checker, uint32_t target) {
    Activation *innermost = array_last(&checker->calls);
    if (innermost->return_address == target && has_popped_arguments(checker, innermost)) {
        innermost->registers[REGISTER_SP] = checker->state.stack_pointer;
        finish_return(checker);
        return;
    }
    if (innermost->has_forgotten_callees &&
        checker->state.stack_pointer < innermost->registers[REGISTER_SP]) {
        checker->state.usage = (RegisterUsage){0}; // It is one of those that returns.
        return;
    }
    if (target && target == innermost->unwound_return &&
        checker->state.stack_pointer <= innermost->registers[REGISTER_SP]) {
        innermost->unwound_return = 0; // That call was still running after all.
        return;
    }
    if (is_non_local_return(checker, checker->state.transfer.through, target)) {
        unwind_calls(checker);
        return;
    }
    size_t depth = innermost->return_address == target ? checker->calls.count
                                                       : depth_returning_to(checker, target);
    if (depth == 0) {
        follow_stray_return(checker, target);
        return;
    }
    Activation *call = &checker->calls.items[depth - 1];
    if (call->registers[REGISTER_SP] != checker->state.stack_pointer) {
        check_jump_in(checker, innermost, false);
    }
    if (call != innermost && call->registers[REGISTER_SP] != checker->state.stack_pointer) {
        report_return_address(checker, innermost);
        check_stack_pointer(checker, innermost);
        call->has_wrong_sp = true;
    }
    drop_gotos(checker, depth);
    finish_return(checker);
}

static void follow_return(Checker *checker, uint32_t target) {
    if (checker->calls.count == 0) {
        checker->state.usage = (RegisterUsage){0};
    } else if (LIKELY(array_last(&checker->calls)->return_address == target &&
                      array_last(&checker->calls)->registers[REGISTER_SP] ==
                          checker->state.stack_pointer)) {
        finish_return(checker);
    } else {
        follow_odd_return(checker, target);
    }
}

// ---- Jumps ----

void finish_transfer(Checker *checker) {
    Transfer *transfer = &checker->state.transfer;
    if (transfer->kind == TRANSFER_CALL) {
        enter_procedure(checker, transfer->site, transfer->target,
                        transfer->site + (checker->machine->delay_slots ? 8 : 4));
    } else if (transfer->kind == TRANSFER_RETURN) {
        follow_return(checker, transfer->target);
    } else if (transfer->kind == TRANSFER_TAIL_CALL) {
        enter_allocator(checker, transfer->site, transfer->target);
    }
    transfer->kind = TRANSFER_NONE;
}

// Through any register but $ra, a jump is a return only if it goes back to a caller. $k0 and $k1
// go back to where an exception came.
static bool is_return(const Checker *checker, Register through, uint32_t target) {
    if (through == REGISTER_RA) {
        return true;
    }
    if (through == REGISTER_K0 || through == REGISTER_K1 || checker->calls.count == 0) {
        return false;
    }
    return array_last(&checker->calls)->return_address == target ||
           is_non_local_return(checker, through, target);
}

static Transfer transfer_of(const Checker *checker, const Step *step) {
    const Instruction *jump = &step->decoded->instruction;
    bool is_indirect = step->outcome == OUTCOME_INDIRECT;
    Transfer transfer = {.site = jump->address,
                         .target = is_indirect ? step->rs : jump->immediate,
                         .through = jump->rs};
    if (!step->decoded->registers.writes[0]) {
        bool returns = is_indirect && is_return(checker, jump->rs, transfer.target);
        if (returns) {
            transfer.kind = TRANSFER_RETURN;
        } else if (range_contains(checker->allocators.range, transfer.target) &&
                   always_jumps(step->decoded)) {
            transfer.kind = TRANSFER_TAIL_CALL;
        }
    } else if ((is_indirect || step->outcome == OUTCOME_TAKEN) &&
               transfer.target != jump->address + (checker->machine->delay_slots ? 8 : 4)) {
        transfer.kind = TRANSFER_CALL; // A call to the next instruction only learns its address.
    }
    return transfer;
}

void follow_jump(Checker *checker, const Step *step) {
    const Decoded *decoded = step->decoded;
    checker->state.transfer = transfer_of(checker, step);
    check_not_clobbered(checker, step_address(step), decoded->registers.reads);
    check_decision(checker, step);
    if (decoded->instruction.operation == OP_BNE && step->outcome == OUTCOME_NOT_TAKEN) {
        check_division_guard(checker, step);
    }
    if (decoded->registers.writes[0]) {
        write_results(checker, step, 0);
    }
    if (!checker->machine->delay_slots) {
        finish_transfer(checker);
    }
}
