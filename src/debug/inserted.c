// Makes the machine stop where the debugger wants a closer look. As in gdb, breakpoints and
// watchpoints are inserted when a motion starts, and removed when it ends.
//
// A breakpoint costs nothing until it is reached, and watched memory costs nothing until its page
// is written. For `watch *total`, with total at 0x10010004:
//
//     sw $t0, 0($sp)      another page: the guard sees the first store, and lets the rest go
//     sw $t0, count       the same page: the guard sees the first, and gives the gap that it lies
//     in sw $t0, total       the machine stops after it, and breakpoints.c compares the two values
//
// A register is watched by an observer that wants only the instructions that write to it, so the
// others run at full speed. It lets the machine go on if the value has not changed, or if the
// watchpoint's condition is false.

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

Gap inserted_gap_around(const Inserted *inserted, uint32_t address) {
    uint32_t below = address % PAGE_BYTES; // How many bytes it has before `address`,
    uint32_t above = PAGE_BYTES - below;   // and from there on.
    for (size_t i = 0; i < inserted->places.count; i++) {
        Place place = inserted->places.items[i];
        if (place_overlaps(place, (Place){PLACE_MEMORY, address, .size = 1})) {
            return (Gap){0};
        }
        if (place.kind == PLACE_MEMORY) {
            below = least(below, address - (place.number + place_size(place)));
            above = least(above, place.number - address);
        }
    }
    return (Gap){address - below, below + above};
}

// A conditional move whose condition fails writes nothing.
static bool is_idle_move(const Step *step) {
    Operation operation = step->decoded->instruction.operation;
    return (operation == OP_MOVN && step->rt == 0) || (operation == OP_MOVZ && step->rt != 0);
}

static bool writes_watched_register(const Observer *observer, const Decoded *decoded) {
    for (const uint8_t *number = decoded->registers.writes; *number; number++) {
        if (((const Inserted *)observer)->is_watched[*number]) {
            return true;
        }
    }
    return false;
}

static void note_syscall(Inserted *inserted) {
    const Process *process = inserted->debugger->target.process;
    for (size_t i = 0; i < process->effects.count; i++) {
        if (process->effects.items[i].kind == EFFECT_WRITES_REGISTER) {
            note_write(inserted,
                       (Place){PLACE_REGISTER, .number = process->effects.items[i].place});
        }
    }
}

static void after_step(Observer *observer, Machine *machine, const Step *step) {
    Inserted *inserted = (Inserted *)observer;
    if (step->outcome == OUTCOME_SYSCALL) {
        note_syscall(inserted);
    }
    if (!writes_watched_register(observer, step->decoded) || step->outcome == OUTCOME_EXCEPTION ||
        is_idle_move(step)) {
        return;
    }
    if (inserted->debugger->motion.kind == MOTION_WHO) {
        inserted->written_at = machine->processor.instructions; // Only the last write matters.
    } else {
        machine->stop_requested |= watchpoint_may_be_hit(inserted->debugger);
    }
}

// The coprocessors' registers can change at any instruction.
static void stop_after_step(Observer *observer, Machine *machine, const Step *step) {
    (void)observer, (void)step;
    machine->stop_requested = true;
}

void insert_watchpoint(Debugger *debugger, Place place) {
    Inserted *inserted = &debugger->inserted;
    array_push(&inserted->places, place);
    if (place.kind == PLACE_MEMORY) {
        memory_guard_writes(debugger->machine->memory);
        return;
    }
    inserted->watches_control |= place.kind != PLACE_REGISTER;
    for (unsigned number = 0; number < REGISTER_COUNT; number++) {
        inserted->is_watched[number] |=
            place_overlaps(place, (Place){PLACE_REGISTER, .number = number});
    }
    machine_remove_observer(debugger->machine, &inserted->observer);
    inserted->observer = inserted->watches_control
                             ? (Observer){.after_step = stop_after_step}
                             : (Observer){after_step, .wants = writes_watched_register};
    machine_add_observer(debugger->machine, &inserted->observer);
}

void remove_inserted(Debugger *debugger) {
    Inserted *inserted = &debugger->inserted;
    Machine *machine = debugger->machine;
    for (size_t i = 0; i < inserted->addresses.count; i++) {
        machine_remove_breakpoint(machine, inserted->addresses.items[i]);
    }
    machine_remove_observer(machine, &inserted->observer);
    memset(inserted->is_watched, 0, sizeof inserted->is_watched);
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
    debugger->inserted.written_at = 0;
    if (!addresses_contain(&debugger->inserted.addresses, pc)) {
        return history_run(&debugger->history, budget);
    }
    machine_remove_breakpoint(machine, pc);
    ProcessStatus status = history_run(&debugger->history, 1);
    machine_add_breakpoint(machine, pc);
    return status;
}
