// What the commands share: options, files and the terminal.

#ifndef HILO_CLI_H
#define HILO_CLI_H

#include "hilo/platform.h"
#include "hilo/settings.h"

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
    TEST_COMMAND, EXPLAIN_COMMAND, SPIM_COMMAND, MARS_COMMAND, WORKBENCH_COMMAND, LSP_COMMAND,
    DAP_COMMAND, COMPARE_COMMAND, GENERATE_COMMAND;

// ---- Options ----

typedef enum {
    OUTPUT_NONE,
    OUTPUT_RESULTS, // A report, a picture or a table.
    OUTPUT_GROWING, // A trace, which is too long to hold, and of use even if it is cut short.
    OUTPUT_OBJECT,
    OUTPUT_EXECUTABLE
} OutputKind;

// One of the pointers says what kind of value the option takes, and where that goes.
typedef struct {
    const char *name;
    const char *placeholder; // "FILE"; for a choice, "one|two|three".
    const char *help;
    char letter;
    bool *given; // Set when the option is used. With no other pointer, the option takes no value.
    bool value_is_optional;
    OutputKind output; // Its text names a file to write.

    const char **text;
    Names *list; // May be repeated.
    uint64_t *number;
    Settings *settings; // The row of their table that has this name says what it takes.
    double *seconds;
    unsigned *choice; // Counts from 0.
} Option;

typedef struct {
    const Command *command;
    Array(Option) options;
    bool operands_are_text; // Otherwise they are paths, which may have wildcards.
    Names operands;
    Names program_arguments; // Those after "--".
    Buffer problem;          // Why the line was refused.
} CommandLine;

#define add_option(line, ...) array_push(&(line)->options, (Option){__VA_ARGS__})

// Exits after --help, or after saying what is wrong with an option or an output file.
void command_line_parse(CommandLine *line, int argc, char **argv);
// For a command that must go on, and so offers no --help and no output files. Both of these return
// false once the line has a problem.
bool command_line_read(CommandLine *line, int argc, char **argv);
bool command_line_refuse(CommandLine *line, const char *format, ...) PRINTF_LIKE(2);
void command_line_free(CommandLine *line);
_Noreturn void usage_error(const Command *command, const char *format, ...) PRINTF_LIKE(2);

// ---- Files ----

// The folders that a program may reach: the working directory, and those added.
typedef struct {
    Array(char *) folders; // Absolute, with no links in them.
} Confinement;

bool confinement_allow(Confinement *confinement, const char *folder); // False if there is none.
void confinement_allow_beside(Confinement *confinement, const char *file);
bool confinement_contains(const Confinement *confinement, const char *resolved_path);
bool confinement_is_below(const Confinement *confinement, const char *resolved_folder); // In part.
void confinement_free(Confinement *confinement);

// Sources that are read from disk, with includes kept to `confinement`, which must outlive them.
Sources sources_on_disk(Confinement *confinement);
bool has_ending(const char *path, const char *endings); // One of "s|asm", in either case.
bool is_assembly_name(const char *path);

// What the header of an ELF file says that it is.
typedef enum { ELF_NONE, ELF_OBJECT, ELF_EXECUTABLE } ElfType;

ElfType elf_type(const Source *file);

// ---- Output files (output_files.c): each of these says what is wrong before it returns false ----

// Asks, before any work is done, whether `path` may be written. `option` is the one that named it.
bool claim_output_file(const char *path, const char *option, OutputKind kind);
void note_input(const char *path); // No output will be written over it.
bool claims_still_hold(void);      // Now that more inputs are known.

typedef struct {
    FILE *stream;
    const char *path, *place;
    const char *temporary; // It takes the file's place once it is complete.
} OutputFile;

bool output_file_open(OutputFile *output, const char *path, OutputKind kind);
// If the caller says that it is not complete, errno says why, and the old file stays.
bool output_file_close(OutputFile *output, bool is_complete);
bool save_file(const char *path, const Buffer *contents, OutputKind kind); // Both of those.

// ---- The terminal ----

bool wants_colour(FILE *stream);
// hilo's messages go to standard error, or are appended to `buffer` while that is not NULL.
void divert_messages(Buffer *buffer);
void show_message(Buffer *text);                       // Frees the text.
void complain(const char *format, ...) PRINTF_LIKE(1); // "hilo: error: ..." on standard error.
// Prints the diagnostics on standard error, and empties them.
void show_diagnostics(Diagnostics *diagnostics, Sources *sources);
// Writes a command's product to standard output and empties the buffer. Says so if it fails.
bool print_buffer(Buffer *text);

#endif
