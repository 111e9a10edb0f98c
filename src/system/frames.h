// What reports and the debugger share in naming a frame.

#ifndef HILO_SYSTEM_FRAMES_H
#define HILO_SYSTEM_FRAMES_H

#include "hilo/object.h"

// The procedure that a call of `called` has led to, now that the program is at `address`. A call of
// an imported procedure goes to its stub, which then jumps into the library.
uint32_t procedure_behind(const Object *image, uint32_t called, uint32_t address);

#endif
