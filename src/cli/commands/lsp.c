// hilo lsp: the language server, on standard input and output.

#include "cli/lsp/server.h"
#include "cli/program.h"
#include "cli/protocol/channel.h"

#include <stdlib.h>

// The files that are not open are read again before each message is answered. When there are many,
// that is done only now and then, or when the editor says that one has changed.
enum { FEW_FILES = 100, SECONDS_BETWEEN_READINGS = 5 };

static void list_assembly_files(void *context, const char *folder, Names *paths, Arena *arena) {
    (void)context;
    Names names = list_folder(folder, arena);
    for (size_t i = 0; i < names.count; i++) {
        if (is_assembly_name(names.items[i])) {
            array_push(paths, arena_format(arena, "%s%s", folder, names.items[i]));
        }
    }
}

// Opening a file in the editor is like naming it on the command line.
static void allow_beside(void *confinement, const char *path) {
    char *resolved = resolve_folders(path);
    if (resolved && !confinement_contains(confinement, resolved)) {
        confinement_allow_beside(confinement, path);
    }
    free(resolved);
}

static void serve(LanguageServer *server) {
    Channel channel = {0};
    int64_t last_reading = 0;
    while (!server->has_exited) {
        Message message = channel_receive(&channel);
        if (message.status == MESSAGE_NONE) {
            break;
        }
        if (workspace_file_count(server->workspace) <= FEW_FILES ||
            steady_time() - last_reading > (int64_t)SECONDS_BETWEEN_READINGS * NANOSECONDS) {
            workspace_refresh(server->workspace);
            last_reading = steady_time();
        }
        server_receive(server, message);
        if (!channel_has_message(&channel, 0) || channel.next.status == MESSAGE_NONE) {
            server_send_diagnostics(server);
        }
        channel_write(&channel, &server->out);
    }
    channel_free(&channel);
}

static int lsp_main(int argc, char **argv) {
    CommandLine line = {.command = &LSP_COMMAND};
    Program program = {0};
    bool names_stdio = false;
    add_program_options(&line, &program, STEP_ASSEMBLE);
    add_option(&line, "stdio", NULL, "Has no effect, but some editors pass it",
               .given = &names_stdio);
    command_line_parse(&line, argc, argv);
    if (line.operands.count > 0) {
        usage_error(&LSP_COMMAND, "it takes no files; an editor starts it, and sends them");
    }
    if (!allow_folders(&line, &program)) {
        usage_error(&LSP_COMMAND, "%s", buffer_text(&line.problem));
    }

    FileAccess access = {sources_on_disk(&program.confinement).read, list_assembly_files,
                         &program.confinement};
    LanguageServer server = {.workspace = workspace_new(access, &program.settings.build),
                             .on_open = allow_beside,
                             .context = &program.confinement};
    serve(&server);
    server_free(&server);
    workspace_free(server.workspace);
    program_free(&program);
    command_line_free(&line);
    return server.is_shut_down ? 0 : STATUS_FAILED;
}

const Command LSP_COMMAND = {
    .name = "lsp",
    .operands = "",
    .summary = "Give an editor errors, help and navigation (Language Server Protocol)",
    .example = "hilo lsp                  an editor starts it; see docs/editors.md\n"
               "  hilo lsp --bare           mark pseudoinstructions as errors",
    .main = lsp_main,
};
