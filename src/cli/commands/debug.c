// hilo debug: the debugger, at its own prompt or behind gdb.

#include "cli/gdb/gdb_server.h"

#include <errno.h>

static int debug_main(int argc, char **argv);

const Command DEBUG_COMMAND = {"debug", "FILE... [-- ARGUMENT...]",
                               "Step through a program, forwards and backwards",
                               "hilo debug --check --stdin numbers.txt sort.s", debug_main};

typedef struct {
    const char *input;
    bool serves_gdb;
    uint64_t port;
} DebugOptions;

static void read_options(int argc, char **argv, Run *run, DebugOptions *options) {
    CommandLine line = {.command = &DEBUG_COMMAND};
    add_option(&line, "gdb", "PORT", "Serve gdb's remote protocol on 127.0.0.1; 0 picks a port",
               .given = &options->serves_gdb, .number = &options->port);
    add_debug_options(&line, run, &options->input);
    command_line_parse(&line, argc, argv);
    finish_program_options(&line, &run->program);
    Buffer problem = {0};
    if (!settings_agree(&run->program.settings, &problem)) {
        usage_error(&DEBUG_COMMAND, "%s", buffer_text(&problem));
    }
    if (options->port > UINT16_MAX) {
        usage_error(&DEBUG_COMMAND, "a port is a number up to %d", UINT16_MAX);
    }
    command_line_free(&line);
}

static bool open_program_input(Run *run, const char *path) {
    run->host.input = path ? descriptor_open(path, OPEN_READ, 0) : HANDLE_INPUT;
    if (run->host.input < 0) {
        complain("cannot read %s: %s", path, error_text(errno));
    }
    return run->host.input >= 0;
}

static int debug_main(int argc, char **argv) {
    Run run;
    run_init(&run);
    DebugOptions options = {0};
    read_options(argc, argv, &run, &options);

    int status = STATUS_FAILED;
    if (open_program_input(&run, options.input) && run_build(&run)) {
        Debugging debugging;
        debugging_init(&debugging, &run,
                       !options.input && !options.serves_gdb && !is_terminal(HANDLE_INPUT));
        status =
            options.serves_gdb ? serve_gdb(&debugging, options.port) : serve_prompt(&debugging);
        debugging_free(&debugging);
    }
    run_free(&run);
    return status;
}
