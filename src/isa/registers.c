// The names of the registers.

#include "hilo/isa.h"

static const char NAMES[REGISTER_COUNT][6] = {
    "$zero", "$at",   "$v0",   "$v1",   "$a0",   "$a1",   "$a2",   "$a3",   "$t0",  "$t1",  "$t2",
    "$t3",   "$t4",   "$t5",   "$t6",   "$t7",   "$s0",   "$s1",   "$s2",   "$s3",  "$s4",  "$s5",
    "$s6",   "$s7",   "$t8",   "$t9",   "$k0",   "$k1",   "$gp",   "$sp",   "$fp",  "$ra",  "$f0",
    "$f1",   "$f2",   "$f3",   "$f4",   "$f5",   "$f6",   "$f7",   "$f8",   "$f9",  "$f10", "$f11",
    "$f12",  "$f13",  "$f14",  "$f15",  "$f16",  "$f17",  "$f18",  "$f19",  "$f20", "$f21", "$f22",
    "$f23",  "$f24",  "$f25",  "$f26",  "$f27",  "$f28",  "$f29",  "$f30",  "$f31", "$hi",  "$lo",
    "$fcc0", "$fcc1", "$fcc2", "$fcc3", "$fcc4", "$fcc5", "$fcc6", "$fcc7", "$w0",  "$w1",  "$w2",
    "$w3",   "$w4",   "$w5",   "$w6",   "$w7",   "$w8",   "$w9",   "$w10",  "$w11", "$w12", "$w13",
    "$w14",  "$w15",  "$w16",  "$w17",  "$w18",  "$w19",  "$w20",  "$w21",  "$w22", "$w23", "$w24",
    "$w25",  "$w26",  "$w27",  "$w28",  "$w29",  "$w30",  "$w31",
};

// Registers named by letters and a number, such as $t0 to $t7. The assembler parses a million of
// these a second, so they are not found by searching NAMES.
static const struct {
    char letters[4];
    uint8_t first, last; // The numbers in the name.
    uint8_t start;       // The Register of the first.
} FAMILIES[] = {
    {"t", 0, 7, REGISTER_T0},      {"", 0, 31, REGISTER_ZERO}, {"s", 0, 7, REGISTER_S0},
    {"a", 0, 3, REGISTER_A0},      {"v", 0, 1, REGISTER_V0},   {"t", 8, 9, REGISTER_T8},
    {"f", 0, 31, REGISTER_F0},     {"k", 0, 1, REGISTER_K0},   {"fcc", 0, 7, REGISTER_FCC0},
    {"s", 8, 8, REGISTER_FP},      {"kt", 0, 1, REGISTER_K0},  {"w", 0, 31, REGISTER_W0},
    {"ta", 0, 3, REGISTER_T0 + 4},
};

static const uint8_t NAMED_BY_LETTERS[] = {REGISTER_SP, REGISTER_RA, REGISTER_ZERO, REGISTER_FP,
                                           REGISTER_GP, REGISTER_AT, REGISTER_HI,   REGISTER_LO};

const char *register_name(Register number) {
    return NAMES[number];
}

Register operand_register(Operand operand, int32_t value) {
    switch (OPERAND_FORMS[operand].notation) {
    case NOTATION_REGISTER:
    case NOTATION_BASE:
        return value;
    case NOTATION_SINGLE:
    case NOTATION_DOUBLE:
        return REGISTER_F0 + value;
    case NOTATION_CONDITION:
        return REGISTER_FCC0 + value;
    case NOTATION_VECTOR:
        return REGISTER_W0 + value;
    default:
        return REGISTER_NONE;
    }
}

static Register parse_numbered(const char letters[4], unsigned number) {
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (memcmp(FAMILIES[i].letters, letters, 4) == 0 && number >= FAMILIES[i].first &&
            number <= FAMILIES[i].last) {
            return FAMILIES[i].start + number - FAMILIES[i].first;
        }
    }
    return REGISTER_NONE;
}

Register register_parse(Slice name) {
    if (name.length < 2 || name.length >= sizeof NAMES[0] || name.start[0] != '$') {
        return REGISTER_NONE;
    }
    char letters[4] = {0};
    size_t next = 1;
    for (; next < name.length && name.start[next] >= 'a'; next++) {
        letters[next - 1] = name.start[next];
    }
    if (next == name.length) {
        for (size_t i = 0; i < COUNT_OF(NAMED_BY_LETTERS); i++) {
            if (memcmp(NAMES[NAMED_BY_LETTERS[i]] + 1, letters, sizeof letters) == 0) {
                return NAMED_BY_LETTERS[i];
            }
        }
        return REGISTER_NONE;
    }
    unsigned number = 0;
    for (; next < name.length; next++) {
        if (name.start[next] < '0' || name.start[next] > '9') {
            return REGISTER_NONE;
        }
        number = number * 10 + (name.start[next] - '0');
    }
    return parse_numbered(letters, number);
}
