// hilo run: assemble, link, load and run.

#include "cli/session.h"

static int run_main(int argc, char **argv);

const Command RUN_COMMAND = {"run", "FILE... [-- ARGUMENT...]",
                             "Assemble, link, load and run a program",
                             "hilo run main.s sort.s -- 5 3 8", run_main};

static int run_main(int argc, char **argv) {
    Session session;
    session_init(&session);
    CommandLine line = {.command = &RUN_COMMAND};
    add_session_options(&line, &session);
    command_line_parse(&line, argc, argv);
    finish_session_options(&line, &session);
    command_line_free(&line);
    defer_termination();

    if (session_build(&session) && session_load(&session)) {
        session_run(&session);
    }
    int status = session_finish(&session, NULL);
    session_free(&session);
    complete_termination();
    return status;
}
