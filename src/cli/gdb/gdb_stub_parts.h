// What the parts of the gdb stub share: its state, and reading and answering a packet.

#ifndef HILO_CLI_GDB_STUB_PARTS_H
#define HILO_CLI_GDB_STUB_PARTS_H

#include "cli/gdb/gdb_stub.h"

#include <ctype.h>

enum { LONGEST_PACKET = 1 << 14 };

struct GdbStub {
    Debugger *debugger;
    StubStatus status;
    bool skips_acknowledgements;
    bool is_in_packet;
    Buffer packet; // So far, after its dollar sign.
    Buffer answer;
    Buffer sent;        // The latest packet, in case gdb asks for it again.
    const char *next;   // In the packet that is being answered.
    uint32_t next_word; // After the one that the packet before read, or 0.
    bool goes_back;
    Buffer note; // For gdb's user, which can be sent only while the program runs.
};

static inline Process *process_of(const GdbStub *stub) {
    return debugger_target(stub->debugger)->process;
}

static inline bool accept(GdbStub *stub, const char *text) {
    bool found = strncmp(stub->next, text, strlen(text)) == 0;
    if (found) {
        stub->next += strlen(text);
    }
    return found;
}

// Reads at most `digits` of them. False if there is none.
static inline bool read_hex(GdbStub *stub, int digits, uint32_t *number) {
    const char *start = stub->next;
    for (*number = 0; stub->next - start < digits && isxdigit((unsigned char)*stub->next);) {
        int digit = tolower((unsigned char)*stub->next++);
        *number = *number << 4 | (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return stub->next > start;
}

static inline bool read_pair(GdbStub *stub, uint32_t *first, uint32_t *second) {
    // gdb extends the sign of a kernel address to 64 bits.
    return read_hex(stub, 16, first) && accept(stub, ",") && read_hex(stub, 8, second);
}

static inline void answer(GdbStub *stub, const char *text) {
    buffer_append_text(&stub->answer, text);
}

static inline void answer_status(GdbStub *stub, bool worked) {
    answer(stub, worked ? "OK" : "E01");
}

// gdb_stub_data.c. Returns false if the packet is not about registers or memory.
bool answer_data_request(GdbStub *stub);

#endif
