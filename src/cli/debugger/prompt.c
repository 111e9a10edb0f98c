// The (hilo) prompt: hands each line to the Shell, and does for it what needs the world.

#include "cli/debugger/debugging.h"

#include <stdlib.h>

static const char PROMPT[] = "(hilo) ";

typedef struct {
    Debugging *debugging;
    Shell *shell;
    Buffer text;
    Arena file_names;
    bool has_failed;
} Prompt;

// The debugger's words never begin in the middle of the program's line.
static void show_text(Prompt *prompt) {
    RealHost *host = &prompt->debugging->run->host;
    if (prompt->text.length) {
        fputs(host->line_is_open ? "\n" : "", stdout);
        host->line_is_open = false;
        prompt->has_failed |= !print_buffer(&prompt->text);
    }
    prompt->has_failed |= host->output_failed;
}

// If the files do not build, the old program stays, along with the text that it was built from.
static bool rebuild(Prompt *prompt) {
    Run *run = prompt->debugging->run;
    Program *program = &run->program;
    Names files = program->files;
    const char *new_file = shell_new_file(prompt->shell);
    if (new_file) {
        new_file = typed_path(new_file);
        program->files = (Names){0};
        array_push(&program->files, arena_copy_text(&prompt->file_names, new_file));
        confinement_allow_beside(&program->confinement, new_file);
    }
    Sources spare = program->sources;
    program->sources = (Sources){0};
    const Debugging *debugging = prompt->debugging;
    bool built = debugging->build ? debugging->build(debugging->context) : run_build(run);
    if (!built) {
        Sources failed = program->sources;
        program->sources = spare;
        spare = failed;
        buffer_append_text(&prompt->text, "The program is still as it was.\n");
    }
    sources_free(&spare);
    if (new_file) {
        if (built) {
            array_free(&files);
        } else {
            array_free(&program->files);
            program->files = files;
        }
        run->program.settings.load.name = program->files.items[0];
    }
    return built;
}

static ShellStatus begin(Prompt *prompt) {
    return debugging_load(prompt->debugging) ? shell_begin(prompt->shell, &prompt->text)
                                             : SHELL_QUIT;
}

static ShellStatus obey_next_line(Prompt *prompt) {
    restore_terminal();
    char *line = line_editor_read(PROMPT);
    if (!line) {
        buffer_append_text(&prompt->text, is_terminal(HANDLE_INPUT) ? "\n" : "");
        return SHELL_QUIT;
    }
    if (!is_terminal(HANDLE_INPUT)) { // So that the output reads as it would have on a terminal.
        buffer_append_text(&prompt->text, PROMPT);
        buffer_append_printable(&prompt->text, slice_of(line));
        buffer_append_byte(&prompt->text, '\n');
    }
    ShellStatus status = shell_execute(prompt->shell, line, &prompt->text);
    free(line);
    return status;
}

static ShellStatus go_on(Prompt *prompt, ShellStatus status) {
    switch (status) {
    case SHELL_READY:
        return obey_next_line(prompt);
    case SHELL_RESTART:
        return begin(prompt);
    case SHELL_REBUILD:
        return rebuild(prompt) ? begin(prompt) : SHELL_READY;
    default:
        if (!pending_interruption()) {
            return shell_advance(prompt->shell, DEBUG_BUDGET, &prompt->text);
        }
        clear_interruption();
        line_editor_forget_paste();
        prompt->debugging->run->host.line_is_open |= is_terminal(HANDLE_INPUT); // By the "^C".
        return shell_interrupt(prompt->shell, &prompt->text);
    }
}

int serve_prompt(Debugging *debugging) {
    Prompt prompt = {debugging, .shell = shell_new(debugging->debugger, wants_colour(stdout))};
    line_editor_start(prompt.shell);
    for (ShellStatus status = SHELL_RESTART; status != SHELL_QUIT && !prompt.has_failed;) {
        status = go_on(&prompt, status);
        show_text(&prompt);
    }
    restore_terminal();
    line_editor_forget_paste();
    shell_free(prompt.shell);
    arena_free(&prompt.file_names);
    buffer_free(&prompt.text);
    return prompt.has_failed ? STATUS_FAILED : 0;
}
