// Moving the program forwards and backwards, and changing its values.

#include "web/bridge/workbench.h"

void progress_begin(Workbench *workbench, StopReason reason) {
    Progress *progress = &workbench->progress;
    *progress = (Progress){.stop.reason = reason};
    memcpy(progress->vectors_before, workbench->session.machine->processor.vectors,
           sizeof progress->vectors_before);
}

void progress_begin_round_trip(Workbench *workbench) {
    Progress *progress = &workbench->progress;
    progress->stop = (StopEvent){0};
    progress->is_seeking = true;
}

// ---- Breakpoints ----

EXPORT("clearBreakpoints") void page_clear_breakpoints(Workbench *workbench) {
    for (const Breakpoint *first; (first = debugger_breakpoint(workbench->debugger, 0));) {
        debugger_delete(workbench->debugger, first->number);
    }
}

// One on a line that can never be reached is refused, which does no harm.
EXPORT("addBreakpoint") void page_add_breakpoint(Workbench *workbench, const char *location) {
    debugger_break(workbench->debugger, location, NULL);
}

// ---- Moving ----

EXPORT("start") const char *page_start_motion(Workbench *workbench, MotionKind kind, double count) {
    Motion motion = {kind, .count = count};
    uint64_t furthest = debugger_timeline(workbench->debugger).furthest;
    if (kind == MOTION_GOTO && motion.count == furthest && workbench->has_reached_end) {
        motion.count++; // An instruction that faults does not count as run.
    }
    const char *problem = debugger_start(workbench->debugger, motion);
    progress_begin(workbench, problem ? REASON_INTERRUPTED : REASON_NONE);
    workbench->progress.is_seeking =
        kind == MOTION_GOTO || kind == MOTION_BACK || kind == MOTION_BACK_INSTRUCTION;
    return answer_problem(workbench, problem);
}

// Returns how many milliseconds to wait before going on, or -1 if the program has stopped.
EXPORT("advance") double page_advance(Workbench *workbench, double budget) {
    Progress *progress = &workbench->progress;
    workbench->sleep = 0;
    progress->stop = *debugger_advance(workbench->debugger, budget);
    if (progress->stop.reason == REASON_ENDED && !workbench->project->assignment.trial &&
        debugger_lower_stack(workbench->debugger, &workbench->session,
                             &workbench->project->settings)) {
        progress->stop.reason = REASON_NONE;
    }
    progress->is_at_breakpoint |= progress->stop.reason == REASON_BREAKPOINT;
    workbench->has_reached_end |= progress->stop.reason == REASON_ENDED;
    return progress->stop.reason == REASON_NONE ? workbench->sleep : -1;
}

EXPORT("interrupt") void page_interrupt(Workbench *workbench) {
    if (workbench->project) {
        Progress *progress = &workbench->progress;
        progress->is_at_breakpoint &= progress->stop.reason != REASON_NONE;
        progress->stop = *debugger_interrupt(workbench->debugger);
    }
}

// ---- Values ----

EXPORT("evaluate") const char *page_evaluate(Workbench *workbench, const char *expression) {
    TypedValue value = {0};
    const char *problem = debugger_evaluate(workbench->debugger, expression, &value);
    Buffer *json = begin_answer(workbench, '{');
    json_text(json, "problem", problem);
    json_number(json, "value", (uint32_t)value.bits);
    return end_answer(workbench);
}

static const char *assign(Debugger *debugger, const char *name, ValueType type,
                          const char *expression) {
    Place place = {0};
    TypedValue value = {0};
    const char *problem = debugger_find_place(debugger, name, &place);
    if (problem || (problem = debugger_evaluate(debugger, expression, &value))) {
        return problem;
    }
    // A fraction typed for a word means its bits as a float.
    bool is_fraction = value.type == TYPE_FLOAT || value.type == TYPE_DOUBLE;
    place.type = type;
    if (type == TYPE_INT && is_fraction) {
        place.type = TYPE_FLOAT;
    }
    return debugger_set(debugger, place, value);
}

EXPORT("assign")
const char *page_assign(Workbench *workbench, const char *name, ValueType type,
                        const char *expression) {
    const char *problem = assign(workbench->debugger, name, type, expression);
    if (problem) {
        return answer_problem(workbench, problem);
    }
    Timeline timeline = debugger_timeline(workbench->debugger);
    console_rewind(&workbench->console, timeline.now, timeline.output_now);
    workbench->has_reached_end = false;
    workbench->progress.stop = (StopEvent){.reason = REASON_INTERRUPTED};
    json_text(begin_answer(workbench, '{'), "note", debugger_set_note(workbench->debugger));
    return end_answer(workbench);
}

// Starts a motion that page_advance carries out. Then page_writer has the answer.
EXPORT("startWho") const char *page_start_who(Workbench *workbench, const char *name) {
    Motion motion = {.kind = MOTION_WHO};
    const char *problem = debugger_find_place(workbench->debugger, name, &motion.place);
    if (!problem && !(problem = debugger_start(workbench->debugger, motion))) {
        progress_begin_round_trip(workbench);
    }
    return answer_problem(workbench, problem);
}

EXPORT("writer") const char *page_writer(Workbench *workbench) {
    static const char *const KINDS[] = {
        [WRITER_NOBODY] = "nobody", [WRITER_INSTRUCTION] = "instruction", [WRITER_USER] = "user"};
    const Writer *writer = &workbench->progress.stop.writer;
    Buffer *json = begin_answer(workbench, '{');
    json_text(json, "by", KINDS[writer->kind]);
    json_number(json, "time", writer->time);
    describe_instruction(workbench, writer->address);
    return end_answer(workbench);
}
