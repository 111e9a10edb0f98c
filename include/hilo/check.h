// The checker: watches a process run, and reports the mistakes that the hardware lets pass.
// docs/checker.md lists them.

#ifndef HILO_CHECK_H
#define HILO_CHECK_H

#include "hilo/diagnose.h"

typedef struct Checker Checker;

typedef enum {
    FINDING_UNINITIALIZED,
    FINDING_CLOBBERED,
    FINDING_CALLEE_SAVED,
    FINDING_STACK,
    FINDING_RETURN_ADDRESS,
    FINDING_BOUNDS,
    FINDING_DIVIDE_BY_ZERO,
    FINDING_OVERFLOW,
    FINDING_OVERRUN,
    FINDING_UNTERMINATED,
    FINDING_FALL_THROUGH,
    FINDING_WRONG_TYPE,
    FINDING_LOST_RESULT,
    FINDING_ENDLESS_LOOP,
    FINDING_KIND_COUNT
} FindingKind;

const char *finding_name(FindingKind kind); // "callee-saved" and so on.
FindingKind finding_named(Slice name);      // FINDING_KIND_COUNT if there is none.

typedef uint32_t FindingKinds; // A bit for each.

// What the latest checker learned from reading its program's code. The next one uses that again if
// its code is the same.
typedef struct LatestOutline LatestOutline;

LatestOutline *latest_outline_new(void);
void latest_outline_free(LatestOutline *latest); // Takes NULL.

// All zeros is plain --check.
typedef struct {
    bool overflow;     // Also find products that do not fit.
    FindingKinds only; // If it has any, just these are looked for.
    FindingKinds skipped;
    // These are reported as notes and not as warnings. They stop nothing, and hide no warning.
    FindingKinds hinted;
    bool keeps_consequences; // Also report what only follows from an earlier finding.

    // The course's calling convention.
    uint64_t results; // A bit for each Register that carries a result, besides $v0 and $v1.
    bool callee_pops; // A procedure takes its own arguments off the stack.

    LatestOutline *latest_outline; // Optional. Only checker_new uses it.
} CheckOptions;

// Starts to observe a process that has just been loaded; this reads its code once. Each
// finding is appended to `findings`, which starts empty, with its kind, position, notes and calls.
// The process and `findings` must outlive the checker.
Checker *checker_new(Process *process, CheckOptions options, Diagnostics *findings);
void checker_free(Checker *checker); // Takes NULL.

// Is told of each new finding during the step that makes it, so it may set stop_requested.
typedef struct {
    void (*found)(void *context, const Diagnostic *finding);
    void *context;
} FindingListener;

void checker_listen(Checker *checker, FindingListener listener); // Replaces the one before.

// A program runs at full speed while the checker does not watch. To watch again, the checker must
// first be restored to a snapshot from before it stopped.
void checker_watch(Checker *checker, bool is_watching);

// How many loops it has found that can never end, not counting hints. At each one it sets the
// machine's stop_requested.
unsigned checker_endless_loops(const Checker *checker);

// Observers never see an instruction that faults, and its cause is often an unset or clobbered
// register. So call this once the process has ended; it does nothing unless that was by a fault.
void checker_examine_fault(Checker *checker);

// Reports that the instruction at the pc goes past the top of the stack.
void checker_report_top_of_stack(Checker *checker);

// ---- Changes from outside the program ----

// Call these after giving a register or some memory a value.
void checker_set_register(Checker *checker, Register number);
void checker_set_memory(Checker *checker, uint32_t address, uint32_t size);
// For calling one procedure in place of main. Once pc, $ra, $sp and the arguments are in place,
// this has its return checked like any other. Arguments not given to checker_set_register are
// unset.
void checker_begin_call(Checker *checker);

// ---- Travelling in time ----

// All that a checker knows at one moment, its findings included. Snapshots share the pages of
// memory that have not changed.
typedef struct CheckerSnapshot CheckerSnapshot;

CheckerSnapshot *checker_save(const Checker *checker);
// Goes back, or forward again, to one of this checker's snapshots. Findings made since are taken
// back, and are found anew on the way forward. Changing the past spoils the snapshots after it.
void checker_restore(Checker *checker, const CheckerSnapshot *snapshot);
// The bytes that would be given back if it alone were freed.
size_t checker_snapshot_size(const CheckerSnapshot *snapshot);
void checker_snapshot_free(CheckerSnapshot *snapshot); // Takes NULL. It may outlive its checker.

#endif
