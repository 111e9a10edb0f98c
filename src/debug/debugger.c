// The debugger as a whole: attaching it to a process, and reading and changing that process.

#include "debug/debugger.h"

#include <stdlib.h>

Debugger *debugger_new(void) {
    Debugger *debugger = allocate(sizeof *debugger);
    debugger->past.retrace = debugger_retrace;
    debugger->inserted.debugger = debugger;
    return debugger;
}

static bool before_write(void *context, uint32_t address, uint32_t size) {
    Debugger *debugger = context;
    history_note_write(&debugger->history, address);
    baseline_note_write(&debugger->baseline, debugger->machine->memory, address);
    return !inserted_note_write(&debugger->inserted, address, size);
}

static Gap gap_around(void *context, uint32_t address) {
    return inserted_gap_around(&((Debugger *)context)->inserted, address);
}

static void stop_for_finding(void *context, const Diagnostic *finding) {
    (void)finding;
    ((Machine *)context)->stop_requested = true;
}

static bool has_lines(const Object *image) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section_is_code(section) && !section->is_built_in && section->lines.count) {
            return true;
        }
    }
    return false;
}

static void keep_chart_history(Timing *timing) {
    timing_keep_history(timing, MOST_CHARTED + 2 * CHART_MARGIN, UINT64_MAX);
}

DebugTarget debug_target_of(Session *session, Sources *sources) {
    return (DebugTarget){&session->process, sources, session->timing, session->checker,
                         .findings = session->checker ? &session->findings : NULL};
}

void debugger_attach(Debugger *debugger, DebugTarget target) {
    debugger->target = target;
    debugger->machine = target.process->machine;
    memory_set_guard(debugger->machine->memory, (WriteGuard){before_write, debugger, gap_around});
    debugger->machine->follows_every_return = true;
    debugger->machine->breakpoint_filter = (BreakpointFilter){motion_may_pass_breakpoint, debugger};
    debugger->has_lines = has_lines(target.process->image);
    debugger->stop = (StopEvent){.reason = REASON_BEGINNING};
    if (target.timing) {
        keep_chart_history(target.timing);
    }
    if (target.checker && !target.passes_findings) {
        checker_listen(target.checker, (FindingListener){stop_for_finding, debugger->machine});
    }
    debugger->earlier_past = target.process->past;
    target.process->past = &debugger->past;
    history_open(&debugger->history, target);
    baseline_reset(&debugger->baseline, debugger->machine);
    breakpoints_find_again(debugger);
}

void debugger_retime(Debugger *debugger, Timing *timing, bool sets_clock) {
    debugger_interrupt(debugger);
    // An instruction that faults does not count as run, so going one further meets the fault again.
    uint64_t goal = history_now(&debugger->history) + process_has_ended(debugger->target.process);
    if (debugger->target.timing) {
        timing_detach(debugger->target.timing, debugger->machine);
    }
    keep_chart_history(timing);
    if (sets_clock) {
        timing_attach(timing, debugger->machine);
    } else {
        timing_observe(timing, debugger->machine);
    }
    debugger->target.timing = timing;
    call_logs_free(&debugger->call_logs);
    history_retime(&debugger->history, timing);
    debugger->motion = (Motion){MOTION_GOTO, .count = goal};
    debugger->stop = (StopEvent){0};
}

void debugger_detach(Debugger *debugger) {
    if (debugger->machine) {
        remove_inserted(debugger);
        call_logs_free(&debugger->call_logs);
        history_close(&debugger->history);
        debugger->target.process->past = debugger->earlier_past;
        memory_set_guard(debugger->machine->memory, (WriteGuard){0});
        debugger->machine->follows_every_return = false;
        debugger->machine->breakpoint_filter = (BreakpointFilter){0};
        debugger->machine = NULL;
    }
}

void debugger_free(Debugger *debugger) {
    debugger_detach(debugger);
    breakpoints_free(debugger);
    baseline_free(&debugger->baseline);
    array_free(&debugger->saved_registers);
    array_free(&debugger->goals);
    buffer_free(&debugger->problem);
    buffer_free(&debugger->set_note);
    free(debugger);
}

const DebugTarget *debugger_target(const Debugger *debugger) {
    return &debugger->target;
}

Timeline debugger_timeline(const Debugger *debugger) {
    const History *history = &debugger->history;
    return (Timeline){.now = history_now(history),
                      .furthest = history->furthest,
                      .output_now = history->recording.now.output,
                      .output_furthest = history->recording.output_shown,
                      .checkpoints = history->checkpoints.count,
                      .bytes = history_size(history) + record_size(&history->recording.record) +
                               history->recording.files.saved.length +
                               history->recording.files.events.count * sizeof(FileEvent)};
}

const char *debugger_problem(Debugger *debugger, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    debugger->problem.length = 0;
    buffer_vformat(&debugger->problem, format, arguments);
    va_end(arguments);
    return buffer_text(&debugger->problem);
}

void debugger_format_trouble(Buffer *out, Debugger *debugger, const StopEvent *stop, bool colour) {
    const Process *process = debugger->target.process;
    for (size_t i = stop->new_findings; i > 0; i--) {
        const Diagnostics *findings = debugger->target.findings;
        diagnostic_format(out, &findings->list.items[findings->list.count - i],
                          debugger->target.sources, colour);
    }
    Diagnostics diagnostics = {0};
    if (stop->reason == REASON_ENDED) {
        if (process->state.status != PROCESS_EXITED) {
            process_explain(process, &diagnostics);
        }
        process_report_further_notes(process, debugger->target.findings, &diagnostics);
    } else if (stop->reason == REASON_INTERRUPTED) {
        process_report_loop(process, false, &diagnostics);
    }
    diagnostics_format(out, &diagnostics, debugger->target.sources, colour);
    diagnostics_free(&diagnostics);
}

// ---- Reading and changing ----

// Gives the expression's value, or else its place.
static const char *work_out(Debugger *debugger, const char *text, TypedValue *value, Place *place) {
    Expression expression = {0};
    Buffer *problem = &debugger->problem;
    problem->length = 0;
    bool worked = expression_parse(&expression, text, debugger_scope(debugger), problem) &&
                  (value ? expression_evaluate(&expression, debugger->machine, value, problem)
                         : expression_place(&expression, debugger->machine, place, problem));
    expression_free(&expression);
    return worked ? NULL : buffer_text(problem);
}

const char *debugger_evaluate(Debugger *debugger, const char *expression, TypedValue *value) {
    return work_out(debugger, expression, value, NULL);
}

const char *debugger_find_place(Debugger *debugger, const char *expression, Place *place) {
    if (place_named(slice_of(expression), place) && place_is_vector(*place)) {
        return NULL;
    }
    return work_out(debugger, expression, NULL, place);
}

const char *debugger_read(Debugger *debugger, Place place, TypedValue *value) {
    if (place_read(debugger->machine, place, value)) {
        return NULL;
    }
    if (memory_permissions(debugger->machine->memory, place.number) & IS_DEVICE) {
        return debugger_problem(debugger, DEVICE_PROBLEM, place.number);
    }
    return debugger_problem(debugger, "there is no memory at 0x%08x", place.number);
}

const char *debugger_set(Debugger *debugger, Place place, TypedValue value) {
    const char *problem = debugger_read(debugger, place, &(TypedValue){0});
    if (problem) {
        return problem;
    }
    if (place.kind == PLACE_REGISTER && place.number == REGISTER_ZERO) {
        return "$zero is always 0";
    }
    if (place_is_vector(place)) {
        return debugger_problem(debugger, "set one lane at a time, as in %s.h[0]",
                                place_name(place));
    }
    const SystemState *state = &debugger->target.process->state;
    if (state->status == PROCESS_EXITED && state->ending == ENDING_EXIT) {
        return "the program has exited; go back first";
    }
    bool is_condition = place.kind == PLACE_REGISTER && place.number - REGISTER_FCC0 < 8;
    if (is_condition) {
        value = (TypedValue){TYPE_INT, value.bits != 0};
    }
    value = value_convert(value, place.type);
    debugger_interrupt(debugger);
    call_logs_forget_after(&debugger->call_logs, history_now(&debugger->history));
    debugger->set_note.length = 0;
    history_edit(&debugger->history, place, value, &debugger->set_note);
    return NULL;
}

const char *debugger_set_note(Debugger *debugger) {
    return debugger->set_note.length ? buffer_text(&debugger->set_note) : NULL;
}
