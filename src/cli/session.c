// One run of a program from the command line: load it, run it, and say how it ended.

#include "cli/session.h"
#include "hilo/translate.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { STATUS_SIGNAL = 128 }; // A shell adds the number of the signal that ended a command.

void session_init(Session *session) {
    *session =
        (Session){.load.limits = DEFAULT_LIMITS, .check = CHECK_USUAL, .host.input = STDIN_FILENO};
    session->program.options.link.layout = DEFAULT_LAYOUT;
    session->host.confinement = &session->program.assembly.confinement;
    session->load.host = real_host(&session->host);
}

void add_session_options(CommandLine *line, Session *session) {
    Limits *limits = &session->load.limits;
    add_program_options(line, &session->program);
    add_option(line, "writable-text", NULL, "Let the program change its own instructions",
               .given = &session->load.writable_text);
    add_option(line, "max-steps", "N", "Stop after N instructions", .number = &limits->steps);
    add_option(line, "max-memory", "SIZE", "Stop if it needs more memory (1G)",
               .size = &limits->memory);
    add_option(line, "max-output", "SIZE", "Stop if it writes more", .size = &limits->output);
    add_option(line, "timeout", "SECONDS", "Stop after that long", .seconds = &session->timeout);
    add_option(line, "engine", "auto|interpreter|translator",
               "What runs the instructions; the results are the same", .choice = &session->engine);
    add_option(line, "check", "overflow", "Find mistakes as it runs; also products that overflow",
               .given = &session->wants_check, .choice = &session->check,
               .value_is_optional = true);
    add_option(line, "trace", "FILE", "Show each instruction and what it wrote",
               .given = &session->wants_trace, .text = &session->trace_path,
               .output = OUTPUT_GROWING, .value_is_optional = true);
    add_option(line, "report", "FILE", "Write how the run ended, as JSON",
               .text = &session->report_path, .output = OUTPUT_RESULTS);
    add_option(line, "screenshot", "FILE", "Save the bitmap display at the end, as a PNG",
               .text = &session->screenshot_path, .output = OUTPUT_RESULTS);
    add_option(line, "bitmap", "WxH[:UNIT][@BASE]", "The display's settings (512x256:1@0x10010000)",
               .text = &session->bitmap_text);
}

void finish_session_options(const CommandLine *line, Session *session) {
    finish_program_options(line, &session->program);
    const AssemblyOptions *assembly = &session->program.options.assembly;
    session->load.dialect = assembly->has_dialect ? dialect_settings(assembly->dialect) : NULL;
    session->bitmap = DEFAULT_BITMAP;
    const char *problem =
        session->bitmap_text ? bitmap_parse(session->bitmap_text, &session->bitmap) : NULL;
    if (problem) {
        usage_error(line->command, "--bitmap %s: %s", session->bitmap_text, problem);
    }
    session->load.no_devices = session->bitmap.base == DEVICE_BASE;
    session->load.name = line->operands.items[0];
    for (size_t i = 0; i < line->program_arguments.count; i++) {
        array_push(&session->load.arguments, line->program_arguments.items[i]);
    }
}

bool session_build(Session *session) {
    Diagnostics diagnostics = {0};
    bool built = build_program(&session->program, &diagnostics);
    diagnostics_free(&session->ending);
    if (!built) {
        diagnostics_append(&session->ending, &diagnostics);
    }
    show_diagnostics(&diagnostics, &session->program.sources);
    if (!claims_still_hold()) {
        exit(STATUS_FAILED);
    }
    return built;
}

// A message must not begin in the middle of the program's last line.
static void leave_programs_line(Session *session) {
    if (session->host.line_is_open && isatty(STDOUT_FILENO)) {
        fputc('\n', stderr);
        session->host.line_is_open = false;
    }
}

static void show_finding(void *context, const Diagnostic *finding) {
    Session *session = context;
    console_flush(&session->process);
    leave_programs_line(session);
    Buffer text = {0};
    diagnostic_format(&text, finding, &session->program.sources, wants_colour(stderr));
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}

static bool unload(Session *session) {
    checker_free(session->checker);
    session->checker = NULL;
    bool traced = tracer_finish(session->tracer);
    session->tracer = NULL;
    if (session->process.machine) {
        process_free(&session->process);
    }
    session->process = (Process){0};
    return traced;
}

bool session_load(Session *session) {
    unload(session);
    diagnostics_free(&session->findings);
    if (!session->machine) {
        session->machine = machine_new();
        if (session->engine != ENGINE_INTERPRETER) {
            translator_attach(session->machine, session->engine == ENGINE_TRANSLATOR);
        }
    }
    session->host.machine = session->machine;
    process_load(&session->process, session->machine, session->program.image, &session->load);
    session->tracer = session->wants_trace ? tracer_start(session, session->trace_path) : NULL;
    if (session->wants_check) {
        CheckOptions options = {.overflow = session->check == CHECK_OVERFLOW};
        session->checker = checker_new(&session->process, options, &session->findings);
        checker_listen(session->checker, (FindingListener){show_finding, session});
    }
    return session->tracer || !session->wants_trace;
}

ProcessStatus session_run(Session *session) {
    enum { BUDGET = 1 << 22 }; // A few milliseconds: how late output may show, or Ctrl-C be seen.
    catch_interruptions(session->timeout);
    ProcessStatus status = PROCESS_RUNNING;
    while ((status == PROCESS_RUNNING || status == PROCESS_NEEDS_INPUT) &&
           !pending_interruption() && !session->host.output_failed) {
        status = process_run(&session->process, BUDGET);
    }
    if (session->checker) {
        checker_examine_fault(session->checker);
    }
    session->interruption =
        process_has_ended(&session->process) ? INTERRUPTION_NONE : pending_interruption();
    clear_interruption();
    restore_terminal();
    return status;
}

// Fills in `ending`, and returns the exit status.
static int explain_ending(Session *session) {
    const Process *process = &session->process;
    const char *waiting =
        process->state.status == PROCESS_NEEDS_INPUT ? ", while it was waiting for input" : "";
    if (session->host.output_failed) {
        return STATUS_FAILED;
    }
    if (session->interruption == INTERRUPTION_CONTROL_C) {
        process_report(process, &session->ending, "interrupted",
                       "the program was interrupted here%s", waiting);
        return STATUS_SIGNAL + SIGINT;
    }
    if (session->interruption == INTERRUPTION_TERMINATION) {
        process_report(process, &session->ending, "interrupted",
                       "the program was stopped here by a signal (%s)%s",
                       strsignal(terminating_signal()), waiting);
        return STATUS_SIGNAL + terminating_signal();
    }
    if (session->interruption == INTERRUPTION_TIMEOUT) {
        process_report(process, &session->ending, "time",
                       "the program reached its time limit of %g seconds%s", session->timeout,
                       waiting);
        return STATUS_LIMIT;
    }
    if (process->state.status == PROCESS_FAULTED || process->state.status == PROCESS_LIMITED) {
        process_explain(process, &session->ending);
        return process->state.exit_status;
    }
    return session->findings.list.count ? STATUS_FAULT : process->state.exit_status;
}

int session_finish(Session *session, json_t *extra) {
    bool written = tracer_finish(session->tracer) && (session->tracer || !session->wants_trace);
    session->tracer = NULL;
    int status = STATUS_FAILED;
    if (session->process.machine) {
        status = explain_ending(session);
        Diagnostics shown = {0};
        diagnostics_append(&shown, &session->ending);
        process_report_notes(&session->process, &shown);
        if (session->findings.warning_count > MAX_DIAGNOSTICS) {
            report_warning(&shown, (Position){0}, "--check shows only the first %d findings",
                           MAX_DIAGNOSTICS);
        }
        if (shown.list.count) {
            leave_programs_line(session);
        }
        show_diagnostics(&shown, &session->program.sources);
        written &= !session->screenshot_path || save_screenshot(session);
    }
    if (session->report_path) {
        json_t *report = describe_run(session, status);
        json_object_update(report, extra);
        written &= save_json(session->report_path, report);
    }
    json_decref(extra);
    return written ? status : STATUS_FAILED;
}

void session_free(Session *session) {
    unload(session);
    if (session->machine) {
        machine_free(session->machine);
    }
    diagnostics_free(&session->ending);
    diagnostics_free(&session->findings);
    array_free(&session->load.arguments);
    program_free(&session->program);
}
