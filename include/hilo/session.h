// A session builds a program, loads it, and attaches the observers that its settings ask for. The
// command, the grader, the workbench and the library all run programs through it. It does no I/O:
// the front end brings the files, as Sources, and the world, as a Host.
//
//     Object *image = session_build(&settings, &files, &handlers, &sources, &diagnostics);
//     session_open(&session, ENGINE_AUTO);
//     session_load(&session, image, &settings, host);
//     while (session_run(&session, 1 << 20) == PROCESS_RUNNING) { ... }
//     session_explain(&session, &diagnostics);

#ifndef HILO_SESSION_H
#define HILO_SESSION_H

#include "hilo/record.h"
#include "hilo/settings.h"

// Reads the named files and handlers from `sources`. Returns NULL after reporting every error. The
// caller frees the image.
Object *session_build(const Settings *settings, const Names *files, const Names *handlers,
                      Sources *sources, Diagnostics *diagnostics);

typedef enum { ENGINE_AUTO, ENGINE_INTERPRETER, ENGINE_TRANSLATOR } EngineChoice;

typedef struct SessionPast SessionPast;

// It must stay where it is while it is open.
typedef struct {
    Machine *machine;
    Process process;
    Checker *checker;     // NULL unless the settings ask for it,
    Diagnostics findings; // and what it has found.
    Timing *timing;       // Likewise.
    const Timing *clock;  // A front end's own model, if that is the one that counts the cycles.
    EngineChoice engine;
    LatestOutline *latest_outline; // It outlasts each program, as the machine does.
    SessionPast *past;             // For tracing a fault to its cause.
    uint32_t lowered_at; // The instruction that made it start again with a lower $sp; or 0.
} Session;

void session_open(Session *session, EngineChoice engine);
void session_close(Session *session); // Also takes one that is only zeroed.

// Starts the program afresh, in place of any earlier one. The image and the host are borrowed until
// the next load or unload.
void session_load(Session *session, const Object *image, const Settings *settings, Host host);
void session_unload(Session *session); // The program's files are closed.

static inline bool session_is_loaded(const Session *session) {
    return session->process.machine != NULL;
}

ProcessStatus session_run(Session *session, uint64_t budget);
// For a program that was built with `defers_constructors`, and has just been loaded. Unless one of
// them ends the program, it is then at its entry again, with the registers that it had.
void session_run_constructors(Session *session);
// Reports the fault or limit that ended the program, if one did, and any notes on the run.
void session_explain(const Session *session, Diagnostics *diagnostics);
// The program's own status, or STATUS_LIMIT, or STATUS_FAULT for a fault or a finding.
int session_status(const Session *session);

// ---- The top of the stack ----

// If the program has just overflowed past the top of the stack, and did nothing before that which
// it would not do with its dialect's lower $sp, replaces it with such a run and returns true. That
// run stands before the same step, on a new machine with a new checker. `is_cancelled` may be NULL.
bool session_lower_stack(Session *session, const Settings *settings, bool (*is_cancelled)(void));

// Its parts, for a debugger, which has a record of its own.
bool stack_may_be_lowered(const Process *process, const Settings *settings);
// `first`, which has overflowed, may be the session's own process.
void session_load_lower(Session *session, const Process *first, const Settings *settings,
                        Host host);
// Runs as far as the first did. False unless it gets there, and can go on.
bool session_catch_up(Session *session, Machine *first, bool (*is_cancelled)(void));

#endif
