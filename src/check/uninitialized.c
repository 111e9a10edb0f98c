// The `uninitialized` finding: says what was never set, and how it came to be used here.

#include "check/checker.h"

enum { ORIGINS_KEPT = 3 };

static void list_origins(RegisterList *list, Mark mark) {
    for (uint32_t rest = mark_kind(mark) == BEGAN_IN_REGISTERS ? mark_detail(mark) : 0; rest;
         rest >>= 8) {
        list_register(list, rest & 0xff);
    }
}

Mark merge_origins(Mark first, Mark second) {
    if (mark_kind(first) != BEGAN_IN_REGISTERS || mark_kind(second) != BEGAN_IN_REGISTERS ||
        mark_detail(first) == mark_detail(second)) {
        return first ? first : second;
    }
    RegisterList origins = {0};
    list_origins(&origins, first);
    list_origins(&origins, second);
    return make_mark(MARK_UNSET | BEGAN_IN_REGISTERS,
                     read_number(origins.items, ORIGINS_KEPT, false));
}

static uint32_t load_of(Mark mark) {
    return mark_kind(mark) == BEGAN_AT_LOAD ? 4 * mark_detail(mark) : 0;
}

// Where some unset values began.
typedef struct {
    RegisterList registers;
    uint32_t load; // 0 if none came from memory.
} Origins;

static void add_origin(Origins *origins, Mark mark) {
    list_origins(&origins->registers, mark);
    if (!origins->load) {
        origins->load = load_of(mark);
    }
}

static const char *origins_text(Checker *checker, const Origins *origins) {
    const char *registers = registers_text(checker, &origins->registers);
    const char *memory = origins->load ? arena_format(&checker->words, "the memory read at %s",
                                                      line_text(checker, origins->load))
                                       : "";
    unsigned count = origins->registers.count + (origins->load != 0);
    return count == 0 ? "memory that was never set"
                      : arena_format(&checker->words, "%s%s%s, which %s never set", registers,
                                     *registers && *memory ? " and " : "", memory,
                                     count == 1 ? "was" : "were");
}

// ---- Lines that may be the cause ----

static void note_move(Checker *checker, uint32_t address, const char *doubt) {
    RegisterUse move = code_at(checker, address).registers;
    note_line(checker, address, "move goes from right to left, so this copies %s%s into %s",
              register_name(move.reads[0]), doubt, register_name(move.writes[0]));
}

bool note_reversed_move(Checker *checker, uint32_t site, Register number) {
    enum { FARTHEST = 4 * 4 };
    for (uint32_t at = site - 4; site - at <= FARTHEST; at -= 4) {
        Decoded decoded = code_at(checker, at);
        if (is_move(&decoded) && decoded.registers.reads[0] == number) {
            note_move(checker, at, "");
            return true;
        }
        if (decoded.class == CLASS_SYSTEM || decoded.class == CLASS_JUMP) {
            break;
        }
    }
    return false;
}

uint32_t note_unset_copy(Checker *checker, Mark mark) {
    RegisterList origins = {0};
    list_origins(&origins, mark & MARK_UNSET ? mark : 0);
    for (unsigned i = 0; i < origins.count; i++) {
        Register number = origins.items[i];
        if (number < REGISTER_F0 && checker->state.unset_copies[number]) {
            note_move(checker, checker->state.unset_copies[number], ", which has no value yet,");
            return checker->state.unset_copies[number];
        }
    }
    return 0;
}

void note_arguments(Checker *checker, uint32_t site) {
    uint32_t writer = checker->state.writers[REGISTER_A0];
    if (writer > checker->state.syscall.site && writer < site) {
        note_line(checker, writer, "$a0 is set for it here, but $v0 is not");
    }
}

// ---- The finding ----

static void finish_with_advice(Checker *checker, const Origins *origins) {
    note_line(checker, origins->load,
              "this loads from stack or heap memory that holds no value yet");
    const RegisterList *registers = &origins->registers;
    if (registers->count == 0) {
        finish_finding(checker, "store a value there first, and check the offset: a new frame or "
                                "sbrk block holds whatever was there before");
    } else if (registers->items[0] == REGISTER_HI || registers->items[0] == REGISTER_LO) {
        finish_finding(checker, "Hi and Lo have a value only after a mult or div");
    } else if (registers->items[0] >= REGISTER_FCC0) {
        finish_finding(checker, "compare first, with c.eq.s or its like, to set the condition");
    } else {
        finish_finding(checker, arena_format(&checker->words,
                                             "set %s first, or check the name: a real machine "
                                             "does not start registers at 0",
                                             registers_text(checker, registers)));
    }
}

// A pseudoinstruction's $at stands for the operands that the user wrote.
static RegisterList unset_registers(const Checker *checker, uint32_t address,
                                    const uint8_t *registers) {
    RegisterList candidates = {0};
    RegisterList unset = {0};
    for (; *registers; registers++) {
        if (*registers == REGISTER_AT &&
            on_same_line(checker, checker->state.writers[REGISTER_AT], address)) {
            list_line_inputs(checker, checker->state.writers[REGISTER_AT], false, &candidates);
        } else {
            list_register(&candidates, *registers);
        }
    }
    for (unsigned i = 0; i < candidates.count; i++) {
        if (checker->state.marks[candidates.items[i]] & MARK_UNSET) {
            list_register(&unset, candidates.items[i]);
        }
    }
    return unset;
}

static void note_sources(Checker *checker, const RegisterList *unset, const Origins *origins,
                         bool is_direct) {
    const CheckState *state = &checker->state;
    uint32_t copy = 0;
    for (unsigned i = 0; !copy && i < unset->count; i++) {
        copy = note_unset_copy(checker, state->marks[unset->items[i]]);
    }
    for (unsigned i = 0; !is_direct && i < unset->count; i++) {
        uint32_t writer = state->writers[unset->items[i]];
        if (writer != origins->load && writer != copy &&
            (i == 0 || writer != state->writers[unset->items[i - 1]])) {
            note_line(checker, writer, "%s got its value here", register_name(unset->items[i]));
        }
    }
}

void check_set(Checker *checker, uint32_t address, const uint8_t *registers, const char *use) {
    const CheckState *state = &checker->state;
    const uint8_t *first = registers;
    while (*first && !(state->marks[*first] & MARK_UNSET)) {
        first++;
    }
    Mark origin = state->marks[*first] & ~(Mark)MARK_UNUSABLE;
    if (!*first || !begin_finding_about(checker, FINDING_UNINITIALIZED, address, origin)) {
        return;
    }
    RegisterList unset = unset_registers(checker, address, registers);
    if (unset.count == 0) {
        list_register(&unset, *first);
    }
    Origins origins = {0};
    bool is_direct = true;
    for (unsigned i = 0; i < unset.count; i++) {
        add_origin(&origins, state->marks[unset.items[i]]);
        is_direct &= state->marks[unset.items[i]] == never_set_register(unset.items[i]);
    }
    if (is_direct || checker->user_address != address) {
        describe_finding(checker, "%s %s %s%s", subject_text(checker), use,
                         is_direct ? "" : "a value from ", origins_text(checker, &origins));
    } else {
        describe_finding(checker, "%s %s %s, whose value%s from %s", subject_text(checker), use,
                         registers_text(checker, &unset), unset.count == 1 ? " comes" : "s come",
                         origins_text(checker, &origins));
    }
    note_sources(checker, &unset, &origins, is_direct);
    if (*first == REGISTER_V0 && code_at(checker, address).class == CLASS_SYSTEM) {
        note_arguments(checker, address);
    }
    finish_with_advice(checker, &origins);
}

void check_memory_set(Checker *checker, uint32_t address, Access bytes) {
    uint32_t unset = 0;
    Mark mark = 0;
    if (!shadow_find_unset(&checker->shadow, bytes, &unset, &mark) ||
        !begin_finding(checker, FINDING_UNINITIALIZED, address)) {
        return;
    }
    Origins origins = {0};
    add_origin(&origins, mark);
    bool was_copied = mark_kind(mark) != 0;
    describe_finding(
        checker, "%s makes a syscall that reads %s from %s, but the byte at offset %u %s%s",
        subject_text(checker), bytes_text(checker, bytes.size), name_text(checker, bytes.address),
        unset - bytes.address, was_copied ? "comes from " : "was never set",
        was_copied ? origins_text(checker, &origins) : "");
    if (was_copied) {
        finish_with_advice(checker, &origins);
    } else {
        finish_finding(checker,
                       "store every byte first; a string needs a zero byte (NUL) at its end");
    }
}
