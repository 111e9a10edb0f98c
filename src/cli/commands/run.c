// hilo run: assemble, link, load and run.

#include "cli/running.h"

static int run_main(int argc, char **argv);

const Command RUN_COMMAND = {"run", "FILE... [-- ARGUMENT...]",
                             "Assemble, link, load and run a program",
                             "hilo run main.s sort.s -- 5 3 8", run_main};

static int run_main(int argc, char **argv) {
    Run run;
    run_init(&run);
    run.may_lower_stack = true;
    CommandLine line = {.command = &RUN_COMMAND};
    add_program_options(&line, &run.program, STEP_RUN);
    add_run_options(&line, &run);
    command_line_parse(&line, argc, argv);
    finish_program_options(&line, &run.program);
    command_line_free(&line);
    defer_termination();

    if (run_build(&run) && run_load(&run)) {
        run_to_stop(&run);
    }
    int status = run_finish(&run, NULL);
    run_free(&run);
    complete_termination();
    return status;
}
