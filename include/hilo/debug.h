// The debugger's engine, which moves a process forwards and backwards. It does no I/O, and no call
// runs for long. Its front ends are the (hilo) prompt, the gdb stub and the workbench.
//
// Time is the count of instructions that have run. A front end starts a Motion, and then calls
// debugger_advance until that says why the program stopped:
//
//     debugger_start(debugger, (Motion){MOTION_BACK, .count = 1});
//     while (debugger_advance(debugger, 1 << 20)->reason == REASON_NONE) { ... }
//
// Where a function returns `const char *`, that is NULL or what went wrong, in words for the user.
// The words are good until the next call.

#ifndef HILO_DEBUG_H
#define HILO_DEBUG_H

#include "hilo/debug_values.h"
#include "hilo/session.h"

typedef struct Debugger Debugger;

// ---- Attaching ----

// All of this is borrowed.
typedef struct {
    Process *process; // Just loaded, on a machine with no Engine. The debugger wraps its Host.
    Sources *sources;
    Timing *timing; // Optional, and just attached. The debugger takes it through time too.
    // Optional, and new. Going forwards, each of its findings stops the program.
    Checker *checker;
    const Diagnostics *findings; // The checker's own list, which holds those made by now.
    bool passes_findings;        // They do not stop it.
    uint64_t checked_until;      // Unless this is 0, the checker watches only up to this time.
    // A new future is usually given the input that the old one read. With this, the Host sees to
    // it.
    bool host_repeats_input;
} DebugTarget;

DebugTarget debug_target_of(Session *session, Sources *sources); // For one that is just loaded.

enum { MOST_CHARTED = 64 }; // The timing model keeps the history to chart this many instructions.

Debugger *debugger_new(void);
// Begins a new history. Breakpoints are kept, and looked up again in the new image.
void debugger_attach(Debugger *debugger, DebugTarget target);
// Call this before the process is freed or loaded again. It closes the program's files.
void debugger_detach(Debugger *debugger);
void debugger_free(Debugger *debugger); // Detaches first.
const DebugTarget *debugger_target(const Debugger *debugger);

// ---- Values, places and expressions ----

// Expressions are C's, over numbers, registers, labels (their addresses) and *ADDRESS (a word).
const char *debugger_evaluate(Debugger *debugger, const char *expression, TypedValue *value);
// A register or *ADDRESS. Any other expression is taken as the address of a word.
const char *debugger_find_place(Debugger *debugger, const char *expression, Place *place);
// A label, a line, FILE:LINE or *ADDRESS. A line with no code means the next that has some, but one
// of data is refused. For a line of a macro this gives the first use; debugger_break takes them
// all.
const char *debugger_find_location(Debugger *debugger, const char *location, uint32_t *address);

// The file, as the image names it, of a line or FILE:LINE. The line need have no code.
const char *debugger_find_line(Debugger *debugger, const char *location, Position *position);
bool location_is_line(const char *location);
// The line on which a breakpoint at `position` would stop, even if that is in a macro; or 0.
uint32_t debugger_line_with_code(const Debugger *debugger, Position position);
// All of a label's data. The type is that of one element, and the size may be 0.
Place debugger_label_place(const Debugger *debugger, const Symbol *label);

const char *debugger_read(Debugger *debugger, Place place, TypedValue *value);
// Converts the value to the place's type. In the past, this starts a new future, and the program's
// files go back to how they were then.
const char *debugger_set(Debugger *debugger, Place place, TypedValue value);
// After that has worked: a line for each file that could not go back, or NULL.
const char *debugger_set_note(Debugger *debugger);

// ---- Breakpoints and watchpoints ----

typedef Array(uint32_t) Addresses;

bool addresses_contain(const Addresses *addresses, uint32_t address);

typedef struct {
    unsigned number; // From 1. Numbers are never used again.
    bool is_watchpoint, is_enabled;
    bool is_pending;     // The present image has no such place.
    uint32_t address;    // Of a breakpoint: the first of
    Addresses addresses; // these. A line of a macro has one for each use.
    Place place;         // Of a watchpoint, which stops the program when its value changes.
    char *text;          // How to find either in a new image; or NULL, to keep it as it is.
    char *condition;     // Or NULL.
    uint64_t hits;
} Breakpoint;

// `condition` may be NULL. The new one is the last of the list.
const char *debugger_break(Debugger *debugger, const char *location, const char *condition);
const char *debugger_watch(Debugger *debugger, const char *place, const char *condition);
unsigned debugger_break_at(Debugger *debugger, uint32_t address); // These return its number.
unsigned debugger_watch_at(Debugger *debugger, Place place);
bool debugger_delete(Debugger *debugger, unsigned number);
bool debugger_enable(Debugger *debugger, unsigned number, bool is_enabled);
const Breakpoint *debugger_breakpoint(const Debugger *debugger, size_t index); // NULL past the end.
// After breakpoints have been added or deleted during a forward motion, makes it heed them.
void debugger_renew_breakpoints(Debugger *debugger);

// Has the last word on a breakpoint or watchpoint whose condition holds. It may look at the
// program. A backward motion may ask it about one moment many times, and in any order.
typedef struct {
    bool (*stops)(void *context, unsigned number);
    void *context;
} StopFilter;

void debugger_filter_stops(Debugger *debugger, StopFilter filter);

// ---- Moving ----

typedef enum {
    MOTION_CONTINUE,
    MOTION_RUN,  // The same, but a breakpoint where the program stands stops it at once.
    MOTION_STEP, // `count` source lines,
    MOTION_NEXT, // and the same without stopping inside calls.
    MOTION_STEP_INSTRUCTION,
    MOTION_NEXT_INSTRUCTION,
    MOTION_FINISH,
    MOTION_UNTIL, // `location`
    MOTION_GOTO,  // The time `count`, before or after now, passing any breakpoints.
    MOTION_BACK,
    MOTION_BACK_INSTRUCTION,
    MOTION_REVERSE_CONTINUE,
    MOTION_WHO // Finds what last wrote `place`, and comes back.
} MotionKind;

typedef struct {
    MotionKind kind;
    uint64_t count;
    const char *location; // Read only by debugger_start.
    Place place;
    bool is_single_step; // MOTION_REVERSE_CONTINUE goes back no more than one instruction.
} Motion;

typedef enum {
    REASON_NONE,        // It is still on its way.
    REASON_NEEDS_INPUT, // The Host said -EAGAIN. Advance again when it has some, or interrupt.
    REASON_ARRIVED,
    REASON_BREAKPOINT,
    REASON_WATCHPOINT, // Just after the write; or, going backwards, just before it.
    REASON_FINDING,    // Of the checker.
    REASON_ENDED,      // The process's state says how.
    REASON_BEGINNING,  // There is nothing earlier.
    REASON_INTERRUPTED
} StopReason;

typedef struct {
    enum { WRITER_NOBODY, WRITER_INSTRUCTION, WRITER_USER } kind;
    uint64_t time;    // Just before the write.
    uint32_t address; // Of the instruction.
    TypedValue before, after;
} Writer;

typedef struct {
    StopReason reason;
    unsigned breakpoint; // The number of the breakpoint or watchpoint.
    const char *problem; // Why its condition could not be worked out, or NULL.
    Writer writer;       // After MOTION_WHO, and at a watchpoint.
    size_t new_findings; // How many the last instruction added, whatever the reason.
    bool was_unwound; // The call that MOTION_FINISH waited for was left by a longjmp or the like.
} StopEvent;

const char *debugger_start(Debugger *debugger, Motion motion);
// Does about as much work as running `budget` instructions, or less if the Host asks for a stop.
const StopEvent *debugger_advance(Debugger *debugger, uint64_t budget);
// Starts a motion that times the run so far with a new model, and comes back to now. The run keeps
// its input and edits, so if the model `sets_clock`, the program must not have read the clock yet.
void debugger_retime(Debugger *debugger, Timing *timing, bool sets_clock);
const StopEvent *debugger_interrupt(Debugger *debugger); // Ends the motion.
// As session_lower_stack, for the session that it is attached to, after a motion has met the fault.
// The motion then goes on. It does nothing if the user has changed any value.
bool debugger_lower_stack(Debugger *debugger, Session *session, const Settings *settings);

// Explains the fault, limit or findings that stopped the program. Other stops add nothing.
void debugger_format_trouble(Buffer *out, Debugger *debugger, const StopEvent *stop, bool colour);

// ---- Looking ----

typedef struct {
    uint64_t now;
    uint64_t furthest; // The latest time that has been reached.
    // How many bytes the program has printed by now, and by then. The Host is given each only once.
    uint64_t output_now, output_furthest;
    size_t checkpoints, bytes; // What the history holds.
} Timeline;

Timeline debugger_timeline(const Debugger *debugger);
// Zeroed for code that is not the user's own, or has no line table.
Position debugger_position(const Debugger *debugger, uint32_t address);
// The instructions around `address` that its line became, or else that one alone.
Access debugger_line_extent(const Debugger *debugger, uint32_t address);

typedef struct {
    Place place;
    TypedValue before, after;
} Change;

typedef Array(Change) Changes;

// Appends the registers, and then the words of memory, that differ from what they were when the
// latest motion began. Returns false if there may be more than the `limit` that it gives.
bool debugger_changes(Debugger *debugger, Changes *changes, size_t limit);

typedef struct {
    Register number;
    uint32_t address;
} SavedRegister;

typedef struct {
    Frame frame;
    const Symbol *procedure;    // Or NULL.
    uint32_t bottom, top;       // It has the stack from `bottom` up to, but not including, `top`.
    const SavedRegister *saved; // By address. Good until the frames are next asked for.
    size_t saved_count;
} StackFrame;

typedef Array(StackFrame) StackFrames;

// Appends the frames, innermost first. It runs parts of the past again to see what each call saved,
// and leaves the program and any motion as they were.
void debugger_frames(Debugger *debugger, StackFrames *frames);
uint32_t debugger_call_site(Debugger *debugger);      // Of the innermost call, or 0.
const Symbol *debugger_procedure(Debugger *debugger); // That of the innermost frame, or NULL.

#endif
