// hilo debug --gdb.

#ifndef HILO_CLI_GDB_SERVER_H
#define HILO_CLI_GDB_SERVER_H

#include "cli/debugger/debugging.h"

int serve_gdb(Debugging *debugging, unsigned port); // Returns the exit status.

#endif
