// A trail lists the instructions that have run, with the values that each read and wrote.

#ifndef HILO_DIAGNOSE_TRAIL_H
#define HILO_DIAGNOSE_TRAIL_H

#include "hilo/diagnose.h"

enum { INPUTS_KEPT = 4, RESULTS_KEPT = 2 };

// One run of one instruction.
typedef struct {
    Instruction instruction;
    RegisterUse registers; // For a syscall, those that it really used.
    uint8_t outcome;       // An Outcome.
    bool is_store;         // Of `access`.
    bool is_in_handler, found_no_input;
    uint32_t inputs[INPUTS_KEPT], results[RESULTS_KEPT]; // In the order of `registers`.
    Access access;
    uint32_t depth, stack_pointer; // Before it ran.
    uint32_t time;                 // The low bits of the count of instructions.
} Event;

struct Trail {
    Observer observer;
    const Process *process;
    Array(Event) events;
    size_t first_unbroken; // From this event on, none is left out.
    bool has_beginning;    // It shows every instruction that has run since the program began.
    // As they were before the next event.
    uint32_t registers[REGISTER_COUNT], depth, reads_past_end;
};

// Adds the instruction that the process stands at, which could not run.
void trail_add_failure(Trail *trail, const Process *process);

// ---- Questions about one event ----

bool event_reads(const Event *event, Register number);
bool event_writes(const Event *event, Register number);
bool event_is_call(const Event *event);
bool event_is_return(const Event *event);
bool adds_immediate(const Event *event);
bool adds_registers(const Event *event); // Or subtracts them.

static inline InstructionClass class_of(const Event *event) {
    return INSTRUCTION_FORMS[event->instruction.operation].class;
}

static inline const char *mnemonic_of(const Event *event) {
    return INSTRUCTION_FORMS[event->instruction.operation].mnemonic;
}

// ---- Going back. Each of these gives NULL if the trail does not show the answer ----

// A register, as it was when an event read it.
typedef struct {
    const Event *event;
    Register number;
    uint32_t value;
} Use;

Use use_of(const Event *event, Register number);
uint32_t result_in(const Event *event, Register number);

const Event *latest_writer(const Trail *trail, const Event *before, Register number);
const Event *writer_of(const Trail *trail, Use use); // The same, if it wrote that value.
const Event *latest_store(const Trail *trail, const Event *before, Access access);
const Event *earlier_run(const Trail *trail, const Event *event); // Of the same instruction.
const Event *latest_call(const Trail *trail, const Event *before, uint32_t depth);

// The register that a move copies, or REGISTER_NONE if the event is no move.
Register copied_register(const Event *event);
bool sets_constant(const Trail *trail, const Event *event);  // The last word of a li or la.
bool is_direct_load(const Trail *trail, const Event *event); // Of a label, as in lw $t0, count.

// Where a value was made, before it was moved, or saved on the stack and loaded again.
typedef struct {
    Use use;             // The first, which read what
    const Event *writer; // this had written.
    const Event *move;   // The latest move on the way.
} Origin;

Origin find_origin(const Trail *trail, Use use);

#endif
