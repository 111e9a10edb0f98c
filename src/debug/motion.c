// Starts motions, and carries out those that go forwards. Each runs the machine until a breakpoint
// or the budget stops it, and then asks whether that is where the user wanted to be.
//
// For `next` on line 5:
//
//     5   jal fib         runs one instruction at a time. The depth of calls rises, so a breakpoint
//                         is inserted at the return address, and fib runs at full speed
//     6   move $s0, $v0   the breakpoint is reached with the depth as it was, and a new line starts
//
// If line 5 is itself inside fib, deeper calls reach that breakpoint first, and are let go on.

#include "debug/debugger.h"

static bool goes_by_search(MotionKind kind) {
    return kind == MOTION_BACK || kind == MOTION_REVERSE_CONTINUE || kind == MOTION_WHO;
}

static bool is_moving(const Debugger *debugger) {
    return debugger->stop.reason == REASON_NONE || debugger->stop.reason == REASON_NEEDS_INPUT;
}

// ---- Calls ----

static uint32_t return_address_of(const Debugger *debugger) {
    return debugger->call.site + (debugger->machine->delay_slots ? 8 : 4);
}

static void await_return(Debugger *debugger) {
    debugger->awaits_return = find_present_call(debugger, &debugger->call);
    insert_breakpoint(debugger, return_address_of(debugger));
}

// A longjmp or an exception ends the call without coming to its return address.
static bool has_been_unwound(const Debugger *debugger) {
    const Processor *processor = &debugger->machine->processor;
    return processor->chain.unwound_at == processor->instructions &&
           processor->chain.depth <= debugger->call.depth;
}

// Deeper calls from the same place return there too. The stack pointer tells them apart when the
// procedure does not return by `jr $ra`.
static bool has_returned(const Debugger *debugger) {
    const Processor *processor = &debugger->machine->processor;
    return processor->pc == return_address_of(debugger) &&
           (processor->chain.depth <= debugger->call.depth ||
            processor->registers[REGISTER_SP] >= debugger->call.stack_pointer);
}

// ---- Arriving ----

static bool steps_over_calls(MotionKind kind) {
    return kind == MOTION_NEXT || kind == MOTION_NEXT_INSTRUCTION;
}

static bool step_is_done(Debugger *debugger) {
    MotionKind kind = debugger->motion.kind;
    if (steps_over_calls(kind) && !debugger->awaits_return &&
        call_depth(debugger->machine) > debugger->depth) {
        await_return(debugger);
    }
    if (debugger->awaits_return && !has_returned(debugger) && !has_been_unwound(debugger)) {
        return false;
    }
    debugger->awaits_return = false;
    debugger->depth = call_depth(debugger->machine);
    return kind == MOTION_NEXT_INSTRUCTION || line_tracker_sees_start(debugger);
}

static bool has_arrived(Debugger *debugger, uint64_t instructions_run) {
    Motion *motion = &debugger->motion;
    switch (motion->kind) {
    case MOTION_STEP:
    case MOTION_NEXT:
    case MOTION_NEXT_INSTRUCTION:
        return step_is_done(debugger) && --motion->count == 0;
    case MOTION_STEP_INSTRUCTION:
        motion->count -= instructions_run;
        return motion->count == 0;
    case MOTION_FINISH:
        debugger->stop.was_unwound = has_been_unwound(debugger);
        return debugger->stop.was_unwound || has_returned(debugger);
    case MOTION_UNTIL:
        return addresses_contain(&debugger->goals, debugger->machine->processor.pc);
    default:
        return false;
    }
}

bool motion_may_pass_breakpoint(void *context) {
    Debugger *debugger = context;
    uint32_t pc = debugger->machine->processor.pc;
    bool is_awaited = debugger->awaits_return && pc == return_address_of(debugger);
    bool is_goal = debugger->motion.kind == MOTION_UNTIL && addresses_contain(&debugger->goals, pc);
    return !is_awaited && !is_goal && !breakpoint_may_be_hit(debugger);
}

// How many instructions can run before has_arrived must be asked.
static uint64_t stride(const Debugger *debugger, uint64_t budget) {
    const Motion *motion = &debugger->motion;
    if (motion->kind == MOTION_STEP_INSTRUCTION) {
        return least(motion->count, budget);
    }
    bool is_step = motion->kind == MOTION_STEP || steps_over_calls(motion->kind);
    return is_step && !debugger->awaits_return ? 1 : budget;
}

// ---- Moving ----

static StopReason reason_if_stuck(const Debugger *debugger) {
    const Process *process = debugger->target.process;
    if (process_has_ended(process)) {
        return REASON_ENDED;
    }
    return process->state.status == PROCESS_NEEDS_INPUT ? REASON_NEEDS_INPUT : REASON_NONE;
}

// The bare interpreter does not say which instruction it has just run, but the past does.
static void find_writer(Debugger *debugger, Writer *writer) {
    remove_inserted(debugger);
    history_seek(&debugger->history, writer->time);
    writer->address = debugger->machine->processor.pc;
    history_run(&debugger->history, 1);
}

// Of those that stop the program.
static size_t count_findings(const Debugger *debugger) {
    const DebugTarget *target = &debugger->target;
    if (!target->findings) {
        return 0;
    }
    return target->passes_findings ? checker_endless_loops(target->checker)
                                   : target->findings->list.count;
}

static void judge_stop(Debugger *debugger, uint64_t instructions_run) {
    StopEvent *stop = &debugger->stop;
    stop->reason = reason_if_stuck(debugger);
    if (stop->reason != REASON_NONE || instructions_run == 0) {
        return;
    }
    if (watchpoint_is_hit(debugger, stop)) {
        find_writer(debugger, &stop->writer);
    } else if (!breakpoint_is_hit(debugger, stop) && has_arrived(debugger, instructions_run)) {
        stop->reason = REASON_ARRIVED;
    }
}

static void go_forwards(Debugger *debugger, uint64_t budget) {
    StopEvent *stop = &debugger->stop;
    while (budget && stop->reason == REASON_NONE) {
        uint64_t start = history_now(&debugger->history);
        size_t findings = count_findings(debugger);
        ProcessStatus status = resume(debugger, stride(debugger, budget));
        uint64_t instructions_run = history_now(&debugger->history) - start;
        spend(&budget, instructions_run);
        judge_stop(debugger, instructions_run);
        stop->new_findings = count_findings(debugger) - findings;
        if (stop->new_findings && (is_moving(debugger) || stop->reason == REASON_ARRIVED)) {
            stop->reason = REASON_FINDING;
        }
        if (status == PROCESS_PAUSED) {
            return; // The Host may have asked for this, to let the front end have a turn.
        }
    }
}

static void go_to_time(Debugger *debugger, uint64_t budget) {
    if (history_approach(&debugger->history, debugger->motion.count, budget)) {
        StopReason reason = reason_if_stuck(debugger);
        bool is_short = history_now(&debugger->history) > debugger->motion.count;
        debugger->stop.reason = reason != REASON_NONE ? reason
                                : is_short            ? REASON_BEGINNING
                                                      : REASON_ARRIVED;
    }
}

static const StopEvent *conclude(Debugger *debugger) {
    if (!is_moving(debugger)) {
        remove_inserted(debugger);
        BreakpointEntry *entry = find_entry(debugger, debugger->stop.breakpoint);
        if (entry) {
            entry->breakpoint.hits++;
        }
    }
    return &debugger->stop;
}

const StopEvent *debugger_advance(Debugger *debugger, uint64_t budget) {
    if (!is_moving(debugger)) {
        return &debugger->stop;
    }
    debugger->stop.reason = REASON_NONE;
    if (goes_by_search(debugger->motion.kind)) {
        search_advance(debugger, budget);
    } else if (debugger->motion.kind == MOTION_GOTO) {
        go_to_time(debugger, budget);
    } else {
        go_forwards(debugger, budget);
    }
    return conclude(debugger);
}

const StopEvent *debugger_interrupt(Debugger *debugger) {
    if (!is_moving(debugger)) {
        return &debugger->stop;
    }
    if (goes_by_search(debugger->motion.kind)) {
        search_interrupt(debugger);
    }
    debugger->stop = (StopEvent){.reason = REASON_INTERRUPTED};
    return conclude(debugger);
}

// ---- Starting ----

static const char *check_motion(Debugger *debugger, Motion motion) {
    if (motion.kind == MOTION_UNTIL) {
        return find_addresses(debugger, motion.location, &debugger->goals);
    }
    if (motion.kind == MOTION_FINISH && call_depth(debugger->machine) == 0) {
        return "the program is not in a call that it could finish";
    }
    if (motion.kind == MOTION_WHO && motion.place.kind != PLACE_REGISTER &&
        motion.place.kind != PLACE_MEMORY) {
        return "'who' takes an ordinary register, or memory";
    }
    if (motion.kind == MOTION_WHO) {
        return debugger_read(debugger, motion.place, &(TypedValue){0});
    }
    return NULL;
}

static void start_forwards(Debugger *debugger) {
    const Motion *motion = &debugger->motion;
    debugger->depth = call_depth(debugger->machine);
    debugger->awaits_return = false;
    line_tracker_start(debugger);
    breakpoints_insert(debugger);
    if (motion->kind == MOTION_FINISH) {
        await_return(debugger);
    } else if (motion->kind == MOTION_UNTIL) {
        insert_breakpoints(debugger, &debugger->goals);
    } else if (motion->kind == MOTION_RUN) {
        breakpoint_is_hit(debugger, &debugger->stop);
    }
}

void debugger_renew_breakpoints(Debugger *debugger) {
    if (!is_moving(debugger)) {
        return;
    }
    remove_inserted(debugger);
    breakpoints_insert(debugger);
    if (debugger->awaits_return) {
        insert_breakpoint(debugger, return_address_of(debugger));
    }
    if (debugger->motion.kind == MOTION_UNTIL) {
        insert_breakpoints(debugger, &debugger->goals);
    }
}

const char *debugger_start(Debugger *debugger, Motion motion) {
    debugger_interrupt(debugger);
    const char *problem = check_motion(debugger, motion);
    if (problem) {
        return problem;
    }
    uint64_t now = history_now(&debugger->history);
    debugger->stop = (StopEvent){0};
    motion.count += motion.count == 0 && motion.kind != MOTION_GOTO;
    if (motion.kind == MOTION_BACK_INSTRUCTION) {
        if (now == history_beginning(&debugger->history)) {
            debugger->stop.reason = REASON_BEGINNING;
        }
        motion = (Motion){MOTION_GOTO, .count = now - least(motion.count, now)};
    }
    debugger->motion = motion;
    if (motion.kind != MOTION_WHO) {
        baseline_reset(&debugger->baseline, debugger->machine);
    }
    if (goes_by_search(motion.kind)) {
        search_start(debugger);
    } else if (motion.kind != MOTION_GOTO) {
        start_forwards(debugger);
    }
    conclude(debugger);
    return NULL;
}
