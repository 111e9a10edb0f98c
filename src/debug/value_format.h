// The parts of value_format.c that only the typed commands need.

#ifndef HILO_DEBUG_VALUE_FORMAT_H
#define HILO_DEBUG_VALUE_FORMAT_H

#include "hilo/debug.h"

void format_address(Buffer *out, const Object *image, uint32_t address); // "0x10010004 <total>"
// Writes it in quotes. Returns how many bytes it showed, counting the NUL; 0 if there is no memory.
uint32_t format_string_at(Buffer *out, Machine *machine, uint32_t address);
void format_change(Buffer *out, Debugger *debugger, Change change); // "$t0: 3 -> 4"
void format_lanes(Buffer *out, const Debugger *debugger, Place place,
                  char format);                                     // "{1, 2, 3, 4}"
void format_register(Buffer *out, Debugger *debugger, Place place); // "$t0   0x0000002a  42"
// Adds the double that a floating-point register makes with the next, if that one is in use.
void format_register_pair(Buffer *out, Debugger *debugger, Place place);

#endif
