// Loads and stores. The usual case is a look in the page table and one access by the host.

#ifndef HILO_MACHINE_EXECUTE_MEMORY_H
#define HILO_MACHINE_EXECUTE_MEMORY_H

#include "machine/execute.h"

ALWAYS_INLINE unsigned alignment_of(const Machine *machine, unsigned size) {
    return size == 8 && machine->quirks.word_aligned_doubles ? 4 : size;
}

// Only a doubleword can be aligned well enough and still cross into the next page.
ALWAYS_INLINE bool is_plain_access(const Machine *machine, uint32_t address, unsigned size) {
    return LIKELY(address % size == 0) || (size == 8 && address % alignment_of(machine, 8) == 0 &&
                                           address % PAGE_BYTES <= PAGE_BYTES - 8);
}

ALWAYS_INLINE Outcome load(Machine *machine, uint32_t address, unsigned size, uint64_t *value) {
    const uint8_t *page = page_at(machine, address)->read;
    if (LIKELY(page && is_plain_access(machine, address, size))) {
        *value = read_number(page + address % PAGE_BYTES, size, machine->big_endian);
        return OUTCOME_NEXT;
    }
    if (QUICK) {
        return OUTCOME_DECLINED;
    }
    bool loaded = load_slowly(machine, address, size, alignment_of(machine, size));
    *value = internals(machine)->loaded;
    return loaded ? OUTCOME_YIELD : OUTCOME_EXCEPTION;
}

ALWAYS_INLINE Outcome store(Machine *machine, uint32_t address, unsigned size, uint64_t value) {
    uint8_t *page = page_at(machine, address)->write;
    if (LIKELY(page && is_plain_access(machine, address, size))) {
        write_number(page + address % PAGE_BYTES, size, machine->big_endian, value);
        return OUTCOME_NEXT;
    }
    if (QUICK) {
        return OUTCOME_DECLINED;
    }
    Outcome outcome = store_slowly(machine, address, size, alignment_of(machine, size), value);
    // Naming each possible outcome lets the compiler leave out the code for the others.
    return outcome == OUTCOME_NEXT    ? OUTCOME_NEXT
           : outcome == OUTCOME_YIELD ? OUTCOME_YIELD
                                      : OUTCOME_EXCEPTION;
}

ALWAYS_INLINE Outcome load_rt(Machine *machine, const Instruction *instruction, unsigned size,
                              bool is_signed) {
    uint64_t value = 0;
    Outcome outcome = load(machine, RS + IMMEDIATE, size, &value);
    if (outcome != OUTCOME_EXCEPTION) {
        set_rt(is_signed ? (uint32_t)sign_extend(value, 8 * size) : (uint32_t)value);
    }
    return outcome;
}

ALWAYS_INLINE Outcome load_float(Machine *machine, FloatFormat format, unsigned number,
                                 uint32_t address) {
    uint64_t bits = 0;
    Outcome outcome = load(machine, address, format == FORMAT_DOUBLE ? 8 : 4, &bits);
    if (outcome != OUTCOME_EXCEPTION) {
        set_float_register(machine, format, number, bits);
    }
    return outcome;
}

ALWAYS_INLINE Outcome store_float(Machine *machine, FloatFormat format, unsigned number,
                                  uint32_t address) {
    return store(machine, address, format == FORMAT_DOUBLE ? 8 : 4,
                 float_register(machine, format, number));
}

// clang-format off
EXECUTE(lw)    { return load_rt(machine, instruction, 4, false); }
EXECUTE(lh)    { return load_rt(machine, instruction, 2, true); }
EXECUTE(lhu)   { return load_rt(machine, instruction, 2, false); }
EXECUTE(lb)    { return load_rt(machine, instruction, 1, true); }
EXECUTE(lbu)   { return load_rt(machine, instruction, 1, false); }
EXECUTE(sw)    { return store(machine, RS + IMMEDIATE, 4, RT); }
EXECUTE(sh)    { return store(machine, RS + IMMEDIATE, 2, RT); }
EXECUTE(sb)    { return store(machine, RS + IMMEDIATE, 1, RT); }

EXECUTE(lwc1)  { return load_float(machine, FORMAT_SINGLE, instruction->rt, RS + IMMEDIATE); }
EXECUTE(ldc1)  { return load_float(machine, FORMAT_DOUBLE, instruction->rt, RS + IMMEDIATE); }
EXECUTE(swc1)  { return store_float(machine, FORMAT_SINGLE, instruction->rt, RS + IMMEDIATE); }
EXECUTE(sdc1)  { return store_float(machine, FORMAT_DOUBLE, instruction->rt, RS + IMMEDIATE); }
EXECUTE(lwxc1) { return load_float(machine, FORMAT_SINGLE, instruction->sa, RS + RT); }
EXECUTE(ldxc1) { return load_float(machine, FORMAT_DOUBLE, instruction->sa, RS + RT); }
EXECUTE(luxc1) { return load_float(machine, FORMAT_DOUBLE, instruction->sa, (RS + RT) & ~7U); }
EXECUTE(swxc1) { return store_float(machine, FORMAT_SINGLE, instruction->rd, RS + RT); }
EXECUTE(sdxc1) { return store_float(machine, FORMAT_DOUBLE, instruction->rd, RS + RT); }
EXECUTE(suxc1) { return store_float(machine, FORMAT_DOUBLE, instruction->rd, (RS + RT) & ~7U); }
// clang-format on

// ---- Atomic updates ----

EXECUTE(ll) {
    machine->processor.link_broken = false;
    return execute_lw(machine, instruction);
}

EXECUTE(sc) {
    bool succeeds = !machine->processor.link_broken || machine->quirks.sc_keeps_register;
    Outcome outcome = succeeds ? execute_sw(machine, instruction) : OUTCOME_NEXT;
    if (outcome != OUTCOME_EXCEPTION && !machine->quirks.sc_keeps_register) {
        set_rt(succeeds);
    }
    return outcome;
}

// ---- Unaligned words ----

// lwl and swl move the register's left, upper end; lwr and swr its right. Each takes the bytes
// from its address to one end of the aligned word, and byte order decides which.
ALWAYS_INLINE Access partial_word(const Machine *machine, uint32_t address, bool is_left) {
    uint32_t offset = address % 4;
    return is_left == machine->big_endian ? (Access){address, 4 - offset}
                                          : (Access){address - offset, offset + 1};
}

ALWAYS_INLINE Outcome load_partial(Machine *machine, const Instruction *instruction, bool is_left) {
    uint32_t address = RS + IMMEDIATE;
    uint64_t word = 0;
    Outcome outcome = load(machine, address & ~3U, 4, &word);
    if (outcome != OUTCOME_EXCEPTION) {
        unsigned kept = 32 - 8 * partial_word(machine, address, is_left).size;
        set_rt(is_left ? word << kept | (RT & ~(UINT32_MAX << kept))
                       : word >> kept | (RT & ~(UINT32_MAX >> kept)));
    }
    return outcome;
}

// The bytes lie in one word, so either all can be stored or the first cannot.
ALWAYS_INLINE Outcome store_partial(Machine *machine, const Instruction *instruction,
                                    bool is_left) {
    Access part = partial_word(machine, RS + IMMEDIATE, is_left);
    uint8_t bytes[4];
    write_number(bytes, 4, machine->big_endian, RT);
    const uint8_t *first = is_left == machine->big_endian ? bytes : bytes + 4 - part.size;
    Outcome outcome = OUTCOME_NEXT;
    for (unsigned i = 0; i < part.size && outcome != OUTCOME_EXCEPTION; i++) {
        Outcome latest = store(machine, part.address + i, 1, first[i]);
        if (latest != OUTCOME_NEXT) {
            outcome = latest;
        }
    }
    return outcome;
}

// clang-format off
EXECUTE(lwl) { return load_partial(machine, instruction, true); }
EXECUTE(lwr) { return load_partial(machine, instruction, false); }
EXECUTE(swl) { return store_partial(machine, instruction, true); }
EXECUTE(swr) { return store_partial(machine, instruction, false); }
// clang-format on

// ---- For observers ----

// The bytes that a load or store reaches, given what its rs and rt hold. The operation and its
// `bytes` are passed in because they may be constants.
ALWAYS_INLINE Access access_made(const Machine *machine, const Decoded *decoded,
                                 Operation operation, unsigned bytes, uint32_t rs, uint32_t rt) {
    uint32_t address = rs + decoded->instruction.immediate;
    switch (operation) {
    case OP_LWL:
    case OP_SWL:
        return partial_word(machine, address, true);
    case OP_LWR:
    case OP_SWR:
        return partial_word(machine, address, false);
    case OP_LWXC1:
    case OP_LDXC1:
    case OP_SWXC1:
    case OP_SDXC1:
        return (Access){rs + rt, bytes};
    case OP_LUXC1:
    case OP_SUXC1:
        return (Access){(rs + rt) & ~7U, bytes};
    default:
        return (Access){address, bytes};
    }
}

#endif
