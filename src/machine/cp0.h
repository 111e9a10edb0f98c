// What machine_run needs from coprocessor 0.

#ifndef HILO_MACHINE_CP0_H
#define HILO_MACHINE_CP0_H

#include "hilo/machine.h"

void enter_handler(Machine *machine, Exception exception);
// Enters the handler if an interrupt is due. Returns how many instructions, at least 1, may run
// before this must be called again.
uint64_t take_interrupts(Machine *machine);

#endif
