// Where a program starts.

#ifndef HILO_PROGRAM_ENTRY_H
#define HILO_PROGRAM_ENTRY_H

#include "hilo/program.h"

typedef struct {
    const char *symbol; // NULL for the first instruction.
    bool lacks_main;    // So that SPIM could not have been meant to run it.
    bool has_startup;
    DialectName startup;
} Entry;

Entry choose_entry(const ProgramParts *parts, const BuildOptions *options);

#endif
