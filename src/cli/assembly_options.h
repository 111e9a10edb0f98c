// The options of every command that may assemble.

#ifndef HILO_CLI_ASSEMBLY_OPTIONS_H
#define HILO_CLI_ASSEMBLY_OPTIONS_H

#include "cli/cli.h"
#include "hilo/asm.h"

typedef struct {
    AssemblyOptions options;
    Confinement confinement; // The caller frees it.
    bool delay_slots;
    Names allowed_folders;
} AssemblyFlags;

void add_assembly_options(CommandLine *line, AssemblyFlags *flags);
// After parsing: completes `options`, and confines the program to the folders of the files named.
// Exits if no file was.
void finish_assembly_options(const CommandLine *line, AssemblyFlags *flags);

#endif
