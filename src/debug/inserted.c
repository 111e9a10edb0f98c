// Makes the machine stop where the debugger wants a closer look. As in gdb, breakpoints and
// watchpoints are inserted when a motion starts, and removed when it ends.
//
// A breakpoint costs nothing until it is reached, and watched memory costs nothing until its page
// is written. For `watch *total`, with total at 0x10010004:
//
//     sw $t0, 0($sp)      another page: the guard sees the first store, and lets the rest go
//     sw $t0, count       the same page: the guard sees every store, and this one misses total
//     sw $t0, total       the machine stops after it, and breakpoints.c compares the two values
//
// Only watching a register needs an observer, which looks at what each instruction writes.

#include "debug/debugger.h"

bool addresses_contain(const Addresses *addresses, uint32_t address) {
    for (size_t i = 0; i < addresses->count; i++) {
        if (addresses->items[i] == address) {
            return true;
        }
    }
    return false;
}

void insert_breakpoint(Debugger *debugger, uint32_t address) {
    if (!addresses_contain(&debugger->inserted.addresses, address)) {
        array_push(&debugger->inserted.addresses, address);
        machine_add_breakpoint(debugger->machine, address);
    }
}

void insert_breakpoints(Debugger *debugger, const Addresses *addresses) {
    for (size_t i = 0; i < addresses->count; i++) {
        insert_breakpoint(debugger, addresses->items[i]);
    }
}

static void note_write(Inserted *inserted, Place written) {
    for (size_t i = 0; i < inserted->places.count; i++) {
        if (place_overlaps(inserted->places.items[i], written)) {
            inserted->was_written = true;
            inserted->debugger->machine->stop_requested = true;
        }
    }
}

bool inserted_note_write(Inserted *inserted, uint32_t address, uint32_t size) {
    note_write(inserted, (Place){PLACE_MEMORY, address, .size = size});
    Place page = {PLACE_MEMORY, address - address % PAGE_BYTES, .size = PAGE_BYTES};
    for (size_t i = 0; i < inserted->places.count; i++) {
        if (place_overlaps(inserted->places.items[i], page)) {
            return true;
        }
    }
    return false;
}

// A conditional move whose condition fails writes nothing.
static bool is_idle_move(const Step *step) {
    Operation operation = step->decoded->instruction.operation;
    return (operation == OP_MOVN && step->rt == 0) || (operation == OP_MOVZ && step->rt != 0);
}

static void after_step(Observer *observer, Machine *machine, const Step *step) {
    Inserted *inserted = (Inserted *)observer;
    const Process *process = inserted->debugger->target.process;
    if (step->outcome != OUTCOME_EXCEPTION && !is_idle_move(step)) {
        for (const uint8_t *number = step->decoded->registers.writes; *number; number++) {
            note_write(inserted, (Place){PLACE_REGISTER, .number = *number});
        }
    }
    for (size_t i = 0; step->outcome == OUTCOME_SYSCALL && i < process->effects.count; i++) {
        if (process->effects.items[i].kind == EFFECT_WRITES_REGISTER) {
            note_write(inserted,
                       (Place){PLACE_REGISTER, .number = process->effects.items[i].place});
        }
    }
    // The coprocessors' registers can change at any instruction.
    machine->stop_requested |= inserted->watches_control;
}

void insert_watchpoint(Debugger *debugger, Place place) {
    Inserted *inserted = &debugger->inserted;
    array_push(&inserted->places, place);
    if (place.kind == PLACE_MEMORY) {
        memory_guard_writes(debugger->machine->memory);
        return;
    }
    inserted->watches_control |= place.kind != PLACE_REGISTER;
    if (!inserted->observer.after_step) {
        inserted->observer.after_step = after_step;
        machine_add_observer(debugger->machine, &inserted->observer);
    }
}

void remove_inserted(Debugger *debugger) {
    Inserted *inserted = &debugger->inserted;
    Machine *machine = debugger->machine;
    for (size_t i = 0; i < inserted->addresses.count; i++) {
        machine_remove_breakpoint(machine, inserted->addresses.items[i]);
    }
    machine_remove_observer(machine, &inserted->observer);
    inserted->observer.after_step = NULL;
    array_free(&inserted->addresses);
    array_free(&inserted->places);
    inserted->watches_control = false;
}

Inserted suspend_inserted(Debugger *debugger) {
    Inserted suspended = {0};
    for (size_t i = 0; i < debugger->inserted.addresses.count; i++) {
        array_push(&suspended.addresses, debugger->inserted.addresses.items[i]);
    }
    for (size_t i = 0; i < debugger->inserted.places.count; i++) {
        array_push(&suspended.places, debugger->inserted.places.items[i]);
    }
    remove_inserted(debugger);
    return suspended;
}

void restore_inserted(Debugger *debugger, Inserted *suspended) {
    insert_breakpoints(debugger, &suspended->addresses);
    for (size_t i = 0; i < suspended->places.count; i++) {
        insert_watchpoint(debugger, suspended->places.items[i]);
    }
    array_free(&suspended->addresses);
    array_free(&suspended->places);
}

ProcessStatus resume(Debugger *debugger, uint64_t budget) {
    Machine *machine = debugger->machine;
    uint32_t pc = machine->processor.pc;
    debugger->inserted.was_written = false;
    if (!addresses_contain(&debugger->inserted.addresses, pc)) {
        return history_run(&debugger->history, budget);
    }
    machine_remove_breakpoint(machine, pc);
    ProcessStatus status = history_run(&debugger->history, 1);
    machine_add_breakpoint(machine, pc);
    return status;
}
