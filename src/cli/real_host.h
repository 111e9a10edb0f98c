// The real world, as a Host: the console, the disk and the clock.

#ifndef HILO_CLI_REAL_HOST_H
#define HILO_CLI_REAL_HOST_H

#include "cli/cli.h"
#include "hilo/process.h"

typedef struct {
    const Confinement *confinement;
    Machine *machine;       // Is asked to stop when a signal comes or the output fails.
    int input;              // The host's descriptor for the program's console input.
    Buffer *pending_errors; // Written to standard error before anything else, to keep the order.
    bool line_is_open;      // The program's output does not end with a newline.
    bool output_failed, has_refused;
    int64_t idle_since; // When the keyboard was last found to have nothing; 0 if it had a key.
} RealHost;

Host real_host(RealHost *host);

#endif
