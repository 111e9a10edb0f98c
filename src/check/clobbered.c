// The `clobbered` finding: a register is read after a call or a pseudoinstruction overwrote the
// value that it was meant to hold. calls.c decides what each call overwrote.

#include "check/checker.h"

// The library and a language's runtime have conventions of their own for the calls that they make.
static bool is_lost(const Checker *checker, Register number) {
    const RegisterUsage *usage = &checker->state.usage;
    return checker->state.marks[number] & MARK_CLOBBERED &&
           usage->lost & ~usage->written & register_bit(number) &&
           !is_built_in_code(checker, checker->state.clobbers[number].site);
}

// A pseudoinstruction goes on to use the $at that it sets. The user's own write ends its line.
static bool is_leftover_at(const Checker *checker, uint32_t address) {
    uint32_t writer = checker->state.writers[REGISTER_AT];
    if (!writer || writer + 4 == address || process_has_own_runtime(checker->process) ||
        (address > writer && on_same_line(checker, writer, address))) {
        return false;
    }
    for (uint32_t next = writer + 4; on_same_line(checker, writer, next); next += 4) {
        Decoded decoded = code_at(checker, next);
        if (lists_register(decoded.registers.reads, REGISTER_AT)) {
            return !is_built_in_code(checker, address);
        }
    }
    return false;
}

static bool is_clobbered(const Checker *checker, uint32_t address, Register number) {
    return number == REGISTER_AT ? is_leftover_at(checker, address) : is_lost(checker, number);
}

static const char *cause_text(Checker *checker, Register number) {
    const Clobber *clobber = &checker->state.clobbers[number];
    return number == REGISTER_AT
               ? arena_format(&checker->words, "the pseudoinstruction at %s",
                              line_text(checker, checker->state.writers[REGISTER_AT]))
               : arena_format(&checker->words, "the call to %s at %s",
                              name_text(checker, clobber->procedure),
                              line_text(checker, clobber->site));
}

static void report_clobbered(Checker *checker, const RegisterList *clobbered) {
    const CheckState *state = &checker->state;
    const char *cause = cause_text(checker, clobbered->items[0]);
    for (unsigned i = 1; i < clobbered->count; i++) {
        const char *other = cause_text(checker, clobbered->items[i]);
        if (!strstr(cause, other)) {
            cause = arena_format(&checker->words, "%s and %s", cause, other);
        }
    }
    describe_finding(checker, "%s reads %s, which %s overwrote", subject_text(checker),
                     registers_text(checker, clobbered), cause);
    uint32_t shown_call = 0;
    for (unsigned i = 0; i < clobbered->count; i++) {
        Register number = clobbered->items[i];
        const Clobber *clobber = &state->clobbers[number];
        if (number == REGISTER_AT) {
            note_line(checker, state->writers[number], "the assembler uses $at to expand this");
            continue;
        }
        if (clobber->site != shown_call) {
            note_line(checker, clobber->site, "the call is here");
            shown_call = clobber->site;
        }
        note_line(checker, clobber->writer, "%s was overwritten here", register_name(number));
    }
    finish_finding(checker, clobbered->items[0] == REGISTER_AT
                                ? "$at belongs to the assembler: keep the value in a $t register"
                                : "a procedure may change any $t or $a register: keep the value in "
                                  "an $s register or on the stack, and return results in $v0");
}

// It is reported where it is first read, and not again.
static void forget_clobber(Checker *checker, Register number) {
    checker->state.marks[number] &= ~(Mark)MARK_CLOBBERED;
    checker->state.usage.lost &= ~register_bit(number);
    if (number == REGISTER_AT) {
        checker->state.writers[REGISTER_AT] = 0;
    }
}

void check_not_clobbered(Checker *checker, uint32_t address, const uint8_t *registers) {
    const uint8_t *first = registers;
    while (*first && !is_clobbered(checker, address, *first)) {
        first++;
    }
    // A handler saves whatever the program that it interrupted had in its registers.
    if (!*first || (address >= STACK_END &&
                    checker->machine->processor.cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL)) {
        return;
    }
    RegisterList read = {0};
    for (; *first; first++) {
        list_register(&read, *first);
    }
    bool is_new = begin_finding(checker, FINDING_CLOBBERED, address);
    if (is_new) {
        list_line_inputs(checker, address, true, &read);
    }
    RegisterList clobbered = {0};
    for (unsigned i = 0; i < read.count; i++) {
        if (is_clobbered(checker, address, read.items[i])) {
            list_register(&clobbered, read.items[i]);
        }
    }
    if (is_new) {
        report_clobbered(checker, &clobbered);
    }
    for (unsigned i = 0; i < clobbered.count; i++) {
        forget_clobber(checker, clobbered.items[i]);
    }
}

// ---- Stores ----

// A procedure may put all four argument registers on the stack, however many it was given.
// Compiled code and the library may be reached by a tail call, so there any such store passes.
static bool is_only_saved(const Checker *checker, const Step *store) {
    const Instruction *instruction = &store->decoded->instruction;
    RegisterSet argument = register_bit(instruction->rt) & ARGUMENT_REGISTERS;
    if (!argument || store->rs < checker->shadow.fresh.stack.start) {
        return false;
    }
    return checker->is_compiled || is_built_in_code(checker, instruction->address) ||
           (checker->calls.count > 0 && array_last(&checker->calls)->caller.lost & argument);
}

// Whether the call that overwrote a register was storing through it and moving it on.
static bool is_output_cursor(const Checker *checker, Register number) {
    enum { NEARBY = 8 * 4 };
    uint32_t writer = checker->state.clobbers[number].writer;
    if (!lists_register(code_at(checker, writer).registers.reads, number)) {
        return false;
    }
    for (uint32_t address = writer - NEARBY; address != writer + NEARBY; address += 4) {
        Decoded decoded = code_at(checker, address);
        if (decoded.class == CLASS_STORE && decoded.instruction.rs == number &&
            address - checker->state.clobbers[number].procedure < INT32_MAX) {
            return true;
        }
    }
    return false;
}

// To go on writing where a procedure left off is to use the pointer that it meant to hand back.
void check_store_not_clobbered(Checker *checker, const Step *store) {
    const Instruction *instruction = &store->decoded->instruction;
    if (is_lost(checker, instruction->rs) && is_output_cursor(checker, instruction->rs)) {
        forget_clobber(checker, instruction->rs);
    }
    // `sw $at, label` needs $at for the address.
    if (instruction->rs == REGISTER_AT && instruction->rt == REGISTER_AT &&
        !process_has_own_runtime(checker->process) &&
        on_same_line(checker, checker->state.writers[REGISTER_AT], instruction->address) &&
        begin_finding(checker, FINDING_CLOBBERED, instruction->address)) {
        report_clobbered(checker, &(RegisterList){{REGISTER_AT}, 1});
    }
    uint8_t base[] = {instruction->rs, 0};
    check_not_clobbered(checker, instruction->address,
                        is_only_saved(checker, store) ? base : store->decoded->registers.reads);
}
