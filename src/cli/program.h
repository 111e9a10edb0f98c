// The program that a command line names, and the options that say how to build and run it.

#ifndef HILO_CLI_PROGRAM_H
#define HILO_CLI_PROGRAM_H

#include "cli/cli.h"
#include "hilo/session.h"

// Must stay where it is from add_program_options on.
typedef struct {
    Settings settings;
    Names files, handlers, allowed_folders;
    Confinement confinement;
    Sources sources;
    Object *image;
} Program;

// Offers the settings of every step up to `last`, which start at their defaults.
void add_program_options(CommandLine *line, Program *program, SettingStep last);
bool allow_folders(CommandLine *line, Program *program); // Those of --allow-dir, after parsing.
// After parsing: takes the files, and confines the program to their folders. Exits if there are
// none.
void finish_program_options(CommandLine *line, Program *program);
bool take_program_operands(CommandLine *line, Program *program); // Refuses the line instead.
// Reads the files afresh. If it succeeds it replaces the image.
bool build_program(Program *program, Diagnostics *diagnostics);
bool has_link_options(const Program *program);
void program_free(Program *program);

void add_engine_option(CommandLine *line, EngineChoice *engine);

#endif
