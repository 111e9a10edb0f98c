// What machine_run and eret need from coprocessor 0.

#ifndef HILO_MACHINE_CP0_H
#define HILO_MACHINE_CP0_H

#include "hilo/machine.h"

void enter_handler(Machine *machine, Exception exception);
uint32_t leave_handler(Machine *machine); // As eret does. Returns where it goes.
// Enters the handler if an interrupt is due. Returns how many instructions, at least 1, may run
// before this must be called again.
uint64_t take_interrupts(Machine *machine);

#endif
