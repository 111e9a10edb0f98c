// What the commands that build or run a program share.

#ifndef HILO_CLI_SESSION_H
#define HILO_CLI_SESSION_H

#include "cli/assembly_options.h"
#include "hilo/check.h"

#include <jansson.h>

// ---- Building (program.c) ----

// Must stay where it is from add_program_options on.
typedef struct {
    AssemblyFlags assembly;
    BuildOptions options;
    Names files, handlers;
    Sources sources;
    Object *image;
} Program;

void add_program_options(CommandLine *line, Program *program);
void finish_program_options(const CommandLine *line, Program *program);
// Reads the files afresh. If it succeeds it replaces the image.
bool build_program(Program *program, Diagnostics *diagnostics);
void program_free(Program *program);

// ---- The real world, as a Host (host.c, keyboard.c, signals.c) ----

typedef struct {
    const Confinement *confinement;
    Machine *machine;       // Is asked to stop when a signal comes or the output fails.
    int input;              // The host's descriptor for the program's console input.
    Buffer *pending_errors; // Written to standard error before anything else, to keep the order.
    bool line_is_open;      // The program's output does not end with a newline.
    bool output_failed, has_refused;
    int64_t idle_since; // When the keyboard was last found to have nothing; 0 if it had a key.
} RealHost;

Host real_host(RealHost *host);

// Makes a terminal give each key as it is pressed, until restore_terminal or the end of hilo.
// Returns false if it is not a terminal.
bool read_single_keys(int descriptor, bool echoes);
bool is_end_of_input_key(char key); // Ctrl-D, which is an ordinary key while keys come singly.
void restore_terminal(void);

typedef enum {
    INTERRUPTION_NONE,
    INTERRUPTION_CONTROL_C,
    INTERRUPTION_TIMEOUT,
    INTERRUPTION_TERMINATION
} Interruption;

// Makes a signal that would end hilo, such as timeout(1) sends, an interruption, so that the run's
// files are written first. complete_termination then lets the signal take effect.
void defer_termination(void);
int terminating_signal(void); // Or 0.
void complete_termination(void);
// Sets a signal's handler, unless it has one or is ignored, as under nohup.
void handle_if_default(int number, void (*handler)(int), int flags);

void catch_interruptions(double timeout_seconds); // 0 for no timeout.
Interruption pending_interruption(void);
void clear_interruption(void);

// ---- Running (session.c) ----

typedef enum { ENGINE_AUTO, ENGINE_INTERPRETER, ENGINE_TRANSLATOR } EngineChoice;

typedef struct Tracer Tracer;

// Start with session_init. It must then stay where it is.
typedef struct {
    Program program;
    LoadOptions load;
    double timeout;
    EngineChoice engine;
    bool wants_trace, wants_check;
    enum { CHECK_OVERFLOW, CHECK_USUAL } check; // The first is the one choice that --check takes.
    const char *trace_path, *report_path, *screenshot_path, *bitmap_text;
    Bitmap bitmap;

    RealHost host;
    Machine *machine;
    Process process;
    Tracer *tracer;
    Checker *checker; // NULL without --check. It shows its findings, until given another listener.
    Interruption interruption;
    Diagnostics ending;   // The fault or limit that stopped the program, if one did.
    Diagnostics findings; // The checker's.
} Session;

void session_init(Session *session);
void add_session_options(CommandLine *line, Session *session);
void finish_session_options(const CommandLine *line, Session *session);
bool session_build(Session *session); // Shows any errors and warnings.
// Loads the built program, afresh each time, and attaches what the options ask for.
bool session_load(Session *session);
// Runs until the process ends, is interrupted, reaches a breakpoint or is paused by an observer.
ProcessStatus session_run(Session *session);
// Shows why the program stopped, and writes the files asked for. `extra`, if not NULL, is merged
// into the report and freed. Returns the exit status. Call it even if the build failed.
int session_finish(Session *session, json_t *extra);
void session_free(Session *session);

// ---- tracer.c, screenshot.c, report.c ----

// Writes to `path`, or to standard error if that is NULL. Returns NULL after saying why it cannot.
Tracer *tracer_start(Session *session, const char *path);
bool tracer_finish(Tracer *tracer); // Frees it. Takes NULL.

bool save_screenshot(const Session *session);

json_t *json_text(const char *text);             // Any bytes; what is not UTF-8 is replaced.
bool save_json(const char *path, json_t *value); // Frees the value.
json_t *describe_run(const Session *session, int status);

#endif
