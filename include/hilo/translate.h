// The translator: runs hot MIPS code as x86-64, with exactly the interpreter's results.

#ifndef HILO_TRANSLATE_H
#define HILO_TRANSLATE_H

#include "hilo/machine.h"

// Makes the translator the engine of a new machine, which then owns it. `eagerly` translates code
// without waiting for it to get hot. Returns false, and the machine interprets, where the host
// cannot translate.
bool translator_attach(Machine *machine, bool eagerly);
// For a run that is known to be long: translates what is hot without first waiting to see.
void translator_skip_warm_up(Machine *machine);

// How many instructions have run as translated code since the machine was reset.
uint64_t translator_instructions_run(const Machine *machine);

#endif
