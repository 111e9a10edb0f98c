// What the commands share: options, files and the terminal.

#ifndef HILO_CLI_H
#define HILO_CLI_H

#include "hilo/base.h"

#include <stdio.h>

enum { STATUS_FAILED = 1, STATUS_USAGE = 2 };

// ---- Commands ----

// Each has a file in commands/.
typedef struct {
    const char *name;
    const char *operands; // For the usage line.
    const char *summary;
    const char *example;
    int (*main)(int argc, char **argv); // argv[0] is the command's name.
} Command;

extern const Command RUN_COMMAND, AS_COMMAND, LD_COMMAND, DUMP_COMMAND, DEBUG_COMMAND, SIM_COMMAND,
    TEST_COMMAND, EXPLAIN_COMMAND, SPIM_COMMAND, MARS_COMMAND;

// ---- Options ----

// One of the pointers says what kind of value the option takes, and where that goes.
typedef struct {
    const char *name;
    const char *placeholder; // "FILE"; for a choice, "one|two|three".
    const char *help;
    char letter;
    bool *given; // Set when the option is used. With no other pointer, the option takes no value.
    bool value_is_optional;

    const char **text;
    Names *list;      // May be repeated.
    uint64_t *number; // Decimal or 0x.
    uint64_t *size;   // May end in K, M or G.
    uint32_t *address;
    double *seconds;
    unsigned *choice; // Counts from 0.
} Option;

typedef struct {
    const Command *command;
    Array(Option) options;
    Names operands;
    Names program_arguments; // Those after "--".
} CommandLine;

#define add_option(line, ...) array_push(&(line)->options, (Option){__VA_ARGS__})

// Exits after --help, or with STATUS_USAGE after saying what is wrong.
void command_line_parse(CommandLine *line, int argc, char **argv);
void command_line_free(CommandLine *line);
_Noreturn void usage_error(const Command *command, const char *format, ...) PRINTF_LIKE(2);

// ---- Files ----

// The folders that a program may reach: the working directory, and those added.
typedef struct {
    Array(char *) folders; // Absolute, with no links in them.
} Confinement;

bool confinement_allow(Confinement *confinement, const char *folder); // False if there is none.
void confinement_allow_beside(Confinement *confinement, const char *file);
// Where `path` really leads, which need not exist yet. Returns NULL and sets errno if that cannot
// be told. The caller frees it.
char *resolve_path(const char *path);
char *resolve_folders(const char *path); // The same, but a link at its very end is not followed.
bool confinement_contains(const Confinement *confinement, const char *resolved_path);
void confinement_free(Confinement *confinement);

// Sources that are read from disk, with includes kept to `confinement`, which must outlive them.
Sources sources_on_disk(Confinement *confinement);
// Opens a file that the user named. Returns NULL after reporting why it cannot.
Source *open_input(Sources *sources, const char *path, Diagnostics *diagnostics);
// Writes a file whole or not at all, and never over one of `inputs`. Says so if it fails.
bool save_file(const char *path, const Buffer *contents, bool executable, const Sources *inputs);
// For output that is too long to hold, and of use even if cut short. Says so if it returns NULL.
FILE *open_output(const char *path, const Sources *inputs);

// ---- The terminal ----

bool wants_colour(FILE *stream);
void complain(const char *format, ...) PRINTF_LIKE(1); // "hilo: error: ..." on standard error.
// Prints the diagnostics on standard error, and empties them.
void show_diagnostics(Diagnostics *diagnostics, Sources *sources);
// Writes a command's product to standard output and empties the buffer. Says so if it fails.
bool print_buffer(Buffer *text);

#endif
