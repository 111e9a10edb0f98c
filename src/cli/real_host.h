// The real world, as a Host: the console, the disk, the keyboard and signals.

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

// Makes a terminal give each key as it is pressed, until restore_terminal or the end of hilo.
// Returns false if it is not a terminal.
bool read_single_keys(int descriptor, bool echoes);
bool is_end_of_input_key(char key); // Ctrl-D, which is an ordinary key while keys come singly.
void restore_terminal(void);

typedef enum {
    INTERRUPTION_NONE,
    INTERRUPTION_CONTROL_C,
    INTERRUPTION_TIMEOUT,
    INTERRUPTION_TERMINATION
} Interruption;

// Makes a signal that would end hilo, such as timeout(1) sends, an interruption, so that the run's
// files are written first. complete_termination then lets the signal take effect.
void defer_termination(void);
int terminating_signal(void); // Or 0.
void complete_termination(void);
// Sets a signal's handler, unless it has one or is ignored, as under nohup.
void handle_if_default(int number, void (*handler)(int), int flags);

void catch_interruptions(double timeout_seconds); // 0 for no timeout.
Interruption pending_interruption(void);
void clear_interruption(void);

#endif
