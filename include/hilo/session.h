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

#include "hilo/settings.h"

// Reads the named files and handlers from `sources`. Returns NULL after reporting every error. The
// caller frees the image.
Object *session_build(const Settings *settings, const Names *files, const Names *handlers,
                      Sources *sources, Diagnostics *diagnostics);

typedef enum { ENGINE_AUTO, ENGINE_INTERPRETER, ENGINE_TRANSLATOR } EngineChoice;

// It must stay where it is while it is open.
typedef struct {
    Machine *machine;
    Process process;
    Checker *checker;     // NULL unless the settings ask for it,
    Diagnostics findings; // and what it has found.
    Timing *timing;       // Likewise.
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
// Reports the fault or limit that ended the program, if one did, and any notes on the run.
void session_explain(const Session *session, Diagnostics *diagnostics);
// The program's own status, or STATUS_LIMIT, or STATUS_FAULT for a fault or a finding.
int session_status(const Session *session);

#endif
