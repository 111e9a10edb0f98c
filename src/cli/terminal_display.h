// The bitmap display, drawn on the terminal while a program runs.

#ifndef HILO_CLI_TERMINAL_DISPLAY_H
#define HILO_CLI_TERMINAL_DISPLAY_H

#include "hilo/process.h"

typedef struct TerminalDisplay TerminalDisplay;

// Returns NULL unless standard output is a terminal that can show it. The others take NULL.
TerminalDisplay *display_open(const Bitmap *bitmap);
// Call it before the host serves a request. Returns how many nanoseconds it took.
int64_t display_before_request(TerminalDisplay *display, const Machine *machine,
                               const HostRequest *request);
void display_keep_up(TerminalDisplay *display, const Machine *machine); // Between budgets.
// Gives the whole terminal back, prints the last picture after the program's output, and frees it.
void display_close(TerminalDisplay *display, const Machine *machine, bool line_is_open);

#endif
