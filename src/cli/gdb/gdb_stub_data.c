// Answers the packets with which gdb reads and writes registers and memory.

#include "cli/gdb/gdb_stub_parts.h"

// ---- Registers ----

// gdb's order: the general registers, these, the floating-point ones, and the FPU's two controls.
static const char *const MIDDLE_REGISTERS[] = {"$status",   "$lo",    "$hi",
                                               "$badvaddr", "$cause", "$pc"};

enum { FIRST_FLOAT = 32 + COUNT_OF(MIDDLE_REGISTERS), GDB_FCSR = FIRST_FLOAT + 32, GDB_FIR };

static Place gdb_register(uint32_t number) {
    Place place = register_place(number < 32 ? number : number - FIRST_FLOAT + REGISTER_F0);
    if (number >= 32 && number < FIRST_FLOAT) {
        place_named(slice_of(MIDDLE_REGISTERS[number - 32]), &place);
    } else if (number >= GDB_FCSR) {
        place = (Place){PLACE_FLOAT_CONTROL, number == GDB_FCSR ? FLOAT_CONTROL_STATUS : 0,
                        .type = TYPE_UNSIGNED};
    }
    return place;
}

// A register is sent as its bytes in the machine's order.
static uint32_t in_order_sent(const GdbStub *stub, uint32_t word) {
    return process_of(stub)->machine->big_endian ? word : __builtin_bswap32(word);
}

static void answer_register(GdbStub *stub, uint32_t number) {
    TypedValue value = {0};
    if (number <= GDB_FIR) {
        debugger_read(stub->debugger, gdb_register(number), &value);
    }
    buffer_append_hex(&stub->answer, in_order_sent(stub, value.bits), 8);
}

// Writing what is there already must not throw the future away.
static bool change(GdbStub *stub, Place place, uint32_t bits) {
    TypedValue old = {0}, new = value_of_bits(place.type, bits);
    if (debugger_read(stub->debugger, place, &old)) {
        return false;
    }
    if (old.bits == new.bits) {
        return true;
    }
    bool worked = !debugger_set(stub->debugger, place, new);
    if (worked && debugger_set_note(stub->debugger)) {
        buffer_append_text(&stub->note, debugger_set_note(stub->debugger));
    }
    return worked;
}

static bool write_register(GdbStub *stub, uint32_t number) {
    uint32_t word = 0;
    return number <= GDB_FIR && read_hex(stub, 8, &word) &&
           change(stub, gdb_register(number), in_order_sent(stub, word));
}

static void write_registers(GdbStub *stub) {
    bool worked = true;
    for (uint32_t number = 0; worked && *stub->next && number <= GDB_FIR; number++) {
        worked = write_register(stub, number);
    }
    answer_status(stub, worked);
}

// ---- Memory ----

// gdb takes the instruction after a jump for a delay slot, and so moves a breakpoint that is meant
// for it onto the jump. Where there are no delay slots, `next` and `finish` would then never stop.
// gdb decides by reading that one word, so the jump is shown to it as a nop. Its disassembler reads
// whole blocks, and `x` goes from word to word, so those see the truth. The exception is the call
// in progress, which gdb may ask about straight after it has read the words before.
static bool must_hide_jump(const GdbStub *stub, uint32_t address, uint32_t previous_end) {
    Machine *machine = process_of(stub)->machine;
    if (machine->delay_slots || address % 4 != 0 ||
        !(memory_permissions(machine->memory, address) & MAY_EXECUTE) ||
        !operation_has_delay_slot(operation_of(machine_word(machine, address)))) {
        return false;
    }
    return address != previous_end || address == debugger_call_site(stub->debugger);
}

static void read_memory(GdbStub *stub, uint32_t previous_end) {
    uint32_t address = 0, size = 0;
    if (!read_pair(stub, &address, &size)) {
        size = 0;
    }
    if (size == 4) {
        stub->next_word = address + 4;
    }
    if (size == 4 && must_hide_jump(stub, address, previous_end)) {
        answer(stub, "00000000");
        return;
    }
    uint8_t byte = 0;
    for (uint32_t i = 0; i < size && i < LONGEST_PACKET / 2; i++) {
        if (!memory_read(process_of(stub)->machine->memory, address + i, &byte, 1)) {
            break;
        }
        buffer_append_hex(&stub->answer, byte, 2);
    }
    answer(stub, stub->answer.length ? "" : "E01");
}

static bool write_memory(GdbStub *stub) {
    uint32_t address = 0, size = 0, byte = 0;
    bool worked = read_pair(stub, &address, &size) && accept(stub, ":") &&
                  strspn(stub->next, "0123456789abcdefABCDEF") == 2 * (uint64_t)size &&
                  memory_extent(process_of(stub)->machine->memory, address, size, MAY_READ) == size;
    for (uint32_t i = 0; worked && i < size; i++) {
        worked = read_hex(stub, 2, &byte) &&
                 change(stub, (Place){PLACE_MEMORY, address + i, .type = TYPE_UNSIGNED_CHAR}, byte);
    }
    return worked;
}

bool answer_data_request(GdbStub *stub) {
    uint32_t number = 0, previous_end = stub->next_word;
    stub->next_word = 0;
    if (accept(stub, "g")) {
        for (; number <= GDB_FIR; number++) {
            answer_register(stub, number);
        }
    } else if (accept(stub, "G")) {
        write_registers(stub);
    } else if (accept(stub, "p") && read_hex(stub, 8, &number)) {
        answer_register(stub, number);
    } else if (accept(stub, "P")) {
        answer_status(stub, read_hex(stub, 8, &number) && accept(stub, "=") &&
                                write_register(stub, number));
    } else if (accept(stub, "m")) {
        read_memory(stub, previous_end);
    } else if (accept(stub, "M")) {
        answer_status(stub, write_memory(stub));
    } else {
        return false;
    }
    return true;
}
