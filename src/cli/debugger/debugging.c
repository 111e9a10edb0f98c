// Puts a session's program under the debugger, afresh each time that it is loaded.

#include "cli/debugger/debugging.h"

#include <errno.h>

// Takes one line at most, through the same buffer as the commands, so that those after it are left.
static int64_t read_shared_line(const HostRequest *request) {
    char *bytes = request->into;
    size_t count = 0;
    for (int byte = 0; byte != '\n' && count < request->size && (byte = getchar()) != EOF;) {
        bytes[count++] = (char)byte;
    }
    bool was_interrupted = ferror(stdin) && errno == EINTR;
    clearerr(stdin);
    return count == 0 && was_interrupted ? -EAGAIN : (int64_t)count;
}

// The program will go on after a Ctrl-C, so that must not make it fail to read a file.
static int64_t ask_undisturbed(Host world, const HostRequest *request) {
    bool is_put_off =
        request->service == HOST_READ && request->handle != HANDLE_INPUT && pending_interruption();
    if (is_put_off) {
        clear_interruption();
    }
    int64_t result = world.serve(world.context, request);
    if (is_put_off) {
        interrupt_self();
    }
    return result;
}

static int64_t serve(void *context, const HostRequest *request) {
    Debugging *debugging = context;
    if (debugging->shares_input && request->service == HOST_POLL) {
        return -EAGAIN; // A keyboard that is always being read would swallow every command.
    }
    bool is_reading = request->service == HOST_READ && request->handle == HANDLE_INPUT;
    if (is_reading && debugging->shares_input) {
        return read_shared_line(request);
    }
    if (is_reading && debugging->gdb_connection != NO_SOCKET) {
        if (request->flags & READ_ONE_KEY) { // Or the wait would last until Enter.
            read_single_keys(debugging->run->host.input, true);
        } else {
            restore_terminal();
        }
        if (!await_input_or_socket(debugging->run->host.input, debugging->gdb_connection)) {
            return -EAGAIN;
        }
    }
    if (request->service == HOST_SLEEP) { // Or a budget of instructions could last for hours.
        debugging->run->session.machine->stop_requested = true;
    }
    int64_t result = ask_undisturbed(debugging->world, request);
    RealHost *host = &debugging->run->host;
    if (is_reading && result > 0 && is_terminal(host->input)) { // The terminal has echoed the keys.
        host->line_is_open = ((const char *)request->into)[result - 1] != '\n';
    }
    return result;
}

void add_debug_options(CommandLine *line, Run *run, const char **input) {
    add_option(line, "stdin", "FILE", "The program's input", .text = input);
    add_program_options(line, &run->program, STEP_TIME);
    add_engine_option(line, &run->engine);
}

void debugging_init(Debugging *debugging, Run *run, bool shares_input) {
    *debugging = (Debugging){.run = run,
                             .debugger = debugger_new(),
                             .shares_input = shares_input,
                             .gdb_connection = NO_SOCKET,
                             .world = run->world};
    run->world = (Host){serve, debugging};
    run->engine = ENGINE_INTERPRETER;
}

void debugging_attach(Debugging *debugging) {
    Run *run = debugging->run;
    debugger_attach(debugging->debugger, debug_target_of(&run->session, &run->program.sources));
}

bool debugging_load(Debugging *debugging) {
    Run *run = debugging->run;
    debugger_detach(debugging->debugger);
    if (run->host.input != HANDLE_INPUT) {
        descriptor_seek(run->host.input, 0, SEEK_SET);
    }
    if (!run_load(run)) {
        return false;
    }
    if (debugging->prepare) {
        debugging->prepare(debugging->context);
    }
    debugging_attach(debugging);
    return true;
}

void debugging_free(Debugging *debugging) {
    debugger_free(debugging->debugger);
    debugging->run->world = debugging->world;
}
