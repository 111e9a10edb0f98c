// What the files of a board's personality share.

#ifndef HILO_PROCESS_BOARD_H
#define HILO_PROCESS_BOARD_H

#include "process/services.h"

static inline const Board *board_of(const Process *process) {
    return process->image->board;
}

// ---- memories.c ----

void wire_memories(Process *process);
void load_memories(Process *process); // Maps them, and puts the program in them.
bool has_code_at(const Process *process, uint32_t address);

// ---- devices.c ----

void wire_devices(Process *process);
void reset_devices(Process *process);
uint64_t run_timers(Process *process);                    // A Personality's tick.
uint32_t coming_timer_interrupts(const Process *process); // As bits of Cause.

#endif
