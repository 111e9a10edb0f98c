// Gives a program a new history with a lower $sp, after it has stepped past the top of the stack.
// session/lower_stack.c says why. The recording stays, so the world sees nothing twice.

#include "debug/debugger.h"

static bool lower_run_agrees(const History *history, const Settings *settings) {
    Playback playback = {.record = &history->recording.record};
    Settings plain = *settings;
    plain.is_checked = plain.is_timed = false;
    Session trial;
    session_open(&trial, ENGINE_AUTO);
    session_load_lower(&trial, history->target.process, &plain, playback_host(&playback));
    bool agrees = session_catch_up(&trial, history->target.process->machine, NULL) &&
                  record_positions_agree(&playback.now, &history->recording.now);
    session_close(&trial);
    return agrees;
}

// The front end may have changed the timing model since the program was loaded.
static void load_lower(Debugger *debugger, Session *session, const Settings *settings, Host world) {
    const Timing *first_timing = debugger->history.checkpoints.items[0]->timing;
    Timing *timing = first_timing ? timing_copy(first_timing) : NULL;
    bool sets_clock = debugger->machine->is_timed;
    Settings untimed = *settings;
    untimed.is_timed = false;
    DebugTarget target = debugger->target;
    debugger_detach(debugger);
    session_load_lower(session, &session->process, &untimed, world);
    if (timing && sets_clock) {
        timing_attach(timing, session->machine);
    } else if (timing) {
        timing_observe(timing, session->machine);
    }
    target.timing = session->timing = timing;
    target.checker = session->checker;
    debugger_attach(debugger, target);
}

bool debugger_lower_stack(Debugger *debugger, Session *session, const Settings *settings) {
    History *history = &debugger->history;
    if (session->lowered_at || history->edits.count ||
        !stack_may_be_lowered(&session->process, settings) ||
        !is_overflow_at_top_of_stack(&session->process) || !lower_run_agrees(history, settings)) {
        return false;
    }
    uint64_t time = history_now(history);
    Recording recording = history->recording;
    history->recording = (Recording){.world = recording.world};
    load_lower(debugger, session, settings, recording.world);
    history->recording = recording;
    history->recording.now = (RecordPosition){0};
    history_seek(history, time);
    baseline_reset(&debugger->baseline, debugger->machine);
    debugger->stop = (StopEvent){0};
    debugger_renew_breakpoints(debugger);
    return true;
}
