// The shadow stack: the registers as they were at each call, to compare with those at its return.
//
// Hand-written code does not always pair jal with jr $ra. A tail call needs nothing here. A jal
// that is used as a goto leaves an entry behind, which goes when an outer call returns.

#include "check/checker.h"

enum { DEEPEST = 8192 }; // Past this many calls, the outer half are forgotten.

#define SAVED_REGISTERS (0x40ff0000ULL | 1ULL << REGISTER_GP | 0xfffULL << FIRST_SAVED_FLOAT)

uint32_t value_at_call(const Activation *call, Register number) {
    return number < REGISTER_F0 ? call->registers[number]
                                : call->saved_floats[number - FIRST_SAVED_FLOAT];
}

// ---- Calls ----

static void make_room(Checker *checker) {
    Activations *calls = &checker->calls;
    if (calls->count >= DEEPEST) {
        calls->count /= 2;
        memmove(calls->items, calls->items + calls->count, calls->count * sizeof(Activation));
        checker->state.has_forgotten_calls = true;
        checker->state.starts_in_main = false;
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
    call->is_excused = false;

    Usage *usage = &checker->state.usage;
    RegisterSet owned = usage->owned | usage->written;
    RegisterSet lost = usage->lost & ~usage->written;
    call->caller = (Usage){.owned = owned, .touched = usage->touched, .lost = lost};
    // A compiler skips an argument register to align a double, and may copy what it finds there.
    *usage = (Usage){.owned = owned & ARGUMENT_REGISTERS,
                     .lost = checker->is_compiled ? 0 : lost & ARGUMENT_REGISTERS};
}

// ---- Returns ----

// A register that the caller never set may be a result, and one that is as it was has been
// restored.
static void leave_procedure(Checker *checker) {
    CheckState *state = &checker->state;
    const Activation *call = &checker->calls.items[--checker->calls.count];
    RegisterSet touched = state->usage.touched | state->usage.owned | state->usage.written;
    RegisterSet lost = call->caller.lost;
    for (RegisterSet rest = touched & call->caller.owned & TEMPORARY_REGISTERS; rest;) {
        Register number = take_register(&rest);
        if (register_value(checker, number) != call->registers[number]) {
            lost |= register_bit(number);
            state->losses[number] = (Loss){call->site, call->procedure, state->writers[number]};
        }
        state->marks[number] |= lost & register_bit(number) ? MARK_SUSPECT : 0;
    }
    state->usage = (Usage){
        .owned = call->caller.owned, .touched = call->caller.touched | touched, .lost = lost};
}

static bool is_main(const Checker *checker, const Activation *call) {
    const Symbol *symbol = image_symbol_at(checker->image, call->procedure);
    return (call == checker->calls.items && checker->state.starts_in_main) ||
           (symbol && strcmp(symbol->name, "main") == 0);
}

// Only the procedure that changed a register is blamed, and not those that called it.
static void check_saved_registers(Checker *checker, const Activation *call) {
    const Usage *usage = &checker->state.usage;
    RegisterSet changed = 0;
    for (RegisterSet rest = (usage->owned | usage->written) & SAVED_REGISTERS; rest;) {
        Register number = take_register(&rest);
        changed |= register_value(checker, number) != value_at_call(call, number)
                       ? register_bit(number)
                       : 0;
    }
    // In compiled code it is the caller that restores $gp.
    changed &= checker->is_compiled ? ~register_bit(REGISTER_GP) : UINT64_MAX;
    if (UNLIKELY(changed) && !is_main(checker, call) &&
        !is_built_in_code(checker, checker->state.transfer.site)) {
        report_saved_registers(checker, call, changed);
    }
}

static void check_stack_pointer(Checker *checker, Activation *call) {
    if (UNLIKELY(checker->state.stack_pointer != call->registers[REGISTER_SP])) {
        if (!call->is_excused && !is_built_in_code(checker, checker->state.transfer.site)) {
            report_stack_pointer(checker, call);
        }
        if (call > checker->calls.items) {
            call[-1].is_excused = true;
        }
    }
}

// What was done after a jal that never returned counts as its caller's doing.
static void drop_gotos(Checker *checker, size_t count) {
    Usage *usage = &checker->state.usage;
    while (checker->calls.count > count) {
        const Usage *caller = &checker->calls.items[--checker->calls.count].caller;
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

// longjmp and coroutines load another $sp, and so leave the calls in progress behind.
static bool has_switched_stacks(const Checker *checker) {
    return checker->state.stack_pointer != array_last(&checker->calls)->registers[REGISTER_SP] &&
           code_at(checker, checker->state.writers[REGISTER_SP]).class == CLASS_LOAD;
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
            first_match = first_match ? first_match : depth;
        }
    }
    return first_match;
}

static void finish_return(Checker *checker) {
    Activation *call = array_last(&checker->calls);
    check_saved_registers(checker, call);
    check_stack_pointer(checker, call);
    leave_procedure(checker);
}

static void follow_stray_return(Checker *checker, uint32_t target) {
    Activation *call = array_last(&checker->calls);
    if (is_built_in_code(checker, checker->state.transfer.site) ||
        follows_handmade_call(checker, target)) {
        return;
    }
    Decoded writer = code_at(checker, checker->state.writers[REGISTER_RA]);
    if (call->is_excused || (checker->state.has_forgotten_calls && !is_link(&writer))) {
        return;
    }
    report_return_address(checker, call);
    check_saved_registers(checker, call);
    check_stack_pointer(checker, call);
    call->is_excused = true;
    // If its own call replaced $ra, the procedure is still running.
    if (!is_link(&writer) && checker->calls.count > 1) {
        leave_procedure(checker);
    }
}

static void follow_odd_return(Checker *checker, uint32_t target) {
    if (has_switched_stacks(checker)) {
        checker->calls.count = 0;
        checker->state.usage = (Usage){0};
        checker->state.has_forgotten_calls = true;
        checker->state.starts_in_main = false;
        return;
    }
    Activation *innermost = array_last(&checker->calls);
    size_t depth = innermost->return_address == target ? checker->calls.count
                                                       : depth_returning_to(checker, target);
    if (depth == 0) {
        follow_stray_return(checker, target);
        return;
    }
    Activation *call = &checker->calls.items[depth - 1];
    if (call != innermost && call->registers[REGISTER_SP] != checker->state.stack_pointer) {
        report_return_address(checker, innermost);
        check_stack_pointer(checker, innermost);
        call->is_excused = true;
    }
    drop_gotos(checker, depth);
    finish_return(checker);
}

static void follow_return(Checker *checker, uint32_t target) {
    if (checker->calls.count == 0) {
        checker->state.usage = (Usage){0};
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
    }
    transfer->kind = TRANSFER_NONE;
}

// Through any register but $ra, a jump is a return only if it goes back to the caller. $k0 and $k1
// go back to where an exception came.
static bool is_return(const Checker *checker, Register through, uint32_t target) {
    return through == REGISTER_RA ||
           (through != REGISTER_K0 && through != REGISTER_K1 && checker->calls.count > 0 &&
            array_last(&checker->calls)->return_address == target);
}

static Transfer transfer_of(const Checker *checker, const Step *step) {
    const Instruction *jump = &step->decoded->instruction;
    bool is_indirect = step->outcome == OUTCOME_INDIRECT;
    Transfer transfer = {.site = jump->address,
                         .target = is_indirect ? step->rs : jump->immediate,
                         .through = jump->rs};
    if (!step->decoded->registers.writes[0]) {
        bool returns = is_indirect && is_return(checker, jump->rs, transfer.target);
        transfer.kind = returns ? TRANSFER_RETURN : TRANSFER_NONE;
    } else if ((is_indirect || step->outcome == OUTCOME_TAKEN) &&
               transfer.target != jump->address + (checker->machine->delay_slots ? 8 : 4)) {
        transfer.kind = TRANSFER_CALL; // A call to the next instruction only learns its address.
    }
    return transfer;
}

void follow_jump(Checker *checker, const Step *step) {
    CheckState *state = &checker->state;
    const Decoded *decoded = step->decoded;
    const uint8_t *reads = decoded->registers.reads;
    state->transfer = transfer_of(checker, step);
    if (reads[0] != REGISTER_RA || reads[1] || state->marks[REGISTER_RA] & MARK_TROUBLE) {
        check_not_clobbered(checker, step_address(step), reads);
        check_decision(checker, step);
    }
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
