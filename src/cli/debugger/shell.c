// Carries out a typed line, and has the commands that move or change the program.

#include "cli/debugger/shell_parts.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

Shell *shell_new(Debugger *debugger, bool colour) {
    Shell *shell = allocate(sizeof *shell);
    *shell = (Shell){.debugger = debugger, .colour = colour, .examination = {.format = 'x'}};
    return shell;
}

Shell *shell_new_for_editor(Debugger *debugger) {
    Shell *shell = shell_new(debugger, false);
    shell->is_for_editor = true;
    return shell;
}

void shell_free(Shell *shell) {
    remove_displays(shell, "");
    array_free(&shell->displays);
    buffer_free(&shell->new_file);
    buffer_free(&shell->repeated);
    arena_free(&shell->arena);
    free(shell);
}

const char *shell_new_file(const Shell *shell) {
    return shell->new_file.length ? shell->new_file.bytes : NULL;
}

const char *shell_problem(const Shell *shell) {
    return shell->problem;
}

bool shell_has_set(const Shell *shell) {
    return shell->has_set;
}

void say_styled(Shell *shell, const char *style, const char *text) {
    if (shell->colour) {
        say(shell, "\033[%sm", style);
    }
    buffer_append_printable(shell->out, slice_of(text));
    say(shell, "%s", shell->colour ? "\033[0m" : "");
}

char *trim(char *text) {
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text + strspn(text, " \t");
}

// Counts may need more than 32 bits, so plain numbers are not left to the expressions.
const char *read_count(Shell *shell, const char *text, uint64_t usual, uint64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = *text ? strtoull(text, &end, 10) : usual;
    if (!end || (isdigit((unsigned char)*text) && !*end && !errno)) {
        return NULL;
    }
    TypedValue value = {0};
    const char *problem = debugger_evaluate(shell->debugger, text, &value);
    *count = value.bits;
    return problem || (!type_is_float(value.type) && value_integer(value) >= 0)
               ? problem
               : arena_format(&shell->arena, "%s is not a count", text);
}

// ---- Moving ----

const char *start_motion(Shell *shell, Motion motion) {
    const char *problem = debugger_start(shell->debugger, motion);
    if (!problem) {
        shell->motion = motion;
        shell->status = SHELL_RUNNING;
        shell->is_fresh &= motion.kind == MOTION_WHO;
    }
    return problem;
}

static const char *move(Shell *shell, const ShellCommand *command, const char *operands) {
    Motion motion = {.kind = command->motion};
    const char *problem = read_count(shell, operands, 1, &motion.count);
    return problem || motion.count == 0 ? problem : start_motion(shell, motion);
}

const char *go_to_time(Shell *shell, const char *operands) {
    Motion motion = {.kind = MOTION_GOTO};
    const char *problem = read_count(shell, operands, 0, &motion.count);
    return problem ? problem : start_motion(shell, motion);
}

const char *go_until(Shell *shell, const char *operands) {
    return start_motion(shell, (Motion){MOTION_UNTIL, .location = operands});
}

const char *ask_who(Shell *shell, const char *operands) {
    Motion motion = {.kind = MOTION_WHO};
    const char *problem = debugger_find_place(shell->debugger, operands, &motion.place);
    return problem ? problem : start_motion(shell, motion);
}

static ShellStatus take_stop(Shell *shell, const StopEvent *stop) {
    if (stop->reason == REASON_NONE || stop->reason == REASON_NEEDS_INPUT) {
        return stop->reason == REASON_NONE ? SHELL_RUNNING : SHELL_NEEDS_INPUT;
    }
    shell->status = SHELL_READY;
    bool is_opening = shell->is_opening;
    shell->is_opening = false;
    if (!is_opening || (stop->reason != REASON_ARRIVED && stop->reason != REASON_BREAKPOINT)) {
        show_stop(shell, stop);
    } else if (shell->runs_after_restart) {
        start_motion(shell, (Motion){.kind = MOTION_RUN});
    } else {
        shell->is_fresh = true;
        show_present(shell, "");
    }
    return shell->status;
}

ShellStatus shell_advance(Shell *shell, uint64_t budget, Buffer *out) {
    shell->out = out;
    return take_stop(shell, debugger_advance(shell->debugger, budget));
}

ShellStatus shell_interrupt(Shell *shell, Buffer *out) {
    shell->out = out;
    return take_stop(shell, debugger_interrupt(shell->debugger));
}

bool opens_before_main(const Debugger *debugger) {
    const Process *process = debugger_target(debugger)->process;
    const Object *image = process->image;
    const Symbol *start =
        process_has_own_runtime(process) ? object_find_symbol(image, slice_of("main")) : NULL;
    return start && start->value != process->machine->processor.pc;
}

// The C library's startup code runs first, so that a compiled program opens at its own first line.
ShellStatus shell_begin(Shell *shell, Buffer *out) {
    shell->out = out;
    shell->is_opening = true;
    show_pending_breakpoints(shell);
    if (opens_before_main(shell->debugger)) {
        start_motion(shell, (Motion){MOTION_UNTIL, .location = "main"});
        return shell->status;
    }
    return take_stop(shell, &(StopEvent){.reason = REASON_ARRIVED});
}

// ---- Starting again ----

const char *run_program(Shell *shell, const char *operands UNUSED) {
    if (shell->is_fresh) { // Whatever the user has set so far is kept.
        return start_motion(shell, (Motion){.kind = MOTION_RUN});
    }
    shell->runs_after_restart = true;
    shell->status = SHELL_RESTART;
    return NULL;
}

const char *restart_program(Shell *shell, const char *operands UNUSED) {
    shell->status = SHELL_RESTART;
    return NULL;
}

const char *reload_program(Shell *shell, const char *operands UNUSED) {
    shell->status = SHELL_REBUILD;
    return NULL;
}

const char *load_program(Shell *shell, const char *operands) {
    size_t length = strlen(operands);
    bool is_quoted = length > 2 && operands[0] == '"' && operands[length - 1] == '"';
    buffer_append(&shell->new_file, operands + is_quoted, length - 2 * is_quoted);
    buffer_text(&shell->new_file);
    shell->status = SHELL_REBUILD;
    return NULL;
}

const char *quit_shell(Shell *shell, const char *operands UNUSED) {
    shell->status = SHELL_QUIT;
    return NULL;
}

// ---- Changing ----

const char *set_place(Shell *shell, const char *operands) {
    if (strncmp(operands, "var ", 4) == 0) { // As gdb has it.
        operands += 4;
    }
    const char *sign = strchr(operands, '=');
    if (!sign) {
        return "write it as: set PLACE = EXPR";
    }
    const char *place = arena_copy(&shell->arena, operands, sign - operands);
    Debugger *debugger = shell->debugger;
    Change change = {0};
    Timeline timeline = debugger_timeline(debugger);
    const char *problem = NULL;
    if ((problem = debugger_find_place(debugger, place, &change.place)) ||
        (problem = debugger_evaluate(debugger, sign + 1, &change.after)) ||
        (problem = debugger_read(debugger, change.place, &change.before)) ||
        (problem = debugger_set(debugger, change.place, change.after))) {
        return problem;
    }
    shell->has_set = true;
    debugger_read(debugger, change.place, &change.after);
    format_change(shell->out, debugger, change);
    say(shell, "%s\n", timeline.now < timeline.furthest ? "; a new future starts here" : "");
    if (debugger_set_note(debugger)) {
        say(shell, "%s", debugger_set_note(debugger));
    }
    if (change.place.kind == PLACE_PC) {
        show_present(shell, "");
    }
    return NULL;
}

// ---- A line ----

// A line is a command's name, perhaps a slash and its modifiers, and its operands.
static const char *carry_out(Shell *shell, char *line) {
    Slice word = command_word(line);
    const char *problem = NULL;
    const ShellCommand *command = find_command(shell, word, &problem);
    if (!command) {
        return problem;
    }
    if (!is_offered(shell, command)) {
        return arena_format(&shell->arena,
                            "in an editor, use its own buttons in place of '%s'; 'help' lists the "
                            "commands that work here",
                            command->name);
    }
    bool goes_on = command->action == examine_memory || command->action == list_source;
    if (command->repeats) {
        buffer_append_text(&shell->repeated, goes_on ? command->name : line);
    }
    char *operands = trim(line + word.length);
    shell->modifiers = "";
    if (*operands == '/' && strncmp(command->operands, "[/", 2) == 0) {
        size_t length = strcspn(operands + 1, " \t$*(");
        shell->modifiers = arena_copy(&shell->arena, operands + 1, length);
        operands = trim(operands + 1 + length);
    }
    if (*operands ? !*command->operands : isupper((unsigned char)*command->operands)) {
        return arena_format(&shell->arena, "write it as: %s%s%s", command->name,
                            *operands ? "" : " ", command->operands);
    }
    return command->action ? command->action(shell, operands) : move(shell, command, operands);
}

ShellStatus shell_execute(Shell *shell, const char *line, Buffer *out) {
    arena_free(&shell->arena);
    shell->out = out;
    shell->status = SHELL_READY;
    shell->runs_after_restart = false;
    shell->has_set = false;
    shell->new_file.length = 0;
    char *text = trim(arena_copy_text(&shell->arena, line));
    if (!*text) {
        text = arena_copy_text(&shell->arena, buffer_text(&shell->repeated));
    }
    shell->repeated.length = 0;
    const char *problem = *text && *text != '#' ? carry_out(shell, text) : NULL;
    shell->problem = problem;
    if (problem) {
        say_styled(shell, "1;31", "error: ");
        buffer_append_printable(out, slice_of(problem));
        say(shell, "\n");
    }
    return shell->status;
}
