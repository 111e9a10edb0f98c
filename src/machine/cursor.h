// The interpreter's place in the program.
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
// to fetch() in run_loop.h.

#ifndef HILO_MACHINE_CURSOR_H
#define HILO_MACHINE_CURSOR_H

#include "machine/internals.h"

// The compiler keeps this in the host's registers.
typedef struct {
    const Decoded *current, *next;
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

ALWAYS_INLINE Cursor cursor_at_pc(Machine *machine) {
    const Processor *processor = &machine->processor;
    Cursor cursor;
    go_to(&cursor, locate(machine, processor->pc, NULL));
    if (processor->next_pc != processor->pc + 4) {
        cursor.next = locate(machine, processor->next_pc, cursor.current);
    }
    return cursor;
}

ALWAYS_INLINE void publish_pc(Machine *machine, const Cursor *cursor) {
    machine->processor.pc = cursor->current->instruction.address;
    machine->processor.next_pc = cursor->next->instruction.address;
}

#endif
