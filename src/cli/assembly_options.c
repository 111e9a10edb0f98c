// The options of every command that may assemble.

#include "cli/assembly_options.h"

void add_assembly_options(CommandLine *line, AssemblyFlags *flags) {
    add_option(line, "dialect", "spim|mars|gnu", "Follow that tool, whatever the files look like",
               .choice = &flags->options.dialect, .given = &flags->options.has_dialect);
    add_option(line, "delay-slots", NULL, "Always run the instruction after a branch or jump",
               .given = &flags->delay_slots);
    add_option(line, "big-endian", NULL, "Put the most significant byte first",
               .given = &flags->options.big_endian);
    add_option(line, "bare", NULL, "Allow no pseudoinstructions", .given = &flags->options.bare);
    add_option(line, "allow-dir", "DIR", "Let file syscalls and .include reach DIR too",
               .list = &flags->allowed_folders);
}

void finish_assembly_options(const CommandLine *line, AssemblyFlags *flags) {
    if (line->operands.count == 0) {
        usage_error(line->command, "no file was named");
    }
    flags->options.slots = flags->delay_slots ? SLOTS_AS_WRITTEN : SLOTS_AS_THE_FILE_NEEDS;
    for (size_t i = 0; i < flags->allowed_folders.count; i++) {
        if (!confinement_allow(&flags->confinement, flags->allowed_folders.items[i])) {
            usage_error(line->command, "--allow-dir takes a folder, and %s is not one",
                        flags->allowed_folders.items[i]);
        }
    }
    array_free(&flags->allowed_folders);
    for (size_t i = 0; i < line->operands.count; i++) {
        confinement_allow_beside(&flags->confinement, line->operands.items[i]);
    }
}
