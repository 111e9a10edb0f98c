// hilo debug: the debugger, at its own prompt or behind gdb.

#include "cli/gdb/gdb_server.h"
#include "cli/timing_options.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static int debug_main(int argc, char **argv);

const Command DEBUG_COMMAND = {"debug", "FILE... [-- ARGUMENT...]",
                               "Step through a program, forwards and backwards",
                               "hilo debug --check --stdin numbers.txt sort.s", debug_main};

typedef struct {
    const char *input;
    bool serves_gdb;
    uint64_t port;
    TimingOptions timing;
} DebugOptions;

// These describe one run from start to end, which a debugger does not make.
static void remove_options_of_one_run(CommandLine *line) {
    static const char *const NAMES[] = {"timeout", "trace", "report", "screenshot"};
    size_t kept = 0;
    for (size_t i = 0; i < line->options.count; i++) {
        bool is_wanted = true;
        for (size_t j = 0; j < COUNT_OF(NAMES); j++) {
            is_wanted &= strcmp(line->options.items[i].name, NAMES[j]) != 0;
        }
        line->options.items[kept] = line->options.items[i];
        kept += is_wanted;
    }
    line->options.count = kept;
}

static void read_options(int argc, char **argv, Session *session, DebugOptions *options) {
    CommandLine line = {.command = &DEBUG_COMMAND};
    add_option(&line, "stdin", "FILE", "The program's input", .text = &options->input);
    add_option(&line, "gdb", "PORT", "Serve gdb's remote protocol on 127.0.0.1; 0 picks a port",
               .given = &options->serves_gdb, .number = &options->port);
    add_session_options(&line, session);
    add_timing_options(&line, &options->timing);
    remove_options_of_one_run(&line);
    command_line_parse(&line, argc, argv);
    finish_session_options(&line, session);
    finish_timing_options(&line, &options->timing);
    if (options->port > UINT16_MAX) {
        usage_error(&DEBUG_COMMAND, "a port is a number up to %d", UINT16_MAX);
    }
    command_line_free(&line);
}

static bool open_program_input(Session *session, const char *path) {
    session->host.input = path ? open(path, O_RDONLY) : STDIN_FILENO;
    if (session->host.input < 0) {
        complain("cannot read %s: %s", path, strerror(errno));
    }
    return session->host.input >= 0;
}

static int debug_main(int argc, char **argv) {
    Session session;
    session_init(&session);
    DebugOptions options = {0};
    read_options(argc, argv, &session, &options);

    int status = STATUS_FAILED;
    if (open_program_input(&session, options.input) && session_build(&session)) {
        Debugging debugging;
        debugging_init(&debugging, &session,
                       !options.input && !options.serves_gdb && !isatty(STDIN_FILENO));
        debugging.timing_config = options.timing.any_given ? &options.timing.config : NULL;
        status =
            options.serves_gdb ? serve_gdb(&debugging, options.port) : serve_prompt(&debugging);
        debugging_free(&debugging);
    }
    session_free(&session);
    return status;
}
