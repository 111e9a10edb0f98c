// The interpreter. It is compiled twice: bare, and with OBSERVED true.
//
// Like the hardware, it keeps two instructions in hand: the current one, and the next. An ordinary
// instruction moves both on. A branch that is taken only chooses what follows the next one, so a
// delay slot is nothing special:
//
//                                      after it has run:   current   next
//     0x100         li   $t0, 1                            0x104     0x108
//     0x104         bnez $t0, done                         0x108     0x200
//     0x108         addi $t1, $t1, 1   the delay slot      0x200     0x204
//     0x200  done:  ...
//
// On a machine with no delay slots, the branch replaces both at once.
//
// The two are pointers into the page's array of decoded instructions, so no word is fetched or
// decoded twice. One that has not been decoded yet has the operation OP_INVALID, whose label leads
// to fetch().
//
// The loop is "threaded": each operation has a label, and ends by jumping straight to the label of
// the next. The host predicts each of those jumps separately, which it could not do for a switch.

#include "machine/call_chain.h"
#include "machine/execute_control.h"
#include "machine/execute_float.h"
#include "machine/execute_integer.h"
#include "machine/execute_memory.h"
#include "machine/execute_system.h"
#include "machine/execute_vector.h"

// The compiler keeps this in the host's registers.
typedef struct {
    const Decoded *current, *next;
    uint64_t remaining;   // Of the budget.
    uint64_t final_count; // Of instructions, if all the budget is used.
    Stop stop;
} Cursor;

// Where the instruction at `address` is or will be. Whether it may run is not asked until it is
// reached, since a delay slot comes first. `in_use` must not be disturbed.
ALWAYS_INLINE const Decoded *locate(Machine *machine, uint32_t address, const Decoded *in_use) {
    const Decoded *code = page_at(machine, address)->code;
    if (LIKELY(code && address % 4 == 0)) {
        return code + address % PAGE_BYTES / 4;
    }
    Decoded *stray = internals(machine)->strays[in_use == internals(machine)->strays[0]];
    stray[0].instruction.address = address;
    stray[1].instruction.address = address + 4;
    return stray;
}

ALWAYS_INLINE void go_to(Cursor *cursor, const Decoded *target) {
    cursor->current = target;
    cursor->next = target + 1;
}

ALWAYS_INLINE void branch_to(const Machine *machine, Cursor *cursor, const Decoded *target) {
    if (machine->delay_slots) {
        cursor->current = cursor->next;
        cursor->next = target;
    } else {
        go_to(cursor, target);
    }
}

// Moves past an instruction that has run.
ALWAYS_INLINE void move_on(Machine *machine, Cursor *cursor, Outcome outcome) {
    const Decoded *current = cursor->current;
    if (outcome != OUTCOME_NEXT && outcome != OUTCOME_YIELD && outcome != OUTCOME_RESUME) {
        machine->processor.last_branch = current->instruction.address;
    }
    switch (outcome) {
    case OUTCOME_TAKEN:
        branch_to(machine, cursor,
                  LIKELY(current->hop)
                      ? current + current->hop
                      : locate(machine, current->instruction.immediate, cursor->next));
        break;
    case OUTCOME_INDIRECT:
        branch_to(machine, cursor, locate(machine, internals(machine)->jump_target, cursor->next));
        break;
    case OUTCOME_SKIP_SLOT:
        go_to(cursor, locate(machine, cursor->next->instruction.address + 4, NULL));
        break;
    case OUTCOME_RESUME:
        machine->processor.last_branch =
            internals(machine)->jump_target; // So it is not a delay slot.
        go_to(cursor, locate(machine, internals(machine)->jump_target, NULL));
        break;
    default:
        go_to(cursor, cursor->next);
    }
}

ALWAYS_INLINE void publish_count(Machine *machine, const Cursor *cursor) {
    machine->processor.instructions = cursor->final_count - cursor->remaining;
}

typedef Outcome Behaviour(Machine *machine, const Instruction *instruction);

// Runs the instruction in hand. Returns false if the loop must stop.
ALWAYS_INLINE bool run_one(Machine *machine, Cursor *cursor, InstructionClass class,
                           Behaviour *behaviour) {
    const Instruction *instruction = &cursor->current->instruction;
    Step step;
    step.decoded = cursor->current;
    step.rs = RS;
    step.rt = RT;
    if (class == CLASS_SYSTEM) {
        publish_count(machine, cursor); // It may read the clock.
    }
    Outcome outcome = behaviour(machine, instruction);
    if (UNLIKELY(outcome == OUTCOME_SYSCALL || outcome == OUTCOME_EXCEPTION)) {
        cursor->stop = outcome == OUTCOME_SYSCALL ? STOP_SYSCALL : STOP_EXCEPTION;
        return false;
    }
    move_on(machine, cursor, outcome);
    cursor->remaining--;
    if (OBSERVED) {
        step.outcome = outcome;
        machine->processor.instructions++;
        internals(machine)->step_handlers[class](internals(machine)->observers, machine, &step);
    }
    if (UNLIKELY(outcome == OUTCOME_YIELD || outcome == OUTCOME_RESUME ||
                 (OBSERVED && machine->stop_requested))) {
        cursor->stop = STOP_YIELD;
        return false;
    }
    return LIKELY(cursor->remaining != 0);
}

// Replaces an undecoded instruction in hand with the real one. One with a breakpoint is never
// decoded, so breakpoints cost nothing until they are reached.
ALWAYS_INLINE bool fetch(Machine *machine, Cursor *cursor) {
    uint32_t address = cursor->current->instruction.address;
    const Decoded *found = decoded_at(machine, address);
    if (!found) {
        if (has_breakpoint(machine, address)) {
            cursor->stop = STOP_BREAKPOINT;
            return false;
        }
        found = fetch_slowly(machine, address);
        if (!found) {
            cursor->stop = STOP_EXCEPTION;
            return false;
        }
        if (machine->follows_every_return && replaces_stack_pointer(machine, found)) {
            cursor->stop = STOP_STACK_SWITCH;
            return false;
        }
    }
    if (cursor->next == cursor->current + 1) {
        cursor->next = found + 1;
    }
    cursor->current = found;
    return true;
}

// NOLINTNEXTLINE(readability-function-size): it has a label for each row of the table.
static Stop run_loop(Machine *machine, uint64_t budget) {
#define GROUP(title)
#define INSTRUCTION(name, ...) [OP_##name] = &&run_##name,
    static const void *const LABELS[OPERATION_COUNT] = {
        [OP_INVALID] = &&undecoded,
#include "hilo/tables/instructions.def"
    };
#undef INSTRUCTION

    Processor *processor = &machine->processor;
    Cursor cursor = {.remaining = budget, .final_count = processor->instructions + budget};
    go_to(&cursor, locate(machine, processor->pc, NULL));
    if (processor->next_pc != processor->pc + 4) {
        cursor.next = locate(machine, processor->next_pc, cursor.current);
    }
    goto *LABELS[cursor.current->instruction.operation];

#define INSTRUCTION(name, mnemonic, bits, operands, writes, reads, class, bytes, behaviour, ...)   \
    run_##name : if (!run_one(machine, &cursor, CLASS_##class, execute_##behaviour)) {             \
        goto stopped;                                                                              \
    }                                                                                              \
    goto *LABELS[cursor.current->instruction.operation];
#include "hilo/tables/instructions.def"
#undef INSTRUCTION
#undef GROUP

undecoded:
    if (fetch(machine, &cursor)) {
        goto *LABELS[cursor.current->instruction.operation];
    }

stopped:
    processor->pc = cursor.current->instruction.address;
    processor->next_pc = cursor.next->instruction.address;
    publish_count(machine, &cursor);
    return cursor.stop;
}
