// How values and places are written for people.

#ifndef HILO_CLI_DEBUGGER_VALUE_FORMAT_H
#define HILO_CLI_DEBUGGER_VALUE_FORMAT_H

#include "hilo/debug.h"

#define UNUSED __attribute__((unused))

bool is_users_symbol(const Object *image, const Symbol *symbol);

// `format` is one of "dxuctfs", or 0 for what suits the value.
void format_value(Buffer *out, Debugger *debugger, TypedValue value, char format);
void format_place(Buffer *out, const Debugger *debugger, Place place);   // "*total"
void format_address(Buffer *out, const Object *image, uint32_t address); // "0x10010004 <total>"
// Writes it in quotes. Returns how many bytes it showed, counting the NUL; 0 if there is no memory.
uint32_t format_string_at(Buffer *out, Machine *machine, uint32_t address);
// "jal sum": its target is named by a label, if one is near.
void format_instruction(Buffer *out, const Object *image, uint32_t word, uint32_t address);
void format_change(Buffer *out, Debugger *debugger, Change change); // "$t0: 3 -> 4"
void format_lanes(Buffer *out, const Debugger *debugger, Place place,
                  char format);                                     // "{1, 2, 3, 4}"
void format_register(Buffer *out, Debugger *debugger, Place place); // "$t0   0x0000002a  42"
// Adds the double that a floating-point register makes with the next, if that one is in use.
void format_register_pair(Buffer *out, Debugger *debugger, Place place);

#endif
