// One test of a suite under the debugger, at the prompt or in an editor.

#ifndef HILO_CLI_DEBUG_TEST_H
#define HILO_CLI_DEBUG_TEST_H

#include "cli/debugger/debugging.h"
#include "cli/grading/grading.h"

// It must stay where it is while it is open.
typedef struct {
    const Job *job;
    const Test *test;
    size_t step; // The one to open; 0 for the one that fails.
    Run *run;
    OpenSubmission submission;
    Trial *trial, *spent;
    Host sandbox, console;
} DebuggedTest;

// Finds it by name or number, for the work's one job. Returns NULL after saying why it cannot.
const Test *choose_debugged_test(const Work *work, const char *name, bool shows_hidden);
// Builds the program of a new `run`, and moves that into the test's world. Only printing still
// reaches the run's old world. Returns false after saying why it cannot. Close it either way.
bool debugged_test_open(DebuggedTest *debugged, Run *run, const Job *job, const Test *test,
                        size_t step);
void debugged_test_prepare(void *context);        // Call it after each load.
void debugged_test_close(DebuggedTest *debugged); // Frees the run too.

// At the prompt. Returns the exit status.
int debug_test(const Job *job, const Test *test, size_t step);

#endif
