// The instruction mix: how many times a machine has run each instruction. The translator counts it
// by whole blocks, so a program that is counted still runs at nearly full speed.

#ifndef HILO_MIX_H
#define HILO_MIX_H

#include "hilo/machine.h"

// It counts what the processor's `instructions` does. OP_INVALID has what trapped undecoded.
typedef struct {
    uint64_t counts[OPERATION_COUNT];
} Mix;

void machine_count_mix(Machine *machine); // From now until it is reset.
const Mix *machine_mix(Machine *machine); // So far; NULL if it is not being counted.

static inline const char *mix_mnemonic(Operation operation) {
    return operation == OP_INVALID ? "invalid" : INSTRUCTION_FORMS[operation].mnemonic;
}

#endif
