// An x86-64 instruction is: a prefix, a REX byte for wide operands and high registers, the opcode,
// a ModRM byte that names the operands, an index byte, a displacement and a constant. All but the
// opcode are optional. For example, `add r8d, [rbp+16]` is:
//
//     44    REX: the register is one of r8 to r15
//     03    the opcode: add to a register
//     45    ModRM: 01 (memory, with a displacement of one byte), 000 (r8), 101 (rbp)
//     10    the displacement

#include "translate/x86.h"

enum { REX = 0x40 };
enum { MODE_NO_OFFSET, MODE_BYTE_OFFSET = 0x40, MODE_WORD_OFFSET = 0x80, MODE_REGISTER = 0xc0 };

static void put(Emitter *code, uint8_t byte) {
    buffer_append_byte(&code->bytes, byte);
}

static void put_word(Emitter *code, uint32_t word) {
    write_number(buffer_extend(&code->bytes, 4), 4, false, word);
}

static bool fits_byte(int32_t number) {
    return number == (int8_t)number;
}

static void put_opcode(Emitter *code, unsigned opcode, HostRegister first, Place second) {
    enum { FROM_GS = 0x65, ADDRESS_OF_32_BITS = 0x67 };
    uint8_t prefix = opcode >> 16;
    unsigned rex =
        (opcode & WIDE ? 8 : 0) | first / 8 << 2 | second.index / 8 << 1 | second.base / 8 % 2;
    if (second.kind == IN_SEGMENT) {
        put(code, FROM_GS);
        put(code, ADDRESS_OF_32_BITS);
    }
    if (prefix) {
        put(code, prefix);
    }
    // Without REX, the numbers 4 to 7 would mean the second bytes of RAX to RBX.
    bool needs_rex =
        opcode & BYTE && (first >= RSP || (second.kind == IN_REGISTER && second.base >= RSP));
    if (rex || needs_rex) {
        put(code, REX | rex);
    }
    if ((opcode & 0xff00) == 0x3800) {
        put(code, 0x0f);
    }
    if (opcode & 0xff00) {
        put(code, opcode >> 8);
    }
    put(code, opcode);
}

// With no displacement, the number of RBP means that there is no base, and a displacement after
// all.
static unsigned mode_of(Place place) {
    if (place.kind == IN_REGISTER) {
        return MODE_REGISTER;
    }
    if (place.base > R15 || (place.number == 0 && place.base % 8 != RBP)) {
        return MODE_NO_OFFSET;
    }
    return fits_byte(place.number) ? MODE_BYTE_OFFSET : MODE_WORD_OFFSET;
}

// `constant_size` is how many bytes of the instruction are still to come after these.
static void put_instruction(Emitter *code, unsigned opcode, HostRegister first, Place second,
                            unsigned constant_size) {
    put_opcode(code, opcode, first, second);
    unsigned base = second.base % 8;
    unsigned mode = mode_of(second);
    bool has_index_byte = mode != MODE_REGISTER &&
                          (second.index != NO_INDEX || base == RSP || second.base == NO_BASE);
    put(code, mode | first % 8 << 3 | (has_index_byte ? RSP : base));
    if (has_index_byte) {
        put(code, second.scale << 6 | second.index % 8 << 3 | base);
    }
    if (second.base == CODE_ORIGIN) { // The host counts from the end of the instruction.
        put_word(code, second.number - (x86_here(code) + 4 + constant_size));
    } else if (mode == MODE_BYTE_OFFSET) {
        put(code, second.number);
    } else if (mode == MODE_WORD_OFFSET || second.base == NO_BASE) {
        put_word(code, second.number);
    }
}

void x86_binary(Emitter *code, unsigned opcode, HostRegister first, Place second) {
    put_instruction(code, opcode, first, second, 0);
}

void x86_unary(Emitter *code, unsigned opcode, Place place) {
    put_instruction(code, opcode, opcode / DIGIT, place, 0);
}

void x86_with_byte(Emitter *code, unsigned opcode, Place place, uint8_t byte) {
    put_instruction(code, opcode, opcode / DIGIT, place, 1);
    put(code, byte);
}

static void with_word(Emitter *code, unsigned opcode, Place place, uint32_t word) {
    put_instruction(code, opcode, opcode / DIGIT, place, 4);
    put_word(code, word);
}

void x86_on_register(Emitter *code, unsigned opcode, HostRegister number) {
    put_opcode(code, opcode + number % 8, RAX, in_register(number));
}

void x86_plain(Emitter *code, Opcode opcode) {
    put(code, opcode);
}

// ---- Instructions with several forms ----

void x86_move(Emitter *code, Place to, Place from) {
    enum { SET_REGISTER = 0xb8, SET_MEMORY = 0xc7 };
    if (from.kind == CONSTANT && to.kind == IN_REGISTER) {
        x86_on_register(code, SET_REGISTER, to.base);
        put_word(code, from.number);
    } else if (from.kind == CONSTANT) {
        with_word(code, SET_MEMORY, to, from.number);
    } else if (same_place(to, from)) {
        return;
    } else if (is_in_memory(to)) {
        x86_binary(code, X86_STORE, from.base, to);
    } else {
        x86_binary(code, X86_LOAD, to.base, from);
    }
}

void x86_arithmetic(Emitter *code, unsigned arithmetic, Place to, Place from) {
    enum { TO_PLACE = 0x01, TO_REGISTER = 0x03, WITH_WORD = 0x81, WITH_BYTE = 0x83 };
    unsigned width = arithmetic & WIDE;
    unsigned digit = arithmetic % 8;
    if (from.kind == IN_REGISTER) {
        x86_binary(code, width | digit << 3 | TO_PLACE, from.base, to);
    } else if (is_in_memory(from)) {
        x86_binary(code, width | digit << 3 | TO_REGISTER, to.base, from);
    } else if (fits_byte(from.number)) {
        x86_with_byte(code, width | digit * DIGIT | WITH_BYTE, to, from.number);
    } else {
        with_word(code, width | digit * DIGIT | WITH_WORD, to, from.number);
    }
}

void x86_shift(Emitter *code, unsigned shift, Place place, Place distance) {
    enum { BY_BYTE = 0xc1, BY_RCX = 0xd3 };
    unsigned opcode = (shift & (WIDE | HALFWORD)) | shift % 8 * DIGIT;
    if (distance.kind != CONSTANT) {
        x86_unary(code, opcode | BY_RCX, place);
    } else if (distance.number != 0) {
        x86_with_byte(code, opcode | BY_BYTE, place, distance.number);
    }
}

// ---- Jumps, whose distances count from their own ends ----

uint32_t x86_jump_later(Emitter *code, Condition condition) {
    enum { CALL = 0xe8, JUMP = 0xe9, JUMP_IF = 0x0f80 };
    unsigned opcode = condition == AS_A_CALL ? CALL
                      : condition == ALWAYS  ? JUMP
                                             : JUMP_IF + condition;
    put_opcode(code, opcode, RAX, in_register(RAX));
    put_word(code, 0);
    return x86_here(code);
}

void x86_fill_in(Emitter *code, uint32_t site, uint32_t value) {
    write_number(code->bytes.bytes + (site - code->origin - 4), 4, false, value);
}

void x86_aim(Emitter *code, uint32_t site, uint32_t target) {
    x86_fill_in(code, site, target - site);
}

void x86_jump(Emitter *code, Condition condition, uint32_t target) {
    enum { SHORT_JUMP = 0xeb, SHORT_JUMP_IF = 0x70, SHORT_LENGTH = 2 };
    int32_t distance = (int32_t)(target - x86_here(code) - SHORT_LENGTH);
    if (condition != AS_A_CALL && fits_byte(distance)) {
        put(code, condition == ALWAYS ? SHORT_JUMP : SHORT_JUMP_IF + condition);
        put(code, distance);
    } else {
        x86_aim(code, x86_jump_later(code, condition), target);
    }
}

// These are the forms of `nop`, by length, that Intel's and AMD's manuals recommend.
void x86_pad(Emitter *code, unsigned alignment) {
    static const uint8_t NOPS[][8] = {{0x90},
                                      {0x66, 0x90},
                                      {0x0f, 0x1f},
                                      {0x0f, 0x1f, 0x40},
                                      {0x0f, 0x1f, 0x44},
                                      {0x66, 0x0f, 0x1f, 0x44},
                                      {0x0f, 0x1f, 0x80},
                                      {0x0f, 0x1f, 0x84}};
    while (x86_here(code) % alignment != 0) {
        size_t length = least(-x86_here(code) % alignment, COUNT_OF(NOPS));
        buffer_append(&code->bytes, NOPS[length - 1], length);
    }
}
