// The personalities of `hilo spim` and `hilo mars`. Each is the course personality with one
// simulator's defects put back, because scripts compare against that simulator's output.

#ifndef HILO_DROP_INS_H
#define HILO_DROP_INS_H

#include "hilo/link.h"
#include "hilo/process.h"

// ---- SPIM ----

// An observer that holds each loaded value back for one instruction.
typedef struct {
    Observer observer;
    uint32_t before[REGISTER_HI]; // The registers, ahead of the latest step.
    uint32_t values[MAX_WRITES];
    uint8_t waiting[MAX_WRITES + 1]; // The Registers that those are bound for, then $zero.
} DelayedLoads;

typedef struct {
    bool quiet; // Exceptions are not announced.
    bool delayed_loads;
    uint32_t data_bytes; // The data segment's size, which is where the heap starts; or 0.
    uint32_t stack_bytes;
} SpimMachine;

typedef struct {
    Personality personality;
    SpimMachine machine;
    Dialect dialect;
    DelayedLoads delayed_loads;
} SpimPersonality;

extern const Quirks SPIM_QUIRKS;

// Makes `load` imitate SPIM. `spim` must then stay where it is.
void imitate_spim(SpimPersonality *spim, SpimMachine machine, LoadOptions *load);

// ---- MARS ----

// Where things are under one of the settings of `mc`.
typedef struct {
    const char *name;
    Layout layout;
    uint32_t heap, stack_pointer, handler;
    uint32_t text_end, data_end;
    uint32_t memory_end; // Of a compact configuration, all of whose memory is usable; or 0.
} MemoryConfiguration;

enum { MEMORY_CONFIGURATION_COUNT = 3 };

extern const MemoryConfiguration
    MEMORY_CONFIGURATIONS[MEMORY_CONFIGURATION_COUNT]; // The default first.

typedef struct {
    Personality personality;
    const MemoryConfiguration *memory;
    Dialect dialect;
} MarsPersonality;

extern const Quirks MARS_QUIRKS;

// Makes `load` imitate MARS. `mars` must then stay where it is.
void imitate_mars(MarsPersonality *mars, const MemoryConfiguration *memory, LoadOptions *load);

#endif
