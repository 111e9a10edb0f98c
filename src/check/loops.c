// Now and then, records one round of whatever loop the program is in, for endless_loops.c to judge.
// The looks grow further apart as the run goes on, so a long run pays next to nothing for them.
//
// A loop shows itself by a branch that goes backwards, and a round lasts until that branch is taken
// again. If the loop is not endless, one around it may be, so the watch moves outwards.

#include "check/checker.h"

enum { SHORTEST_LOOK = 100, LONGEST_LOOK = 8192, LONGEST_GAP = 1 << 22 };

void stop_watching_loops(Checker *checker) {
    LoopWatch *watch = &checker->state.loop;
    uint64_t now = checker->machine->processor.instructions;
    watch->next_look = now + least(now + SHORTEST_LOOK, LONGEST_GAP);
    if (!is_wanted(checker, FINDING_ENDLESS_LOOP)) {
        watch->next_look = UINT64_MAX;
    }
    watch->steps_left = watch->bottom = 0;
    watch->is_recording = false;
    checker->round.count = checker->round_start.count = 0;
    checker->state.is_alert = checker->outline.has_suspects;
}

static bool syscall_takes_input(const Process *process) {
    for (size_t i = 0; i < process->effects.count; i++) {
        unsigned kind = process->effects.items[i].kind;
        if (kind != EFFECT_READS_REGISTER && kind != EFFECT_READS_MEMORY) {
            return true;
        }
    }
    return false;
}

// A Linux program may share all but its stack with a signal handler, or with another process.
static bool is_volatile(const Checker *checker, uint32_t address) {
    return address >= DEVICE_BASE ||
           memory_permissions(checker->machine->memory, address) & IS_DEVICE ||
           (process_has_own_runtime(checker->process) && address < checker->process->stack_start);
}

static void record(Checker *checker, const Step *step) {
    LoopStep kept = {.address = step_address(step),
                     .is_taken = step->outcome == OUTCOME_TAKEN,
                     .is_in_callee = checker->calls.count > checker->state.loop.depth};
    if (step->decoded->class == CLASS_LOAD || step->decoded->class == CLASS_STORE) {
        kept.word = step_access(checker->machine, step).address & ~3U;
        kept.takes_input = is_volatile(checker, kept.word);
        kept.value = machine_peek_data(checker->machine, kept.word);
        kept.next_value = machine_peek_data(checker->machine, kept.word + 4);
    } else if (step->outcome == OUTCOME_SYSCALL) {
        kept.takes_input = syscall_takes_input(checker->process);
    }
    array_push(&checker->round, kept);
}

// A round does not record coprocessor 0, the vector unit, or changes to the code itself.
static bool can_be_recorded(const Checker *checker, const Step *step) {
    const Decoded *decoded = step->decoded;
    if (decoded->class == CLASS_STORE &&
        facts_at(&checker->outline, step_access(checker->machine, step).address)) {
        return false;
    }
    return step->outcome != OUTCOME_EXCEPTION &&
           (decoded->class != CLASS_SYSTEM || step->outcome == OUTCOME_SYSCALL) &&
           decoded->instruction.operation != OP_CFC1 &&
           decoded->instruction.operation != OP_RDHWR && decoded->bytes < VECTOR_BYTES &&
           decoded->registers.reads[0] < REGISTER_W0 && decoded->registers.writes[0] < REGISTER_W0;
}

static void follow_backward_branch(Checker *checker, const Instruction *branch) {
    LoopWatch *watch = &checker->state.loop;
    if (watch->bottom && checker->calls.count > watch->depth) {
        return;
    }
    if (branch->address == watch->bottom) {
        if (watch->is_recording && judge_loop(checker)) {
            stop_watching_loops(checker);
        }
        watch->is_recording = false;
    } else if (!watch->bottom || branch->immediate < watch->top ||
               (branch->immediate == watch->top && branch->address > watch->bottom)) {
        watch->bottom = branch->address;
        watch->top = branch->immediate;
        watch->depth = checker->calls.count;
        watch->is_recording = true;
        checker->round.count = checker->round_start.count = 0;
        for (Register number = 0; number < REGISTER_W0; number++) {
            array_push(&checker->round_start, register_value(checker, number));
        }
    }
}

void watch_loops(Checker *checker, const Step *step) {
    LoopWatch *watch = &checker->state.loop;
    const Decoded *decoded = step->decoded;
    if (watch->steps_left == 0) {
        uint64_t now = checker->machine->processor.instructions;
        if (now < watch->next_look || !has_fixed_target(decoded) || is_link(decoded)) {
            return;
        }
        watch->steps_left = least(SHORTEST_LOOK + now / 256, LONGEST_LOOK);
        watch->next_look = UINT64_MAX;
        checker->state.is_alert = true;
    }
    if (--watch->steps_left == 0 || !can_be_recorded(checker, step)) {
        stop_watching_loops(checker);
        return;
    }
    if (checker->calls.count < watch->depth) { // The loop's procedure has returned.
        watch->bottom = 0;
        watch->is_recording = false;
    }
    if (watch->is_recording) {
        record(checker, step);
    }
    if (step->outcome == OUTCOME_TAKEN && decoded->instruction.immediate <= step_address(step) &&
        !is_link(decoded)) {
        follow_backward_branch(checker, &decoded->instruction);
    }
}
