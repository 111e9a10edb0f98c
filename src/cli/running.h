// One run of a program from the command line: a Session in the real world, with the files that the
// options ask for.

#ifndef HILO_CLI_RUNNING_H
#define HILO_CLI_RUNNING_H

#include "cli/program.h"
#include "cli/real_host.h"
#include "hilo/mix.h"
#include "hilo/trace.h"

#include <jansson.h>

typedef struct Tracer Tracer;

// Start with run_init. It must then stay where it is.
typedef struct {
    Program program;
    EngineChoice engine;
    double timeout;
    bool wants_trace;
    bool may_lower_stack; // Whether run_to_stop tries run_lower_stack.
    TraceFormat trace_format;
    const char *trace_path, *report_path, *screenshot_path;

    RealHost host;
    Host world; // What the program is loaded with: `host`, or a debugger in front of it.
    Session session;
    Tracer *tracer;
    Interruption interruption;
    Diagnostics ending; // Why the program did not build, or why it stopped.
} Run;

void run_init(Run *run);
void add_run_options(CommandLine *line, Run *run); // Those for one run from start to end.
bool run_build(Run *run);                          // Shows any errors and warnings.
// Loads the built program, afresh each time. Findings are shown as they are made.
bool run_load(Run *run);
// Runs until the process ends, is interrupted, reaches a breakpoint or is paused by an observer.
ProcessStatus run_to_stop(Run *run);
// After a fault: starts the program again with a lower $sp, if session_lower_stack can.
bool run_lower_stack(Run *run);
// Shows why the program stopped, and writes the files asked for. `extra`, if not NULL, is merged
// into the report and freed. Returns the exit status. Call it even if the build failed.
int run_finish(Run *run, json_t *extra);
void run_free(Run *run);

// ---- tracer.c, screenshot.c, report.c ----

// Writes to `path`, or to standard error if that is NULL. Returns NULL after saying why it cannot.
Tracer *tracer_start(Run *run, const char *path);
void tracer_follow_session(Tracer *tracer); // To its new machine. Takes NULL.
bool tracer_finish(Tracer *tracer);         // Frees it. Takes NULL.

bool save_screenshot(const Run *run);

json_t *json_text(const char *text);             // Any bytes; what is not UTF-8 is replaced.
json_t *json_slice_text(Slice text);             // The same, and it may hold NULs.
bool save_json(const char *path, json_t *value); // Frees the value.
bool print_json(json_t *value);                  // Likewise.
json_t *describe_diagnostic(const Diagnostic *diagnostic);
json_t *describe_mix(const Mix *mix); // Takes NULL.
json_t *describe_run(const Run *run, int status);

#endif
