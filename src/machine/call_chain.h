// What the run loop needs to keep the chain of calls true after a longjmp.

#ifndef HILO_MACHINE_CALL_CHAIN_H
#define HILO_MACHINE_CALL_CHAIN_H

#include "machine/internals.h"

// Whether it gives $sp a value that may belong to another procedure's frame.
bool replaces_stack_pointer(const Decoded *decoded);
// As machine_interpret, for a machine that `follows_every_return`. It may stop short of its budget.
Stop interpret_following_returns(Machine *machine, uint64_t budget);

#endif
