// What the debugger's front ends on the command line share.

#ifndef HILO_CLI_DEBUGGING_H
#define HILO_CLI_DEBUGGING_H

#include "cli/debugger/shell.h"
#include "cli/running.h"

// ---- debugging.c ----

// A session under a debugger. Start with debugging_init; it must then stay where it is.
typedef struct {
    Run *run;
    Debugger *debugger;
    // The program has no input of its own, so it takes the lines that follow a piped command.
    bool shares_input;
    Socket gdb_connection; // When it has bytes, a wait for the program's input ends.
    Host world;
    // Optional, for `hilo test --debug`: `build` stands in for session_build, and `prepare` changes
    // the process after each load.
    bool (*build)(void *context);
    void (*prepare)(void *context);
    void *context;
} Debugging;

// A few milliseconds: how late output may show, or Ctrl-C be seen.
enum { DEBUG_BUDGET = 1 << 21 };

void add_debug_options(CommandLine *line, Run *run, const char **input); // `input` is a path.
void debugging_init(Debugging *debugging, Run *run, bool shares_input);
void debugging_attach(Debugging *debugging); // To the process as it stands.
bool debugging_load(Debugging *debugging);   // Loads the built program afresh, and attaches.
void debugging_free(Debugging *debugging);

// ---- line_editor.c ----

// Offers editing if standard input is a terminal. `shell` completes words, and may be NULL.
void line_editor_start(Shell *shell);
// Shows the prompt only on a terminal. Returns NULL at the end of the input; the caller frees it.
char *line_editor_read(const char *prompt);
void line_editor_forget_paste(void); // Drops the pasted lines that have not been read.

// ---- prompt.c ----

int serve_prompt(Debugging *debugging); // Returns the exit status.

#endif
