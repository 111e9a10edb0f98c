// Loads a machine with a seeded random program, and with random registers, data and devices.

#ifndef HILO_TESTS_RANDOM_MACHINE_H
#define HILO_TESTS_RANDOM_MACHINE_H

#include "../support/random_float.h"
#include "hilo/drop_ins.h"
#include "hilo/mix.h"

enum {
    TEXT = 0x00400f00, // So that it crosses into a second page.
    TEXT_WORDS = 160,
    ACCESS_WORDS = 6,
    DATA = 0x10010000,
    DATA_BYTES = 3 * PAGE_BYTES,
    DEVICE = DATA + DATA_BYTES,
    READ_WRITE = MAY_READ | MAY_WRITE,
    READ_EXECUTE = MAY_READ | MAY_EXECUTE,
    // These hold addresses in the data, and in the text, until the program spoils them.
    DATA_POINTERS = REGISTER_S0,
    CODE_POINTER = REGISTER_T9
};

// What is unusual about one program. Most have little of it, and so stay long in translated code.
typedef struct {
    uint64_t seed;
    bool is_wild;      // Any instruction may have any operands.
    bool changes_text; // It stores into itself.
    bool changes_map;  // Its pages change their permissions between budgets.
    bool uses_floats;  // And, if it is wild, has them trap.
    bool big_endian;
    uint32_t registers; // How many it works with.
} Recipe;

static bool one_in(Recipe *recipe, uint32_t chances) {
    return random_below(&recipe->seed, chances) == 0;
}

static uint32_t below(Recipe *recipe, uint32_t limit) {
    return random_below(&recipe->seed, limit);
}

// ---- Making a program ----

static Operation random_operation(Recipe *recipe) {
    static const Operation COMMON[] = {OP_LW,   OP_SW,  OP_ADDIU, OP_ADDU, OP_OR, OP_SLL,
                                       OP_LUI,  OP_BNE, OP_BEQ,   OP_JAL,  OP_JR, OP_BGEZAL,
                                       OP_JALR, OP_SLT, OP_SLTU,  OP_LWL,  OP_SWR};
    for (;;) {
        Operation operation = one_in(recipe, 4) ? COMMON[below(recipe, COUNT_OF(COMMON))]
                                                : 1 + below(recipe, OPERATION_COUNT - 1);
        const InstructionForm *form = &INSTRUCTION_FORMS[operation];
        bool is_float = strchr(form->mnemonic, '.') != NULL;
        const char *group = operation_group(operation);
        bool leaves =
            form->class == CLASS_SYSTEM || strstr(group, "traps") || strcasestr(group, "vector");
        if ((!is_float || recipe->uses_floats) && (!leaves || one_in(recipe, 16))) {
            return operation;
        }
    }
}

static int32_t random_operand(Recipe *recipe, Operation operation, Operand operand,
                              uint32_t address) {
    OperandRange range = operand_range(operand);
    uint32_t target = TEXT + 4 * below(recipe, TEXT_WORDS);
    bool is_tame = !recipe->is_wild || !one_in(recipe, 8);
    bool is_store = INSTRUCTION_FORMS[operation].class == CLASS_STORE;
    if (operand == OPERAND_BRANCH || operand == OPERAND_JUMP) {
        if (one_in(recipe, 6)) {
            target = address + 8;
        }
        return (int32_t)(operand == OPERAND_JUMP ? target : target - address - 4);
    }
    if (is_tame && INSTRUCTION_FORMS[operation].class == CLASS_JUMP) {
        bool returns = operand == OPERAND_LINK || (operation == OP_JR && !one_in(recipe, 4));
        return returns ? REGISTER_RA : CODE_POINTER;
    }
    if (is_tame && operand == OPERAND_BASE) {
        bool hits_text = is_store && recipe->changes_text && one_in(recipe, 8);
        return hits_text ? CODE_POINTER : DATA_POINTERS + (int32_t)below(recipe, 4);
    }
    if (is_tame && operand == OPERAND_OFFSET) {
        unsigned step = INSTRUCTION_FORMS[operation].bytes * !one_in(recipe, 4);
        return ((int32_t)below(recipe, 16) - 8) * (int32_t)(step ? step : 1);
    }
    uint32_t choices = (range.highest - range.lowest) / range.step + 1;
    if (is_tame && OPERAND_FORMS[operand].notation == NOTATION_REGISTER) {
        choices = recipe->registers;
    } else if (choices > 32 && one_in(recipe, 2)) {
        return (int32_t)below(recipe, 9);
    }
    return range.lowest + (int32_t)below(recipe, choices) * range.step;
}

static uint32_t random_instruction(Recipe *recipe, uint32_t address) {
    Operation operation = random_operation(recipe);
    int32_t values[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Operand operand = INSTRUCTION_FORMS[operation].operands[i];
        values[i] = random_operand(recipe, operation, operand, address);
    }
    if (operation == OP_EXT || operation == OP_INS) {
        values[3] = 1 + (int32_t)below(recipe, 32 - values[2]);
    }
    return instruction_encode(operation, values);
}

// Compilers write some instructions in pairs, which the translator treats as one. Returns the
// partner of `word`, which now and then is not quite right, or 0 if it has none.
static uint32_t partner_of(Recipe *recipe, uint32_t word, uint32_t address, bool big_endian) {
    Instruction first = instruction_decode(word, address);
    int32_t step = (big_endian ? 3 : -3) + one_in(recipe, 8);
    int32_t offset = (int16_t)first.immediate;
    switch (first.operation) {
    case OP_LWL:
        return instruction_encode(OP_LWR,
                                  (int32_t[MAX_OPERANDS]){first.rt, offset + step, first.rs});
    case OP_SWR:
        return instruction_encode(OP_SWL,
                                  (int32_t[MAX_OPERANDS]){first.rt, offset - step, first.rs});
    case OP_SLT:
    case OP_SLTU:
        return instruction_encode(
            one_in(recipe, 2) ? OP_BNE : OP_BEQ,
            (int32_t[MAX_OPERANDS]){first.rd, 0, 4 * (2 - (int32_t)below(recipe, 12))});
    case OP_SLL:
        return instruction_encode(OP_ADDU,
                                  (int32_t[MAX_OPERANDS]){first.rd, first.rs + 2, first.rd});
    default:
        return 0;
    }
}

static uint32_t encode(Operation operation, int32_t first, int32_t second, int32_t third) {
    return instruction_encode(operation, (int32_t[MAX_OPERANDS]){first, second, third});
}

// Compilers build an element's address in steps, which the translator merges. These are such steps,
// on so few registers that they often clash. Each is now and then left for another instruction.
static void random_element_access(Recipe *recipe, uint32_t address, uint32_t words[ACCESS_WORDS]) {
    static const Operation ACCESSES[] = {OP_LW, OP_LW, OP_SW,   OP_LHU,  OP_SH,  OP_LB,
                                         OP_SB, OP_SC, OP_LDC1, OP_SWC1, OP_LWL, OP_SWR};
    int32_t used[5];
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        used[i] = 1 + (int32_t)below(recipe, 3);
    }
    int32_t array = DATA_POINTERS + (int32_t)below(recipe, 4);
    int32_t offset = (int32_t)below(recipe, 4) << (one_in(recipe, 4) ? 0 : 2);
    bool is_swapped = one_in(recipe, 2);
    words[0] = encode(OP_ANDI, used[0], (int32_t)below(recipe, 8), 15);
    words[1] = encode(OP_ADDIU, used[1], used[0], 2);
    words[2] = encode(OP_SLL, used[2], used[1], (int32_t)below(recipe, 5));
    words[3] = encode(OP_ADDU, used[3], is_swapped ? array : used[2], is_swapped ? used[2] : array);
    if (one_in(recipe, 4)) { // A pointer is stepped instead, and the offset makes up for it.
        words[2] = encode(OP_XORI, used[3], array, 0);
        words[3] = encode(OP_ADDIU, used[3], used[3], -offset);
    }
    words[4] =
        encode(ACCESSES[below(recipe, COUNT_OF(ACCESSES))], 2 * (used[4] / 2), offset, used[3]);
    words[5] = encode(one_in(recipe, 2) ? OP_LW : OP_SW, used[4], 4 * offset, used[3]);
    for (unsigned i = 0; i < ACCESS_WORDS; i++) {
        if (one_in(recipe, 12)) {
            words[i] = random_instruction(recipe, address + 4 * i);
        }
    }
}

static uint32_t random_value(Recipe *recipe) {
    static const uint32_t EDGES[] = {0, 0, 1, 8, 31, 32, 0x7fffffff, 0x80000000, -1U, -8U};
    return one_in(recipe, 2) ? EDGES[below(recipe, COUNT_OF(EDGES))]
                             : (uint32_t)random_bits(&recipe->seed);
}

// Values soon wear down to zeros and NaNs, so they are renewed now and then.
static void fill_registers(Recipe *recipe, Machine *machine) {
    uint32_t *registers = machine->processor.registers;
    for (unsigned i = 1; i < 32; i++) {
        registers[i] = random_value(recipe);
    }
    for (unsigned i = 32; i-- > 0;) {
        FloatFormat format = i % 2 == 0 && one_in(recipe, 2) ? FORMAT_DOUBLE : FORMAT_SINGLE;
        set_float_register(machine, format, i, random_float(&recipe->seed, format));
    }
    registers[DATA_POINTERS] = DATA + 512;
    registers[DATA_POINTERS + 1] = DATA + PAGE_BYTES - 4 * below(recipe, 2);
    registers[DATA_POINTERS + 2] =
        DATA + 2 * PAGE_BYTES + (one_in(recipe, 4) ? below(recipe, 8) : 0);
    registers[DATA_POINTERS + 3] = !recipe->is_wild ? DATA + 520 : one_in(recipe, 4) ? 0 : DEVICE;
    registers[CODE_POINTER] = TEXT + 4 * below(recipe, TEXT_WORDS);
    registers[REGISTER_RA] = TEXT + 4 * below(recipe, TEXT_WORDS);
    machine->processor.float_status =
        (FloatStatus){.rounding = one_in(recipe, 2) ? below(recipe, 4) : 0,
                      .enables = recipe->is_wild && one_in(recipe, 64) ? below(recipe, 32) : 0,
                      .flush_to_zero = recipe->is_wild && one_in(recipe, 64)};
}

// The device shows the order and values of its accesses, and raises interrupts.
static uint32_t read_device(void *context, uint32_t address, unsigned size) {
    Processor *processor = &((Machine *)context)->processor;
    return processor->thread_pointer += address + size;
}

static void write_device(void *context, uint32_t address, unsigned size, uint32_t value) {
    Processor *processor = &((Machine *)context)->processor;
    processor->thread_pointer = processor->thread_pointer * 3 + address + size + value;
    processor->cp0[CP0_CAUSE] |= value & CAUSE_INTERRUPTS;
}

static void put_word(Machine *machine, uint32_t address, uint32_t word) {
    uint8_t bytes[4];
    write_number(bytes, 4, machine->big_endian, word);
    memory_poke(machine->memory, address, bytes, 4);
}

// It sets the timer again, clears Cause and goes back.
static void load_handler(Recipe *recipe, Machine *machine) {
    const uint32_t words[] = {
        instruction_encode(OP_MFC0, (int32_t[MAX_OPERANDS]){REGISTER_K0, CP0_COUNT}),
        instruction_encode(OP_ADDIU, (int32_t[MAX_OPERANDS]){REGISTER_K0, REGISTER_K0,
                                                             20 + (int32_t)below(recipe, 500)}),
        instruction_encode(OP_MTC0, (int32_t[MAX_OPERANDS]){REGISTER_K0, CP0_COMPARE}),
        instruction_encode(OP_MTC0, (int32_t[MAX_OPERANDS]){REGISTER_ZERO, CP0_CAUSE}),
        instruction_encode(OP_ERET, (int32_t[MAX_OPERANDS]){0})};
    memory_map(machine->memory, EXCEPTION_VECTOR, sizeof words, READ_EXECUTE);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        put_word(machine, EXCEPTION_VECTOR + 4 * i, words[i]);
    }
    machine->exception_vector = EXCEPTION_VECTOR;
    machine->processor.cp0[CP0_STATUS] = CAUSE_INTERRUPTS | STATUS_INTERRUPTS_ENABLED;
    machine_set_control_register(machine, CP0_COMPARE, 100);
}

static void load_program(Recipe *recipe, Machine *machine) {
    machine_reset(machine);
    machine->big_endian = recipe->big_endian;
    if (one_in(recipe, 4)) {
        machine_count_mix(machine);
    }
    machine->delay_slots = !one_in(recipe, 3);
    DialectName dialect = below(recipe, DIALECT_COUNT);
    machine->quirks = dialect_settings(dialect)->quirks;
    if (one_in(recipe, 4)) {
        machine->quirks = dialect == DIALECT_MARS ? MARS_QUIRKS : SPIM_QUIRKS;
    }
    machine->devices = (DeviceBus){read_device, write_device, machine};
    memory_map(machine->memory, TEXT, 4 * TEXT_WORDS,
               READ_EXECUTE | recipe->changes_text * MAY_WRITE);
    memory_map(machine->memory, DATA, DATA_BYTES, READ_WRITE);
    memory_map(machine->memory, DEVICE, PAGE_BYTES, IS_DEVICE);
    for (uint32_t address = TEXT, word = 0; address < TEXT + 4 * TEXT_WORDS; address += 4) {
        word = one_in(recipe, 4) ? 0 : partner_of(recipe, word, address - 4, machine->big_endian);
        if (!word) {
            word = random_instruction(recipe, address);
        }
        put_word(machine, address, word);
    }
    for (unsigned count = below(recipe, 6); count > 0; count--) {
        uint32_t address = TEXT + 4 * below(recipe, TEXT_WORDS - ACCESS_WORDS);
        uint32_t words[ACCESS_WORDS];
        random_element_access(recipe, address, words);
        for (unsigned i = 0; i < ACCESS_WORDS; i++) {
            put_word(machine, address + 4 * i, words[i]);
        }
    }
    for (uint32_t offset = 0; offset < 128; offset += 4) {
        put_word(machine, DATA + 448 + offset, random_value(recipe));
    }
    if (one_in(recipe, 4)) {
        load_handler(recipe, machine);
    }
    fill_registers(recipe, machine);
    machine->processor.chain.depth = one_in(recipe, 4) ? CALLS_KEPT - 2 : 0;
    machine_jump(machine, TEXT);
}

#endif
