// The debugger's typed commands. A Shell takes lines and gives text, and leaves I/O to prompt.c.

#ifndef HILO_CLI_DEBUGGER_SHELL_H
#define HILO_CLI_DEBUGGER_SHELL_H

#include "hilo/debug.h"

typedef struct Shell Shell;

typedef enum {
    SHELL_READY,
    SHELL_RUNNING,     // Call shell_advance, or shell_interrupt.
    SHELL_NEEDS_INPUT, // Likewise.
    // For these two the front end detaches, loads the program, attaches, and calls shell_begin.
    SHELL_RESTART,
    SHELL_REBUILD, // It first builds the program again, from shell_new_file if that is not NULL.
    SHELL_QUIT
} ShellStatus;

Shell *shell_new(Debugger *debugger, bool colour);
void shell_free(Shell *shell);
// Each of these appends what the user should see to `out`.
ShellStatus shell_begin(Shell *shell, Buffer *out);
ShellStatus shell_execute(Shell *shell, const char *line, Buffer *out);
ShellStatus shell_advance(Shell *shell, uint64_t budget, Buffer *out);
ShellStatus shell_interrupt(Shell *shell, Buffer *out);
const char *shell_new_file(const Shell *shell);
// Appends the words that could finish `word`, which comes after `before` on the line. They belong
// to `arena`. Returns true if the name of a file on disk is wanted instead.
bool shell_complete(Shell *shell, Slice before, Slice word, Names *words, Arena *arena);

// Whether the C library's startup code has yet to run, so that the program's own first line is
// ahead.
bool opens_before_main(const Debugger *debugger);

// ---- In an editor's debug console ----

// The editor moves the program and keeps the breakpoints, so this one refuses those commands.
Shell *shell_new_for_editor(Debugger *debugger);
bool shell_knows(Shell *shell, const char *line); // Whether it starts with a command.
const char *shell_problem(const Shell *shell);    // Why the latest line failed, or NULL.
bool shell_has_set(const Shell *shell);           // The latest line changed a value.
void shell_show_watchpoint(Shell *shell, const StopEvent *stop, Buffer *out);

#endif
