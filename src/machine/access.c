// The slow paths of fetching, loading and storing: first touches, devices and bad addresses.

#include "machine/execute_memory.h"
#include "machine/routes.h"

static unsigned permissions_at(const Machine *machine, uint32_t address, unsigned size) {
    unsigned permissions = memory_permissions(machine->memory, address);
    return permissions & IS_DIVIDED ? machine->wiring.reach(machine->wiring.context, address, size)
                                    : permissions;
}

static bool is_allowed(const Machine *machine, uint32_t address, unsigned size, Permission needed) {
    uint32_t word = 0;
    if (!machine->wiring.fetch) {
        return memory_extent(machine->memory, address, size, needed) == size;
    }
    if (needed == MAY_EXECUTE) {
        return machine->wiring.fetch(machine->wiring.context, address, &word);
    }
    return permissions_at(machine, address, size) & needed &&
           memory_extent(machine->memory, address, size, needed) == size;
}

bool may_access(Machine *machine, uint32_t address, unsigned size, unsigned alignment,
                Permission needed) {
    bool is_aligned = address % alignment == 0;
    if (is_aligned && is_allowed(machine, address, size, needed)) {
        return true;
    }
    machine->exception =
        (Exception){.code = needed == MAY_WRITE ? EXCEPTION_STORE_ADDRESS : EXCEPTION_LOAD_ADDRESS,
                    .address = address,
                    .needed = needed,
                    .alignment = is_aligned ? 0 : alignment};
    return false;
}

static bool reaches_device(const Machine *machine, uint32_t address, unsigned size) {
    return size <= 4 && address % size == 0 && permissions_at(machine, address, size) & IS_DEVICE;
}

bool load_slowly(Machine *machine, uint32_t address, unsigned size, unsigned alignment) {
    if (reaches_device(machine, address, size)) {
        internals(machine)->loaded = machine->devices.read(machine->devices.context, address, size);
        return true;
    }
    return may_access(machine, address, size, alignment, MAY_READ) &&
           machine_read(machine, address, size, &internals(machine)->loaded);
}

Outcome store_slowly(Machine *machine, uint32_t address, unsigned size, unsigned alignment,
                     uint64_t value) {
    if (is_in_gap(machine->memory, address, size) && (address & (alignment - 1)) == 0) {
        uint8_t *bytes = page_at(machine, address)->bytes + address % PAGE_BYTES;
        write_number(bytes, size, machine->big_endian, value);
        return OUTCOME_NEXT;
    }
    if (reaches_device(machine, address, size)) {
        machine->devices.write(machine->devices.context, address, size, value);
        return OUTCOME_YIELD;
    }
    bool stored = may_access(machine, address, size, alignment, MAY_WRITE) &&
                  machine_write(machine, address, size, value);
    return stored ? OUTCOME_YIELD : OUTCOME_EXCEPTION;
}

static void add_writes(RegisterUse *use, Register first, Register second) {
    size_t count = strlen((const char *)use->writes);
    use->writes[count] = first;
    use->writes[count + 1] = second;
}

static bool is_in_fpu(Register number) {
    return (number >= REGISTER_F0 && number < REGISTER_HI) ||
           (number >= REGISTER_FCC0 && number < REGISTER_W0);
}

static bool uses_fpu(const RegisterUse *use) {
    bool uses = is_in_fpu(use->writes[0]);
    for (const uint8_t *number = use->reads; *number; number++) {
        uses |= is_in_fpu(*number);
    }
    return uses;
}

// setjmp, and so every program's start in glibc, saves $f20 to $f30. That works on any FPU.
static bool saves_or_restores(Operation operation, uint32_t word) {
    return (operation == OP_SDC1 || operation == OP_LDC1) && (word >> 16 & 31) >= 20;
}

static Decoded decode(const Machine *machine, uint32_t word, uint32_t address) {
    Instruction instruction = instruction_decode(word, address);
    Operation operation = instruction.operation;
    Decoded decoded = {.instruction = instruction,
                       .registers = instruction_registers(operation, word),
                       .class = INSTRUCTION_FORMS[operation].class,
                       .bytes = INSTRUCTION_FORMS[operation].bytes};
    // A syscall always reaches the layer above, which ends a program with one.
    bool is_lacking = machine->lacks && machine->lacks[operation] && operation != OP_SYSCALL;
    if (is_lacking || !instruction_has_even_pairs(operation, word) ||
        (machine->lacks_fpu && uses_fpu(&decoded.registers) &&
         !saves_or_restores(operation, word))) {
        decoded.instruction.operation = OP_INVALID;
    }
    if (operation == OP_MUL && machine->quirks.mul_writes_hi_lo) {
        add_writes(&decoded.registers, REGISTER_HI, REGISTER_LO);
    }
    if (instruction.immediate >> PAGE_BITS == address >> PAGE_BITS) {
        decoded.hop = (int16_t)((int32_t)(instruction.immediate - address) / 4);
    }
    return decoded;
}

const Decoded *fetch_slowly(Machine *machine, uint32_t address) {
    if (!may_access(machine, address, 4, 4, MAY_EXECUTE)) {
        return NULL;
    }
    Decoded *decoded = memory_code(machine->memory, address) + address % PAGE_BYTES / 4;
    uint32_t word = machine_word(machine, address);
    // An instruction with a breakpoint is decoded each time that the program passes it.
    Internals *inside = internals(machine);
    if (word != inside->latest_word || address != inside->latest.instruction.address ||
        inside->latest.instruction.operation == OP_INVALID) {
        inside->latest = decode(machine, word, address);
        inside->latest_word = word;
    }
    *decoded = inside->latest;
    if (decoded->instruction.operation == OP_INVALID) {
        raise_exception(machine, EXCEPTION_RESERVED_INSTRUCTION);
        return NULL;
    }
    choose_route(machine, decoded);
    return decoded;
}

Access step_access(const Machine *machine, const Step *step) {
    return access_made(machine, step->decoded, step->decoded->instruction.operation,
                       step->decoded->bytes, step->rs, step->rt);
}

bool machine_read(Machine *machine, uint32_t address, unsigned size, uint64_t *value) {
    uint8_t bytes[8];
    if (!memory_read(machine->memory, address, bytes, size)) {
        return false;
    }
    *value = read_number(bytes, size, machine->big_endian);
    return true;
}

bool machine_write(Machine *machine, uint32_t address, unsigned size, uint64_t value) {
    uint8_t bytes[8];
    write_number(bytes, size, machine->big_endian, value);
    return memory_write(machine->memory, address, bytes, size);
}

static uint32_t word_at_home(const Machine *machine, uint32_t address) {
    const uint8_t *page = page_at(machine, address)->bytes;
    return page ? read_number(page + address % PAGE_BYTES, 4, machine->big_endian) : 0;
}

uint32_t machine_peek_data(const Machine *machine, uint32_t address) {
    return word_at_home(machine, home_of(machine->memory, address));
}

// Out of line, since every syscall of every program asks for its own word.
static __attribute__((noinline)) uint32_t wired_word(const Machine *machine, uint32_t address) {
    uint32_t word = 0;
    bool is_code = machine->wiring.fetch(machine->wiring.context, address, &word);
    return is_code ? word : machine_peek_data(machine, address);
}

uint32_t machine_peek_word(const Machine *machine, uint32_t address) {
    return machine->wiring.fetch ? wired_word(machine, address) : word_at_home(machine, address);
}

const Decoded *machine_decoded(const Machine *machine, uint32_t address) {
    return decoded_at(machine, address);
}

uint32_t machine_word(Machine *machine, uint32_t address) {
    if (machine->wiring.fetch && address % 4 == 0) {
        return machine_peek_word(machine, address);
    }
    uint64_t word = 0;
    machine_read(machine, address, 4, &word);
    return word;
}
