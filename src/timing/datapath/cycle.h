// One cycle of a datapath while it is being worked out.

#ifndef HILO_TIMING_DATAPATH_CYCLE_H
#define HILO_TIMING_DATAPATH_CYCLE_H

#include "timing/datapath/control.h"

typedef struct {
    Datapath *datapath;
    const Chart *chart;
    uint64_t tick;
    const ChartRow *rows[STAGE_COUNT]; // What is in each stage, or NULL.
    const ChartRow *next_fetch;        // What is in IF in the next tick, if that is known.
} Cycle;

static inline const char *mnemonic_of(const TimedInstruction *timed) {
    return INSTRUCTION_FORMS[operation_of(timed->word)].mnemonic;
}

// wires.c
void drive_wires(const Cycle *cycle);
const Forward *forward_into(const TimedInstruction *timed, Register source,
                            Stage stage); // Or NULL.

#endif
