// The vector unit. Each instruction is written once, as the value of one lane of its result, and
// that serves every width of lane.

#ifndef HILO_MACHINE_EXECUTE_VECTOR_H
#define HILO_MACHINE_EXECUTE_VECTOR_H

#include "machine/execute_control.h"

#define WT (machine->processor.vectors[instruction->rt])
#define WS (machine->processor.vectors[instruction->rd])
#define WD (machine->processor.vectors[instruction->sa])

// An instruction's operands, cut into lanes and sign-extended.
typedef struct {
    unsigned count, bits; // How many lanes there are, and how wide.
    int64_t wt[VECTOR_BYTES], ws[VECTOR_BYTES], wd[VECTOR_BYTES];
    int32_t scalar, immediate;
} Lanes;

typedef uint64_t LaneRule(const Lanes *lanes, unsigned i);

// Not inlined, so that the scalar instructions stay close together in the run loop.
static __attribute__((noinline)) void fill_lanes(Machine *machine, const Instruction *instruction,
                                                 unsigned bytes, LaneRule *rule) {
    Lanes lanes = {.count = VECTOR_BYTES / bytes,
                   .bits = 8 * bytes,
                   .scalar = (int32_t)machine->processor.registers[instruction->rd],
                   .immediate = (int32_t)IMMEDIATE};
    for (unsigned i = 0; i < lanes.count; i++) {
        lanes.wt[i] = vector_lane(WT, bytes, i);
        lanes.ws[i] = vector_lane(WS, bytes, i);
        lanes.wd[i] = vector_lane(WD, bytes, i);
    }
    for (unsigned i = 0; i < lanes.count; i++) {
        write_number(WD + i * bytes, bytes, false, rule(&lanes, i));
    }
}

ALWAYS_INLINE Outcome each_lane(Machine *machine, const Instruction *instruction, unsigned bytes,
                                LaneRule *rule) {
    fill_lanes(machine, instruction, bytes, rule);
    return OUTCOME_NEXT;
}

// Makes execute_<name>_b and the rest, which call `function` with their lanes' size in bytes. The
// table uses those that exist. A .v instruction works on all 128 bits alike.
// clang-format off
#define EXECUTE_WIDTHS(name, function, argument)                                                   \
    EXECUTE(name##_b) { return function(machine, instruction, 1, argument); }                      \
    EXECUTE(name##_h) { return function(machine, instruction, 2, argument); }                      \
    EXECUTE(name##_w) { return function(machine, instruction, 4, argument); }                      \
    EXECUTE(name##_d) { return function(machine, instruction, 8, argument); }                      \
    EXECUTE(name##_v) { return function(machine, instruction, 8, argument); }

// The body that follows gives lane `i` of the result. Bits that do not fit the lane are dropped.
#define LANE(name)                                                                                 \
    static LaneRule lane_##name;                                                                   \
    EXECUTE_WIDTHS(name, each_lane, lane_##name)                                                   \
    static uint64_t lane_##name(const Lanes *lanes, unsigned i __attribute__((unused)))

#define S (lanes->ws[i])
#define T (lanes->wt[i])
#define D (lanes->wd[i])

// ---- Moves ----

LANE(ldi)    { return lanes->immediate; }
LANE(fill)   { return lanes->scalar; }
LANE(insert) { return (int32_t)i == lanes->immediate ? lanes->scalar : D; }
LANE(splati) { return lanes->ws[lanes->immediate]; }
LANE(move)   { return S; }

// ---- Arithmetic ----

static int64_t saturate(__int128 value, unsigned bits) {
    int64_t highest = INT64_MAX >> (64 - bits);
    return value > highest ? highest : value < ~highest ? ~highest : (int64_t)value;
}

static int64_t upper_half(const Lanes *lanes, int64_t value) { return value >> lanes->bits / 2; }
static int64_t lower_half(const Lanes *lanes, int64_t value) { return sign_extend(value, lanes->bits / 2); }

LANE(addv)   { return (uint64_t)S + T; }
LANE(subv)   { return (uint64_t)S - T; }
LANE(mulv)   { return (uint64_t)S * T; }
LANE(maddv)  { return D + (uint64_t)S * T; }
LANE(adds_s) { return saturate((__int128)S + T, lanes->bits); }
LANE(subs_s) { return saturate((__int128)S - T, lanes->bits); }
LANE(min_s)  { return S < T ? S : T; }
LANE(max_s)  { return S > T ? S : T; }
LANE(sat_s)  { return saturate(S, lanes->immediate + 1); }
LANE(hadd_s) { return upper_half(lanes, S) + lower_half(lanes, T); }
LANE(hsub_s) { return upper_half(lanes, S) - lower_half(lanes, T); }

LANE(dotp_s) {
    return (uint64_t)upper_half(lanes, S) * upper_half(lanes, T) +
           (uint64_t)lower_half(lanes, S) * lower_half(lanes, T);
}

LANE(dpadd_s) { return D + lane_dotp_s(lanes, i); }

// ---- Logic, shifts and comparisons ----

LANE(and)   { return S & T; }
LANE(or)    { return S | T; }
LANE(xor)   { return S ^ T; }
LANE(nor)   { return ~(S | T); }
LANE(bsel)  { return (S & ~D) | (T & D); }
LANE(slli)  { return (uint64_t)S << lanes->immediate; }
LANE(srai)  { return S >> lanes->immediate; }
LANE(srli)  { return (S & UINT64_MAX >> (64 - lanes->bits)) >> lanes->immediate; }
LANE(ceq)   { return S == T ? -1 : 0; }
LANE(clt_s) { return S < T ? -1 : 0; }

ALWAYS_INLINE bool is_all_zero(const uint8_t *vector) {
    return (vector_lane(vector, 8, 0) | vector_lane(vector, 8, 1)) == 0;
}

EXECUTE(bz_v)  { return branch_if(is_all_zero(WT)); }
EXECUTE(bnz_v) { return branch_if(!is_all_zero(WT)); }

// ---- Shuffles ----

// A lane of wt and ws together, wt's being the lower.
static int64_t of_both(const Lanes *lanes, unsigned lane) {
    return lane < lanes->count ? lanes->wt[lane] : lanes->ws[lane - lanes->count];
}

// The result's even lanes come from wt, and its odd ones from ws.
static int64_t interleave(const Lanes *lanes, unsigned i, unsigned lane) {
    return i % 2 ? lanes->ws[lane] : lanes->wt[lane];
}

LANE(ilvev) { return interleave(lanes, i, i & ~1U); }
LANE(ilvod) { return interleave(lanes, i, i | 1); }
LANE(ilvl)  { return interleave(lanes, i, (lanes->count + i) / 2); }
LANE(ilvr)  { return interleave(lanes, i, i / 2); }
LANE(pckev) { return of_both(lanes, 2 * i); }
LANE(pckod) { return of_both(lanes, 2 * i + 1); }
LANE(shf)   { return lanes->ws[i - i % 4 + (lanes->immediate >> 2 * (i % 4) & 3)]; }
LANE(vshf)  { return D & 0xc0 ? 0 : of_both(lanes, (D & 0x3f) % (2 * lanes->count)); }
// clang-format on

#undef S
#undef T
#undef D

// ---- Scalars and memory ----

ALWAYS_INLINE Outcome copy_lane(Machine *machine, const Instruction *instruction, unsigned bytes,
                                unsigned lane) {
    return set_register(machine, instruction->sa, vector_lane(WS, bytes, lane));
}

// A vector may be at any address. Byte order applies within each lane.
static __attribute__((noinline)) bool move_vector(Machine *machine, const Instruction *instruction,
                                                  unsigned bytes, Permission needed) {
    uint32_t address = RS + IMMEDIATE;
    unsigned flip = machine->big_endian ? bytes - 1 : 0;
    uint8_t in_memory[VECTOR_BYTES];
    if (!may_access(machine, address, VECTOR_BYTES, 1, needed)) {
        return false;
    }
    if (needed == MAY_READ) {
        memory_read(machine->memory, address, in_memory, VECTOR_BYTES);
    }
    for (unsigned i = 0; i < VECTOR_BYTES; i++) {
        WD[i] = needed == MAY_READ ? in_memory[i ^ flip] : WD[i];
        in_memory[i ^ flip] = WD[i];
    }
    return needed == MAY_READ || memory_write(machine->memory, address, in_memory, VECTOR_BYTES);
}

ALWAYS_INLINE Outcome transfer_vector(Machine *machine, const Instruction *instruction,
                                      unsigned bytes, Permission needed) {
    return move_vector(machine, instruction, bytes, needed) ? OUTCOME_YIELD : OUTCOME_EXCEPTION;
}

EXECUTE_WIDTHS(copy_s, copy_lane, IMMEDIATE)
EXECUTE_WIDTHS(ld, transfer_vector, MAY_READ)
EXECUTE_WIDTHS(st, transfer_vector, MAY_WRITE)

#endif
