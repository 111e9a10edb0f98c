// The private part of a machine. Only src/machine and the translator, which is the machine's second
// engine, may include this.

#ifndef HILO_MACHINE_INTERNALS_H
#define HILO_MACHINE_INTERNALS_H

#include "hilo/mix.h"
#include "machine/memory.h"

// Something that runs instructions exactly as machine_interpret does.
typedef struct {
    Stop (*run)(void *context, Machine *machine, uint64_t budget);
    void (*reset)(void *context);      // Called by machine_reset,
    void (*free)(void *context);       // and by machine_free.
    void (*add_to_mix)(void *context); // What it has run since it was last asked.
    void *context;
} Engine;

typedef struct {
    Observer observer;
    Mix mix;
} MixCounter;

typedef struct {
    struct BatchBlock *blocks, *block; // NULL until the first batch; and the one that is running.
    struct BatchAccess *accesses, *next_access;
} BatchLog;

// One block holds both parts, so the host reaches any field from one pointer with one instruction.
typedef struct {
    Machine machine; // First, so that its address is also this struct's.
    Memory memory;
    Engine engine; // Used instead of the interpreter while there is no observer or breakpoint.
    Observer *observers;
    MixCounter *mix_counter; // Or NULL. It is one of the observers, but the engine can do its work.
    Array(uint32_t) breakpoints;

    // The interpreter's own.
    StepHandler *step_handlers[CLASS_COUNT]; // Each tells all the observers.
    uint32_t jump_target;                    // Of OUTCOME_INDIRECT and OUTCOME_RESUME.
    uint64_t loaded;                         // By the slow path.
    uint64_t postponed[2];                   // The operands of the latest FLAGS_POSTPONED.
    bool may_postpone;                       // Whether the FPU's state allows that.
    bool sees_every_step;                    // Some observer has no `wants`.
    bool routes_are_stale;                   // One that has it has come or gone.
    Decoded latest;                          // That was decoded,
    uint32_t latest_word;                    // and from what.
    BatchLog log;
    Decoded strays[2][2]; // Stand-ins for addresses whose page is not decoded.
} Internals;

ALWAYS_INLINE Internals *internals(const Machine *machine) {
    return (Internals *)machine;
}

ALWAYS_INLINE const Page *page_at(const Machine *machine, uint32_t address) {
    return &internals(machine)->memory.pages[address >> PAGE_BITS];
}

// As machine_decoded, but for an engine, which may mark the instruction.
static inline Decoded *decoded_at(const Machine *machine, uint32_t address) {
    Decoded *code = page_at(machine, address)->code;
    Decoded *found = code && address % 4 == 0 ? code + address % PAGE_BYTES / 4 : NULL;
    return found && found->instruction.operation != OP_INVALID ? found : NULL;
}

// Decodes an instruction ahead of its first run, if it could run.
void machine_decode(Machine *machine, uint32_t address);

#endif
