// Moves the program, and tells the editor why it has stopped.

#include "cli/dap/adapter_parts.h"

// ---- Stopping ----

// The editor then closes the session.
static void send_exit(Adapter *adapter, int status) {
    adapter->phase = PHASE_STOPPED;
    finish_output(adapter);
    send_event(adapter, "exited", json_pack("{s:i}", "exitCode", status));
    send_event(adapter, "terminated", NULL);
}

static bool has_failed(const Adapter *adapter) {
    return adapter_process(adapter)->state.status > PROCESS_EXITED;
}

// The fault, limit or findings that stopped the program, if any did.
static Diagnostics find_trouble(const Adapter *adapter, const Diagnostic **first) {
    const Diagnostics *findings = &adapter->debuggee->run.session.findings;
    Diagnostics ending = {0};
    *first = NULL;
    if (adapter->stop.reason == REASON_ENDED && has_failed(adapter)) {
        process_explain(adapter_process(adapter), &ending);
        *first = ending.list.items;
    } else if (adapter->stop.new_findings) {
        *first = &findings->list.items[findings->list.count - adapter->stop.new_findings];
    }
    return ending;
}

static void describe_breakpoint_stop(Adapter *adapter, json_t *body) {
    static const char *const REASONS[] = {[ON_LINE] = "breakpoint",
                                          [ON_FUNCTION] = "function breakpoint",
                                          [ON_INSTRUCTION] = "instruction breakpoint",
                                          [ON_DATA] = "data breakpoint"};
    const StopEvent *stop = &adapter->stop;
    const EditorBreakpoint *breakpoint = find_breakpoint(adapter, stop->breakpoint);
    put_text(body, "reason", breakpoint ? REASONS[breakpoint->kind] : "breakpoint");
    if (breakpoint) {
        json_array_append_new(put_list(body, "hitBreakpointIds"), json_integer(breakpoint->id));
    }
    if (stop->problem) {
        buffer_format(&adapter->notes, "The breakpoint's condition cannot be worked out: %s\n",
                      stop->problem);
    }
    if (stop->reason == REASON_WATCHPOINT) {
        shell_show_watchpoint(adapter->debuggee->shell, stop, &adapter->notes);
    }
}

static void describe_stop(Adapter *adapter, json_t *body) {
    switch (adapter->stop.reason) {
    case REASON_BREAKPOINT:
    case REASON_WATCHPOINT:
        describe_breakpoint_stop(adapter, body);
        break;
    case REASON_BEGINNING:
        put_text(body, "reason", "entry");
        put_text(body, "description", "At the beginning");
        break;
    case REASON_INTERRUPTED:
        put_text(body, "reason", "pause");
        break;
    case REASON_ENDED:
        put_text(body, "reason", "exit");
        put_text(body, "description",
                 arena_format(&adapter->arena, "Exited with status %d",
                              adapter_process(adapter)->state.exit_status));
        break;
    default:
        put_text(body, "reason", adapter->is_opening ? "entry" : "step");
    }
}

static void take_stop(Adapter *adapter, const StopEvent *stop) {
    adapter->phase = PHASE_STOPPED;
    adapter->stop = *stop;
    debugger_format_trouble(&adapter->notes, adapter->debugger, stop, false);
    if (stop->reason == REASON_ENDED && !has_failed(adapter) && !adapter->stops_at_exit) {
        send_exit(adapter, session_status(&adapter->debuggee->run.session));
        return;
    }
    json_t *body = json_pack("{s:i, s:b}", "threadId", THREAD_ID, "allThreadsStopped", true);
    const Diagnostic *trouble = NULL;
    describe_stop(adapter, body);
    Diagnostics ending = find_trouble(adapter, &trouble);
    if (trouble) {
        put_text(body, "reason", "exception");
        put_text(body, "description", adapter->stop.reason == REASON_ENDED ? "Failed" : "Finding");
        put_text(body, "text", trouble->message);
    }
    diagnostics_free(&ending);
    adapter->is_opening = false;
    send_event(adapter, "stopped", body);
}

const char *describe_exception(Adapter *adapter, json_t *arguments UNUSED, json_t *body) {
    const Diagnostic *trouble = NULL;
    Diagnostics ending = find_trouble(adapter, &trouble);
    if (trouble) {
        Buffer explanation = {0};
        debugger_format_trouble(&explanation, adapter->debugger, &adapter->stop, false);
        json_t *details = json_object();
        put_text(details, "message", trouble->message);
        put_buffer(details, "stackTrace", &explanation);
        json_object_set_new(body, "details", details);
        put_text(body, "exceptionId", trouble->kind ? trouble->kind : "fault");
        put_text(body, "description", trouble->message);
        put_text(body, "breakMode", "always");
    }
    diagnostics_free(&ending);
    return trouble ? NULL : "no fault or finding has stopped the program";
}

// ---- Moving ----

static void run_freely(Adapter *adapter, uint64_t budget) {
    Run *run = &adapter->debuggee->run;
    session_run(&run->session, budget);
    if (process_has_ended(&run->session.process) && !run_lower_stack(run)) {
        send_exit(adapter, run_finish(run, NULL));
    }
}

void advance_program(Adapter *adapter, uint64_t budget) {
    Console *console = &adapter->debuggee->console;
    console->wake_time = 0;
    if (adapter->question) {
        Buffer answer = {0};
        if (shell_advance(adapter->debuggee->shell, budget, &answer) == SHELL_READY) {
            answer_question(adapter, &answer);
        }
    } else if (!adapter->debugger) {
        run_freely(adapter, budget);
    } else {
        const StopEvent *stop = debugger_advance(adapter->debugger, budget);
        // A step over a sleep is not done until the sleep is. The engine then gives this stop
        // again.
        if (stop->reason > REASON_NEEDS_INPUT && !console->wake_time) {
            take_stop(adapter, stop);
        }
    }
}

void interrupt_program(Adapter *adapter) {
    adapter->debuggee->console.is_waiting = false;
    adapter->debuggee->console.wake_time = 0;
    if (adapter->question) {
        Buffer answer = {0};
        shell_interrupt(adapter->debuggee->shell, &answer);
        answer_question(adapter, &answer);
    } else {
        take_stop(adapter, debugger_interrupt(adapter->debugger));
    }
}

const char *start_moving(Adapter *adapter, MotionKind kind) {
    Phase before = adapter->phase;
    bool goes_back =
        kind == MOTION_BACK || kind == MOTION_BACK_INSTRUCTION || kind == MOTION_REVERSE_CONTINUE;
    adapter->phase = goes_back ? PHASE_SEARCHING : PHASE_RUNNING;
    const char *problem = debugger_start(adapter->debugger, (Motion){kind, .location = "main"});
    if (problem) {
        adapter->phase = before;
    }
    return problem;
}

void begin_if_ready(Adapter *adapter) {
    if (!adapter->debuggee || !adapter->is_configured || adapter->phase != PHASE_CONFIGURING) {
        return;
    }
    adapter->is_opening = flag_in(adapter->debuggee->arguments, "stopOnEntry");
    if (!adapter->debugger) {
        adapter->phase = PHASE_RUNNING;
    } else if (!adapter->is_opening) {
        start_moving(adapter, MOTION_RUN);
    } else if (!opens_before_main(adapter->debugger) || start_moving(adapter, MOTION_UNTIL)) {
        take_stop(adapter, &(StopEvent){.reason = REASON_ARRIVED});
    }
}

// ---- Requests ----

const char *finish_configuration(Adapter *adapter, json_t *arguments UNUSED, json_t *body UNUSED) {
    adapter->is_configured = true;
    begin_if_ready(adapter);
    return NULL;
}

const char *continue_program(Adapter *adapter, json_t *arguments UNUSED, json_t *body) {
    put_flag(body, "allThreadsContinued", true);
    if (process_has_ended(adapter_process(adapter))) {
        send_exit(adapter, session_status(&adapter->debuggee->run.session));
        return NULL;
    }
    return start_moving(adapter, MOTION_CONTINUE);
}

static const char *step(Adapter *adapter, const json_t *arguments, MotionKind by_line,
                        MotionKind by_instruction) {
    const char *granularity = text_in(arguments, "granularity");
    bool is_fine = granularity && strcmp(granularity, "instruction") == 0;
    return start_moving(adapter, is_fine ? by_instruction : by_line);
}

const char *step_over(Adapter *adapter, json_t *arguments, json_t *body UNUSED) {
    return step(adapter, arguments, MOTION_NEXT, MOTION_NEXT_INSTRUCTION);
}

const char *step_in(Adapter *adapter, json_t *arguments, json_t *body UNUSED) {
    return step(adapter, arguments, MOTION_STEP, MOTION_STEP_INSTRUCTION);
}

const char *step_back(Adapter *adapter, json_t *arguments, json_t *body UNUSED) {
    return step(adapter, arguments, MOTION_BACK, MOTION_BACK_INSTRUCTION);
}

const char *step_out(Adapter *adapter, json_t *arguments UNUSED, json_t *body UNUSED) {
    return start_moving(adapter, MOTION_FINISH);
}

const char *reverse_continue(Adapter *adapter, json_t *arguments UNUSED, json_t *body UNUSED) {
    return start_moving(adapter, MOTION_REVERSE_CONTINUE);
}

const char *pause_program(Adapter *adapter, json_t *arguments UNUSED, json_t *body UNUSED) {
    if (adapter->phase == PHASE_RUNNING) {
        interrupt_program(adapter);
    }
    return NULL;
}

const char *terminate_program(Adapter *adapter, json_t *arguments UNUSED, json_t *body UNUSED) {
    finish_output(adapter);
    debuggee_free(adapter->debuggee);
    adapter->debuggee = NULL;
    adapter->debugger = NULL;
    adapter->phase = PHASE_CONFIGURING;
    send_event(adapter, "terminated", NULL);
    return NULL;
}
