// Encodes the few dozen x86-64 instructions that the translator needs. It knows nothing of MIPS.

#ifndef HILO_TRANSLATE_X86_H
#define HILO_TRANSLATE_X86_H

#include "hilo/base.h"

// clang-format off
typedef enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0 = 0, XMM1, XMM2, XMM3, XMM4, XMM5,
    NO_INDEX = RSP,
    NO_BASE = 16 + RBP, // These two are encoded much as RBP is.
    CODE_ORIGIN = 32 + RBP
} HostRegister;
// clang-format on

// An operand. It has 32 bits unless the instruction says otherwise.
typedef struct {
    // An address IN_SEGMENT has 32 bits, and counts from where the host's register GS points.
    enum __attribute__((packed)) { IN_REGISTER, IN_MEMORY, IN_SEGMENT, CONSTANT } kind;
    uint8_t base, index; // HostRegisters. `base` is also the register of an IN_REGISTER.
    uint8_t scale;       // The index is shifted left this far.
    int32_t number;      // The displacement or the constant.
} Place;

static inline Place in_register(HostRegister number) {
    return (Place){IN_REGISTER, number, NO_INDEX, 0, 0};
}

static inline Place at_indexed(HostRegister base, HostRegister index, int32_t displacement) {
    return (Place){IN_MEMORY, base, index, 0, displacement};
}

static inline Place at(HostRegister base, int32_t displacement) {
    return at_indexed(base, NO_INDEX, displacement);
}

static inline Place in_segment(Place address) {
    address.kind = IN_SEGMENT;
    return address;
}

static inline bool is_in_memory(Place place) {
    return place.kind == IN_MEMORY || place.kind == IN_SEGMENT;
}

static inline Place constant(uint32_t value) {
    return (Place){CONSTANT, RAX, NO_INDEX, 0, (int32_t)value};
}

static inline bool same_place(Place a, Place b) {
    return a.kind == b.kind && a.base == b.base && a.index == b.index && a.scale == b.scale &&
           a.number == b.number;
}

// An opcode is one byte, 0x0f and one, or 0x38 and one (which also follow 0x0f), with any of these
// added.
enum {
    HALFWORD = 0x66 << 16,
    SINGLE = 0xf3 << 16,
    DOUBLE = 0xf2 << 16,
    WIDE = 1 << 24, // 64 bits.
    BYTE = 1 << 25, // A register's low byte is meant.
    DIGIT = 1 << 26 // Times the digit that some opcodes keep in place of a register.
};

typedef enum {
    // Between a register and a Place.
    X86_LOAD = 0x8b,
    X86_STORE = 0x89,
    X86_STORE_BYTE = BYTE | 0x88,
    X86_LOAD_REVERSED = 0x38f0, // These two are `movbe`, which older hosts lack.
    X86_STORE_REVERSED = 0x38f1,
    X86_LOAD_ADDRESS = 0x8d,
    X86_ZERO_EXTEND_BYTE = BYTE | 0x0fb6,
    X86_ZERO_EXTEND_HALF = 0x0fb7,
    X86_SIGN_EXTEND_BYTE = BYTE | 0x0fbe,
    X86_SIGN_EXTEND_HALF = 0x0fbf,
    X86_SIGN_EXTEND_WORD = WIDE | 0x63,
    X86_TEST = 0x85,
    X86_MULTIPLY = 0x0faf,
    X86_HIGHEST_BIT = 0x0fbd,
    X86_MOVE_IF = 0x0f40, // Plus a Condition.
    // On a Place alone.
    X86_SET_IF = BYTE | 0x0f90, // Plus a Condition.
    X86_NOT = 2 * DIGIT | 0xf7,
    X86_DIVIDE_UNSIGNED = 6 * DIGIT | 0xf7,
    X86_DIVIDE = 7 * DIGIT | 0xf7,
    X86_CALL = 2 * DIGIT | 0xff,
    X86_PUSH_PLACE = 6 * DIGIT | 0xff,
    X86_JUMP = 4 * DIGIT | 0xff,
    // On a Place and a byte.
    X86_SET_BYTE = BYTE | 0xc6,
    X86_TEST_BYTE = BYTE | 0xf6,
    X86_CLEAR_BIT = 6 * DIGIT | 0x0fba,
    X86_FLIP_BIT = 7 * DIGIT | 0x0fba,
    SSE_SHIFT_RIGHT = 2 * DIGIT | HALFWORD | 0x0f73,
    // On a register that is part of the opcode.
    X86_PUSH = 0x50,
    X86_POP = 0x58,
    X86_SWAP_BYTES = 0x0fc8,
    // On nothing.
    X86_SIGN_INTO_RDX = 0x99,
    X86_RETURN = 0xc3,
    // Floating point. Add SINGLE or DOUBLE,
    SSE_LOAD = 0x0f10,
    SSE_STORE = 0x0f11,
    SSE_FROM_INTEGER = 0x0f2a,
    SSE_TRUNCATE = 0x0f2c,
    SSE_TO_INTEGER = 0x0f2d,
    SSE_SQUARE_ROOT = 0x0f51,
    SSE_ADD = 0x0f58,
    SSE_MULTIPLY = 0x0f59,
    SSE_CONVERT = 0x0f5a,
    SSE_SUBTRACT = 0x0f5c,
    SSE_DIVIDE = 0x0f5e,
    // except to these.
    SSE_COPY = 0x0f28,
    SSE_INTERLEAVE = 0x0f14, // The first's lowest single, then the second's.
    SSE_FROM_BITS = HALFWORD | 0x0f6e,
    SSE_TO_BITS = HALFWORD | 0x0f7e,
    SSE_COMPARE_SINGLES = 0x0f2e,
    SSE_COMPARE_DOUBLES = HALFWORD | 0x0f2e
} Opcode;

// These two may have WIDE added, and a Shift may have HALFWORD.
typedef enum { ADD, OR, ADD_CARRY, SUBTRACT_BORROW, AND, SUBTRACT, XOR, COMPARE } Arithmetic;
typedef enum { ROTATE_LEFT, ROTATE_RIGHT, SHIFT_LEFT = 4, SHIFT_RIGHT, SHIFT_SIGNED = 7 } Shift;

typedef enum {
    IF_OVERFLOW = 0,
    IF_BELOW = 2,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,
    IF_UNORDERED = 10,
    IF_LESS = 12,
    IF_NOT_LESS,
    IF_NOT_GREATER,
    IF_GREATER,
    ALWAYS,
    AS_A_CALL // Always, and pushing the return address.
} Condition;

static inline Condition opposite(Condition condition) {
    return condition ^ 1;
}

// Code that will be placed at offset `origin`. Positions in it are offsets too.
typedef struct {
    Buffer bytes;
    uint32_t origin;
} Emitter;

static inline uint32_t x86_here(const Emitter *code) {
    return code->origin + code->bytes.length;
}

void x86_binary(Emitter *code, unsigned opcode, HostRegister first, Place second);
void x86_unary(Emitter *code, unsigned opcode, Place place);
void x86_with_byte(Emitter *code, unsigned opcode, Place place, uint8_t byte);
void x86_on_register(Emitter *code, unsigned opcode, HostRegister number);
void x86_plain(Emitter *code, Opcode opcode);

// At most one of `to` and `from` is in memory. A move leaves the flags alone.
void x86_move(Emitter *code, Place to, Place from);
void x86_arithmetic(Emitter *code, unsigned arithmetic, Place to, Place from);
void x86_shift(Emitter *code, unsigned shift, Place place, Place distance); // A constant, or RCX.

void x86_jump(Emitter *code, Condition condition, uint32_t target);
// Returns a site, to be aimed once the target is known.
uint32_t x86_jump_later(Emitter *code, Condition condition);
void x86_aim(Emitter *code, uint32_t site, uint32_t target);
// Sets the constant of 4 bytes that ends at `site`.
void x86_fill_in(Emitter *code, uint32_t site, uint32_t value);
// Pads with instructions that do nothing.
void x86_pad(Emitter *code, unsigned alignment);

#endif
