// Compares a running program with the log of a CPU that ran it too. It stops the program at the
// first difference, and says what mistake in the CPU would explain it.

#ifndef HILO_COMPARE_H
#define HILO_COMPARE_H

#include "hilo/process.h"

// It is read from two places at once, so none of it need be kept in memory.
typedef struct {
    const char *name;
    size_t (*read)(void *context, uint64_t offset, void *bytes, size_t size); // 0 at its end.
    void *context;
} Log;

typedef struct {
    bool skips_registers, skips_stores; // The testbench does not print those.
    bool may_end_early;                 // The log need not reach the program's end.
} CompareOptions;

typedef struct Comparison Comparison;

// Observes a process that has just been loaded. Returns NULL after reporting that the log has no
// line of either trace format.
Comparison *compare_start(Process *process, Log log, CompareOptions options,
                          Diagnostics *diagnostics);
// Once the process has stopped: returns false after reporting the first difference. If there is
// none, it appends how much was compared to `summary`.
bool compare_finish(Comparison *comparison, Buffer *summary, Diagnostics *diagnostics);
void compare_free(Comparison *comparison); // Takes NULL.

#endif
