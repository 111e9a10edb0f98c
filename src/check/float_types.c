// The `wrong-type` finding in the FPU. Its registers hold bits, and only the instruction says what
// they mean. So the mark of a value says which type it was made as:
//
//     li      $t0, 12
//     mtc1    $t0, $f4          $f4 holds an integer
//     cvt.s.w $f6, $f4          $f6 holds a single
//     add.d   $f0, $f6, $f2     a finding: a single is used as a double
//
// A program may build a float from its bits. So bits count as an integer only if they are a small
// one, which as a float would be subnormal or a NaN. Zero is the same in every type.

#include "check/checker.h"

static bool is_float_register(Register number) {
    return number >= REGISTER_F0 && number < REGISTER_HI;
}

static bool is_small_integer(uint32_t bits) {
    enum { SMALLEST_NORMAL = 1 << 23 };
    return bits != 0 && bits + (SMALLEST_NORMAL - 1) < 2 * SMALLEST_NORMAL - 1;
}

static bool is_arithmetic(const Decoded *decoded) {
    return decoded->class >= CLASS_FLOAT_ADD && decoded->class <= CLASS_FLOAT_DIVIDE;
}

// ---- Making values ----

Mark mark_float_bits(Mark mark, uint32_t bits) {
    if (mark & MARK_UNSET || (mark & MARK_KIND) == HOLDS_NUMBER) {
        return mark;
    }
    return is_small_integer(bits) ? HOLDS_INTEGER : 0;
}

// What the program has not stored itself has the type of its directive.
void type_loaded_float(Checker *checker, const Step *step, Mark pointer) {
    const uint8_t *writes = step->decoded->registers.writes;
    Mark *marks = checker->state.marks;
    Contents contents = CONTENTS_UNKNOWN;
    if (mark_kind(pointer) == POINTS_TO_DATA) {
        contents = symbol_of(checker, pointer)->contents;
    }
    bool is_zero = !register_value(checker, writes[0]) && !register_value(checker, writes[1]);
    for (unsigned i = 0; writes[i]; i++) {
        Mark *mark = &marks[writes[i]];
        if (*mark == 0 && !is_zero && contents == CONTENTS_FLOATS) {
            *mark = HOLDS_SINGLE;
        } else if (*mark == 0 && contents == CONTENTS_DOUBLES && (!is_zero || !writes[1])) {
            *mark = writes[1] ? HOLDS_DOUBLE : HOLDS_HALF;
        } else {
            *mark = mark_float_bits(*mark, register_value(checker, writes[i]));
        }
    }
}

Mark float_result(const Checker *checker, const Decoded *decoded) {
    const uint8_t *writes = decoded->registers.writes;
    if (!is_arithmetic(decoded) || !is_float_register(writes[0])) {
        return 0;
    }
    if (is_float_register(writes[1])) {
        return HOLDS_DOUBLE;
    }
    if (strstr(INSTRUCTION_FORMS[decoded->instruction.operation].mnemonic, ".w.")) {
        return register_value(checker, writes[0]) ? HOLDS_INTEGER : 0;
    }
    return HOLDS_SINGLE;
}

// ---- Using them ----

// The type of the value in a register, or in the pair that it begins; 0 if it has none.
static Mark type_of(const Checker *checker, Register number, Mark wanted) {
    const Mark *marks = checker->state.marks;
    Mark low = !(marks[number] & MARK_UNSET) && mark_kind(marks[number]) == HOLDS_NUMBER
                   ? marks[number]
                   : 0;
    if (wanted != HOLDS_DOUBLE) {
        return low == HOLDS_HALF ? HOLDS_DOUBLE : low;
    }
    // A double may be put together from two words, and its lower word may be any number.
    Mark high = marks[number + 1];
    if (low == HOLDS_HALF) {
        return high == HOLDS_HALF || high == 0 ? HOLDS_DOUBLE : HOLDS_HALF;
    }
    if (low == HOLDS_INTEGER) {
        return high == 0 && register_value(checker, number + 1) ? 0 : low;
    }
    return high == HOLDS_INTEGER ? high : low;
}

static const char *type_text(Mark type) {
    switch (type) {
    case HOLDS_INTEGER:
        return "an integer";
    case HOLDS_SINGLE:
        return "a single-precision float";
    case HOLDS_DOUBLE:
        return "a double";
    default:
        return "half of a double";
    }
}

static char suffix_of(Mark type) {
    if (type == HOLDS_INTEGER) {
        return 'w';
    }
    return type == HOLDS_SINGLE ? 's' : 'd';
}

static const char *type_advice(Checker *checker, Register number, Mark held, Mark wanted) {
    Decoded writer = code_at(checker, checker->state.writers[number]);
    if (writer.class == CLASS_LOAD && held != HOLDS_INTEGER && wanted != HOLDS_INTEGER) {
        return "l.s and the .s instructions go with .float, and l.d and the .d ones with .double";
    }
    const char *conversion = arena_format(&checker->words, "convert it first, with cvt.%c.%c",
                                          suffix_of(wanted), suffix_of(held));
    if (held == HOLDS_INTEGER) {
        return arena_format(&checker->words, "%s: a move or a load only copies the bits",
                            conversion);
    }
    return code_at(checker, checker->current.address).class == CLASS_SYSTEM
               ? arena_format(&checker->words,
                              "syscall 2 prints a single, and syscall 3 a double; or %s",
                              conversion)
               : arena_format(&checker->words, "use the .%c form of the instruction, or %s",
                              suffix_of(held), conversion);
}

// A compiler and a library use bits as they please.
void check_float_type(Checker *checker, uint32_t site, Register number, Mark wanted) {
    Mark held = type_of(checker, number, wanted);
    if (!held || held == wanted || !(flags_at(&checker->outline, site) & IS_HAND_WRITTEN) ||
        !begin_finding_about(checker, FINDING_WRONG_TYPE, site, checker->state.writers[number])) {
        return;
    }
    bool is_syscall = code_at(checker, site).class == CLASS_SYSTEM;
    describe_finding(checker, "this line %s %s as %s, but it holds %s",
                     is_syscall ? "prints" : "uses", register_name(number), type_text(wanted),
                     type_text(held));
    note_line(checker, checker->state.writers[number], "%s got its value here",
              register_name(number));
    if (is_syscall) {
        note_service(checker);
    }
    finish_finding(checker, type_advice(checker, number, held, wanted));
}

void check_float_operands(Checker *checker, const Decoded *decoded) {
    Operation operation = decoded->instruction.operation;
    if (!is_arithmetic(decoded)) {
        return;
    }
    Mark wanted = operation_has_operand(operation, OPERAND_DS) ? HOLDS_DOUBLE : HOLDS_SINGLE;
    if (operation == OP_CVT_S_W || operation == OP_CVT_D_W) {
        wanted = HOLDS_INTEGER;
    }
    for (const uint8_t *read = decoded->registers.reads; is_float_register(*read); read++) {
        if (checker->state.marks[*read] != wanted && (wanted != HOLDS_DOUBLE || *read % 2 == 0)) {
            check_float_type(checker, decoded->instruction.address, *read, wanted);
        }
    }
}
