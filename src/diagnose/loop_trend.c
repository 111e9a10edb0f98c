// Works out what an exit test depends on, and whether that is getting anywhere.
//
//     next:   lb   $t1, 0($t0)
//             beqz $t1, done
//             j    next
//
// The test reads $t1, which the loop does write. But the lb has had the same input and the same
// result every time, and nothing in the loop writes $t0 or that byte. So the test is stuck, on $t0.

#include "diagnose/loop.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 100 }; // Of instructions that each need the result of the one before.

// NULL if the value is from before the loop.
static const Event *writer_in_loop(const Loop *loop, Use use) {
    const Event *writer = latest_writer(&loop->cause->trail, use.event, use.number);
    bool is_inside =
        writer && writer >= loop->first && loop_site(loop, writer->instruction.address)->count > 1;
    return is_inside ? writer : NULL;
}

// ---- What is compared ----

static bool sets_if_less(const Event *event) {
    Operation operation = event->instruction.operation;
    return operation == OP_SLT || operation == OP_SLTU || operation == OP_SLTI ||
           operation == OP_SLTIU;
}

// Looks through the slt and the $at of a blt, to the registers that the user wrote. Returns the
// event that compares them.
static const Event *gather_operands(const Loop *loop, const Event *event, ExitTest *test,
                                    int depth) {
    enum { DEEPEST = 4 };
    const Event *comparison = event;
    for (size_t i = 0; i < INPUTS_KEPT && event->registers.reads[i]; i++) {
        Use use = use_of(event, event->registers.reads[i]);
        const Event *writer = writer_in_loop(loop, use);
        bool is_hidden = use.number == REGISTER_AT || use.number >= REGISTER_FCC0;
        bool is_upper_half = i > 0 && use.number > REGISTER_F0 && use.number % 2 &&
                             use.number == event->registers.reads[i - 1] + 1U;
        if (writer && depth < DEEPEST && class_of(writer) != CLASS_LOAD &&
            (is_hidden || sets_if_less(writer))) {
            const Event *inner = gather_operands(loop, writer, test, depth + 1);
            if (sets_if_less(inner)) {
                comparison = inner;
            }
        } else if (test->operand_count < MOST_NAMED && !is_upper_half) {
            test->operands[test->operand_count++] = use;
        }
    }
    return comparison;
}

// How far apart the two sides are.
static int64_t gap_of(const Event *comparison) {
    Instruction instruction = comparison->instruction;
    uint32_t left = use_of(comparison, instruction.rs).value;
    uint32_t right = operation_has_operand(instruction.operation, OPERAND_RT)
                         ? use_of(comparison, instruction.rt).value
                         : 0;
    if (instruction.operation == OP_SLTI || instruction.operation == OP_SLTIU) {
        right = instruction.immediate;
    }
    bool is_unsigned = instruction.operation == OP_SLTU || instruction.operation == OP_SLTIU;
    return llabs(is_unsigned ? (int64_t)left - right : (int64_t)(int32_t)left - (int32_t)right);
}

// ---- Tests that are stuck ----

static void add_unchanged(Stuck *stuck, Use use) {
    bool is_named = stuck->unchanged_count && stuck->unchanged[0].number == use.number;
    bool is_fixed =
        use.number == REGISTER_GP || use.number == REGISTER_SP || use.number == REGISTER_FP;
    if (!is_named && !is_fixed && stuck->unchanged_count < MOST_NAMED) {
        stuck->unchanged[stuck->unchanged_count++] = use;
    }
}

static bool is_step_of(const Event *event, Register number) {
    return event && adds_immediate(event) && event->instruction.rs == number;
}

static bool is_read_between(const Event *writer, const Event *end, Register number) {
    for (const Event *event = writer + 1; event < end; event++) {
        if (event_reads(event, number)) {
            return true;
        }
    }
    return false;
}

// Looks for a counter that takes a step, but is put back to one value before the next.
static bool find_undone_step(const Loop *loop, Use use, Stuck *stuck) {
    const Trail *trail = &loop->cause->trail;
    const Event *step = NULL;
    const Event *undoer = latest_writer(trail, use.event, use.number);
    for (; is_step_of(undoer, use.number); undoer = latest_writer(trail, undoer, use.number)) {
        if (!step && undoer->depth == use.event->depth) {
            step = undoer;
        }
    }
    if (!undoer || undoer < loop->first || use.number == REGISTER_AT ||
        loop_site(loop, undoer->instruction.address)->count == 1) {
        return false;
    }
    if (!step) { // It may come after the test, and so have had no use at all.
        step = latest_writer(trail, undoer, use.number);
        if (!is_step_of(step, use.number) || step->depth != use.event->depth ||
            is_read_between(step, undoer, use.number)) {
            return false;
        }
    }
    bool is_in_call = undoer->depth > step->depth && undoer->instruction.rs != REGISTER_SP;
    bool is_reset = sets_constant(trail, undoer) || copied_register(undoer) != REGISTER_NONE;
    if (!stuck->step && (is_in_call || is_reset)) {
        stuck->step = step;
        stuck->undoer = undoer;
    }
    return stuck->step == step;
}

static bool is_stuck(Loop *loop, Use use, Stuck *stuck);

static bool inputs_are_stuck(Loop *loop, const Event *event, Stuck *stuck) {
    bool are_stuck = true;
    for (size_t i = 0; are_stuck && i < INPUTS_KEPT && event->registers.reads[i]; i++) {
        Register number = event->registers.reads[i];
        are_stuck = number == REGISTER_SP || is_stuck(loop, use_of(event, number), stuck);
    }
    return are_stuck;
}

static bool load_is_stuck(Loop *loop, const Event *load, Stuck *stuck) {
    const Event *store = latest_store(&loop->cause->trail, load, load->access);
    size_t named = stuck->unchanged_count;
    if (store && store >= loop->first && loop_site(loop, store->instruction.address)->count > 1) {
        if (store->found_no_input) {
            stuck->empty_read = store;
            return true;
        }
        return store->outcome != OUTCOME_SYSCALL && inputs_are_stuck(loop, store, stuck) &&
               inputs_are_stuck(loop, load, stuck);
    }
    bool is_address_stuck = inputs_are_stuck(loop, load, stuck);
    bool is_device = load->access.address >= DEVICE_BASE;
    if (is_device || (!stuck->load && stuck->unchanged_count == named)) {
        stuck->load = load;
    }
    return is_address_stuck;
}

static bool is_stuck(Loop *loop, Use use, Stuck *stuck) {
    const Event *writer = writer_in_loop(loop, use);
    if (!writer) {
        add_unchanged(stuck, use);
        return true;
    }
    Site *site = loop_site(loop, writer->instruction.address);
    if (writer->found_no_input) {
        stuck->empty_read = writer;
        return true;
    }
    if (site->varies || class_of(writer) == CLASS_SYSTEM || loop->nesting == LONGEST_CHAIN) {
        return false;
    }
    if (site->visit == loop->visit) {
        if (site->is_being_examined && class_of(writer) != CLASS_LOAD) {
            stuck->fixed_point = writer;
        }
        return true;
    }
    site->visit = loop->visit;
    find_undone_step(loop, use, stuck);
    site->is_being_examined = true;
    loop->nesting++;
    bool is_writer_stuck = class_of(writer) == CLASS_LOAD ? load_is_stuck(loop, writer, stuck)
                                                          : inputs_are_stuck(loop, writer, stuck);
    loop->nesting--;
    site->is_being_examined = false;
    return is_writer_stuck;
}

// An inner loop may count the register up, and still leave the same value in it every time.
static bool is_reset_inside(const Loop *loop, ExitTest *test, Use use) {
    Stuck found = {0};
    if (loop_site(loop, use.event->instruction.address)->varies ||
        !find_undone_step(loop, use, &found)) {
        return false;
    }
    test->stuck = found;
    return true;
}

// ---- Tests that move ----

static void find_counter(ExitTest *test, const ExitTest runs[RUNS_COMPARED]) {
    for (size_t i = 0; i < test->operand_count && !test->step; i++) {
        uint32_t step = runs[0].operands[i].value - runs[1].operands[i].value;
        if (step == runs[1].operands[i].value - runs[2].operands[i].value &&
            test->operands[i].number < REGISTER_F0) {
            test->counter = i;
            test->step = (int32_t)step;
        }
    }
}

ExitTest examine_test(Loop *loop, const Site *site) {
    ExitTest runs[RUNS_COMPARED] = {0};
    int64_t gaps[RUNS_COMPARED];
    for (size_t i = 0; i < RUNS_COMPARED; i++) {
        runs[i].site = site;
        gaps[i] = gap_of(gather_operands(loop, site->runs[i], &runs[i], 0));
    }
    ExitTest test = runs[0];
    loop->visit++;
    for (size_t i = 0; i < test.operand_count && test.trend == TREND_STUCK; i++) {
        if (!is_stuck(loop, test.operands[i], &test.stuck) &&
            !is_reset_inside(loop, &test, test.operands[i])) {
            test.trend = TREND_VARIES;
        }
    }
    if (test.trend == TREND_STUCK) {
        return test;
    }
    find_counter(&test, runs);
    if (test.step && gaps[0] - gaps[1] == gaps[1] - gaps[2] && gaps[0] != gaps[1]) {
        test.trend = gaps[0] > gaps[1] ? TREND_AWAY : TREND_TOWARDS;
    }
    return test;
}
