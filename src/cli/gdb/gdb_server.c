// Carries gdb's remote protocol over one connection. Whoever connects can run anything that the
// program could, so only this computer may.

#include "cli/gdb/gdb_server.h"

#include "cli/gdb/gdb_stub.h"

#include <errno.h>

// Returns the connection, or NO_SOCKET after saying what went wrong.
static Socket await_connection(unsigned port) {
    Socket listener = socket_listen(&port);
    Socket connection = NO_SOCKET;
    if (listener != NO_SOCKET) {
        fprintf(stderr, "hilo: waiting for gdb: target remote 127.0.0.1:%u\n", port);
        connection = socket_accept(listener);
    }
    if (connection == NO_SOCKET) {
        complain("cannot listen on 127.0.0.1:%u: %s", port, error_text(errno));
    }
    if (listener != NO_SOCKET) {
        socket_close(listener);
    }
    return connection;
}

static bool send_all(Socket connection, Buffer *bytes) {
    for (size_t done = 0; done < bytes->length;) {
        int64_t count = socket_send(connection, bytes->bytes + done, bytes->length - done);
        if (count < 0) {
            return false;
        }
        done += count;
    }
    bytes->length = 0;
    return true;
}

static StubStatus take_turn(GdbStub *stub, StubStatus status, Socket connection, Buffer *reply) {
    if (status == STUB_RUNNING && !socket_is_ready(connection)) {
        return gdb_stub_advance(stub, DEBUG_BUDGET, reply);
    }
    char bytes[1 << 12];
    int64_t count = socket_receive(connection, bytes, sizeof bytes);
    return count > 0 ? gdb_stub_receive(stub, (Slice){bytes, count}, reply) : STUB_FINISHED;
}

// Returns the program's status.
static int run_to_the_end(Debugger *debugger) {
    while (debugger_breakpoint(debugger, 0)) {
        debugger_delete(debugger, debugger_breakpoint(debugger, 0)->number);
    }
    for (const StopEvent *stop = NULL; !stop || stop->reason != REASON_ENDED;) {
        debugger_start(debugger, (Motion){.kind = MOTION_CONTINUE});
        do {
            stop = debugger_advance(debugger, DEBUG_BUDGET);
        } while (stop->reason == REASON_NONE || stop->reason == REASON_NEEDS_INPUT);
        Buffer trouble = {0};
        debugger_format_trouble(&trouble, debugger, stop, wants_colour(stderr));
        fputs(buffer_text(&trouble), stderr);
        buffer_free(&trouble);
    }
    return debugger_target(debugger)->process->state.exit_status;
}

int serve_gdb(Debugging *debugging, unsigned port) {
    Socket connection = debugging_load(debugging) ? await_connection(port) : NO_SOCKET;
    if (connection == NO_SOCKET) {
        return STATUS_FAILED;
    }
    debugging->gdb_connection = connection;
    GdbStub *stub = gdb_stub_new(debugging->debugger);
    Buffer reply = {0};
    StubStatus status = STUB_WAITING;
    while (status == STUB_WAITING || status == STUB_RUNNING) {
        status = take_turn(stub, status, connection, &reply);
        if (!send_all(connection, &reply)) {
            status = STUB_FINISHED;
        }
    }
    buffer_free(&reply);
    gdb_stub_free(stub);
    socket_close(connection);
    debugging->gdb_connection = NO_SOCKET;
    int exit_status = status == STUB_DETACHED ? run_to_the_end(debugging->debugger) : 0;
    restore_terminal();
    return exit_status;
}
