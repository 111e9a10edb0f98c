// What the typed commands share. They use the engine through its public header alone.

#ifndef HILO_CLI_DEBUGGER_SHELL_PARTS_H
#define HILO_CLI_DEBUGGER_SHELL_PARTS_H

#include "cli/debugger/shell.h"
#include "cli/debugger/value_format.h"

typedef struct {
    unsigned number;
    char format;
    char *expression;
} Display;

// How `x` last looked at memory.
typedef struct {
    uint32_t count, next;
    char format;
    unsigned size;
    bool has_next;
} Examination;

struct Shell {
    Debugger *debugger;
    bool colour;
    bool is_for_editor;
    ShellStatus status;
    Motion motion;
    bool runs_after_restart;
    bool is_opening; // It is on its way to the program's own first line.
    bool is_fresh;   // The program has not moved since it opened.
    Buffer new_file;

    Buffer repeated; // What an empty line means.
    Position listed; // The next line for `list`, if it has a file.
    Examination examination;
    Array(Display) displays;
    unsigned displays_made;

    // For the command in hand:
    Buffer *out;
    const char *modifiers; // What followed its slash.
    const char *problem;
    bool has_set;
    Arena arena;
};

// Returns NULL, or what went wrong. `operands` has no spaces around it.
typedef const char *Action(Shell *shell, const char *operands);

typedef enum {
    COMPLETE_NONE,
    COMPLETE_PLACES,
    COMPLETE_LOCATIONS,
    COMPLETE_TOPICS,
    COMPLETE_INFO,
    COMPLETE_FILES
} Completer;

typedef struct {
    const char *name;
    const char *aliases; // Separated by spaces.
    const char *operands;
    const char *summary;
    const char *details; // Or NULL.
    Action *action;      // If NULL, it starts `motion`.
    MotionKind motion;
    Completer completer; // What completes its operands.
    bool repeats;
    bool suits_editors;  // It leaves the program's place and the breakpoints alone.
    bool is_rare;        // A prefix that it shares means the other command.
    const char *heading; // Of the group that it begins, in the help.
} ShellCommand;

// ---- shell_commands.c ----

// Takes a name, an alias or a unique prefix. Otherwise returns NULL and says why.
const ShellCommand *find_command(Shell *shell, Slice word, const char **problem);
bool is_offered(const Shell *shell, const ShellCommand *command);
Slice command_word(const char *line);
Action show_help;

// ---- shell.c ----

static inline Process *shell_process(const Shell *shell) {
    return debugger_target(shell->debugger)->process;
}

static inline uint32_t shell_pc(const Shell *shell) {
    return shell_process(shell)->machine->processor.pc;
}

#define say(shell, ...) buffer_format((shell)->out, __VA_ARGS__)
void say_styled(Shell *shell, const char *style, const char *text);
char *trim(char *text);
// Reads a count, which is `usual` if left out.
const char *read_count(Shell *shell, const char *text, uint64_t usual, uint64_t *count);
const char *start_motion(Shell *shell, Motion motion);
Action run_program, go_to_time, go_until, ask_who, set_place, restart_program, reload_program,
    load_program, quit_shell;

// ---- shell_stops.c ----

void say_where(Shell *shell, uint32_t address); // "sum.s:9", or the address and its label.
void show_source_line(Shell *shell, Position position, bool is_current);
void show_instruction(Shell *shell, uint32_t address);
// The line that is about to run, its instructions, and the displays.
void show_present(Shell *shell, const char *cause);
void show_stop(Shell *shell, const StopEvent *stop);

// ---- shell_breakpoints.c ----

void show_pending_breakpoints(Shell *shell);
Action add_breakpoint, add_watchpoint, delete_breakpoints, enable_breakpoints, disable_breakpoints,
    show_breakpoints;

// ---- shell_values.c ----

void show_displays(Shell *shell);
Action print_value, examine_memory, add_display, remove_displays, show_registers;

// ---- shell_views.c ----

const char *information_topic(size_t index); // NULL past the last.
Action show_backtrace, show_stack, list_source, show_disassembly, show_symbols, show_information,
    show_pipeline, show_tables, show_caches;

#endif
