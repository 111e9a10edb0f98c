// Records a trail, as an observer of a machine.
//
// A long trail is thinned, so that it needs little memory. Its latest events all stay. Of the older
// ones, only the last few runs of each instruction do:
//
//     as they ran    la  lw add bne  lw add bne  ...a million times...  lw add bne  jal  sw
//     as kept        la                          lw add bne  lw add bne  lw add bne  jal  sw
//
// So the trail still shows what last wrote each register, however long ago that was.

#include "diagnose/trail.h"

#include <stdlib.h>

enum { MOST_EVENTS = 1 << 15, UNBROKEN_EVENTS = 1 << 13, RUNS_KEPT = 3, COUNTERS = 1 << 16 };

// Instructions that are far apart may share a counter, which only keeps more of their runs.
static void thin(Trail *trail) {
    struct {
        uint32_t address, runs;
    } *counters = allocate(COUNTERS * sizeof *counters);
    Event *events = trail->events.items;
    size_t older = trail->events.count - UNBROKEN_EVENTS;
    size_t first = older;
    for (size_t i = older; i-- > 0;) {
        uint32_t address = events[i].instruction.address;
        size_t slot = (address / 2 + (events[i].outcome == OUTCOME_TAKEN)) % COUNTERS;
        if (counters[slot].address != address) {
            counters[slot].address = address;
            counters[slot].runs = 0;
        }
        if (older - first == MOST_EVENTS / 2) {
            trail->has_beginning = false;
            break;
        }
        if (counters[slot].runs++ < RUNS_KEPT) {
            events[--first] = events[i];
        }
    }
    free(counters);
    trail->events.count -= first;
    trail->first_unbroken = older - first;
    memmove(events, events + first, trail->events.count * sizeof *events);
}

static void add_register(uint8_t *list, size_t most, Register number) {
    size_t length = strlen((const char *)list);
    if (length < most && !memchr(list, (int)number, length)) {
        list[length] = number;
    }
}

static void describe_syscall(Event *event, const Process *process) {
    for (size_t i = 0; i < process->effects.count; i++) {
        Effect effect = process->effects.items[i];
        bool is_store = effect.kind == EFFECT_WRITES_MEMORY;
        if (effect.kind == EFFECT_READS_REGISTER) {
            add_register(event->registers.reads, INPUTS_KEPT, effect.place);
        } else if (effect.kind == EFFECT_WRITES_REGISTER) {
            add_register(event->registers.writes, RESULTS_KEPT, effect.place);
        } else if (is_store && effect.place == event->access.address + event->access.size) {
            event->access.size += effect.size;
        } else if (is_store || (effect.kind == EFFECT_READS_MEMORY && !event->is_store)) {
            event->access = (Access){effect.place, effect.size};
            event->is_store = is_store;
        }
    }
}

static Event *begin_event(Trail *trail, const Processor *processor, Instruction instruction) {
    if (trail->events.count == MOST_EVENTS) {
        thin(trail);
    }
    array_push(&trail->events,
               (Event){instruction, .outcome = OUTCOME_EXCEPTION,
                       .is_in_handler = processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL,
                       .time = (uint32_t)processor->instructions, .depth = trail->depth,
                       .stack_pointer = trail->registers[REGISTER_SP]});
    return array_last(&trail->events);
}

static void copy_inputs(Event *event, const uint32_t *registers) {
    for (size_t i = 0; i < INPUTS_KEPT && event->registers.reads[i]; i++) {
        event->inputs[i] = registers[event->registers.reads[i]];
    }
}

static void add_step(Observer *observer, Machine *machine, const Step *step) {
    Trail *trail = (Trail *)observer;
    const Decoded *decoded = step->decoded;
    Event *event = begin_event(trail, &machine->processor, decoded->instruction);
    event->outcome = step->outcome;
    if (step->outcome == OUTCOME_SYSCALL) {
        describe_syscall(event, trail->process);
        event->found_no_input = trail->process->state.reads_past_end != trail->reads_past_end;
        trail->reads_past_end = trail->process->state.reads_past_end;
    } else if (step->outcome != OUTCOME_EXCEPTION) {
        event->registers = decoded->registers;
        event->is_store = decoded->class == CLASS_STORE;
        if (decoded->bytes) {
            event->access = step_access(machine, step);
        }
        // A debugger may have changed these two since the trail last saw them.
        trail->registers[decoded->instruction.rs] = step->rs;
        trail->registers[decoded->instruction.rt] = step->rt;
    }
    copy_inputs(event, trail->registers);
    for (size_t i = 0; event->registers.writes[i]; i++) {
        Register number = event->registers.writes[i];
        trail->registers[number] = machine->processor.registers[number];
        if (i < RESULTS_KEPT) {
            event->results[i] = trail->registers[number];
        }
    }
    trail->depth = machine->processor.chain.depth;
}

void trail_attach(Trail *trail, const Process *process) {
    const Processor *processor = &process->machine->processor;
    trail->observer.after_step = add_step;
    trail->process = process;
    trail->events.count = trail->first_unbroken = 0;
    trail->has_beginning = processor->instructions == 0;
    memcpy(trail->registers, processor->registers, sizeof trail->registers);
    trail->depth = processor->chain.depth;
    trail->reads_past_end = process->state.reads_past_end;
    machine_add_observer(process->machine, &trail->observer);
}

void trail_detach(Trail *trail) {
    machine_remove_observer(trail->process->machine, &trail->observer);
    trail->process = NULL;
}

void trail_add_failure(Trail *trail, const Process *process) {
    const Processor *processor = &process->machine->processor;
    uint32_t word = machine_word(process->machine, processor->pc);
    Event *event = begin_event(trail, processor, instruction_decode(word, processor->pc));
    event->registers = instruction_registers(event->instruction.operation, word);
    memset(event->registers.writes, 0, sizeof event->registers.writes);
    copy_inputs(event, processor->registers);
}
