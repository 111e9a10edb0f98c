// What the run loop needs to keep the chain of calls true after a longjmp.

#ifndef HILO_MACHINE_CALL_CHAIN_H
#define HILO_MACHINE_CALL_CHAIN_H

#include "machine/internals.h"

// Whether it gives $sp a value that may belong to another procedure's frame.
bool replaces_stack_pointer(const Machine *machine, const Decoded *decoded);
// Runs one instruction, and takes off the chain the calls that it leaves. This is for the one at
// which the run loop gave STOP_STACK_SWITCH, and for the chain's `steps_watched` after it.
Stop run_watched_step(Machine *machine, bool is_at_switch);

ALWAYS_INLINE void add_call(CallChain *chain, uint32_t site, uint32_t procedure,
                            uint32_t stack_pointer) {
    uint32_t depth = chain->depth++;
    chain->calls[call_slot(depth)] = (Call){site, procedure, stack_pointer, depth};
}

#endif
