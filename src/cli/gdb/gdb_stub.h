// The debugger as gdb sees it. A stub takes bytes and gives bytes, and leaves I/O to gdb_server.c.

#ifndef HILO_CLI_GDB_STUB_H
#define HILO_CLI_GDB_STUB_H

#include "hilo/debug.h"

typedef struct GdbStub GdbStub;

typedef enum {
    STUB_WAITING,
    STUB_RUNNING,
    STUB_DETACHED, // gdb has gone, and the program should run on without it.
    STUB_FINISHED
} StubStatus;

GdbStub *gdb_stub_new(Debugger *debugger);
void gdb_stub_free(GdbStub *stub);
// Takes bytes from gdb, cut anywhere, and appends those to send back.
StubStatus gdb_stub_receive(GdbStub *stub, Slice bytes, Buffer *out);
StubStatus gdb_stub_advance(GdbStub *stub, uint64_t budget, Buffer *out); // While it is running.

#endif
