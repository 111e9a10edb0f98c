// Running a program's constructors and destructors.

#ifndef HILO_PROGRAM_CONSTRUCTORS_H
#define HILO_PROGRAM_CONSTRUCTORS_H

#include "hilo/program.h"

// If the program has work to do before or after main, returns the code that does it, and makes
// `startup` call that in place of main. Otherwise returns NULL.
Object *wrap_main(Object *startup, const ProgramParts *parts);

// The same for a program that starts at the user's choice of label, `*entry`, which it may change.
Object *wrap_entry(const char **entry, const ProgramParts *parts, const BuildOptions *options);

#endif
