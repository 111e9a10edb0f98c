// Chooses the command.

#include "cli/cli.h"

static const Command *const COMMANDS[] = {
    &RUN_COMMAND,  &AS_COMMAND,   &LD_COMMAND,      &DUMP_COMMAND,      &DEBUG_COMMAND,
    &SIM_COMMAND,  &TEST_COMMAND, &EXPLAIN_COMMAND, &WORKBENCH_COMMAND, &SPIM_COMMAND,
    &MARS_COMMAND, &LSP_COMMAND,  &DAP_COMMAND,     &COMPARE_COMMAND,   &GENERATE_COMMAND,
};

static const Command *command_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0) {
            return COMMANDS[i];
        }
    }
    return NULL;
}

static void format_overview(Buffer *out) {
    buffer_append_text(out, "usage: hilo COMMAND [OPTION...] FILE...\n\n"
                            "A MIPS32 toolchain and simulator.\n\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        buffer_format(out, "  %-11s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    buffer_append_text(out, "\n'hilo FILE...' means 'hilo run FILE...', and 'hilo COMMAND --help' "
                            "lists the options.\n\nExample:\n  hilo run hello.s\n");
}

// A first word that is not a file, and is nearly a command, is a slip.
static const char *command_meant_by(const char *word) {
    Suggestion suggestion = {.misspelt = slice_of(word)};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        suggestion_offer(&suggestion, COMMANDS[i]->name);
    }
    return suggestion.best && !strchr(word, '.') && !path_exists(word) ? suggestion.best : NULL;
}

int main(int argc, char **argv) {
    platform_start(&argc, &argv);
    const Command *called = command_named(started_as(argv[0]));
    if (called == &SPIM_COMMAND || called == &MARS_COMMAND) {
        return called->main(argc, argv);
    }
    Buffer text = {0};
    if (argc < 2) {
        format_overview(&text);
        fputs(buffer_text(&text), stderr);
        buffer_free(&text);
        return STATUS_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "help") == 0 && argc > 2 && command_named(argv[2])) {
        char help[] = "--help";
        return command_named(argv[2])->main(2, (char *[]){argv[2], help, NULL});
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        format_overview(&text);
        return print_buffer(&text) ? 0 : STATUS_FAILED;
    }
    if (strcmp(word, "--version") == 0) {
        buffer_append_text(&text, "hilo " HILO_VERSION "\n");
        return print_buffer(&text) ? 0 : STATUS_FAILED;
    }
    const Command *command = command_named(word);
    if (command) {
        return command->main(argc - 1, argv + 1);
    }
    if (command_meant_by(word)) {
        complain("there is no command or file called %s; did you mean 'hilo %s'?", word,
                 command_meant_by(word));
        return STATUS_USAGE;
    }
    return RUN_COMMAND.main(argc, argv);
}
