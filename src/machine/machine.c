// Making a machine, running it, and attaching things to it.

#include "machine/cp0.h"
#include "machine/execute.h"
#include "machine/memory.h"

#include <stdlib.h>

Machine *machine_new(void) {
    Machine *machine = allocate(sizeof *machine);
    memory_open(&machine->memory);
    return machine;
}

void machine_reset(Machine *machine) {
    memory_clear(&machine->memory);
    array_free(&machine->breakpoints);
    *machine = (Machine){.memory = machine->memory, .engine = machine->engine};
    if (machine->engine.reset) {
        machine->engine.reset(machine->engine.context);
    }
}

void machine_free(Machine *machine) {
    memory_close(&machine->memory);
    if (machine->engine.free) {
        machine->engine.free(machine->engine.context);
    }
    array_free(&machine->breakpoints);
    free(machine);
}

// ---- Running ----

static void tell_observers(Observer *first, Machine *machine, const Step *step) {
    for (Observer *observer = first; observer; observer = observer->next) {
        observer->after_step(observer, machine, step);
    }
}

// The interpreter makes one call for each step: straight to the observer, if there is only one.
static void choose_step_handlers(Machine *machine) {
    const Observer *first = machine->observers;
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        machine->step_handlers[i] = !first || first->next ? tell_observers
                                    : first->after_class  ? first->after_class[i]
                                                          : first->after_step;
    }
}

Stop machine_interpret(Machine *machine, uint64_t budget) {
    if (!machine->observers) {
        return interpret_bare(machine, budget);
    }
    choose_step_handlers(machine);
    return interpret_observed(machine, budget);
}

static Stop run_engine(Machine *machine, uint64_t budget) {
    if (machine->engine.run && !machine->observers && machine->breakpoints.count == 0) {
        return machine->engine.run(machine->engine.context, machine, budget);
    }
    return machine_interpret(machine, budget);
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
        if (remaining == 0) {
            return STOP_BUDGET;
        }
        Stop stop = run_engine(machine, remaining < quiet ? remaining : quiet);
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
    const uint8_t *page = machine->memory.pages[branch >> PAGE_BITS].bytes;
    uint32_t word = page ? read_number(page + branch % PAGE_BYTES, 4, machine->big_endian) : 0;
    return operation_has_delay_slot(operation_of(word));
}

// Counts an instruction at which the interpreter stopped.
static void count_step(Machine *machine, Outcome outcome) {
    Processor *processor = &machine->processor;
    processor->instructions++;
    if (machine->observers) {
        const Decoded *code = machine->memory.pages[processor->pc >> PAGE_BITS].code;
        Decoded decoded = {.instruction.address = processor->pc, .class = CLASS_SYSTEM};
        if (code && processor->pc % 4 == 0) {
            decoded = code[processor->pc % PAGE_BYTES / 4];
        }
        const Instruction *instruction = &decoded.instruction;
        tell_observers(machine->observers, machine, &(Step){&decoded, RS, RT, outcome});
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
    if (!machine_decoded(machine, address) && !has_breakpoint(machine, address)) {
        Exception latest = machine->exception;
        fetch_slowly(machine, address);
        machine->exception = latest;
    }
}

const Call *call_chain_at(const CallChain *chain, uint32_t depth) {
    const Call *call = &chain->calls[call_slot(depth)];
    return depth < chain->depth && call->depth == depth ? call : NULL;
}

// ---- Observers and breakpoints ----

// The link that points to `observer`, or to the end of the list.
static Observer **link_to(Machine *machine, const Observer *observer) {
    Observer **link = &machine->observers;
    while (*link && *link != observer) {
        link = &(*link)->next;
    }
    return link;
}

void machine_add_observer(Machine *machine, Observer *observer) {
    observer->next = NULL;
    *link_to(machine, NULL) = observer;
    choose_step_handlers(machine);
}

void machine_remove_observer(Machine *machine, Observer *observer) {
    Observer **link = link_to(machine, observer);
    if (*link) {
        *link = observer->next;
    }
    choose_step_handlers(machine);
}

bool has_breakpoint(const Machine *machine, uint32_t address) {
    for (size_t i = 0; i < machine->breakpoints.count; i++) {
        if (machine->breakpoints.items[i] == address) {
            return true;
        }
    }
    return false;
}

void machine_add_breakpoint(Machine *machine, uint32_t address) {
    array_push(&machine->breakpoints, address);
    memory_forget_code(&machine->memory, address, 1);
}

void machine_remove_breakpoint(Machine *machine, uint32_t address) {
    for (size_t i = 0; i < machine->breakpoints.count; i++) {
        if (machine->breakpoints.items[i] == address) {
            machine->breakpoints.items[i] =
                machine->breakpoints.items[--machine->breakpoints.count];
            return;
        }
    }
}
