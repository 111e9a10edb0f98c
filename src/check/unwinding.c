// Non-local returns: longjmp, the unwinding of a C++ exception, and a switch between coroutines.
// They break the calling convention on purpose, so the checker must tell them from mistakes.
//
// What they share is that the program gives $sp the value of another frame, and jumps to code that
// belongs to that frame:
//
//     main:  jal  parse           the shadow stack holds: main, parse
//     parse: jal  term            main, parse, term
//     term:  lw   $sp, saved_sp   $sp is now as it was at the call to parse,
//            lw   $ra, saved_ra
//            jr   $ra             so parse and term are over, and main goes on
//
// If no call in progress was made with the new $sp, the program has moved to another stack, and
// all the calls are forgotten. A procedure that only pushes and pops, or sets $sp from $fp, and
// then returns to the wrong place has made a mistake, which calls.c reports.

#include "check/checker.h"

static bool is_load(const Checker *checker, uint32_t address) {
    return code_at(checker, address).class == CLASS_LOAD;
}

// ---- When $sp changes ----

static bool replaces_stack_pointer(const Decoded *writer) {
    const uint8_t *reads = writer->registers.reads;
    return writer->class == CLASS_LOAD ||
           !(lists_register(reads, REGISTER_SP) || lists_register(reads, REGISTER_FP));
}

bool follow_stack_switch(Checker *checker, uint32_t writer, uint32_t old_sp) {
    CheckState *state = &checker->state;
    Decoded decoded = code_at(checker, writer);
    if (!writer || !replaces_stack_pointer(&decoded)) {
        return false;
    }
    if (checker->calls.count > 0) {
        Activation *call = array_last(&checker->calls);
        if (!call->stack_switch.site) {
            call->stack_switch = (StackSwitch){writer, old_sp};
        } else if (state->stack_pointer == call->stack_switch.old_sp) {
            call->stack_switch.site = 0; // It is back on its own stack, as after a handler.
        } else {
            call->stack_switch.site = writer;
        }
        if (state->stack_pointer <= call->registers[REGISTER_SP]) {
            return decoded.class == CLASS_LOAD;
        }
    }
    bool is_lowest = !state->suspended_sp || old_sp < state->suspended_sp;
    if (old_sp < state->stack_pointer && old_sp >= checker->shadow.fresh.stack.start && is_lowest &&
        checker->calls.count > (size_t)state->starts_in_main) {
        state->suspended_sp = old_sp;
    }
    return true;
}

// ---- At a jump ----

// How many calls there are up to the innermost one that was made with the present $sp, or 0.
static size_t depth_of_stack_pointer(const Checker *checker) {
    size_t depth = checker->calls.count;
    while (depth > 0 &&
           checker->calls.items[depth - 1].registers[REGISTER_SP] != checker->state.stack_pointer) {
        depth--;
    }
    return depth;
}

// An unwinder works out the size of several frames, and pops them at once: the one for C++ ends
// with `addu $sp, $sp, $v0`. One that follows the chain of frame pointers sets $sp from $fp.
static bool has_popped_frames(const Checker *checker, uint32_t target) {
    const Activation *innermost = array_last(&checker->calls);
    if (checker->state.stack_pointer <= innermost->registers[REGISTER_SP] ||
        target == innermost->return_address) {
        return false;
    }
    size_t depth = depth_of_stack_pointer(checker);
    Decoded writer = code_at(checker, checker->state.writers[REGISTER_SP]);
    const uint8_t *reads = writer.registers.reads;
    if (depth == 0 || lists_register(reads, REGISTER_AT)) {
        return false;
    }
    if (lists_register(reads, REGISTER_FP)) {
        return target != checker->calls.items[depth - 1].return_address;
    }
    return reads[1] != REGISTER_ZERO;
}

// The procedure has copied another register to $sp, which may also be its way to pop its frame.
static bool has_moved_to_another_frame(const Checker *checker, Register through, uint32_t target) {
    const Activation *call = array_last(&checker->calls);
    uint32_t writer = checker->state.writers[through];
    if (through != REGISTER_RA) { // Or else this is a jump table, or a tail call.
        return checker->state.stack_pointer > call->registers[REGISTER_SP];
    }
    if (target == call->return_address) { // Two coroutines may be in the same code.
        return writer > call->stack_switch.site && is_load(checker, writer);
    }
    bool is_from_frame =
        is_load(checker, writer) && is_frame_register(code_at(checker, writer).instruction.rs);
    return checker->state.stack_pointer != call->registers[REGISTER_SP] || !is_from_frame;
}

bool is_non_local_return(const Checker *checker, Register through, uint32_t target) {
    const CheckState *state = &checker->state;
    const Activation *call = array_last(&checker->calls);
    Decoded target_writer = code_at(checker, state->writers[through]);
    if (is_link(&target_writer)) { // The program did not choose where to go.
        return state->stack_pointer != call->registers[REGISTER_SP] &&
               is_load(checker, state->writers[REGISTER_SP]);
    }
    if (!call->stack_switch.site) {
        return has_popped_frames(checker, target);
    }
    return is_load(checker, call->stack_switch.site) ||
           has_moved_to_another_frame(checker, through, target);
}

// Whatever the temporary registers now hold was meant for the code that the jump leads to.
void unwind_calls(Checker *checker) {
    CheckState *state = &checker->state;
    size_t depth = depth_of_stack_pointer(checker);
    if (depth <= 1) {
        checker->calls.count = 0;
        state->usage = (RegisterUsage){0};
        state->has_forgotten_calls = true;
        state->starts_in_main = false;
        return;
    }
    const Activation *unwound = &checker->calls.items[depth - 1];
    state->usage = (RegisterUsage){.owned = unwound->caller.owned & ~TEMPORARY_REGISTERS,
                                   .touched = unwound->caller.touched | TEMPORARY_REGISTERS};
    checker->calls.count = depth - 1;
    // A procedure that saved $sp before it made its frame is not over, and may yet return.
    if (state->transfer.target != unwound->return_address) {
        array_last(&checker->calls)->unwound_return = unwound->return_address;
    }
    if (!state->has_forgotten_calls) {
        state->suspended_sp = 0;
    }
}
