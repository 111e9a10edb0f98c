// The library's view of registers, memory and labels. The checker is told of each change, so that
// it does not take a value from outside for one that was never set.

#include "api/simulator.h"

_Static_assert((int)HILO_F0 == (int)REGISTER_F0 && (int)HILO_HI == (int)REGISTER_HI &&
                   (int)HILO_LO == (int)REGISTER_LO,
               "the public numbers of these registers are hilo's own");

// ---- Registers ----

static bool is_plain_register(int number) {
    return number >= 0 && number <= HILO_LO;
}

static bool is_control_register(int number) {
    return number >= HILO_CP0 && number < HILO_CP0 + 32;
}

const char *hilo_register_name(int number) {
    if (number == HILO_PC || number == HILO_FCSR) {
        return number == HILO_PC ? "$pc" : "$fcsr";
    }
    return is_plain_register(number) ? register_name(number) : NULL;
}

int hilo_register_number(const char *name) {
    uint64_t digits = 0;
    if (*name == '$' && text_to_count(name + 1, &digits)) {
        return digits < HILO_F0 ? (int)digits : -1;
    }
    for (int number = 0; number <= HILO_FCSR; number++) {
        if (strcmp(name, hilo_register_name(number)) == 0) {
            return number;
        }
    }
    return -1;
}

uint32_t hilo_register(const hilo_simulator *simulator, int number) {
    const Machine *machine = simulator->session.machine;
    if (is_plain_register(number)) {
        return machine->processor.registers[number];
    }
    if (is_control_register(number)) {
        return machine_control_register(machine, number - HILO_CP0);
    }
    if (number == HILO_FCSR) {
        return machine_float_control(machine, FLOAT_CONTROL_STATUS);
    }
    return number == HILO_PC ? machine->processor.pc : 0;
}

bool hilo_set_register(hilo_simulator *simulator, int number, uint32_t value) {
    Machine *machine = simulator->session.machine;
    if (!require_program(simulator)) {
        return false;
    }
    if (number == HILO_PC) {
        machine_jump(machine, value);
    } else if (number == HILO_FCSR) {
        machine_set_float_control(machine, FLOAT_CONTROL_STATUS, value);
    } else if (is_control_register(number)) {
        machine_set_control_register(machine, number - HILO_CP0, value);
    } else if (!is_plain_register(number)) {
        return fail_call(simulator, "there is no register number %d", number);
    } else if (number != REGISTER_ZERO) {
        machine->processor.registers[number] = value;
        if (simulator->session.checker) {
            checker_set_register(simulator->session.checker, number);
        }
    }
    return true;
}

// ---- Memory ----

static bool require_memory(hilo_simulator *simulator, uint32_t address, uint32_t size) {
    if (!require_program(simulator)) {
        return false;
    }
    uint32_t extent = memory_extent(simulator->session.machine->memory, address, size, MAY_READ);
    return extent == size ||
           fail_call(simulator, "the program has no memory at 0x%08x", address + extent);
}

bool hilo_read_memory(hilo_simulator *simulator, uint32_t address, void *bytes, uint32_t size) {
    return require_memory(simulator, address, size) &&
           memory_read(simulator->session.machine->memory, address, bytes, size);
}

bool hilo_write_memory(hilo_simulator *simulator, uint32_t address, const void *bytes,
                       uint32_t size) {
    if (!require_memory(simulator, address, size)) {
        return false;
    }
    memory_poke(simulator->session.machine->memory, address, bytes, size);
    if (simulator->session.checker) {
        checker_set_memory(simulator->session.checker, address, size);
    }
    return true;
}

bool hilo_read_word(hilo_simulator *simulator, uint32_t address, uint32_t *word) {
    if (!require_memory(simulator, address, 4)) {
        return false;
    }
    uint64_t value = 0;
    machine_read(simulator->session.machine, address, 4, &value);
    *word = value;
    return true;
}

bool hilo_write_word(hilo_simulator *simulator, uint32_t address, uint32_t word) {
    uint8_t bytes[4];
    write_number(bytes, 4, simulator->session.machine->big_endian, word);
    return hilo_write_memory(simulator, address, bytes, 4);
}

bool hilo_map_memory(hilo_simulator *simulator, uint32_t address, uint32_t size) {
    Memory *memory = simulator->session.machine->memory;
    if (!require_program(simulator)) {
        return false;
    }
    if ((uint64_t)address + size > 1ULL << 32) {
        return fail_call(simulator, "that memory would reach past the last address");
    }
    for (uint64_t page = address & -PAGE_BYTES; page < (uint64_t)address + size;
         page += PAGE_BYTES) {
        if (!memory_permissions(memory, page)) {
            memory_map(memory, page, PAGE_BYTES, MAY_READ | MAY_WRITE);
        }
    }
    return true;
}

// ---- The program's text ----

bool hilo_find_label(hilo_simulator *simulator, const char *name, uint32_t *address) {
    const Symbol *symbol =
        simulator->image ? object_find_symbol(simulator->image, slice_of(name)) : NULL;
    if (!symbol) {
        return fail_call(simulator, "the program has no label called %s", name);
    }
    *address = symbol->value;
    return true;
}

unsigned hilo_find_line(const hilo_simulator *simulator, uint32_t address, const char **file) {
    Position position =
        simulator->image ? image_position(simulator->image, address) : (Position){0};
    if (file) {
        *file = position.file;
    }
    return position.line;
}

const char *hilo_disassemble(hilo_simulator *simulator, uint32_t word, uint32_t address) {
    simulator->text.length = 0;
    disassemble(&simulator->text, word, address, NULL);
    return buffer_text(&simulator->text);
}
