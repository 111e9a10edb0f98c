// Carries gdb's remote protocol over one connection. Whoever connects can run anything that the
// program could, so only this computer may.

#include "cli/gdb/gdb_server.h"

#include "cli/gdb/gdb_stub.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

// Returns the connection, or -1 after saying what went wrong.
static int await_connection(unsigned port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    int connection = -1;
    if (bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        fprintf(stderr, "hilo: waiting for gdb: target remote 127.0.0.1:%u\n",
                ntohs(address.sin_port));
        connection = accept(listener, NULL, NULL);
    }
    if (connection < 0) {
        complain("cannot listen on 127.0.0.1:%u: %s", port, strerror(errno));
    }
    close(listener);
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return connection;
}

static bool send_all(int connection, Buffer *bytes) {
    for (size_t done = 0; done < bytes->length;) {
        ssize_t count = write(connection, bytes->bytes + done, bytes->length - done);
        if (count < 0) {
            return false;
        }
        done += count;
    }
    bytes->length = 0;
    return true;
}

static StubStatus take_turn(GdbStub *stub, StubStatus status, int connection, Buffer *reply) {
    if (status == STUB_RUNNING && poll(&(struct pollfd){connection, POLLIN, 0}, 1, 0) == 0) {
        return gdb_stub_advance(stub, DEBUG_BUDGET, reply);
    }
    char bytes[1 << 12];
    ssize_t count = read(connection, bytes, sizeof bytes);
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
    int connection = debugging_load(debugging) ? await_connection(port) : -1;
    if (connection < 0) {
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
    close(connection);
    debugging->gdb_connection = -1;
    int exit_status = status == STUB_DETACHED ? run_to_the_end(debugging->debugger) : 0;
    restore_terminal();
    return exit_status;
}
