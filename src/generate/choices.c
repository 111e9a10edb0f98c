// Chooses an instruction's operands. The odds favour what finds bugs: a register that one of the
// last three instructions wrote, and numbers at the edges of their ranges.

#include "generate/generator.h"

// ---- Numbers ----

// SplitMix64, so that a seed gives the same program on every computer.
static uint32_t random_word(Generator *generator) {
    uint64_t mixed = generator->random += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (mixed ^ mixed >> 31) >> 32;
}

uint32_t random_below(Generator *generator, uint32_t bound) {
    return (uint64_t)random_word(generator) * bound >> 32;
}

bool one_in(Generator *generator, uint32_t count) {
    return random_below(generator, count) == 0;
}

uint32_t edge_value(Generator *generator) {
    static const uint32_t EDGES[] = {0,          1,          2,          31,         32,
                                     0x7f,       0x80,       0xff,       0x7fff,     0x8000,
                                     0xffff,     0x10000,    0x7fffffff, 0x80000000, 0x80000001,
                                     0xffff0000, 0xffff8000, 0xffffff80, 0xfffffffe, 0xffffffff};
    if (one_in(generator, 2)) {
        return EDGES[random_below(generator, COUNT_OF(EDGES))];
    }
    bool is_short = one_in(generator, 3);
    uint32_t word = random_word(generator);
    return is_short ? (uint32_t)sign_extend(word, 16) : word;
}

static int32_t any_number(Generator *generator, Operand operand) {
    OperandRange range = operand_range(operand);
    int32_t half = (range.highest + 1) / 2; // For an unsigned field, its top bit.
    const int32_t edges[] = {range.lowest, range.highest, 0, 1, -1, half, half - 1};
    int32_t value = edges[random_below(generator, COUNT_OF(edges))];
    if (one_in(generator, 3) && operand_fits(operand, value)) {
        return value;
    }
    value = (int32_t)random_below(generator, 64) - 32;
    if (one_in(generator, 3) && operand_fits(operand, value)) {
        return value;
    }
    return range.lowest + (int32_t)random_below(generator, range.highest - range.lowest + 1);
}

Operation any_of(Generator *generator, const Operations *operations) {
    return operations->items[random_below(generator, operations->count)];
}

// ---- Registers ----

Register any_in_pool(Generator *generator) {
    return generator->known.pool[random_below(generator, POOL_SIZE)];
}

Register any_source(Generator *generator) {
    Register recent = generator->known.recent[random_below(generator, HAZARD_REACH)];
    if (!one_in(generator, 3) && recent != REGISTER_NONE) {
        return recent;
    }
    Register other = any_in_pool(generator);
    return generator->known.is_set[other] && !one_in(generator, 12) ? other : REGISTER_ZERO;
}

// Two writes to one register in a row ask whether forwarding takes the newer.
static Register any_target(Generator *generator) {
    Register latest = generator->known.recent[0];
    if (one_in(generator, 20)) {
        return REGISTER_ZERO;
    }
    return one_in(generator, 8) && latest != REGISTER_NONE ? latest : any_in_pool(generator);
}

// ---- Addresses ----

// A load often reads what was just stored.
static uint32_t any_address(Generator *generator, const InstructionForm *form) {
    const Knowledge *known = &generator->known;
    uint32_t word = random_below(generator, generator->window_words);
    bool needs_stored = form->class == CLASS_LOAD || form->bytes < 4;
    if (one_in(generator, 3)) {
        word = known->latest_word;
    }
    for (uint32_t i = 0; needs_stored && !known->is_stored[word] && i < WINDOW_WORDS; i++) {
        word = (word + 1) % generator->window_words;
    }
    uint32_t address = generator->window + 4 * word + random_below(generator, 4);
    bool is_unaligned = strchr("lr", form->mnemonic[strlen(form->mnemonic) - 1]) &&
                        form->mnemonic[1] == 'w'; // lwl and its kin.
    if (generator->vector && one_in(generator, 24)) {
        return (generator->window & -PAGE_BYTES) - 4; // There is seldom memory below.
    }
    if (is_unaligned || !form->bytes || (generator->vector && one_in(generator, 8))) {
        return address;
    }
    return address & -(uint32_t)form->bytes;
}

// Any register will do whose value is within an offset's reach of the address.
static bool choose_base(Generator *generator, uint32_t address, int32_t *offset, int32_t *base) {
    enum { TRIES = 6 };
    for (int i = 0; i < TRIES + 2; i++) {
        *base = i < TRIES ? any_source(generator) : i == TRIES ? REGISTER_ZERO : REGISTER_GP;
        *offset = (int32_t)(address - value_in(generator, *base));
        if (generator->known.is_set[*base] && operand_fits(OPERAND_OFFSET, *offset)) {
            return true;
        }
    }
    return false;
}

// ---- A whole instruction ----

static int32_t any_operand(Generator *generator, const InstructionForm *form, Operand operand) {
    bool is_written = memchr(form->writes, operand, MAX_OPERANDS);
    bool is_read = memchr(form->reads, operand, MAX_OPERANDS);
    switch (OPERAND_FORMS[operand].notation) {
    case NOTATION_REGISTER:
        if (operand == OPERAND_LINK && one_in(generator, 2)) {
            return REGISTER_RA;
        }
        return is_written && !is_read ? any_target(generator) : any_source(generator);
    case NOTATION_SINGLE:
        return (int32_t)random_below(generator, 4);
    case NOTATION_DOUBLE:
        return 2 * (int32_t)random_below(generator, 2);
    default:
        return OPERAND_FORMS[operand].optional ? 0 : any_number(generator, operand);
    }
}

bool choose_word(Generator *generator, Operation operation, size_t index, size_t target,
                 uint32_t *word) {
    const InstructionForm *form = &INSTRUCTION_FORMS[operation];
    int32_t values[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Operand operand = form->operands[i];
        if (operand == OPERAND_OFFSET) { // The base is next.
            uint32_t address = any_address(generator, form);
            if (!choose_base(generator, address, &values[i], &values[i + 1])) {
                return false;
            }
            i++;
        } else if (operand == OPERAND_BRANCH) {
            values[i] = 4 * ((int32_t)target - (int32_t)index - 1);
        } else if (operand == OPERAND_JUMP) {
            values[i] = (int32_t)(slot_address(generator, target) % (1 << 28));
        } else if (OPERAND_FORMS[operand].notation == NOTATION_SIZE) {
            values[i] = 1 + (int32_t)random_below(generator, 32 - values[i - 1]);
        } else {
            values[i] = any_operand(generator, form, operand);
        }
        if (!operand_fits(form->operands[i], values[i])) {
            return false;
        }
    }
    *word = instruction_encode(operation, values);
    return operation_of(*word) == operation; // sll $0, $0, 0 is a nop, for one.
}
