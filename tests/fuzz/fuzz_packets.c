// Any bytes from gdb. Chance would seldom get a checksum right, so each line is framed as a packet,
// unless it starts with a space: then it is sent as it is.

#include "cli/gdb/gdb_stub.h"
#include "debugged.h"

static void frame(Buffer *packet, Slice line) {
    uint8_t sum = 0;
    for (size_t i = 0; i < line.length; i++) {
        sum += line.start[i];
    }
    buffer_append_byte(packet, '$');
    buffer_append(packet, line.start, line.length);
    buffer_format(packet, "#%02x", sum);
}

static StubStatus send_line(GdbStub *stub, Slice line) {
    Buffer packet = {0}, out = {0};
    if (line.length && line.start[0] != ' ') {
        frame(&packet, line);
        line = (Slice){packet.bytes, packet.length};
    }
    gdb_stub_receive(stub, line, &out);
    StubStatus status = gdb_stub_advance(stub, MOTION_BUDGET, &out);
    buffer_free(&packet);
    buffer_free(&out);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Debugged debugged = {.debugger = debugger_new(), .is_observed = size % 4 == 1};
    debugged_load(&debugged);
    GdbStub *stub = gdb_stub_new(debugged.debugger);
    StubStatus status = STUB_WAITING;
    for (Slice rest = {(const char *)data, size}; rest.length && status < STUB_DETACHED;) {
        status = send_line(stub, take_line(&rest));
    }
    gdb_stub_free(stub);
    debugged_unload(&debugged);
    debugger_free(debugged.debugger);
    return 0;
}
