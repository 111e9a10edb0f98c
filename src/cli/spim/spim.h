// SPIM's way of reading, loading and running a program: for `hilo spim FILE`, and for its prompt.

#ifndef HILO_CLI_SPIM_H
#define HILO_CLI_SPIM_H

#include "cli/drop_in.h"

// What the flags say. Zeroed, these are SPIM's defaults.
typedef struct {
    bool bare, no_pseudoinstructions, delayed_branches, delayed_loads;
    bool quiet; // No `Loaded:` line, and no report of exceptions.
    bool no_handler;
    const char *handler_files; // Joined with semicolons; NULL for the built-in handler.
    uint32_t data_bytes;       // The data segment's size, which is where the heap starts.
    uint32_t stack_bytes;
    Names arguments; // All of the program's argv, starting with its name.
} SpimSettings;

// Must stay where it is from spim_open on.
typedef struct {
    SpimSettings settings;
    Run run; // After spim_load: run_to_stop runs it, and program.image is what it runs.
    ProgramParts parts;
    SpimPersonality personality;
    Names undefined;
    bool had_errors; // In something that was read.
} Spim;

enum { STATUS_NO_HANDLER = 255 };

// ---- loading.c: these say what is wrong, in SPIM's form, before they return false ----

// Reads the handler and prints the `Loaded:` line. Call spim_close even if it fails. The settings
// are copied, but their arguments are borrowed.
bool spim_open(Spim *spim, const SpimSettings *settings);
// Assembles a file after those read so far, as much of it as has no error. False if it cannot be
// opened.
bool spim_read(Spim *spim, const char *path);
// The same for text that was typed. Each text needs a name of its own.
void spim_read_text(Spim *spim, const char *name, const char *text);
// Links all that was read and loads it afresh, stopped at the program's own first instruction.
bool spim_load(Spim *spim);
void spim_list_undefined(const Spim *spim); // As SPIM does before each run.
// Says why the process ended, if SPIM would, and returns SPIM's exit status.
int spim_report_stop(Spim *spim);
void spim_close(Spim *spim);

// ---- dumps.c: all for a loaded program ----

// The word at `address` as SPIM would have encoded it: without delayed branches, an offset counts
// from the branch itself.
uint32_t spim_word(Spim *spim, uint32_t address);
// One line, as `step` and -dump show it.
void spim_format_instruction(Buffer *out, Spim *spim, uint32_t address);
bool spim_save_assembled(Spim *spim, const char *program); // -assemble
bool spim_save_segments(Spim *spim, bool with_kernel);     // -dump and -full_dump

// ---- registers.c, prompt.c ----

// By printf's `conversion`, with a NaN shown in the same way on every system.
void format_spim_float(Buffer *out, const char *conversion, FloatFormat format, uint64_t bits);
void format_spim_registers(Buffer *out, const Machine *machine, bool in_hex);
// Starts with spim_open, and returns the exit status.
int spim_prompt(SpimSettings *settings);

#endif
