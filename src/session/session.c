// Builds, loads and runs a program with its observers, for every front end.

#include "hilo/session.h"
#include "hilo/translate.h"
#include "session/board_settings.h"
#include "session/past.h"

// ---- Building ----

static bool open_all(Sources *sources, const Names *paths, SourceList *list,
                     Diagnostics *diagnostics) {
    bool are_open = true;
    for (size_t i = 0; paths && i < paths->count; i++) {
        Source *source = sources_open_named(sources, paths->items[i], diagnostics);
        are_open &= source != NULL;
        array_push(list, source);
    }
    return are_open;
}

Object *session_build(const Settings *settings, const Names *files, const Names *handlers,
                      Sources *sources, Diagnostics *diagnostics) {
    SourceList opened = {0};
    Settings suited = *settings;
    if (!settings_open_board(&suited, "", sources, diagnostics)) {
        return NULL;
    }
    BuildOptions options = suited.build;
    bool are_open = open_all(sources, handlers, &options.handlers, diagnostics);
    are_open &= open_all(sources, files, &opened, diagnostics);
    Object *image = NULL;
    if (are_open) {
        drop_included_files(&opened, sources, &options.assembly);
        image = program_build(&opened, sources, &options, diagnostics);
    }
    if (image && !check_interrupt_labels(settings, image, diagnostics)) {
        object_free(image);
        image = NULL;
    }
    array_free(&opened);
    array_free(&options.handlers);
    return image;
}

// ---- Loading ----

void session_open(Session *session, EngineChoice engine) {
    *session = (Session){
        .machine = machine_new(), .engine = engine, .latest_outline = latest_outline_new()};
    if (engine != ENGINE_INTERPRETER) {
        translator_attach(session->machine, engine == ENGINE_TRANSLATOR);
    }
}

void session_load(Session *session, const Object *image, const Settings *settings, Host host) {
    session_unload(session);
    LoadOptions load = settings->load;
    load.host = host;
    process_load(&session->process, session->machine, image, &load);
    session->past = session_past_new(session, stack_may_be_lowered(&session->process, settings));
    if (settings->is_checked) {
        CheckOptions check = settings->check;
        check.latest_outline = session->latest_outline;
        session->checker = checker_new(&session->process, check, &session->findings);
    }
    if (settings->is_timed) {
        session->timing = timing_new(&settings->timing);
        timing_attach(session->timing, session->machine);
    }
}

void session_unload(Session *session) {
    checker_free(session->checker);
    if (session->timing) {
        timing_detach(session->timing, session->machine);
        timing_free(session->timing);
    }
    if (session_is_loaded(session)) {
        process_free(&session->process);
    }
    diagnostics_free(&session->findings);
    session_past_free(session->past);
    *session = (Session){.machine = session->machine,
                         .engine = session->engine,
                         .latest_outline = session->latest_outline};
}

void session_close(Session *session) {
    session_unload(session);
    if (session->machine) {
        machine_free(session->machine);
    }
    latest_outline_free(session->latest_outline);
    session->machine = NULL;
    session->latest_outline = NULL;
}

// ---- Running ----

ProcessStatus session_run(Session *session, uint64_t budget) {
    bool had_ended = process_has_ended(&session->process);
    ProcessStatus status = session_past_run(session->past, budget);
    if (session->checker && status == PROCESS_FAULTED && !had_ended) {
        checker_examine_fault(session->checker);
    }
    if (session->checker && status == PROCESS_PAUSED && checker_endless_loops(session->checker)) {
        SystemState *state = &session->process.state;
        state->ending = ENDING_FINDING;
        state->exit_status = STATUS_FAULT;
        status = state->status = PROCESS_FAULTED;
    }
    return status;
}

void session_run_constructors(Session *session) {
    Process *process = &session->process;
    const Symbol *wrapper = object_find_symbol(process->image, slice_of(CALL_MAIN_LABEL));
    if (!wrapper || !image_is_built_in(process->image, wrapper->value) ||
        process_has_ended(process)) {
        return;
    }
    Processor *processor = &session->machine->processor;
    const Processor before = *processor;
    machine_jump(session->machine, wrapper->value);
    if (session_run(session, NO_LIMIT) == PROCESS_EXITED &&
        process->state.ending == ENDING_END_OF_TEXT) {
        process->state.status = PROCESS_RUNNING;
        memcpy(processor->registers, before.registers, sizeof before.registers);
        processor->chain.depth = before.chain.depth;
        machine_jump(session->machine, before.pc);
    }
}

void session_explain(const Session *session, Diagnostics *diagnostics) {
    ProcessStatus status = session->process.state.status;
    if (session->lowered_at) {
        note_lowered_stack(session, diagnostics);
    }
    if (status == PROCESS_FAULTED || status == PROCESS_LIMITED) {
        process_explain(&session->process, diagnostics);
    }
    process_report_further_notes(&session->process, &session->findings, diagnostics);
}

int session_status(const Session *session) {
    const SystemState *state = &session->process.state;
    bool is_flawed = session->findings.warning_count > 0 && state->status != PROCESS_LIMITED;
    return is_flawed ? STATUS_FAULT : state->exit_status;
}
