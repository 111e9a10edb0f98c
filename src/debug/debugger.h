// What the parts of the debugger's engine share.

#ifndef HILO_DEBUG_DEBUGGER_H
#define HILO_DEBUG_DEBUGGER_H

#include "debug/call_log.h"
#include "debug/expression.h"

typedef struct {
    Breakpoint breakpoint;
    Expression condition;
    TypedValue seen; // The value that a watchpoint last saw.
} BreakpointEntry;

// What the machine has been set to stop for.
typedef struct {
    Observer observer; // Attached only while registers are watched.
    Debugger *debugger;
    Addresses addresses;
    Array(Place) places;
    bool is_watched[REGISTER_COUNT];
    bool watches_control; // A register of a coprocessor is among them.
    // Whether the latest resume stopped just after a write to one of them. If not, the time just
    // after the last write that it passed, or 0.
    bool was_written;
    uint64_t written_at;
} Inserted;

typedef struct {
    uint32_t number;
    uint8_t *bytes;
} BaselinePage;

// The machine as it was when the latest motion began.
typedef struct {
    uint32_t registers[REGISTER_W0];
    uint8_t vectors[32][VECTOR_BYTES];
    uint32_t pc;
    Array(BaselinePage) pages; // Those written since.
    uint8_t is_kept[PAGE_COUNT / 8];
    bool is_incomplete;
} Baseline;

// Tells when the program comes to the start of a source line.
typedef struct {
    Position line; // The latest that it was in.
    uint32_t address;
} LineTracker;

// A backward motion looks through the past a window at a time, latest first.
typedef struct {
    enum { SEARCH_CHOOSING, SEARCH_APPROACHING, SEARCH_SCANNING, SEARCH_LEAVING } phase;
    uint64_t origin;     // Where the motion began,
    bool origin_had_end; // and whether the program had ended there.
    uint64_t floor;      // It looks no earlier.
    uint64_t start, end, span;
    Activity wanted;
    StopEvent found; // The latest thing in the window so far.
    uint64_t found_at;
} Search;

struct Debugger {
    Past past;          // First, so that its address is also this struct's.
    Past *earlier_past; // The one that the process had before.
    DebugTarget target;
    Machine *machine; // NULL while it is not attached.
    History history;
    bool has_lines;
    Array(BreakpointEntry) breakpoints;
    unsigned breakpoints_made;
    StopFilter filter;
    Inserted inserted;
    Baseline baseline;
    CallLogs call_logs;
    Array(SavedRegister) saved_registers; // Of the frames that were last asked for.

    Motion motion; // Its count is what remains to do.
    StopEvent stop;
    Addresses goals; // Of MOTION_UNTIL.
    LineTracker tracker;
    uint32_t depth;     // Of calls, that `next` stays at.
    bool awaits_return; // From this call:
    Call call;
    Search search;

    Buffer problem, set_note;
};

static inline Scope debugger_scope(const Debugger *debugger) {
    return (Scope){debugger->target.process->image, debugger->target.sources};
}

// Sets the words that a failing function returns.
const char *debugger_problem(Debugger *debugger, const char *format, ...) PRINTF_LIKE(2);

// ---- breakpoints.c ----

void breakpoints_find_again(Debugger *debugger); // In a new image.
void breakpoints_free(Debugger *debugger);
void breakpoints_insert(Debugger *debugger);
void breakpoints_mark(const Debugger *debugger, Activity *wanted);
// Whether a breakpoint or watchpoint stops the program as it now stands. If so, fills in `stop`.
bool breakpoint_is_hit(Debugger *debugger, StopEvent *stop);
bool watchpoint_is_hit(Debugger *debugger, StopEvent *stop);
// Quick looks from inside the machine's run. Each is false only if the one above surely would be.
bool breakpoint_may_be_hit(Debugger *debugger);
bool watchpoint_may_be_hit(Debugger *debugger);
BreakpointEntry *find_entry(Debugger *debugger, unsigned number); // Or NULL.

// ---- inserted.c ----

void insert_breakpoint(Debugger *debugger, uint32_t address);
void insert_breakpoints(Debugger *debugger, const Addresses *addresses);
void insert_watchpoint(Debugger *debugger, Place place);
void remove_inserted(Debugger *debugger);
// For a look at the past in the middle of a motion.
Inserted suspend_inserted(Debugger *debugger);
void restore_inserted(Debugger *debugger, Inserted *suspended);
// For the memory's guard. Returns whether anything else on the page is watched.
bool inserted_note_write(Inserted *inserted, uint32_t address, uint32_t size);
Gap inserted_gap_around(const Inserted *inserted, uint32_t address); // Within its page.
// history_run, but it goes on from a breakpoint.
ProcessStatus resume(Debugger *debugger, uint64_t budget);

// ---- changes.c ----

void baseline_reset(Baseline *baseline, Machine *machine);
void baseline_note_write(Baseline *baseline, const Memory *memory, uint32_t address);
void baseline_free(Baseline *baseline);

// ---- locations.c ----

// Replaces `addresses` with all those of a location, lowest first.
const char *find_addresses(Debugger *debugger, const char *location, Addresses *addresses);
const char *present_file(const Debugger *debugger); // That a bare line number is in; or NULL.
void line_tracker_start(Debugger *debugger);
bool line_tracker_sees_start(Debugger *debugger); // Call it after each instruction.

// ---- stack_frames.c ----

bool find_present_call(Debugger *debugger, Call *call); // False in the program's first code.

// ---- motion.c ----

bool motion_may_pass_breakpoint(void *context); // The machine's BreakpointFilter.

// ---- search.c ----

void place_mark(Place place, Activity *wanted); // What a write to it would leave.
void search_start(Debugger *debugger);
void search_advance(Debugger *debugger, uint64_t budget); // Sets the stop's reason when it is done.
void search_interrupt(Debugger *debugger);

enum { COST_OF_A_STOP = 64 }; // In instructions that could have run instead.

// Takes what was done from a budget.
static inline void spend(uint64_t *budget, uint64_t instructions) {
    *budget -= least(instructions, *budget);
    *budget -= least(COST_OF_A_STOP, *budget);
}

// ---- retrace.c ----

bool debugger_retrace(Past *past, uint64_t steps, Trail *trail);

#endif
