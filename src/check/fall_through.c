// The `fall-through` finding: control enters a procedure without a call, or leaves the text without
// a return. The outline marks the places where that can happen, and it is reported when it does.
//
//     f:     addi $v0, $a0, 1     RUNS_ON: g comes next
//     g:     beqz $a0, done       SKIPS_RETURN: done has no instruction of its own
//            j    f               JUMPS_IN: the next line can never run, so jal was meant
//            addi $v0, $v0, 1
//            jr   $ra
//     done:

#include "check/checker.h"

#define IS_BOUNDARY (IS_PROCEDURE | IS_END_OF_TEXT)

// ---- Before the run ----

static bool has_way_in(const Checker *checker, uint32_t address) {
    const CodeFacts *facts = facts_at(&checker->outline, address);
    return !facts || facts->labels || facts->flags & (IS_TARGET | IS_CALLED | IS_END_OF_TEXT);
}

// Whether control can come to `address` from the instruction above it. Padding does not count.
static bool is_entered_from_above(const Checker *checker, uint32_t address) {
    for (address -= 4; flags_at(&checker->outline, address) & IS_HAND_WRITTEN; address -= 4) {
        Decoded last = code_at(checker, address);
        Decoded jump = checker->machine->delay_slots ? code_at(checker, address - 4) : last;
        if (always_jumps(&last) || always_jumps(&jump) || is_exit(checker, &last)) {
            return false;
        }
        if (last.instruction.operation != OP_NOP || has_way_in(checker, address)) {
            return true;
        }
    }
    return false;
}

static uint32_t procedure_above(const Outline *outline, uint32_t address) {
    return facts_at(outline, address)->procedure;
}

// Whether a procedure that has no return at all ends where its caller's code goes on.
static bool is_callers_code(Checker *checker, uint32_t address) {
    const CodeFacts *facts = facts_at(&checker->outline, address);
    if (!facts || !(facts->flags & IS_TARGET) || facts->first >= address) {
        return false;
    }
    uint32_t start = procedure_above(&checker->outline, address);
    return facts->first < start && !(flags_at(&checker->outline, start) & IS_PROCEDURE) &&
           search_return(checker, start) == SEARCH_NOTHING;
}

// A label just before a procedure's own has no instruction, if the procedure does not need it as
// the top of a loop.
static bool goes_to_empty_label(const Checker *checker, uint32_t branch, uint32_t target) {
    enum { LONGEST_LOOP = 4096 * 4 };
    const Outline *outline = &checker->outline;
    const CodeFacts *facts = facts_at(outline, target);
    if (!facts || !(facts->flags & IS_BOUNDARY) || target < branch) {
        return false;
    }
    uint32_t start = procedure_above(outline, target);
    if (facts->flags & IS_END_OF_TEXT) { // A label that other procedures use is the way out.
        return start <= facts->first;
    }
    if (branch < start || facts->labels < 2) {
        return false;
    }
    bool loops_to_top = facts->last > target + LONGEST_LOOP; // Too far to look, so it may.
    for (uint32_t at = target; at <= facts->last && !loops_to_top; at += 4) {
        Decoded decoded = code_at(checker, at);
        loops_to_top = has_fixed_target(&decoded) && !is_link(&decoded) &&
                       decoded.instruction.immediate == target;
    }
    return facts->labels > 1 + loops_to_top;
}

// The first instruction after a jump, if nothing can reach it and it does something; or else 0.
static uint32_t find_dead_code(const Checker *checker, uint32_t jump) {
    uint32_t address = after_jump(checker, jump);
    for (; !has_way_in(checker, address); address += 4) {
        Decoded decoded = code_at(checker, address);
        if (decoded.instruction.operation != OP_NOP) {
            return is_return_jump(&decoded) ? 0 : address;
        }
    }
    return 0;
}

// Code that nothing calls is a procedure all the same, if only jumps lead to it and it returns.
static bool may_be_meant_as_call(Checker *checker, uint32_t jump, uint32_t target) {
    const CodeFacts *facts = facts_at(&checker->outline, target);
    uint32_t dead = find_dead_code(checker, jump);
    if (!facts) {
        return false;
    }
    if (facts->flags & IS_CALLED) {
        return may_return(checker, target);
    }
    Decoded skipped = code_at(checker, dead);
    Decoded first_source = code_at(checker, facts->first);
    return dead && !always_jumps(&skipped) && !is_entered_from_above(checker, target) &&
           (facts->first >= target || always_jumps(&first_source)) && may_return(checker, target);
}

void look_for_fall_through(Checker *checker, const Decoded *decoded) {
    uint32_t address = decoded->instruction.address;
    uint32_t target = decoded->instruction.immediate;
    if ((flags_at(&checker->outline, address + 4) & IS_BOUNDARY ||
         is_callers_code(checker, address + 4)) &&
        is_entered_from_above(checker, address + 4)) {
        suspect(checker, address, RUNS_ON);
    }
    if (!has_fixed_target(decoded) || is_link(decoded)) {
        return;
    }
    if (always_jumps(decoded) && may_be_meant_as_call(checker, address, target) &&
        (find_dead_code(checker, address) || !goes_to_empty_label(checker, address, target))) {
        suspect(checker, address, JUMPS_IN);
    } else if (goes_to_empty_label(checker, address, target)) {
        suspect(checker, address, SKIPS_RETURN);
    }
}

// ---- Running on ----

// `print_line: la $a0, newline` just above `print:` is a short way to write a call of print.
static bool passes_argument(Checker *checker, uint32_t next) {
    Decoded last = code_at(checker, next - 4);
    Register written = last.registers.writes[0];
    return last.class == CLASS_ALU && register_bit(written) & ARGUMENT_REGISTERS &&
           may_be_read(checker, next, written);
}

static void note_empty_label(Checker *checker, uint32_t address) {
    const Symbol *first = NULL;
    for (size_t i = 0; i < checker->image->symbols.count; i++) {
        const Symbol *symbol = &checker->image->symbols.items[i];
        if (symbol->value == address && symbol->line && (!first || symbol->line < first->line)) {
            first = symbol;
        }
    }
    if (first) {
        report_note_at(checker->findings, symbol_position(checker->image, first),
                       "%s has no instruction of its own", first->name);
    }
}

// jal is also used as a goto, and then no code waits for it to return.
static bool expects_return(const Checker *checker, const Activation *call) {
    uint32_t waiting = find_dead_code(checker, call->site);
    Decoded decoded = code_at(checker, waiting);
    return waiting && !always_jumps(&decoded);
}

static bool may_run_on(Checker *checker, const Activation *call, uint32_t next, uint32_t branch) {
    unsigned flags = flags_at(&checker->outline, next);
    if (call->procedure == next) {
        return true;
    }
    if (is_main(checker, call)) {
        return !(flags & IS_PROCEDURE) || next == checker->outline.main;
    }
    if (!(flags & IS_BOUNDARY)) {
        return call->procedure != procedure_above(&checker->outline, next) ||
               !expects_return(checker, call);
    }
    return !(flags & IS_END_OF_TEXT) && !branch && passes_argument(checker, next);
}

#define NEEDS_RETURN "a procedure does not end by itself: it needs jr $ra"

// `branch` is the one that led to `next`, or 0.
static void check_running_on(Checker *checker, uint32_t next, uint32_t branch) {
    const Activation *call = checker->calls.count ? array_last(&checker->calls) : NULL;
    unsigned flags = flags_at(&checker->outline, next);
    if (!call || may_run_on(checker, call, next, branch) ||
        !begin_finding(checker, FINDING_FALL_THROUGH, next - 4)) {
        return;
    }
    const char *name = procedure_text(checker, call);
    if (flags & IS_END_OF_TEXT) {
        describe_finding(checker, "%s runs past the program's last instruction, and never returns",
                         name);
    } else {
        describe_finding(checker,
                         flags & IS_PROCEDURE
                             ? "%s runs on into the procedure %s, without calling it"
                             : "%s runs on into %s, and never returns",
                         name, name_text(checker, next));
    }
    if (branch) {
        note_empty_label(checker, next);
    }
    if (flags & IS_PROCEDURE) {
        note_line(checker, next, "%s begins here", name_text(checker, next));
    } else {
        note_line(checker, call->site, "%s was called here", name);
    }
    derail(checker);
    finish_finding(checker, is_main(checker, call)
                                ? "a label does not stop a program: end main with li $v0, 10 and "
                                  "syscall"
                                : NEEDS_RETURN);
}

// Code that runs on into main is taken to be the program's beginning.
static void report_early_start(Checker *checker, uint32_t start) {
    uint32_t entry = checker->outline.main;
    if (!checker->state.starts_in_main ||
        !begin_finding(checker, FINDING_FALL_THROUGH, entry - 4)) {
        return;
    }
    describe_finding(checker, "%s runs on into main, so the program starts above main, in %s",
                     name_text(checker, procedure_above(&checker->outline, entry)),
                     name_text(checker, start));
    note_line(checker, entry, "main begins here");
    derail(checker);
    finish_finding(checker, NEEDS_RETURN);
}

// A call may be the last instruction, and then the program runs on when that call returns.
static void follow_last_instruction(Checker *checker, const Step *step) {
    uint32_t next = step_address(step) + 4;
    Activation *call = checker->calls.count ? array_last(&checker->calls) : NULL;
    bool is_slot = checker->machine->delay_slots &&
                   operation_has_delay_slot(code_at(checker, next - 8).instruction.operation);
    if (call && call->return_address == next && after_jump(checker, call->site) == next) {
        call->is_watched = true;
    } else if (step->outcome != OUTCOME_TAKEN && step->outcome != OUTCOME_INDIRECT && !is_slot &&
               !process_has_ended(checker->process)) {
        check_running_on(checker, next, 0);
    }
}

// ---- j for jal ----

static void report_jump(Checker *checker, uint32_t jump) {
    if (!begin_finding(checker, FINDING_FALL_THROUGH, jump)) {
        return;
    }
    const char *name = name_text(checker, code_at(checker, jump).instruction.immediate);
    describe_finding(checker, "this line jumps to the procedure %s, which cannot return here",
                     name);
    uint32_t dead = find_dead_code(checker, jump);
    if (dead) {
        note_line(checker, dead, "so this line can never run");
    }
    derail(checker);
    finish_finding(checker, arena_format(&checker->words,
                                         "call it with jal %s: only jal sets $ra, which tells a "
                                         "procedure where to return",
                                         name));
}

// A jump to a procedure is also how a tail call is written. So unless it leaves code that can never
// run, judgement waits for the return.
static void follow_jump_in(Checker *checker, const Instruction *jump) {
    const CodeFacts *target = facts_at(&checker->outline, jump->immediate);
    Activation *call = checker->calls.count ? array_last(&checker->calls) : NULL;
    if (target->flags & IS_CALLED && find_dead_code(checker, jump->address)) {
        report_jump(checker, jump->address);
    } else if (call && call->procedure != jump->immediate) {
        call->jump_in = jump->address;
        call->is_watched = true;
    }
}

void check_jump_in(Checker *checker, const Activation *call, bool returns_well) {
    if (call->jump_in && (!returns_well || find_dead_code(checker, call->jump_in))) {
        report_jump(checker, call->jump_in);
    }
}

void check_return_runs_on(Checker *checker, uint32_t target) {
    if (flags_at(&checker->outline, target - 4) & RUNS_ON) {
        check_running_on(checker, target, 0);
    }
}

void follow_suspect(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    unsigned flags = flags_at(&checker->outline, instruction->address);
    if (step->outcome == OUTCOME_EXCEPTION) {
        return;
    }
    if (flags & STARTS_EARLY) {
        report_early_start(checker, instruction->address);
    }
    if (flags & LOSES_RESULT) {
        report_lost_result(checker, step->decoded);
    }
    if (flags & JUMPS_IN) {
        follow_jump_in(checker, instruction);
    }
    if (flags & SKIPS_RETURN && step->outcome == OUTCOME_TAKEN) {
        check_running_on(checker, instruction->immediate, instruction->address);
    }
    if (flags & RUNS_ON) {
        follow_last_instruction(checker, step);
    }
}
