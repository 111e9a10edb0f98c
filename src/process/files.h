// The parts of files.c that only Linux's syscalls need, besides those in services.h.

#ifndef HILO_PROCESS_FILES_H
#define HILO_PROCESS_FILES_H

#include "process/services.h"

// `flags` go with the request, and the memory must be writable.
int64_t read_console(Process *process, unsigned flags, uint32_t address, uint32_t size);
// Whether any descriptor has that handle, and all of those OpenFlags.
bool handle_is_in_use(Process *process, int handle, unsigned access);

#endif
