// Says what a process did, and why it stopped, in words that a student can act on.

#ifndef HILO_DIAGNOSE_H
#define HILO_DIAGNOSE_H

#include "hilo/process.h"

// A procedure that is in progress.
typedef struct {
    uint32_t procedure; // Its first address.
    uint32_t address;   // Where it is: the pc, or the call that it waits on.
    // The $sp that it was called with, which is the top of its frame.
    uint32_t stack_pointer;
    uint32_t skipped; // How many calls between it and the frame before are no longer kept.
} Frame;

typedef Array(Frame) Frames;

// The procedure that a call of `called` has led to, now that the program is at `address`. A call of
// an imported procedure goes to its stub, which then jumps into the library.
uint32_t procedure_behind(const Object *image, uint32_t called, uint32_t address);

// Appends the frames, innermost first, taking the innermost to be at `address`. The startup
// routine's is left out.
void process_frames(const Process *process, uint32_t address, Frames *frames);
// Adds "in sum, called from sum.s:30 in main" and so on to the latest diagnostic.
void process_report_calls(const Process *process, uint32_t address, Diagnostics *diagnostics);
// Reports where a process that has not ended is now: the loop that it is in, and the calls.
void process_report(const Process *process, Diagnostics *diagnostics, const char *kind,
                    const char *format, ...) PRINTF_LIKE(4);
// Reports the fault or limit that ended it: the line, the values, the cause and the calls.
void process_explain(const Process *process, Diagnostics *diagnostics);
// For a program that has only been paused: notes on the loop that it is in, if there is one.
void process_report_loop(const Process *process, bool only_if_endless, Diagnostics *diagnostics);
// It has faulted by adding a little to an address at the top of the stack.
bool is_overflow_at_top_of_stack(const Process *process);

void report_remark(Diagnostics *diagnostics, Position position, const char *format, ...)
    PRINTF_LIKE(3);
// Reports what did not stop the program, but may explain what it did.
void process_report_notes(const Process *process, Diagnostics *diagnostics);
// The same, less what the checker's findings, which may be NULL, have said already.
void process_report_further_notes(const Process *process, const Diagnostics *findings,
                                  Diagnostics *diagnostics);

// ---- Going back to find a cause ----

// A list of the instructions that a process runs while it is attached, in place of any earlier
// list.
typedef struct Trail Trail;

void trail_attach(Trail *trail, const Process *process);
void trail_detach(Trail *trail);

// A session and the debugger can each run a program's past again. Each embeds this.
struct Past {
    // Repeats the last `steps` instructions, or as many as it can, with the trail attached. It
    // prints and writes nothing, and leaves the process as it was. False if it cannot, or not soon.
    bool (*retrace)(Past *past, uint64_t steps, Trail *trail);
};

// ---- The trace ----

#endif
