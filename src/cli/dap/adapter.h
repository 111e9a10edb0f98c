// The Debug Adapter Protocol, over the debugger's engine. An Adapter takes an editor's messages,
// and gives framed replies and events. commands/dap.c carries them. A session goes like this:
//
//     the editor sends       the adapter replies, and then sends
//     initialize             initialized
//     launch                                         the program is built and loaded
//     setBreakpoints
//     configurationDone      output, stopped         it runs, a budget at a time
//     stackTrace, variables
//     continue               output, exited, terminated
//     disconnect

#ifndef HILO_CLI_DAP_ADAPTER_H
#define HILO_CLI_DAP_ADAPTER_H

#include "cli/protocol/framing.h"

typedef struct Adapter Adapter;

// It appends all that it says to `out`. While it lives, it takes hilo's messages too.
Adapter *adapter_new(Buffer *out);
void adapter_free(Adapter *adapter);
// Frees the message. Returns false once the editor has disconnected.
bool adapter_receive(Adapter *adapter, Message message);
// Moves the program on, if it is moving, by about `budget` instructions.
void adapter_advance(Adapter *adapter, uint64_t budget);

enum { WAIT_FOR_EVER = -1 };

// How many milliseconds to wait for a message, before adapter_advance has more to do.
int adapter_patience(const Adapter *adapter);

#endif
