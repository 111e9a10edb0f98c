// Writes random programs that test a CPU, from the instructions that it has so far.

#ifndef HILO_GENERATE_H
#define HILO_GENERATE_H

#include "hilo/board.h"

enum { LONGEST_GENERATED = 1000000 };

typedef struct {
    bool uses[OPERATION_COUNT];
    uint64_t seed;
    uint64_t length;    // In instructions, without the handler and the jump over it.
    const Board *board; // Or NULL, for a plain `hilo run`.
    bool delay_slots, big_endian;
    bool raises_exceptions;
} GenerateOptions;

// Appends the program's source, which is the same for the same options on every computer. Returns
// false after reporting why there can be none. It warns of instructions that it cannot use.
bool generate_program(Buffer *out, const GenerateOptions *options, Diagnostics *diagnostics);

#endif
