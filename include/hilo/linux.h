// What a front end may ask of a process that runs a Linux executable.

#ifndef HILO_LINUX_H
#define HILO_LINUX_H

#include "hilo/process.h"

// Gives a Ctrl-C to the program as SIGINT. False if it has no handler, and does not ignore it.
bool linux_take_interrupt(Process *process);
// Says so if the program tried to start another process.
void linux_report_notes(const Process *process, Diagnostics *diagnostics);

#endif
