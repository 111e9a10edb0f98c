// The options that configure the cycle-level model, for every command that has one.

#ifndef HILO_CLI_TIMING_OPTIONS_H
#define HILO_CLI_TIMING_OPTIONS_H

#include "cli/cli.h"
#include "hilo/timing.h"

// Starts zeroed, and must stay where it is from add_timing_options on.
typedef struct {
    bool any_given;      // These two are set by
    TimingConfig config; // finish_timing_options.

    bool given[TIMING_SETTING_COUNT];
    Names values[TIMING_SETTING_COUNT];
} TimingOptions;

void add_timing_options(CommandLine *line, TimingOptions *options);
// Exits with STATUS_USAGE if the configuration is impossible. Nothing is left to free.
void finish_timing_options(const CommandLine *line, TimingOptions *options);
// The same without timing_check, for a caller that has more settings to make.
void read_timing_options(const CommandLine *line, TimingOptions *options);

#endif
