// A process's whole past, any moment of which can be made the present.

#ifndef HILO_DEBUG_HISTORY_H
#define HILO_DEBUG_HISTORY_H

#include "debug/activity.h"
#include "debug/recording.h"
#include "debug/snapshot.h"
#include "hilo/debug.h"

typedef struct {
    Processor processor;
    SystemState system;
    Snapshot memory;
    Timing *timing;
    CheckerSnapshot *checker;
    RecordPosition record_position;
    size_t edits_made;
    Activity activity; // Of the run since the checkpoint before.
} Checkpoint;

// A change that the user made, which is made again whenever the run passes that time.
typedef struct {
    uint64_t time;
    Place place;
    TypedValue before, after;
} Edit;

typedef struct {
    DebugTarget target;
    Recording recording;
    PageStore pages;
    Array(Checkpoint *) checkpoints; // By time. The first is the beginning.
    Array(Edit) edits;               // By time.
    size_t edits_made;
    uint64_t furthest;
    uint64_t home;      // A checkpoint at this time is not thinned out.
    Activity activity;  // Since the latest checkpoint was taken.
    size_t code_in_use; // How many different instructions ran before that one.
    // The instruction that comes now has begun, but it faulted or is waiting for input.
    bool is_midway;
    bool is_checking; // The checker is watching.
    bool is_visiting; // No checkpoints are taken.
} History;

// The present, put aside while the machine is lent to the past.
typedef struct {
    Checkpoint *present;
    Exception exception;
    bool is_midway;
} Visit;

static inline uint64_t history_now(const History *history) {
    return history->target.process->machine->processor.instructions;
}

static inline uint64_t history_beginning(const History *history) {
    return history->checkpoints.items[0]->processor.instructions;
}

// The history must then stay where it is. The memory's guard must call history_note_write.
void history_open(History *history, DebugTarget target);
void history_close(History *history);
void history_note_write(History *history, uint32_t address);
size_t history_size(const History *history); // Of its checkpoints, in bytes.

// Runs forwards, by at least one instruction if it can and at most `budget`.
ProcessStatus history_run(History *history, uint64_t budget);
// Goes towards `time`, running at most `budget` instructions. Returns true when it is there, or can
// get no further. The machine must have no breakpoints.
bool history_approach(History *history, uint64_t time, uint64_t budget);
void history_seek(History *history, uint64_t time); // All the way.
// Makes it quick to come back to now.
void history_mark_home(History *history);
// Changes a place, and forgets what had come after now. The machine must have no breakpoints.
// Files that cannot go back are named in `note`.
void history_edit(History *history, Place place, TypedValue value, Buffer *note);
// Goes back to the beginning with a new timing model. The future stays as it was recorded.
void history_retime(History *history, Timing *timing);

// Whatever happens between these two, the program is then exactly as it was, even midway.
void history_begin_visit(History *history, Visit *visit);
void history_end_visit(History *history, Visit *visit);

// Covers the stretch from the checkpoint before `end` up to `end`. NULL if that is not known.
const Activity *history_activity_before(const History *history, uint64_t end);
// The latest time, up to `end`, just before which something in `wanted` may have happened.
uint64_t history_skip_back(const History *history, uint64_t end, const Activity *wanted);
uint64_t history_checkpoint_before(const History *history, uint64_t time);

#endif
