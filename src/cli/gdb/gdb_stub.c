// gdb's remote protocol. A packet is $CONTENTS#CHECKSUM, in which numbers and bytes are written in
// hexadecimal. The answer to a request that the stub does not know is an empty packet.

#include "cli/gdb/gdb_stub_parts.h"

#include <stdlib.h>

enum { CONTROL_C = 3 };

// gdb's own numbers, which are not the host's.
enum { SIGNAL_INT = 2, SIGNAL_ILL = 4, SIGNAL_TRAP = 5, SIGNAL_ABRT = 6, SIGNAL_FPE = 8 };
enum { SIGNAL_BUS = 10, SIGNAL_SEGV = 11, SIGNAL_SYS = 12, SIGNAL_XCPU = 24 };

GdbStub *gdb_stub_new(Debugger *debugger) {
    GdbStub *stub = allocate(sizeof *stub);
    stub->debugger = debugger;
    return stub;
}

void gdb_stub_free(GdbStub *stub) {
    buffer_free(&stub->packet);
    buffer_free(&stub->answer);
    buffer_free(&stub->sent);
    buffer_free(&stub->note);
    free(stub);
}

static uint8_t checksum(const char *bytes, size_t length) {
    uint8_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        sum += bytes[i];
    }
    return sum;
}

static void send_answer(GdbStub *stub, Buffer *out) {
    const char *text = buffer_text(&stub->answer);
    stub->sent.length = 0;
    buffer_format(&stub->sent, "$%s#%02x", text, checksum(text, stub->answer.length));
    buffer_append(out, stub->sent.bytes, stub->sent.length);
    stub->answer.length = 0;
}

// ---- Breakpoints ----

static void remove_breakpoint(GdbStub *stub, bool is_watchpoint, Place place) {
    const Breakpoint *each = NULL;
    for (size_t i = 0; (each = debugger_breakpoint(stub->debugger, i)); i++) {
        if (each->is_watchpoint == is_watchpoint &&
            (is_watchpoint ? each->place.number == place.number && each->place.size == place.size
                           : each->address == place.number)) {
            debugger_delete(stub->debugger, each->number);
            return;
        }
    }
}

static void change_breakpoint(GdbStub *stub, bool inserts) {
    enum { LARGEST_WATCHED = 1 << 16 };
    Place place = {.kind = PLACE_MEMORY};
    bool is_watchpoint = accept(stub, "2,");
    if (!is_watchpoint && !accept(stub, "0,") && !accept(stub, "1,")) {
        return; // Reads cannot be watched.
    }
    bool is_valid = read_pair(stub, &place.number, &place.size) && place.size <= LARGEST_WATCHED;
    if (is_valid) {
        remove_breakpoint(stub, is_watchpoint, place);
    }
    if (is_valid && inserts && is_watchpoint) {
        debugger_watch_at(stub->debugger, place);
    } else if (is_valid && inserts) {
        debugger_break_at(stub->debugger, place.number);
    }
    answer_status(stub, is_valid);
}

// ---- Running ----

static int signal_for_ending(const Process *process) {
    Exception exception = process->machine->exception;
    if (process->state.ending != ENDING_EXCEPTION) {
        return process->state.status == PROCESS_LIMITED ? SIGNAL_XCPU
               : process->state.ending == ENDING_SIGNAL ? SIGNAL_ABRT
                                                        : SIGNAL_SYS;
    }
    switch (exception.code) {
    case EXCEPTION_OVERFLOW:
    case EXCEPTION_FLOATING_POINT:
        return SIGNAL_FPE;
    case EXCEPTION_BREAKPOINT:
    case EXCEPTION_TRAP:
        return SIGNAL_TRAP;
    default:
        return exception.alignment ? SIGNAL_BUS : exception.needed ? SIGNAL_SEGV : SIGNAL_ILL;
    }
}

static void describe_stop(GdbStub *stub, const StopEvent *stop) {
    const Process *process = process_of(stub);
    if (process->state.status == PROCESS_EXITED) {
        buffer_format(&stub->answer, "W%02x", process->state.exit_status);
        return;
    }
    buffer_format(&stub->answer, "T%02x",
                  stop->reason == REASON_INTERRUPTED ? SIGNAL_INT
                  : stop->reason == REASON_ENDED     ? signal_for_ending(process)
                                                     : SIGNAL_TRAP);
    answer(stub, stop->reason == REASON_BEGINNING ? "replaylog:begin;" : "");
    const Breakpoint *each = NULL;
    for (size_t i = 0; (each = debugger_breakpoint(stub->debugger, i)); i++) {
        if (each->is_watchpoint && each->number == stop->breakpoint) {
            buffer_format(&stub->answer, "watch:%x;", each->place.number);
        }
    }
}

// gdb shows the text of an O packet, so its user is told what hilo's own would be.
static void send_explanation(GdbStub *stub, const StopEvent *stop, Buffer *out) {
    Buffer text = stub->note;
    stub->note = (Buffer){0};
    debugger_format_trouble(&text, stub->debugger, stop, false);
    for (size_t i = 0; i < text.length && i < LONGEST_PACKET / 4; i++) {
        answer(stub, i == 0 ? "O" : "");
        buffer_append_hex(&stub->answer, (uint8_t)text.bytes[i], 2);
    }
    if (text.length) {
        send_answer(stub, out);
    }
    buffer_free(&text);
}

// gdb expects a MIPS to stop before the watched store, and then steps over the store itself. So
// the program is put back by one instruction, or forwards by one when it is running in reverse.
static void return_to_before_write(GdbStub *stub, const Writer *writer) {
    debugger_start(stub->debugger, (Motion){MOTION_GOTO, .count = writer->time + stub->goes_back});
    while (debugger_advance(stub->debugger, UINT32_MAX)->reason == REASON_NONE) {
    }
}

static void take_stop(GdbStub *stub, StopEvent stop, Buffer *out) {
    if (stop.reason == REASON_NONE || stop.reason == REASON_NEEDS_INPUT) {
        return;
    }
    stub->status = STUB_WAITING;
    if (stop.reason == REASON_WATCHPOINT) {
        stop.new_findings = 0; // They come with gdb's own step.
        return_to_before_write(stub, &stop.writer);
    }
    send_explanation(stub, &stop, out);
    describe_stop(stub, &stop);
    send_answer(stub, out);
}

StubStatus gdb_stub_advance(GdbStub *stub, uint64_t budget, Buffer *out) {
    if (stub->status == STUB_RUNNING) {
        take_stop(stub, *debugger_advance(stub->debugger, budget), out);
    }
    return stub->status;
}

// The signals that gdb offers to deliver mean nothing to the program.
static bool accept_motion(GdbStub *stub) {
    accept(stub, "vCont;");
    Motion motion = {.count = 1};
    if (accept(stub, "c") || accept(stub, "C")) {
        motion.kind = MOTION_CONTINUE;
    } else if (accept(stub, "s") || accept(stub, "S")) {
        motion.kind = MOTION_STEP_INSTRUCTION;
    } else if (accept(stub, "bc")) {
        motion.kind = MOTION_REVERSE_CONTINUE;
    } else if (accept(stub, "bs")) {
        motion.kind = MOTION_REVERSE_CONTINUE; // For one instruction, so that watchpoints count.
        motion.is_single_step = true;
    } else {
        return false;
    }
    stub->next_word = 0;
    stub->goes_back = motion.kind == MOTION_REVERSE_CONTINUE;
    debugger_start(stub->debugger, motion);
    stub->status = STUB_RUNNING;
    return true;
}

// ---- Requests ----

// For Linux, gdb steps by planting a breakpoint where a branch would lead after its delay slot,
// and a program may have none. With no operating system it leaves stepping to the stub.
static const char DESCRIPTION[] =
    "<target><architecture>mips:isa32r2</architecture><osabi>none</osabi></target>";

static void answer_description(GdbStub *stub) {
    uint32_t offset = 0, size = 0;
    if (!read_pair(stub, &offset, &size) || offset > strlen(DESCRIPTION)) {
        answer_status(stub, false);
        return;
    }
    bool is_last = size >= strlen(DESCRIPTION) - offset;
    buffer_format(&stub->answer, "%c%.*s", is_last ? 'l' : 'm', is_last ? -1 : (int)size,
                  DESCRIPTION + offset);
}

static void answer_query(GdbStub *stub) {
    const DynamicLinking *dynamic = &process_of(stub)->image->dynamic;
    if (accept(stub, "qSupported")) {
        buffer_format(&stub->answer,
                      "PacketSize=%x;QStartNoAckMode+;qXfer:features:read+;vContSupported+;"
                      "ReverseStep+;ReverseContinue+",
                      LONGEST_PACKET);
    } else if (accept(stub, "qXfer:features:read:target.xml:")) {
        answer_description(stub);
    } else if (accept(stub, "qOffsets") && dynamic->load_bias) {
        buffer_format(&stub->answer, "TextSeg=%x", dynamic->load_bias);
    } else if (accept(stub, "QStartNoAckMode")) {
        stub->skips_acknowledgements = true;
        answer(stub, "OK");
    } else if (accept(stub, "vCont?")) {
        answer(stub, "vCont;c;C;s;S");
    } else if (accept(stub, "qAttached")) {
        answer(stub, "0");
    } else if (accept(stub, "H")) {
        answer(stub, "OK");
    } else if (accept(stub, "D")) {
        stub->status = STUB_DETACHED;
        answer(stub, "OK");
    } else if (accept(stub, "vKill") || accept(stub, "k")) {
        stub->status = STUB_FINISHED;
        answer(stub, "OK");
    }
}

static void answer_request(GdbStub *stub) {
    if (answer_data_request(stub)) {
        return;
    }
    if (accept(stub, "?")) {
        buffer_format(&stub->answer, "S%02x", SIGNAL_TRAP);
    } else if (accept(stub, "Z") || accept(stub, "z")) {
        change_breakpoint(stub, stub->packet.bytes[0] == 'Z');
    } else {
        answer_query(stub);
    }
}

// ---- Framing ----

static void take_packet(GdbStub *stub, Buffer *out) {
    size_t length = stub->packet.length - strlen("#00");
    uint32_t sum = 0;
    stub->next = buffer_text(&stub->packet) + length + 1;
    bool is_whole = read_hex(stub, 2, &sum) && sum == checksum(stub->packet.bytes, length);
    buffer_append_text(out, stub->skips_acknowledgements ? "" : is_whole ? "+" : "-");
    if (!is_whole || stub->status != STUB_WAITING) {
        return;
    }
    stub->packet.bytes[length] = '\0';
    stub->next = stub->packet.bytes;
    if (!accept_motion(stub)) {
        answer_request(stub);
        send_answer(stub, out);
    }
}

static void take_byte(GdbStub *stub, char byte, Buffer *out) {
    Buffer *packet = &stub->packet;
    if (byte == '$') {
        stub->is_in_packet = true;
        packet->length = 0;
    } else if (stub->is_in_packet) {
        buffer_append_byte(packet, byte);
        bool is_complete = packet->length >= 3 && packet->bytes[packet->length - 3] == '#';
        stub->is_in_packet = !is_complete && packet->length < 2 * LONGEST_PACKET;
        if (is_complete) {
            take_packet(stub, out);
        }
    } else if (byte == CONTROL_C && stub->status == STUB_RUNNING) {
        take_stop(stub, *debugger_interrupt(stub->debugger), out);
    } else if (byte == '-') {
        buffer_append_text(out, buffer_text(&stub->sent));
    }
}

StubStatus gdb_stub_receive(GdbStub *stub, Slice bytes, Buffer *out) {
    for (size_t i = 0; i < bytes.length && stub->status < STUB_DETACHED; i++) {
        take_byte(stub, bytes.start[i], out);
    }
    return stub->status;
}
