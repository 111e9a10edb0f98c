// Mistakes in the choice of a syscall. $v0 keeps its value, so a syscall that lacks its `li $v0`
// quietly does the last one again:
//
//     li   $v0, 4
//     syscall          prints the prompt
//     syscall          prints it again, for want of `li $v0, 5`
//     move $t0, $v0    a finding: this takes the 4 for a number that was read
//
// To print twice is no mistake in itself. Each rule here needs a second sign, as that move is.

#include "check/checker.h"

enum { PRINT_INTEGER = 1, PRINT_FLOAT, PRINT_DOUBLE, PRINT_STRING, PRINT_CHARACTER = 11 };

void note_service(Checker *checker) {
    note_line(checker, checker->state.writers[REGISTER_V0], "syscall %u was chosen here",
              checker->state.syscall.service);
}

static void check_service_is_chosen(Checker *checker, uint32_t site) {
    uint32_t writer = checker->state.writers[REGISTER_V0];
    if (writer != checker->state.syscall.site || !writer ||
        !begin_finding(checker, FINDING_WRONG_TYPE, site)) {
        return;
    }
    describe_finding(checker,
                     "this line takes its syscall number from $v0, which holds the result "
                     "of the syscall at %s",
                     line_text(checker, writer));
    note_arguments(checker, site);
    finish_finding(checker, "choose each syscall with li $v0 first");
}

// The instruction just after a syscall that takes a result from $v0, or 0.
static uint32_t find_result_taker(const Checker *checker, uint32_t site) {
    enum { FARTHEST = 3 * 4 };
    for (uint32_t at = site + 4; at <= site + FARTHEST; at += 4) {
        Decoded decoded = code_at(checker, at);
        if (flags_at(&checker->outline, at) & (IS_TARGET | IS_CALLED)) {
            break;
        }
        if (lists_register(decoded.registers.reads, REGISTER_V0)) {
            return at;
        }
        if (lists_register(decoded.registers.writes, REGISTER_V0) ||
            decoded.class == CLASS_SYSTEM || decoded.class == CLASS_JUMP) {
            break;
        }
    }
    return 0;
}

// For a syscall that prints, with the $v0 that an earlier one used.
static void check_repetition(Checker *checker, uint32_t site) {
    const LastSyscall *last = &checker->state.syscall;
    uint32_t taker = find_result_taker(checker, site);
    if (taker && begin_finding(checker, FINDING_WRONG_TYPE, site)) {
        describe_finding(checker, "this line prints again, but %s takes $v0 for its result",
                         line_text(checker, taker));
        note_service(checker);
        finish_finding(checker, "choose each syscall with li $v0 first; 5 reads an integer");
    }
    if (flags_at(&checker->outline, site + 4) & IS_END_OF_TEXT &&
        last->service != PRINT_CHARACTER &&
        last->argument == register_value(checker, REGISTER_A0) &&
        begin_finding(checker, FINDING_FALL_THROUGH, site)) {
        describe_finding(checker, "this line prints the same thing again, and then the program "
                                  "runs past its last instruction");
        note_arguments(checker, site);
        note_service(checker);
        finish_finding(checker, "to exit, put li $v0, 10 before this syscall");
    }
}

// The syscall has run. If it ended by setting a register, it was not one that prints.
static uint32_t find_print_service(const Checker *checker) {
    const Process *process = checker->process;
    if (process->effects.count && array_last(&process->effects)->kind == EFFECT_WRITES_REGISTER) {
        return 0;
    }
    uint32_t service = register_value(checker, REGISTER_V0);
    return service <= PRINT_STRING || service == PRINT_CHARACTER ? service : 0;
}

void check_service(Checker *checker, uint32_t site) {
    CheckState *state = &checker->state;
    LastSyscall *last = &state->syscall;
    if (!(flags_at(&checker->outline, site) & IS_HAND_WRITTEN)) {
        return;
    }
    check_service_is_chosen(checker, site);
    last->service = find_print_service(checker);
    if (last->service == PRINT_INTEGER || last->service == PRINT_CHARACTER) {
        check_printed_number(checker, site,
                             last->service == PRINT_INTEGER ? "an integer" : "a character");
    } else if (last->service == PRINT_FLOAT || last->service == PRINT_DOUBLE) {
        check_float_type(checker, site, REGISTER_F12,
                         last->service == PRINT_FLOAT ? HOLDS_SINGLE : HOLDS_DOUBLE);
    }
    if (last->service && last->service_writer == state->writers[REGISTER_V0] &&
        last->site != site && last->site) {
        check_repetition(checker, site);
    }
}

void remember_service(Checker *checker, uint32_t site) {
    CheckState *state = &checker->state;
    LastSyscall *last = &state->syscall;
    *last = (LastSyscall){site, last->service, state->writers[REGISTER_V0],
                          register_value(checker, REGISTER_A0), state->writers[REGISTER_A0]};
}
