// The state of the processor, as a plain struct: registers, coprocessors, and the calls in
// progress.

#ifndef HILO_PROCESSOR_H
#define HILO_PROCESSOR_H

#include "hilo/isa.h"
#include "hilo/soft_float.h"

typedef enum {
    CP0_BAD_ADDRESS = 8,
    CP0_COUNT = 9,
    CP0_COMPARE = 11,
    CP0_STATUS = 12,
    CP0_CAUSE = 13,
    CP0_EPC = 14,
    CP0_ERROR_EPC = 30
} ControlRegister;

enum {
    STATUS_INTERRUPTS_ENABLED = 1,
    STATUS_EXCEPTION_LEVEL = 2,
    STATUS_ERROR_LEVEL = 4,
    STATUS_BOOT_VECTOR = 0x400000,
    CAUSE_SOFTWARE_INTERRUPTS = 0x300,
    CAUSE_HARDWARE_INTERRUPTS = 0xfc00,
    FIRST_HARDWARE_INTERRUPT = 0x400,
    CAUSE_INTERRUPTS = 0xff00, // Status masks them with the same bits.
    CAUSE_TIMER = 0x8000,
    FLOAT_CONTROL_STATUS = 31
};

#define EXCEPTION_VECTOR 0x80000180U
#define BOOT_EXCEPTION_VECTOR 0xbfc00380U
#define COMPACT_EXCEPTION_VECTOR 0x4180U

typedef struct {
    uint32_t site, procedure;
    uint32_t stack_pointer; // At the call.
    uint32_t depth;         // Of the caller. It tells whether a deeper call has taken this slot.
} Call;

// The debugger flips this bit of a stack_pointer during a run, to see if the record is replaced.
#define CALL_MARK 0x80000000U

enum { CALLS_KEPT = 512 };

// Hand-written code has no unwind data, so linking jumps and `jr $ra` keep this chain as they run.
// It holds the outermost calls and the latest ones.
typedef struct {
    uint32_t depth;
    Call calls[CALLS_KEPT];
    // Only for a machine that `follows_every_return`:
    uint64_t unwound_at;    // The count of instructions when a longjmp or the like last left calls.
    uint32_t steps_watched; // How many more instructions may be part of one,
    bool loaded_stack;      // and whether it began with a load of $sp.
} CallChain;

static inline uint32_t call_slot(uint32_t depth) {
    return LIKELY(depth < CALLS_KEPT) ? depth : CALLS_KEPT / 2 + depth % (CALLS_KEPT / 2);
}

// The call made at `depth`, counted from 0, or NULL if it is no longer kept.
const Call *call_chain_at(const CallChain *chain, uint32_t depth);
// How many of the outermost `highest` calls are still in progress, for code that is at `pc` with
// that $sp. A longjmp has left the others.
uint32_t calls_in_progress(const CallChain *chain, uint32_t highest, uint32_t pc,
                           uint32_t stack_pointer);

// The parts of the FPU's control and status register. Its condition codes are Registers.
typedef struct {
    uint8_t rounding; // A Rounding.
    uint8_t enables;  // FloatFlags that raise an exception,
    uint8_t cause;    // that the latest operation raised,
    uint8_t flags;    // and that any has.
    bool flush_to_zero;
} FloatStatus;

enum { CAUSE_UNIMPLEMENTED = 0x20 }; // In `cause`, beside the FloatFlags.

// All that a running program changes, apart from memory. Copying it saves it.
typedef struct {
    uint32_t pc;
    uint32_t next_pc; // pc + 4, except in the delay slot of a branch that was taken.
    uint32_t registers[REGISTER_COUNT]; // At a multiple of 8, so that doubles are aligned.
    uint32_t last_branch;    // The latest branch or jump. The translator keeps it only for a delay
                             // slot and for a fetch that fails.
    uint8_t vectors[32][16]; // The vector unit's registers, least significant byte first.
    FloatStatus float_status;
    bool link_broken; // An exception has come since the latest ll.

    uint64_t instructions; // How many have run. One that traps to a handler counts.
    uint64_t extra_cycles; // What a timing model adds to that, to make the clock.
    uint64_t timer_due;    // The clock when Count reaches Compare; 0 until Compare is set.
    uint32_t count_offset; // Count, less the clock.
    uint32_t thread_pointer;
    uint32_t nested_pc; // Of the latest exception, if that came before an earlier one's eret; or 0.
    uint32_t served_interrupt; // A bit of Cause that falls when the handler returns.
    uint32_t cp0[32], spare_float_controls[32];
    CallChain chain;
} Processor;

#endif
