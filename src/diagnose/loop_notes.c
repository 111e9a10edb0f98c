// Says why a loop or a recursion has not ended.

#include "diagnose/loop.h"
#include "hilo/link.h"

static bool is_recursive(const Loop *loop) {
    return event_is_call(loop->closing) && loop->end[-1].stack_pointer < loop->first->stack_pointer;
}

static const char *loop_name(const Loop *loop) {
    Cause *cause = loop->cause;
    if (is_recursive(loop)) {
        return arena_format(&cause->arena, "the recursion of %s",
                            name_code(cause, call_target(loop->closing)));
    }
    Position top = image_position(cause->image, call_target(loop->closing));
    Position bottom = image_position(cause->image, loop->closing->instruction.address);
    if (top.file != bottom.file || top.line >= bottom.line) {
        return "the loop";
    }
    return arena_format(&cause->arena, "the loop on lines %u to %u", top.line, bottom.line);
}

static const char *noun(const Loop *loop) {
    return is_recursive(loop) ? "recursion" : "loop";
}

// "$t0 (3)", or "$t0 (3) and $t1 (10)".
static const char *list_uses(Cause *cause, const Use *uses, size_t count, const char *conjunction) {
    const char *list = "";
    for (size_t i = 0; i < count; i++) {
        const char *value =
            uses[i].number < REGISTER_F0
                ? arena_format(&cause->arena, " (%s)", name_value(cause, uses[i].value))
                : "";
        list = arena_format(&cause->arena, "%s%s%s%s", list, i ? conjunction : "",
                            register_name(uses[i].number), value);
    }
    return list;
}

static void note_test(const Loop *loop, const ExitTest *test, const char *ending) {
    ADD_CAUSE(loop->cause, test->site->first, "%s ends at this test%s", loop_name(loop), ending);
}

static void note_operands(const Loop *loop, const ExitTest *test) {
    Cause *cause = loop->cause;
    // The values to show are those nearest to where the program stands.
    Use shown[MOST_NAMED];
    for (size_t i = 0; i < test->operand_count; i++) {
        shown[i] = test->operands[i];
        if (cause->is_ahead) {
            shown[i] = use_of(loop_site(loop, shown[i].event->instruction.address)->first,
                              shown[i].number);
        }
    }
    const char *operands = list_uses(cause, shown, test->operand_count, " and ");
    note_test(loop, test,
              arena_format(&cause->arena, ", which depends on %s",
                           test->operand_count ? operands : "constants alone"));
}

// ---- A test that is stuck ----

// A branch that has never gone to the code that would free the test, and that code's address.
static const Site *find_way_to_change(const Loop *loop, const Stuck *stuck, uint32_t *address) {
    const Site *found = NULL;
    for (size_t i = 0; i < loop->sites.count && !(found && found->varies); i++) {
        const Site *site = &loop->sites.items[i];
        OtherWay way =
            is_one_way_branch(loop, site) ? explore_other_way(loop, site) : (OtherWay){0};
        if (way.stores && stuck->load && !way.leaves) {
            found = site;
        }
        for (size_t j = 0; j < stuck->unchanged_count && !way.leaves; j++) {
            Register number = stuck->unchanged[j].number;
            if (number < REGISTER_F0 && way.writers[number]) {
                found = site;
                *address = way.writers[number];
            }
        }
    }
    return found;
}

static void note_undone_step(const Loop *loop, const Stuck *stuck) {
    Cause *cause = loop->cause;
    const char *name = register_name(stuck->step->instruction.rs);
    const Event *call = stuck->undoer->depth > stuck->step->depth
                            ? latest_call(&cause->trail, stuck->undoer, stuck->step->depth)
                            : NULL;
    if (call) {
        ADD_CAUSE(cause, stuck->undoer,
                  "the call on line %u changes %s here, which undoes line %u. Count in an $s "
                  "register, and have procedures save it",
                  event_line(cause, call), name, event_line(cause, stuck->step));
    } else {
        ADD_CAUSE(cause, stuck->undoer, "this sets %s to %s each time round, which undoes line %u",
                  name, name_value(cause, stuck->undoer->results[0]),
                  event_line(cause, stuck->step));
    }
}

static void note_unchanged(const Loop *loop, const ExitTest *test, uint32_t skipped) {
    Cause *cause = loop->cause;
    const Stuck *stuck = &test->stuck;
    note_test(loop, test,
              arena_format(&cause->arena, ", but nothing that it runs changes %s",
                           list_uses(cause, stuck->unchanged, stuck->unchanged_count, " or ")));
    if (skipped) {
        add_cause(cause, skipped,
                  "a branch always goes past this line, which would make the change");
    } else if (loop->closing != test->site->runs[0]) {
        ADD_CAUSE(cause, loop->closing, "it %s from here. Is a step missing before this line?",
                  is_recursive(loop) ? "calls again" : "goes round again");
    }
}

static bool note_stuck_test(const Loop *loop, const ExitTest *test, uint32_t skipped) {
    Cause *cause = loop->cause;
    const Stuck *stuck = &test->stuck;
    const Event *load = stuck->load;
    bool is_waiting =
        load && (load->access.address >= DEVICE_BASE || cause->process->machine->exception_vector);
    if (!stuck->empty_read && !stuck->step && !stuck->fixed_point && !is_waiting &&
        stuck->unchanged_count && !(load && event_writes(load, test->operands[0].number))) {
        note_unchanged(loop, test, skipped);
        return true;
    }
    note_operands(loop, test);
    if (stuck->empty_read) {
        ADD_CAUSE(cause, stuck->empty_read,
                  "the input has ended, so this syscall reads nothing new");
    } else if (stuck->step) {
        note_undone_step(loop, stuck);
    } else if (stuck->fixed_point) {
        ADD_CAUSE(cause, stuck->fixed_point, "this gives %s the same value, %s, every time",
                  register_name(stuck->fixed_point->registers.writes[0]),
                  name_value(cause, stuck->fixed_point->results[0]));
    } else if (load && load->access.address >= DEVICE_BASE) {
        ADD_CAUSE(cause, load, "it is waiting for the device at 0x%08x%s", load->access.address,
                  load->access.address < DEVICE_BASE + 8 ? ", the keyboard" : "");
    } else if (load) {
        ADD_CAUSE(cause, load, "this loads %s each time, and nothing in the %s stores there",
                  name_place(cause, load), noun(loop));
    }
    return !is_waiting;
}

// ---- A test that moves ----

static bool tests_equality(const ExitTest *test) {
    const Event *branch = test->site->first;
    return (branch->instruction.operation == OP_BEQ || branch->instruction.operation == OP_BNE) &&
           test->operands[test->counter].event == test->site->runs[0];
}

// A program may use such memory, but has not asked for it.
static bool is_undeclared(const Cause *cause, uint32_t address) {
    const Process *process = cause->process;
    bool is_in_heap = address >= process->state.heap_start && address < process->state.heap_end;
    return !is_in_heap && !cause->image->board && !process_has_own_runtime(process) &&
           address >= DEFAULT_LAYOUT.data && address < process->stack_start &&
           !image_section_at(cause->image, address);
}

static void note_unsteady_operand(const Loop *loop, Use operand) {
    Cause *cause = loop->cause;
    const Event *load = operand.event ? find_origin(&cause->trail, operand).writer : NULL;
    if (operand.event && strncmp(mnemonic_of(operand.event), "c.eq.", strlen("c.eq.")) == 0) {
        ADD_CAUSE(cause, operand.event,
                  "sums of floats are rounded, so these may never be exactly equal. Compare with "
                  "c.lt or c.le");
    } else if (load && class_of(load) == CLASS_LOAD && is_undeclared(cause, load->access.address)) {
        ADD_CAUSE(cause, load,
                  "this loads it from 0x%08x, which is past the end of the program's data",
                  load->access.address);
    }
}

static bool note_moving_test(const Loop *loop, const ExitTest *test) {
    Cause *cause = loop->cause;
    note_operands(loop, test);
    Use counter = test->operands[test->counter];
    Use bound = test->operands[!test->counter];
    if (!test->step) {
        note_unsteady_operand(loop, test->operands[0]);
        return false;
    }
    if (test->operand_count == 2 && !points_to_memory(cause, counter.value) &&
        !points_to_memory(cause, counter.value - test->step) &&
        note_address_for_value(cause, bound)) {
        return true;
    }
    const Event *writer = find_origin(&cause->trail, counter).writer;
    const char *name = register_name(counter.number);
    const char *verdict = "";
    if (test->trend == TREND_AWAY) {
        verdict = tests_equality(test) ? ", away from the value that ends it. Did it start past "
                                         "that value, or step over it?"
                                       : ", away from the value that ends it. Is the step or the "
                                         "test the wrong way round?";
    }
    uint32_t size = test->step < 0 ? -(uint32_t)test->step : (uint32_t)test->step;
    add_cause(cause, writer && writer >= loop->first ? writer->instruction.address : 0,
              "%s goes %s by %u each time%s", name, test->step < 0 ? "down" : "up", size, verdict);
    return test->trend == TREND_AWAY;
}

// ---- The whole loop ----

static bool has_own_test(const Loop *loop) {
    for (size_t i = 0; i < loop->tests.count; i++) {
        if (loop->tests.items[i].site->runs[0]->depth <= loop->closing->depth) {
            return true;
        }
    }
    return false;
}

// A loop that may only be slow is judged by its most hopeful test, and one that has already gone
// wrong by its least.
static const ExitTest *choose_test(const Loop *loop, LoopQuestion question) {
    const ExitTest *chosen = NULL;
    for (size_t i = 0; i < loop->tests.count; i++) {
        const ExitTest *test = &loop->tests.items[i];
        // A procedure that the loop calls may exit on an error, but that is not how the loop ends.
        if (test->trend == TREND_VARIES && !is_recursive(loop) &&
            test->site->runs[0]->depth > loop->closing->depth && has_own_test(loop)) {
            continue;
        }
        if (!chosen || (question == LOOP_WENT_TOO_FAR ? test->trend < chosen->trend
                                                      : test->trend > chosen->trend)) {
            chosen = test;
        }
    }
    return chosen;
}

static bool describe_loop(Loop *loop, LoopQuestion question) {
    const ExitTest *test = choose_test(loop, question);
    if (!test) {
        ADD_CAUSE(loop->cause, loop->closing,
                  is_recursive(loop)
                      ? "%s comes to this call every time. A base case must return before it"
                      : "%s goes round from here, and no branch leads out of it",
                  loop_name(loop));
        return true;
    }
    if (test->trend != TREND_STUCK) {
        return note_moving_test(loop, test);
    }
    // A flag that is set only at the end stands still until then. What sets it is the real test.
    uint32_t skipped = 0;
    const Site *guard = find_way_to_change(loop, &test->stuck, &skipped);
    ExitTest inner = guard ? examine_test(loop, guard) : *test;
    return inner.trend == TREND_STUCK ? note_stuck_test(loop, test, skipped)
                                      : note_moving_test(loop, &inner);
}

// With no loop to name, the time may be going into calls that do return.
static void note_branching_recursion(const Loop *loop) {
    for (size_t i = 0; i < loop->sites.count; i++) {
        const Event *call = loop->sites.items[i].runs[0];
        const Event *outer = event_is_call(call) && call->depth
                                 ? latest_call(&loop->cause->trail, call, call->depth - 1)
                                 : NULL;
        if (outer && call_target(outer) == call_target(call)) {
            ADD_CAUSE(loop->cause, call,
                      "the recursion of %s does reach its base case, but it makes very many calls",
                      name_code(loop->cause, call_target(call)));
            return;
        }
    }
}

bool note_loop(Cause *cause, const Event *first, LoopQuestion question) {
    size_t count = cause->notes.count;
    Loop loop;
    loop_find(&loop, cause, first);
    bool is_mistake = loop.closing && describe_loop(&loop, question);
    if (!loop.closing && question == LOOP_MAY_BE_SLOW) {
        note_branching_recursion(&loop);
    }
    // A loop with no test at all may be meant to go on until its input ends.
    if (question == LOOP_IF_ENDLESS && (!is_mistake || loop.tests.count == 0)) {
        cause->notes.count = count;
        is_mistake = false;
    }
    loop_free(&loop);
    return is_mistake;
}

bool note_loop_around(Cause *cause, const Event *event, LoopQuestion question) {
    enum { TURNS = 16 };
    const Trail *trail = &cause->trail;
    const Event *first = event;
    for (int i = 0; i < TURNS; i++) {
        const Event *earlier = earlier_run(trail, first);
        if (!earlier || earlier < trail->events.items + trail->first_unbroken) {
            break;
        }
        first = earlier;
    }
    return note_loop(cause, first, question);
}
