// The interpreter. It is compiled twice: bare, and with OBSERVED true. It can run anything, and
// stop anywhere. A long run takes turns with quick_loop.h, which does only what is usual.
//
// The loop is "threaded": each operation has a label, and ends by jumping straight to the label of
// the next. The host predicts each of those jumps separately, which it could not do for a switch.

#include "machine/call_chain.h"
#include "machine/cursor.h"
#include "machine/execute_control.h"
#include "machine/execute_float.h"
#include "machine/execute_integer.h"
#include "machine/execute_memory.h"
#include "machine/execute_system.h"
#include "machine/execute_vector.h"

typedef struct {
    Cursor cursor;
    uint64_t remaining;   // Of the budget.
    uint64_t final_count; // Of instructions, if all the budget is used.
    Stop stop;
} Run;

ALWAYS_INLINE void publish_count(Machine *machine, const Run *run) {
    machine->processor.instructions = run->final_count - run->remaining;
}

ALWAYS_INLINE Run begin_run(Machine *machine, uint64_t budget) {
    return (Run){.cursor = cursor_at_pc(machine),
                 .remaining = budget,
                 .final_count = machine->processor.instructions + budget};
}

ALWAYS_INLINE Stop end_run(Machine *machine, const Run *run) {
    publish_pc(machine, &run->cursor);
    publish_count(machine, run);
    return run->stop;
}

// Runs the instruction in hand. Returns false if the loop must stop.
ALWAYS_INLINE bool run_one(Machine *machine, Run *run, InstructionClass class,
                           Behaviour *behaviour) {
    Cursor *cursor = &run->cursor;
    const Instruction *instruction = &cursor->current->instruction;
    Step step;
    step.decoded = cursor->current;
    step.rs = RS;
    step.rt = RT;
    if (class == CLASS_SYSTEM) {
        publish_count(machine, run); // It may read the clock.
    }
    Outcome outcome = behaviour(machine, instruction);
    if (UNLIKELY(outcome == OUTCOME_SYSCALL || outcome == OUTCOME_EXCEPTION)) {
        run->stop = outcome == OUTCOME_SYSCALL ? STOP_SYSCALL : STOP_EXCEPTION;
        return false;
    }
    move_on(machine, cursor, outcome);
    run->remaining--;
    if (OBSERVED) {
        step.outcome = outcome;
        machine->processor.instructions++;
        internals(machine)->step_handlers[class](internals(machine)->observers, machine, &step);
    }
    if (UNLIKELY(outcome == OUTCOME_YIELD || outcome == OUTCOME_RESUME ||
                 (OBSERVED && machine->stop_requested))) {
        run->stop = STOP_YIELD;
        return false;
    }
    return LIKELY(run->remaining != 0);
}

// Replaces an undecoded instruction in hand with the real one. One with a breakpoint is never
// decoded, so breakpoints cost nothing until they are reached.
ALWAYS_INLINE bool fetch(Machine *machine, Run *run) {
    Cursor *cursor = &run->cursor;
    uint32_t address = cursor->current->instruction.address;
    const Decoded *found = decoded_at(machine, address);
    if (!found) {
        if (has_breakpoint(machine, address)) {
            run->stop = STOP_BREAKPOINT;
            return false;
        }
        found = fetch_slowly(machine, address);
        if (!found) {
            run->stop = STOP_EXCEPTION;
            return false;
        }
        if (machine->follows_every_return && replaces_stack_pointer(machine, found)) {
            run->stop = STOP_STACK_SWITCH;
            return false;
        }
    }
    if (cursor->next == cursor->current + 1) {
        cursor->next = found + 1;
    }
    cursor->current = found;
    return true;
}

#define GROUP(title)

#ifndef __wasm__

// NOLINTNEXTLINE(readability-function-size): it has a label for each row of the table.
static Stop run_loop(Machine *machine, uint64_t budget) {
#define INSTRUCTION(name, ...) [OP_##name] = &&run_##name,
    static const void *const LABELS[OPERATION_COUNT] = {
        [OP_INVALID] = &&undecoded,
#include "hilo/tables/instructions.def"
    };
#undef INSTRUCTION

    Run run = begin_run(machine, budget);
    goto *LABELS[run.cursor.current->instruction.operation];

#define INSTRUCTION(name, mnemonic, bits, operands, writes, reads, class, bytes, behaviour, ...)   \
    run_##name : if (!run_one(machine, &run, CLASS_##class, execute_##behaviour)) {                \
        goto stopped;                                                                              \
    }                                                                                              \
    goto *LABELS[run.cursor.current->instruction.operation];
#include "hilo/tables/instructions.def"
#undef INSTRUCTION

undecoded:
    if (fetch(machine, &run)) {
        goto *LABELS[run.cursor.current->instruction.operation];
    }

stopped:
    return end_run(machine, &run);
}

#else

// WebAssembly has no jump to a label, so threading would only give the browser more to compile.
// NOLINTNEXTLINE(readability-function-size): it has a case for each row of the table.
EXECUTE(any) {
    switch (instruction->operation) {
#define INSTRUCTION(name, mnemonic, bits, operands, writes, reads, class, bytes, behaviour, ...)   \
    case OP_##name:                                                                                \
        return execute_##behaviour(machine, instruction);
#include "hilo/tables/instructions.def"
#undef INSTRUCTION
    default:
        __builtin_unreachable();
    }
}

static Stop run_loop(Machine *machine, uint64_t budget) {
    Run run = begin_run(machine, budget);
    while ((run.cursor.current->instruction.operation != OP_INVALID || fetch(machine, &run)) &&
           run_one(machine, &run, run.cursor.current->class, execute_any)) {
    }
    return end_run(machine, &run);
}

#endif
