// The short stretches of code that a test is made of. Each starts at the first empty slot, and
// leaves the program about to run the next empty one. A pattern may fail at any point, since
// attempt() then takes it back. So none of them needs to know which instructions the CPU has.

#include "generate/generator.h"

enum { TRIES = 12 };

static size_t transfer_length(const Generator *generator) {
    return 1 + generator->options->delay_slots;
}

// ---- Single instructions ----

static bool place_any(Generator *generator, const Operations *operations) {
    size_t index = next_slot(generator);
    uint32_t word = 0;
    return operations->count &&
           choose_word(generator, any_of(generator, operations), index, index + 1, &word) &&
           place_word(generator, word);
}

// Left alone, values shrink to zeros and small numbers, and then a wrong operand or a wrong
// operation often gives the right result.
static bool is_dull(const Generator *generator, uint32_t word, const uint32_t *before) {
    Operation operation = operation_of(word);
    Instruction instruction = instruction_decode(word, 0);
    Register target = instruction_registers(operation, word).writes[0];
    bool is_test = strncmp(INSTRUCTION_FORMS[operation].mnemonic, "slt", 3) == 0;
    if (INSTRUCTION_FORMS[operation].class == CLASS_STORE) {
        return before[instruction.rt] <= UINT8_MAX;
    }
    if (target == REGISTER_ZERO || target >= REGISTER_F0) {
        return false;
    }
    uint32_t result = value_in(generator, target);
    return result == before[target] ||
           (is_test ? (int32_t)(before[instruction.rs] | before[instruction.rt]) >= 0
                    : result <= 1);
}

static bool place_lively(Generator *generator) {
    uint32_t before[REGISTER_F0];
    memcpy(before, generator->machine->processor.registers, sizeof before);
    uint64_t steps = generator->machine->processor.instructions;
    const Slot *slot = &generator->slots[least(next_slot(generator), generator->limit)];
    return place_any(generator, &(Operations){&generator->wanted, 1, 1}) &&
           (generator->machine->processor.instructions > steps + 1 || // It raised an exception.
            !is_dull(generator, slot->word, before) || one_in(generator, 6));
}

// For a CPU that has nothing else.
static bool try_branch_to_next(Generator *generator) {
    size_t next = next_slot(generator) + 1;
    generator->slots[least(next, generator->limit)].has_label = true;
    return !generator->options->delay_slots && place_any(generator, &generator->transfers) &&
           next_slot(generator) == next;
}

static bool keep_trying(Generator *generator, bool (*pattern)(Generator *generator)) {
    for (int i = 0; i < TRIES; i++) {
        if (attempt(generator, pattern)) {
            return true;
        }
    }
    return false;
}

// The instruction is chosen before its operands, so that one that is hard to fit is not made rare.
static bool place_plain(Generator *generator) {
    for (int i = 0; generator->plain.count && i < TRIES; i++) {
        generator->wanted = any_of(generator, &generator->plain);
        if (keep_trying(generator, place_lively)) {
            return true;
        }
    }
    return !generator->plain.count && keep_trying(generator, try_branch_to_next);
}

static bool place_some(Generator *generator, uint32_t most) {
    bool is_placed = true;
    for (uint32_t count = random_below(generator, most + 1); is_placed && count > 0; count--) {
        is_placed = place_plain(generator);
    }
    return is_placed;
}

// ---- Constants ----

static Operation first_of(const Generator *generator, Operation first, Operation second) {
    const bool *uses = generator->options->uses;
    return uses[first] ? first : uses[second] ? second : OP_INVALID;
}

static bool place_immediate(Generator *generator, Operation operation, Register target,
                            Register source, int32_t immediate) {
    const int32_t values[MAX_OPERANDS] = {target, source, immediate};
    return operation != OP_INVALID && place_word(generator, instruction_encode(operation, values));
}

static bool place_constant(Generator *generator, Register target, uint32_t value) {
    Operation adder = first_of(generator, OP_ADDIU, OP_ADDI);
    Operation joiner = first_of(generator, OP_ORI, OP_XORI);
    if (adder && operand_fits(OPERAND_SIGNED, (int32_t)value)) {
        return place_immediate(generator, adder, target, REGISTER_ZERO, (int32_t)value);
    }
    if (joiner && value <= UINT16_MAX) {
        return place_immediate(generator, joiner, target, REGISTER_ZERO, (int32_t)value);
    }
    int32_t low = joiner ? (int32_t)(value & 0xffff) : sign_extend(value, 16);
    const int32_t upper[MAX_OPERANDS] = {target, (int32_t)((value - low) >> 16)};
    return generator->options->uses[OP_LUI] &&
           place_word(generator, instruction_encode(OP_LUI, upper)) &&
           (low == 0 || place_immediate(generator, joiner ? joiner : adder, target, target, low));
}

static bool write_edge_value(Generator *generator) {
    Register target = any_in_pool(generator);
    return place_constant(generator, target, edge_value(generator));
}

// A base in the middle of the window gives offsets of both signs.
static bool write_access(Generator *generator) {
    Register base = any_in_pool(generator);
    uint32_t address = generator->window + random_below(generator, 4 * generator->window_words);
    if (!first_of(generator, OP_ORI, OP_XORI) && !first_of(generator, OP_ADDIU, OP_ADDI)) {
        address = (address + 0x8000) & 0xffff0000;
    }
    return place_constant(generator, base, address) && place_some(generator, 1) &&
           place_any(generator, &generator->accesses);
}

// In time, every register has its turn in the pool, but for those that have other jobs.
static bool write_new_register(Generator *generator) {
    Register number = REGISTER_V0 + random_below(generator, REGISTER_RA - REGISTER_AT);
    uint8_t *pool = generator->known.pool;
    if ((number >= REGISTER_K0 && number <= REGISTER_SP) || memchr(pool, number, POOL_SIZE)) {
        return false;
    }
    pool[random_below(generator, POOL_SIZE)] = number;
    return place_constant(generator, number, edge_value(generator));
}

// ---- Branches and jumps ----

static Register register_holding(Generator *generator, uint32_t value) {
    for (Register number = REGISTER_RA; number > REGISTER_ZERO; number--) {
        if (generator->known.is_set[number] && value_in(generator, number) == value) {
            return number;
        }
    }
    return REGISTER_NONE;
}

static bool is_indirect(Operation operation) {
    return INSTRUCTION_FORMS[operation].class == CLASS_JUMP &&
           operation_has_operand(operation, OPERAND_RS);
}

static uint32_t with_register(uint32_t word, Operand field, Register number) {
    unsigned shift = OPERAND_FORMS[field].shift;
    return (word & ~(31U << shift)) | number << shift;
}

// Places the branch or jump, with its delay slot. It may or may not be taken.
static bool place_transfer(Generator *generator, Operation operation, size_t target) {
    Register holder = register_holding(generator, slot_address(generator, target));
    if (is_indirect(operation) && holder == REGISTER_NONE) {
        holder = any_in_pool(generator);
        if (!place_constant(generator, holder, slot_address(generator, target)) ||
            !place_some(generator, 1) ||
            value_in(generator, holder) != slot_address(generator, target)) {
            return false;
        }
    }
    size_t index = next_slot(generator);
    uint32_t word = 0;
    if (target > generator->limit || index + transfer_length(generator) > generator->limit ||
        !choose_word(generator, operation, index, target, &word)) {
        return false;
    }
    if (is_indirect(operation)) {
        word = with_register(word, OPERAND_RS, holder);
    } else if (operation_has_operand(operation, OPERAND_RT) && one_in(generator, 2)) {
        uint32_t value = value_in(generator, operand_value(OPERAND_RS, word));
        Register equal = value ? register_holding(generator, value) : REGISTER_ZERO;
        word = equal == REGISTER_NONE ? word : with_register(word, OPERAND_RT, equal);
    }
    generator->slots[target].has_label = true;
    if (INSTRUCTION_FORMS[operation].writes[0] != OPERAND_NONE) {
        generator->slots[index + transfer_length(generator)].has_label = true; // For a return.
    }
    return place_word(generator, word) &&
           (!machine_in_delay_slot(generator->machine) || place_plain(generator));
}

// What a taken branch passes over must leave a mark if the CPU runs it.
static bool fill_skipped(Generator *generator, size_t first, size_t end) {
    const Operations *choices = generator->plain.count ? &generator->plain : &generator->transfers;
    for (size_t index = first; index < end; index++) {
        Slot *slot = &generator->slots[index];
        for (int i = 0; !slot->is_filled && i < TRIES; i++) {
            slot->is_filled =
                choose_word(generator, any_of(generator, choices), index, end, &slot->word);
        }
        if (!slot->is_filled) {
            return false;
        }
    }
    generator->slots[end].has_label |= !generator->plain.count;
    generator->known.frontier = end;
    return true;
}

// Goes on to `end`, and fills what was skipped since `first`.
static bool arrive(Generator *generator, size_t first, size_t end) {
    enum { MOST_STEPS = 100 };
    for (int i = 0; i < MOST_STEPS && next_slot(generator) - first < end - first; i++) {
        bool is_filled = generator->slots[next_slot(generator)].is_filled;
        if (!(is_filled ? run_next_slot(generator) : place_plain(generator))) {
            return false;
        }
    }
    return next_slot(generator) == end && generator->known.frontier <= end &&
           !machine_in_delay_slot(generator->machine) && fill_skipped(generator, first, end);
}

// Two registers are seldom equal by chance, so one may first be given the other's value.
static bool write_skip(Generator *generator) {
    Operation operation = any_of(generator, &generator->transfers);
    if (operation_has_operand(operation, OPERAND_RT) && one_in(generator, 3)) {
        Register copy = any_in_pool(generator);
        if (!place_constant(generator, copy, value_in(generator, any_source(generator))) ||
            !place_some(generator, 1)) {
            return false;
        }
    }
    size_t first = next_slot(generator);
    size_t room = transfer_length(generator) + (is_indirect(operation) ? 3 : 0);
    size_t target = first + room + 1 + random_below(generator, 3);
    return place_transfer(generator, operation, target) && arrive(generator, first, target);
}

static bool go_to(Generator *generator, size_t target) {
    return place_transfer(generator, any_of(generator, &generator->transfers), target) &&
           next_slot(generator) == target;
}

// Forward over a gap, back into it, and forward again. With jal and jr, that is a call.
static bool write_detour(Generator *generator) {
    size_t first = next_slot(generator);
    size_t part = transfer_length(generator) + 2 + random_below(generator, 2);
    size_t gap = first + transfer_length(generator);
    return go_to(generator, gap + part) && place_some(generator, 2) && go_to(generator, gap) &&
           place_some(generator, 1) && go_to(generator, gap + 2 * part + 1) &&
           arrive(generator, first, gap + 2 * part + 1);
}

// Counts a register towards zero. If the branch that is chosen does not suit, this fails.
static bool write_loop(Generator *generator) {
    Operation adder = first_of(generator, OP_ADDIU, OP_ADDI);
    Operation operation = any_of(generator, &generator->transfers);
    Register counter = any_in_pool(generator);
    int32_t step = one_in(generator, 2) ? 1 : -1;
    int32_t count = 1 + (int32_t)random_below(generator, 3);
    if (INSTRUCTION_FORMS[operation].class != CLASS_BRANCH ||
        INSTRUCTION_FORMS[operation].writes[0] != OPERAND_NONE ||
        !operation_has_operand(operation, OPERAND_RS) ||
        !place_immediate(generator, adder, counter, REGISTER_ZERO, -step * count)) {
        return false;
    }
    size_t top = next_slot(generator);
    if (!place_some(generator, 3) || !place_immediate(generator, adder, counter, counter, step) ||
        !place_some(generator, 1)) {
        return false;
    }
    size_t index = next_slot(generator);
    size_t end = index + transfer_length(generator);
    int32_t values[MAX_OPERANDS] = {counter};
    values[operand_count(operation) - 1] = -4 * (int32_t)(index + 1 - top);
    generator->slots[top].has_label = true;
    return end <= generator->limit &&
           place_word(generator, instruction_encode(operation, values)) &&
           (!machine_in_delay_slot(generator->machine) || place_plain(generator)) &&
           next_slot(generator) == top && arrive(generator, top, end);
}

// ---- The program ----

// A pattern that leaves a gap, as an exception in a delay slot can, is of no use.
static bool is_at_frontier(const Generator *generator) {
    return next_slot(generator) == generator->known.frontier;
}

bool write_more(Generator *generator) {
    uint32_t choice = random_below(generator, 100);
    bool has_transfers = generator->transfers.count > 0;
    bool is_written = false;
    if (choice < 9) {
        is_written = keep_trying(generator, write_edge_value);
    } else if (choice < 11) {
        is_written = attempt(generator, write_new_register);
    } else if (choice < 16) {
        is_written = keep_trying(generator, write_access);
    } else if (choice < 30) {
        is_written = has_transfers && keep_trying(generator, write_skip);
    } else if (choice < 33) {
        is_written = has_transfers && keep_trying(generator, write_detour);
    } else if (choice < 35) {
        is_written = has_transfers && keep_trying(generator, write_loop);
    }
    for (int i = 0; !is_written && i < TRIES; i++) {
        is_written = place_plain(generator);
    }
    return is_written && is_at_frontier(generator);
}

static bool point_at_window(Generator *generator) {
    return place_constant(generator, REGISTER_GP, generator->window);
}

void write_opening(Generator *generator) {
    if (generator->accesses.count && generator->options->board &&
        generator->window > INT16_MAX - 4 * WINDOW_WORDS) {
        attempt(generator, point_at_window);
    }
    for (int i = 0; i < POOL_SIZE; i++) {
        keep_trying(generator, write_edge_value);
    }
    for (int i = 0; generator->options->uses[OP_SW] && i < POOL_SIZE; i++) {
        generator->wanted = OP_SW;
        keep_trying(generator, place_lively);
    }
}

// A CPU runs this slot for ever, so the second time must be like the first.
static bool place_steady(Generator *generator) {
    const Slot *slot = &generator->slots[next_slot(generator)];
    uint64_t steps = generator->machine->processor.instructions;
    if (!place_any(generator, &generator->plain) ||
        generator->machine->processor.instructions != steps + 1) {
        return false;
    }
    RegisterUse use = instruction_registers(operation_of(slot->word), slot->word);
    return !use.writes[0] || !strchr((const char *)use.reads, use.writes[0]);
}

bool write_ending(Generator *generator, Operation jump) {
    size_t index = next_slot(generator);
    int32_t values[MAX_OPERANDS] = {0};
    values[operand_count(jump) - 1] =
        jump == OP_J ? (int32_t)(slot_address(generator, index) % (1 << 28)) : -4;
    generator->slots[index].has_label = true;
    bool is_written = place_word(generator, instruction_encode(jump, values));
    for (int i = 0; is_written && machine_in_delay_slot(generator->machine); i++) {
        is_written = keep_trying(generator, place_steady) || i < TRIES;
    }
    return is_written;
}
