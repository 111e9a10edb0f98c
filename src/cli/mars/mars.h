// The parts of `hilo mars`.

#ifndef HILO_CLI_MARS_H
#define HILO_CLI_MARS_H

#include "cli/drop_in.h"

typedef enum { DISPLAY_HEX, DISPLAY_DECIMAL, DISPLAY_ASCII } DisplayFormat;

typedef struct {
    const char *name; // As it was typed, without any dollar sign.
    Register number;
} ShownRegister;

typedef struct {
    uint32_t first, last;
} AddressRange;

typedef struct {
    const char *segment, *format, *path;
} DumpRequest;

// What the command line asks for.
typedef struct {
    bool no_banner, uses_standard_error, only_assembles, takes_whole_folder, starts_at_main;
    bool delayed_branches, writable_text, no_pseudoinstructions, warnings_are_errors;
    bool counts_instructions, is_brief;
    DisplayFormat display;
    int32_t assembly_error_status, run_error_status, step_limit;
    const MemoryConfiguration *memory;
    Names files, arguments;
    Array(ShownRegister) registers;
    Array(AddressRange) ranges;
    Array(DumpRequest) dumps;
} MarsSettings;

// Must stay where it is.
typedef struct {
    MarsSettings settings;
    Run run;
    MarsPersonality personality;
    Buffer text; // MARS's own words, which go to one stream or the other.
    Arena arena;
} Mars;

// ---- options.c ----

// Returns false after writing what is wrong to `out`.
bool mars_parse(MarsSettings *settings, int argc, char **argv, Buffer *out);
bool mars_parse_range(const char *word, AddressRange *range);
void mars_format_options(Buffer *out);
void mars_settings_free(MarsSettings *settings);

// ---- messages.c: these add to the text ----

void mars_report_diagnostics(Mars *mars, const Diagnostics *diagnostics);
// Says why the run stopped, and returns whether MARS counts that as an error.
bool mars_report_stop(Mars *mars);

// ---- displays.c ----

void mars_show_registers(Mars *mars);
void mars_show_memory(Mars *mars);
void mars_save_dump(Mars *mars, const DumpRequest *request);

#endif
