// Questions about the instructions round about, which tell a mistake from an idiom that looks like
// one. They are asked only when something is in doubt.

#include "check/checker.h"

static Decoded decode_word(uint32_t word, uint32_t address) {
    Instruction instruction = instruction_decode(word, address);
    return (Decoded){.instruction = instruction,
                     .registers = instruction_registers(instruction.operation, word),
                     .class = INSTRUCTION_FORMS[instruction.operation].class,
                     .bytes = INSTRUCTION_FORMS[instruction.operation].bytes};
}

Decoded code_at(const Checker *checker, uint32_t address) {
    const Decoded *decoded = machine_decoded(checker->machine, address);
    if (decoded) {
        return *decoded;
    }
    bool is_code = memory_permissions(checker->machine->memory, address) & MAY_EXECUTE;
    uint32_t word = is_code ? machine_word(checker->machine, address) : 0;
    KnownWord *known = &checker->known_words[address / 4 % KNOWN_WORDS];
    if (known->decoded.instruction.address != address || known->word != word || !address) {
        *known = (KnownWord){word, decode_word(word, address)};
    }
    return known->decoded;
}

bool lists_register(const uint8_t *registers, Register number) {
    return number != REGISTER_ZERO && strchr((const char *)registers, number);
}

bool is_link(const Decoded *decoded) {
    return operation_has_delay_slot(decoded->instruction.operation) && decoded->registers.writes[0];
}

bool is_move(const Decoded *decoded) {
    Operation operation = decoded->instruction.operation;
    return (operation == OP_ADDU || operation == OP_OR) && decoded->registers.writes[0] &&
           decoded->registers.reads[0] && !decoded->registers.reads[1];
}

bool is_constant(const Decoded *decoded) {
    Operation operation = decoded->instruction.operation;
    return (operation == OP_ADDI || operation == OP_ADDIU || operation == OP_ORI) &&
           decoded->instruction.rs == REGISTER_ZERO;
}

bool is_built_in_code(const Checker *checker, uint32_t address) {
    return image_is_built_in(checker->image, address);
}

bool on_same_line(const Checker *checker, uint32_t a, uint32_t b) {
    Position first = image_position(checker->image, a);
    Position second = image_position(checker->image, b);
    return first.line && first.line == second.line && strcmp(first.file, second.file) == 0;
}

void list_line_inputs(const Checker *checker, uint32_t address, bool forward, RegisterList *list) {
    enum { LONGEST_EXPANSION = 8 * 4 };
    uint32_t step = forward ? 4 : -4U;
    uint32_t far = address;
    for (int i = 4; i < LONGEST_EXPANSION && on_same_line(checker, address, far + step); i += 4) {
        far += step;
    }
    RegisterSet written = 0;
    for (uint32_t at = forward ? address : far; at <= (forward ? far : address); at += 4) {
        RegisterUse use = code_at(checker, at).registers;
        for (const uint8_t *read = use.reads; *read; read++) {
            if (!(written & register_bit(*read))) {
                list_register(list, *read);
            }
        }
        written |= register_bit(use.writes[0]) | register_bit(use.writes[1]);
    }
}

NextUse next_use(const Checker *checker, uint32_t address, Register number) {
    enum { FARTHEST = 64 };
    uint32_t next = address + 4;
    uint32_t after = address + 8;
    for (int i = 0; i < FARTHEST && next; i++) {
        Decoded decoded = code_at(checker, next);
        Operation operation = decoded.instruction.operation;
        if (lists_register(decoded.registers.reads, number)) {
            return NEXT_USE_READ;
        }
        if (lists_register(decoded.registers.writes, number)) {
            return NEXT_USE_WRITE;
        }
        next = after;
        after += 4;
        if (operation == OP_J || operation == OP_JR) {
            uint32_t target = operation == OP_J ? decoded.instruction.immediate : 0;
            if (checker->machine->delay_slots) {
                after = target;
            } else {
                next = target;
                after = target + 4;
            }
        }
    }
    return NEXT_USE_UNKNOWN;
}
