// System calls and coprocessor 0. What may make an interrupt due yields, so that machine_run looks.

#ifndef HILO_MACHINE_EXECUTE_SYSTEM_H
#define HILO_MACHINE_EXECUTE_SYSTEM_H

#include "machine/cp0.h"
#include "machine/execute.h"

#define STATUS (machine->processor.cp0[CP0_STATUS])

// clang-format off
EXECUTE(syscall)           { return OUTCOME_SYSCALL; }
EXECUTE(break)             { return raise_exception(machine, EXCEPTION_BREAKPOINT); }
EXECUTE(reserved)          { return raise_exception(machine, EXCEPTION_RESERVED_INSTRUCTION); }
EXECUTE(coprocessor_2)     { return raise_exception(machine, EXCEPTION_COPROCESSOR); }
EXECUTE(move_between_sets) { return set_rd(RT); }
// clang-format on

// Only select 0 of each register exists.
EXECUTE(mfc0) {
    return set_rt(IMMEDIATE % 8 ? 0 : machine_control_register(machine, instruction->rd));
}

EXECUTE(mtc0) {
    if (IMMEDIATE % 8 == 0) {
        machine_set_control_register(machine, instruction->rd, RT);
    }
    return OUTCOME_YIELD;
}

EXECUTE(rfe) {
    STATUS &= ~STATUS_EXCEPTION_LEVEL;
    machine->processor.link_broken = true;
    return OUTCOME_YIELD;
}

EXECUTE(eret) {
    machine->processor.link_broken = true;
    internals(machine)->jump_target = leave_handler(machine);
    return OUTCOME_RESUME;
}

EXECUTE(di) {
    set_rt(STATUS);
    STATUS &= ~STATUS_INTERRUPTS_ENABLED;
    return OUTCOME_NEXT;
}

EXECUTE(ei) {
    set_rt(STATUS);
    STATUS |= STATUS_INTERRUPTS_ENABLED;
    return OUTCOME_YIELD;
}

enum { HARDWARE_THREAD_POINTER = 29 };

EXECUTE(rdhwr) {
    enum { PROCESSOR_NUMBER, CACHE_STEP, COUNTER, COUNTER_RESOLUTION };
    switch (instruction->rd) {
    case PROCESSOR_NUMBER:
    case CACHE_STEP: // Zero means that no cache needs synci.
        return set_rt(0);
    case COUNTER:
        return set_rt(machine_control_register(machine, CP0_COUNT));
    case COUNTER_RESOLUTION:
        return set_rt(1);
    case HARDWARE_THREAD_POINTER:
        return set_rt(machine->processor.thread_pointer);
    default:
        return execute_reserved(machine, instruction);
    }
}

#endif
