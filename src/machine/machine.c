// Making a machine, running it, and attaching things to it.

#include "machine/batch_log.h"
#include "machine/call_chain.h"
#include "machine/cp0.h"
#include "machine/execute.h"
#include "machine/routes.h"

#include <stdlib.h>

Machine *machine_new(void) {
    Internals *inside = allocate(sizeof *inside);
    memory_open(&inside->memory);
    inside->machine.memory = &inside->memory;
    return &inside->machine;
}

void machine_reset(Machine *machine) {
    Internals *inside = internals(machine);
    memory_clear(&inside->memory);
    array_free(&inside->breakpoints);
    free(inside->mix_counter);
    free(inside->log.blocks);
    free(inside->log.accesses);
    *inside = (Internals){
        .machine.memory = &inside->memory, .memory = inside->memory, .engine = inside->engine};
    if (inside->engine.reset) {
        inside->engine.reset(inside->engine.context);
    }
}

void machine_free(Machine *machine) {
    Internals *inside = internals(machine);
    memory_close(&inside->memory);
    if (inside->engine.free) {
        inside->engine.free(inside->engine.context);
    }
    array_free(&inside->breakpoints);
    free(inside->mix_counter);
    free(inside->log.blocks);
    free(inside->log.accesses);
    free(inside);
}

// ---- Running ----

static void tell_observers(Observer *first, Machine *machine, const Step *step) {
    for (Observer *observer = first; observer; observer = observer->next) {
        observer->after_step(observer, machine, step);
    }
}

static void count_and_tell(Observer *first, Machine *machine, const Step *step) {
    ((MixCounter *)first->next)->mix.counts[step->decoded->instruction.operation]++;
    first->after_step(first, machine, step);
}

// The interpreter makes one call for each step: straight to the observer, if there is only one.
static StepHandler *step_handler(const Internals *inside, InstructionClass class) {
    const Observer *first = inside->observers;
    if (!first) {
        return tell_observers;
    }
    if (first->next) {
        bool is_only_mix = first->next == (Observer *)inside->mix_counter && !first->next->next;
        return is_only_mix ? count_and_tell : tell_observers;
    }
    return first->after_class ? first->after_class[class] : first->after_step;
}

static void choose_step_handlers(Machine *machine) {
    Internals *inside = internals(machine);
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        inside->step_handlers[i] = step_handler(inside, i);
    }
    inside->sees_every_step = false;
    for (const Observer *observer = inside->observers; observer; observer = observer->next) {
        inside->sees_every_step |= !observer->wants;
    }
}

static Stop interpret_carefully(Machine *machine, uint64_t budget) {
    return machine->is_observed ? interpret_observed(machine, budget)
                                : interpret_bare(machine, budget);
}

// The run loop does each instruction that the quick loop declines. A change of loops has a cost, so
// the run loop keeps on for a stretch where those come thick and fast. A batch costs more.
static Stop take_turns(Machine *machine, uint64_t budget) {
    const Internals *inside = internals(machine);
    uint64_t stretch = inside->sees_every_step ? 256 : 32;
    uint64_t turn = stretch;
    while (budget > turn + QUICK_MARGIN &&
           (!inside->sees_every_step || all_take_batches(machine))) {
        Stop stop = interpret_carefully(machine, turn);
        if (stop != STOP_BUDGET) {
            return stop;
        }
        if (inside->routes_are_stale) {
            choose_all_routes(machine);
        }
        budget -= turn;
        uint64_t before = budget;
        if (!inside->sees_every_step) {
            budget -= interpret_quickly(machine, budget);
        } else if ((stop = interpret_batch(machine, &budget)) != STOP_BUDGET) {
            return stop;
        }
        turn = before - budget < stretch / 4 ? stretch : 1;
    }
    return interpret_carefully(machine, budget);
}

Stop machine_interpret(Machine *machine, uint64_t budget) {
    const Internals *inside = internals(machine);
    // A timing model changes its handlers when it starts or stops recording.
    if (machine->is_observed &&
        inside->step_handlers[CLASS_ALU] != step_handler(inside, CLASS_ALU)) {
        choose_step_handlers(machine);
    }
    return budget > QUICK_MARGIN ? take_turns(machine, budget)
                                 : interpret_carefully(machine, budget);
}

static Stop interpret_following_returns(Machine *machine, uint64_t budget) {
    Stop stop = machine->processor.chain.steps_watched ? run_watched_step(machine, false)
                                                       : machine_interpret(machine, budget);
    return stop == STOP_STACK_SWITCH ? run_watched_step(machine, true) : stop;
}

static Stop run_engine(Machine *machine, uint64_t budget) {
    const Internals *inside = internals(machine);
    if (machine->follows_every_return) {
        return interpret_following_returns(machine, budget);
    }
    const Observer *first = inside->observers;
    bool needs_each_step = first && (first != (Observer *)inside->mix_counter || first->next);
    if (inside->engine.run && !needs_each_step && inside->breakpoints.count == 0) {
        return inside->engine.run(inside->engine.context, machine, budget);
    }
    return machine_interpret(machine, budget);
}

// A syscall or exception is left for whoever set the breakpoint, since it must be lifted for
// longer.
static Stop try_to_pass_breakpoint(Machine *machine) {
    const BreakpointFilter *filter = &machine->breakpoint_filter;
    if (!filter->may_pass || !filter->may_pass(filter->context)) {
        return STOP_BREAKPOINT;
    }
    uint32_t pc = machine->processor.pc;
    machine_remove_breakpoint(machine, pc);
    Stop stop = run_engine(machine, 1);
    machine_add_breakpoint(machine, pc);
    return stop == STOP_BUDGET || stop == STOP_YIELD ? stop : STOP_BREAKPOINT;
}

// Interrupts are taken before returning too, so that the state at a given count of instructions
// does not depend on how the run was cut into budgets.
Stop machine_run(Machine *machine, uint64_t budget) {
    uint64_t start = machine->processor.instructions;
    for (;;) {
        uint64_t quiet = take_interrupts(machine);
        uint64_t remaining = budget - (machine->processor.instructions - start);
        if (machine->stop_requested) {
            machine->stop_requested = false;
            return STOP_REQUESTED;
        }
        if (remaining == 0 || machine->gives_up_budget) {
            machine->gives_up_budget = false;
            return STOP_BUDGET;
        }
        Stop stop = run_engine(machine, remaining < quiet ? remaining : quiet);
        if (UNLIKELY(stop == STOP_BREAKPOINT)) {
            stop = try_to_pass_breakpoint(machine);
        }
        if (stop != STOP_BUDGET && stop != STOP_YIELD) {
            return stop;
        }
    }
}

void machine_jump(Machine *machine, uint32_t address) {
    machine->processor.pc = address;
    machine->processor.next_pc = address + 4;
    machine->processor.last_branch = address; // So it is not a delay slot.
}

// The word must be looked at, because machine_jump and eret leave no branch in last_branch.
bool machine_in_delay_slot(const Machine *machine) {
    uint32_t branch = machine->processor.last_branch;
    if (!machine->delay_slots || machine->processor.pc != branch + 4 || branch % 4 != 0) {
        return false;
    }
    return operation_has_delay_slot(operation_of(machine_peek_word(machine, branch)));
}

// Counts an instruction at which the interpreter stopped.
static void count_step(Machine *machine, Outcome outcome) {
    Processor *processor = &machine->processor;
    processor->instructions++;
    if (internals(machine)->observers) {
        const Decoded *code = page_at(machine, processor->pc)->code;
        const Decoded *decoded =
            code && processor->pc % 4 == 0
                ? &code[processor->pc % PAGE_BYTES / 4]
                : &(Decoded){.instruction.address = processor->pc, .class = CLASS_SYSTEM};
        const Instruction *instruction = &decoded->instruction;
        tell_observers(internals(machine)->observers, machine, &(Step){decoded, RS, RT, outcome});
    }
}

void machine_finish_syscall(Machine *machine) {
    count_step(machine, OUTCOME_SYSCALL);
    machine->processor.pc = machine->processor.next_pc;
    machine->processor.next_pc += 4;
}

void machine_trap(Machine *machine, Exception exception) {
    count_step(machine, OUTCOME_EXCEPTION);
    enter_handler(machine, exception);
}

void machine_decode(Machine *machine, uint32_t address) {
    if (!decoded_at(machine, address) && !has_breakpoint(machine, address)) {
        Exception latest = machine->exception;
        fetch_slowly(machine, address);
        machine->exception = latest;
    }
}

// ---- Observers and breakpoints ----

// The link that points to `observer`, or to the end of the list.
static Observer **link_to(Machine *machine, const Observer *observer) {
    Observer **link = &internals(machine)->observers;
    while (*link && *link != observer) {
        link = &(*link)->next;
    }
    return link;
}

void machine_add_observer(Machine *machine, Observer *observer) {
    observer->next = NULL;
    *link_to(machine, NULL) = observer;
    machine->is_observed = true;
    internals(machine)->routes_are_stale |= observer->wants != NULL;
    choose_step_handlers(machine);
}

void machine_remove_observer(Machine *machine, Observer *observer) {
    Observer **link = link_to(machine, observer);
    if (*link) {
        *link = observer->next;
        internals(machine)->routes_are_stale |= observer->wants != NULL;
    }
    machine->is_observed = internals(machine)->observers != NULL;
    choose_step_handlers(machine);
}

bool has_breakpoint(const Machine *machine, uint32_t address) {
    const Internals *inside = internals(machine);
    for (size_t i = 0; i < inside->breakpoints.count; i++) {
        if (inside->breakpoints.items[i] == address) {
            return true;
        }
    }
    return false;
}

void machine_add_breakpoint(Machine *machine, uint32_t address) {
    array_push(&internals(machine)->breakpoints, address);
    memory_forget_code(machine->memory, address, 1);
}

void machine_remove_breakpoint(Machine *machine, uint32_t address) {
    Internals *inside = internals(machine);
    for (size_t i = 0; i < inside->breakpoints.count; i++) {
        if (inside->breakpoints.items[i] == address) {
            inside->breakpoints.items[i] = inside->breakpoints.items[--inside->breakpoints.count];
            return;
        }
    }
}
