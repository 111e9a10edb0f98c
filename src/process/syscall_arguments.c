// A syscall's view of the machine. Every access is recorded, so that the trace, the checker and the
// debugger can follow a syscall without knowing what any of them does.

#include "process/services.h"

void keep_effect(Process *process, Effect effect) {
    array_push(&process->effects, effect);
}

uint64_t get_float_argument(Process *process, FloatFormat format) {
    uint64_t low = get_argument(process, REGISTER_F12);
    return format == FORMAT_DOUBLE ? low | (uint64_t)get_argument(process, REGISTER_F12 + 1) << 32
                                   : low;
}

void set_result(Process *process, Register number, uint32_t value) {
    record_effect(process, (Effect){.kind = EFFECT_WRITES_REGISTER, .place = number});
    process->machine->processor.registers[number] = value;
}

void set_float_result(Process *process, FloatFormat format, uint64_t bits) {
    set_result(process, REGISTER_F0, bits);
    if (format == FORMAT_DOUBLE) {
        set_result(process, REGISTER_F0 + 1, bits >> 32);
    }
}

bool copy_from_program(Process *process, uint32_t address, void *bytes, uint32_t size) {
    bool copied = memory_read(process->machine->memory, address, bytes, size);
    if (copied && size) {
        record_effect(process, (Effect){EFFECT_READS_MEMORY, address, size});
    }
    return copied;
}

bool copy_to_program(Process *process, uint32_t address, const void *bytes, uint32_t size) {
    bool copied = memory_write(process->machine->memory, address, bytes, size);
    if (copied && size) {
        record_effect(process, (Effect){EFFECT_WRITES_MEMORY, address, size});
    }
    return copied;
}

bool copy_string_from_program(Process *process, uint32_t address, Buffer *text) {
    text->length = 0;
    bool copied = memory_read_string(process->machine->memory, address, text);
    if (copied) {
        record_effect(process, (Effect){EFFECT_READS_MEMORY, address, text->length + 1});
    } else {
        process->state.syscall_time += text->length;
    }
    return copied;
}

void fail_pointer(Process *process, Register number, Permission needed) {
    Machine *machine = process->machine;
    uint32_t address = machine->processor.registers[number];
    uint32_t good = memory_extent(machine->memory, address, UINT32_MAX, needed);
    fail_syscall(process, ENDING_BAD_POINTER,
                 good ? "syscall %u ran out of memory that it may %s, starting from %s = 0x%08x"
                      : "syscall %u needs an address that it may %s, but %s is 0x%08x",
                 machine->processor.registers[REGISTER_V0], needed == MAY_READ ? "read" : "write",
                 register_name(number), address);
    machine->exception =
        (Exception){.code = needed == MAY_READ ? EXCEPTION_LOAD_ADDRESS : EXCEPTION_STORE_ADDRESS,
                    .address = address + good,
                    .needed = needed};
}

const char *get_string_argument(Process *process, Register number) {
    if (!copy_string_from_program(process, get_argument(process, number), &process->scratch)) {
        fail_pointer(process, number, MAY_READ);
        return NULL;
    }
    return buffer_text(&process->scratch);
}
