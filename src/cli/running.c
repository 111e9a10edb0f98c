// One run of a program from the command line: load it, run it, and say how it ended.

#include "cli/running.h"
#include "hilo/linux.h"

#include <signal.h>
#include <stdlib.h>

enum { STATUS_SIGNAL = 128 }; // A shell adds the number of the signal that ended a command.

void run_init(Run *run) {
    *run = (Run){.program.settings = default_settings(), .host.input = HANDLE_INPUT};
    run->host.confinement = &run->program.confinement;
    run->world = real_host(&run->host);
}

void add_run_options(CommandLine *line, Run *run) {
    add_option(line, "timeout", "SECONDS", "Stop after that long", .seconds = &run->timeout);
    add_engine_option(line, &run->engine);
    add_option(line, "trace", "FILE", "Show each instruction and what it wrote",
               .given = &run->wants_trace, .text = &run->trace_path, .output = OUTPUT_GROWING,
               .value_is_optional = true);
    add_option(line, "trace-format", "full|writes",
               "Trace a line for each instruction, or for each write", .given = &run->wants_trace,
               .choice = &run->trace_format);
    add_option(line, "report", "FILE", "Write how the run ended, as JSON",
               .text = &run->report_path, .output = OUTPUT_RESULTS);
    add_option(line, "screenshot", "FILE", "Save the bitmap display at the end, as a PNG",
               .text = &run->screenshot_path, .output = OUTPUT_RESULTS);
}

bool run_build(Run *run) {
    Diagnostics diagnostics = {0};
    bool built = build_program(&run->program, &diagnostics);
    diagnostics_free(&run->ending);
    if (!built) {
        diagnostics_append(&run->ending, &diagnostics);
    }
    show_diagnostics(&diagnostics, &run->program.sources);
    if (!claims_still_hold()) {
        exit(STATUS_FAILED);
    }
    return built;
}

// A message must not begin in the middle of the program's last line.
static void leave_programs_line(Run *run) {
    if (run->host.line_is_open && is_terminal(HANDLE_OUTPUT)) {
        fputc('\n', stderr);
        run->host.line_is_open = false;
    }
}

static void show_finding(void *context, const Diagnostic *finding) {
    Run *run = context;
    console_flush(&run->session.process);
    leave_programs_line(run);
    Buffer text = {0};
    diagnostic_format(&text, finding, &run->program.sources, wants_colour(stderr));
    show_message(&text);
}

static void connect_session(Run *run) {
    Session *session = &run->session;
    run->host.machine = session->machine;
    if (session->checker) {
        checker_listen(session->checker, (FindingListener){show_finding, run});
    }
}

bool run_load(Run *run) {
    Session *session = &run->session;
    if (!session->machine) {
        session_open(session, run->engine);
    }
    run->host.machine = session->machine; // Loading may ask things of the host.
    session_load(session, run->program.image, &run->program.settings, run->world);
    real_host_prepare(&run->host, &session->process);
    connect_session(run);
    if (run->report_path) {
        machine_count_mix(session->machine);
    }
    run->tracer = run->wants_trace ? tracer_start(run, run->trace_path) : NULL;
    return run->tracer || !run->wants_trace;
}

static bool is_interrupted(void) {
    return pending_interruption() != INTERRUPTION_NONE;
}

bool run_lower_stack(Run *run) {
    Session *session = &run->session;
    bool is_lowered = session_lower_stack(session, &run->program.settings, is_interrupted);
    if (is_lowered) {
        connect_session(run);
        tracer_follow_session(run->tracer);
    }
    if (is_lowered && session->checker) {
        checker_report_top_of_stack(session->checker);
    }
    return is_lowered;
}

ProcessStatus run_to_stop(Run *run) {
    enum { BUDGET = 1 << 22 }; // A few milliseconds: how late output may show, or Ctrl-C be seen.
    catch_interruptions(run->timeout);
    const Settings *settings = &run->program.settings;
    run->host.display = settings->has_bitmap ? display_open(&settings->bitmap) : NULL;
    ProcessStatus status = PROCESS_RUNNING;
    while ((status == PROCESS_RUNNING || status == PROCESS_NEEDS_INPUT) &&
           !pending_interruption() && !run->host.output_failed) {
        display_keep_up(run->host.display, run->session.machine);
        status = session_run(&run->session, BUDGET);
        if (status == PROCESS_FAULTED && run->may_lower_stack && run_lower_stack(run)) {
            status = PROCESS_RUNNING;
        }
        if (pending_interruption() == INTERRUPTION_CONTROL_C &&
            !process_has_ended(&run->session.process) &&
            linux_take_interrupt(&run->session.process)) {
            clear_interruption();
            run->session.machine->stop_requested = false;
            status = PROCESS_RUNNING;
        }
    }
    run->interruption =
        process_has_ended(&run->session.process) ? INTERRUPTION_NONE : pending_interruption();
    clear_interruption();
    display_close(run->host.display, run->session.machine, run->host.line_is_open);
    run->host.line_is_open &= !run->host.display;
    run->host.display = NULL;
    restore_terminal();
    return status;
}

// Returns the exit status that the interruption gives.
static int explain_interruption(Run *run) {
    const Process *process = &run->session.process;
    const char *waiting =
        process->state.status == PROCESS_NEEDS_INPUT ? ", while it was waiting for input" : "";
    switch (run->interruption) {
    case INTERRUPTION_CONTROL_C:
        process_report(process, &run->ending, "interrupted", "the program was interrupted here%s",
                       waiting);
        return STATUS_SIGNAL + SIGINT;
    case INTERRUPTION_TERMINATION:
        process_report(process, &run->ending, "interrupted",
                       "the program was stopped here by a signal (%s)%s", terminating_signal_name(),
                       waiting);
        return STATUS_SIGNAL + terminating_signal();
    default:
        process_report(process, &run->ending, "time",
                       "the program reached its time limit of %g seconds%s", run->timeout, waiting);
        return STATUS_LIMIT;
    }
}

// Fills in `ending`, and returns the exit status.
static int explain_ending(Run *run) {
    if (run->host.output_failed) {
        return STATUS_FAILED;
    }
    int status = run->interruption ? explain_interruption(run) : session_status(&run->session);
    session_explain(&run->session, &run->ending);
    return status;
}

int run_finish(Run *run, json_t *extra) {
    bool written = tracer_finish(run->tracer) && (run->tracer || !run->wants_trace);
    run->tracer = NULL;
    int status = STATUS_FAILED;
    if (session_is_loaded(&run->session)) {
        status = explain_ending(run);
        Diagnostics shown = {0};
        diagnostics_append(&shown, &run->ending);
        if (run->session.findings.warning_count > MAX_DIAGNOSTICS) {
            report_warning(&shown, (Position){0}, "--check shows only the first %d findings",
                           MAX_DIAGNOSTICS);
        }
        if (shown.list.count) {
            leave_programs_line(run);
        }
        show_diagnostics(&shown, &run->program.sources);
        note_temporary_files(&run->host);
        written &= !run->screenshot_path || save_screenshot(run);
    }
    if (run->report_path) {
        json_t *report = describe_run(run, status);
        json_object_update(report, extra);
        written &= save_json(run->report_path, report);
    }
    json_decref(extra);
    return written ? status : STATUS_FAILED;
}

void run_free(Run *run) {
    tracer_finish(run->tracer);
    session_close(&run->session);
    real_host_free(&run->host);
    diagnostics_free(&run->ending);
    program_free(&run->program);
}
