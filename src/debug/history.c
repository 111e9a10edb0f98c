// Time travel. A run is a function of its start and of the world's answers, so any moment can be
// reached by restoring the checkpoint before it and running on with the recorded answers.
//
// Suppose that 9,000,000 instructions have run, and the user steps back by one:
//
//     checkpoints:  0 ......... 4,194,304 ... 6,291,456 ... 8,388,608 ... now
//
// The checkpoint at 8,388,608 is restored, and 611,391 instructions run again, which takes a few
// milliseconds. On the way a new checkpoint is left 8,192 before the goal, so the next step back
// costs almost nothing.
//
// Checkpoints are taken every few milliseconds, and thinned so that the gaps between them grow with
// their distance from now. A replay takes new ones as it goes, so they are always dense where the
// user is looking.

#include "debug/history.h"

#include "hilo/debug_values.h"

#include <stdlib.h>

enum {
    SHORTEST_GAP = 1 << 21,
    // What a checkpoint costs, in instructions, times how much longer the gap before it should be.
    GAP_PER_PAGE_WRITTEN = 3072,
    GAP_PER_PAGE = 64,
    GAP_PER_INSTRUCTION_DECODED = 256,
    SLICE = 1 << 20, // How often it asks whether one is due.
    // After a long replay one is left this far before the goal, for the next step back.
    RUN_UP = 1 << 13,

    MOST_CHECKPOINTS = 128,
    FEWEST_CHECKPOINTS = 5, // These are kept even if they need more than
    MOST_BYTES = 128 << 20
};

static uint64_t time_of(const History *history, size_t index) {
    return history->checkpoints.items[index]->processor.instructions;
}

// The latest checkpoint that is not after `time`, or else the first.
static size_t index_at(const History *history, uint64_t time) {
    size_t low = 0;
    for (size_t high = history->checkpoints.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (time_of(history, middle) <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// ---- Checkpoints ----

static Checkpoint *checkpoint_new(History *history) {
    Process *process = history->target.process;
    Machine *machine = process->machine;
    Checkpoint *checkpoint = allocate(sizeof *checkpoint);
    checkpoint->processor = machine->processor;
    system_state_copy(&checkpoint->system, &process->state);
    snapshot_take(&checkpoint->memory, &history->pages);
    checkpoint->timing = history->target.timing ? timing_copy(history->target.timing) : NULL;
    checkpoint->checker = history->target.checker ? checker_save(history->target.checker) : NULL;
    checkpoint->record_position = history->recording.now;
    checkpoint->edits_made = history->edits_made;
    history->code_in_use = memory_forget_all_code(machine->memory);
    activity_mark(&history->activity, MARK_INSTRUCTION, machine->processor.pc);
    checkpoint->activity = history->activity;
    history->activity = (Activity){.lowest_depth = UINT32_MAX};
    return checkpoint;
}

static void checkpoint_free(History *history, Checkpoint *checkpoint) {
    snapshot_free(&checkpoint->memory, &history->pages);
    system_state_free(&checkpoint->system);
    timing_free(checkpoint->timing);
    checker_snapshot_free(checkpoint->checker);
    free(checkpoint);
}

static void remove_checkpoint(History *history, size_t index) {
    Checkpoint **place = &history->checkpoints.items[index];
    size_t later = --history->checkpoints.count - index;
    if (later) {
        activity_merge(&place[1]->activity, &place[0]->activity);
    }
    checkpoint_free(history, *place);
    memmove(place, place + 1, later * sizeof *place);
}

// The one whose loss leaves the smallest gap, for its distance from now.
static size_t least_useful(const History *history) {
    uint64_t now = history_now(history);
    size_t best = 0;
    double best_loss = 0;
    for (size_t i = 1; i + 1 < history->checkpoints.count; i++) {
        uint64_t time = time_of(history, i);
        if (time == now || time == history->home) {
            continue;
        }
        double loss = (double)(time_of(history, i + 1) - time_of(history, i - 1)) /
                      (double)((time < now ? now - time : time - now) + RUN_UP);
        if (!best || loss < best_loss) {
            best = i;
            best_loss = loss;
        }
    }
    return best;
}

size_t history_size(const History *history) {
    const Timing *timing = history->target.timing;
    size_t size = history->pages.bytes;
    for (size_t i = 0; i < history->checkpoints.count; i++) {
        const CheckerSnapshot *checker = history->checkpoints.items[i]->checker;
        size += sizeof(Checkpoint) + (timing ? timing_size(timing) : 0) +
                (checker ? checker_snapshot_size(checker) : 0);
    }
    return size;
}

static void take_checkpoint(History *history) {
    size_t count = history->checkpoints.count;
    size_t index = count ? index_at(history, history_now(history)) + 1 : 0;
    if (history->is_midway || history->is_visiting ||
        (count && time_of(history, index - 1) == history_now(history))) {
        return;
    }
    Checkpoint *checkpoint = checkpoint_new(history);
    array_push(&history->checkpoints, checkpoint);
    Checkpoint **place = &history->checkpoints.items[index];
    memmove(place + 1, place, (count - index) * sizeof *place);
    *place = checkpoint;
    while (
        history->checkpoints.count > MOST_CHECKPOINTS ||
        (history->checkpoints.count > FEWEST_CHECKPOINTS && history_size(history) > MOST_BYTES)) {
        remove_checkpoint(history, least_useful(history));
    }
}

static bool checkpoint_is_due(const History *history) {
    uint64_t now = history_now(history);
    uint64_t gap = now - time_of(history, index_at(history, now));
    return gap >= SHORTEST_GAP &&
           gap >= (uint64_t)history->pages.pages_written * GAP_PER_PAGE_WRITTEN +
                      (uint64_t)memory_touched_pages(history->pages.memory)->count * GAP_PER_PAGE +
                      (uint64_t)history->code_in_use * GAP_PER_INSTRUCTION_DECODED;
}

static const Edit *next_edit(const History *history) {
    return history->edits_made < history->edits.count ? &history->edits.items[history->edits_made]
                                                      : NULL;
}

static void tell_checker(Checker *checker, Place place) {
    if (place.kind == PLACE_MEMORY) {
        checker_set_memory(checker, place.number, place_size(place));
    } else if (place.kind == PLACE_REGISTER) {
        checker_set_register(checker, place.number);
        checker_set_register(checker, place.number + (place.type == TYPE_DOUBLE));
    }
}

static void make_due_edits(History *history) {
    for (const Edit *edit; (edit = next_edit(history)) && edit->time == history_now(history);) {
        place_write(history->target.process->machine, edit->place, edit->after);
        if (history->target.checker) {
            tell_checker(history->target.checker, edit->place);
        }
        history->edits_made++;
    }
}

static void restore_checkpoint(History *history, const Checkpoint *checkpoint) {
    Process *process = history->target.process;
    snapshot_restore(&checkpoint->memory, &history->pages);
    process->machine->processor = checkpoint->processor;
    process->machine->stop_requested = false;
    system_state_copy(&process->state, &checkpoint->system);
    if (checkpoint->timing) {
        timing_restore(history->target.timing, checkpoint->timing);
    }
    if (checkpoint->checker) {
        checker_restore(history->target.checker, checkpoint->checker);
    }
    history->recording.now = checkpoint->record_position;
    history->edits_made = checkpoint->edits_made;
    history->is_midway = false;
    memory_forget_all_code(process->machine->memory);
    history->activity = (Activity){.lowest_depth = UINT32_MAX};
    make_due_edits(history);
}

// ---- Beginning and ending ----

static void note_forgotten_code(void *context, const Decoded *first, size_t count) {
    History *history = context;
    for (size_t i = 0; i < count; i++) {
        activity_mark_instruction(&history->activity, &first[i]);
    }
}

void history_note_write(History *history, uint32_t address) {
    page_store_note_write(&history->pages, address);
    activity_mark(&history->activity, MARK_PAGE, address);
}

void history_open(History *history, DebugTarget target) {
    Process *process = target.process;
    *history = (History){.target = target, .recording.world = process->host};
    history->recording.world_repeats_input = target.host_repeats_input;
    history->is_checking = target.checker != NULL;
    process->host = recording_host(&history->recording);
    page_store_open(&history->pages, process->machine->memory);
    memory_set_code_watcher(process->machine->memory, (CodeWatcher){note_forgotten_code, history});
    history->furthest = history_now(history);
    take_checkpoint(history);
}

void history_close(History *history) {
    Process *process = history->target.process;
    while (history->checkpoints.count) {
        remove_checkpoint(history, history->checkpoints.count - 1);
    }
    array_free(&history->checkpoints);
    array_free(&history->edits);
    page_store_close(&history->pages);
    recording_free(&history->recording);
    for (size_t i = 0; i < MAX_OPEN_FILES; i++) {
        process->state.descriptors[i].is_open &=
            process->state.descriptors[i].handle <= HANDLE_ERRORS;
    }
    process->host = history->recording.world;
    memory_set_code_watcher(process->machine->memory, (CodeWatcher){0});
}

// ---- Moving ----

// Has the checker watch only the instructions that it is meant to. Returns how many can run before
// this must be done again.
static uint64_t direct_checker(History *history) {
    uint64_t until = history->target.checked_until;
    if (!history->target.checker || until == 0) {
        return UINT64_MAX;
    }
    bool is_checking = history_now(history) < until;
    if (is_checking != history->is_checking) {
        checker_watch(history->target.checker, is_checking);
        history->is_checking = is_checking;
    }
    return is_checking ? until - history_now(history) : UINT64_MAX;
}

ProcessStatus history_run(History *history, uint64_t budget) {
    Process *process = history->target.process;
    uint64_t start = history_now(history);
    const Edit *edit = next_edit(history);
    budget = least(budget, direct_checker(history));
    process->machine->stop_requested = false;
    ProcessStatus status =
        activity_run(&history->activity, process,
                     least(least(budget, SLICE), edit ? edit->time - start : SLICE));
    // A pause can come before the devices have had their turn. The state at a given time must not
    // depend on how the run got there.
    while (process->state.status == PROCESS_PAUSED) {
        process_run(process, 0);
    }
    if (history->is_checking) {
        checker_examine_fault(history->target.checker);
    }
    history->is_midway = status == PROCESS_NEEDS_INPUT || process_has_ended(process);
    if (history_now(history) > history->furthest) {
        history->furthest = history_now(history);
    }
    make_due_edits(history);
    if (checkpoint_is_due(history)) {
        take_checkpoint(history);
    }
    return process_has_ended(process) ? process->state.status : status;
}

bool history_approach(History *history, uint64_t time, uint64_t budget) {
    if (time < history_beginning(history)) {
        time = history_beginning(history);
    }
    uint64_t now = history_now(history);
    size_t nearest = index_at(history, time);
    if (now > time || now < time_of(history, nearest) || (now == time && history->is_midway)) {
        restore_checkpoint(history, history->checkpoints.items[nearest]);
    }
    while ((now = history_now(history)) < time) {
        if (budget == 0) {
            return false;
        }
        bool is_far = time - now > RUN_UP;
        history_run(history, least(budget, time - now - (is_far ? RUN_UP : 0)));
        if (history->is_midway) {
            break;
        }
        budget -= history_now(history) - now;
        now = history_now(history);
        if (time - now == RUN_UP && now - time_of(history, index_at(history, now)) > 8 * RUN_UP) {
            take_checkpoint(history);
        }
    }
    return true;
}

void history_seek(History *history, uint64_t time) {
    history_approach(history, time, UINT64_MAX);
}

void history_mark_home(History *history) {
    uint64_t now = history_now(history);
    if (now - time_of(history, index_at(history, now)) > 8 * RUN_UP) {
        take_checkpoint(history);
    }
    history->home = time_of(history, index_at(history, now));
}

void history_edit(History *history, Place place, TypedValue value, Buffer *note) {
    uint64_t now = history_now(history);
    history_seek(history, now); // This undoes a fault, so that the instruction can be tried again.
    while (time_of(history, history->checkpoints.count - 1) > now) {
        remove_checkpoint(history, history->checkpoints.count - 1);
    }
    recording_drop_future(&history->recording, note);
    history->furthest = now;
    history->edits.count = history->edits_made;
    Edit edit = {now, place, .after = value};
    place_read(history->target.process->machine, place, &edit.before);
    array_push(&history->edits, edit);
    make_due_edits(history);
}

// Only the first checkpoint is of any use, since the others hold the old model.
void history_retime(History *history, Timing *timing) {
    while (history->checkpoints.count > 1) {
        remove_checkpoint(history, history->checkpoints.count - 1);
    }
    Checkpoint *first = history->checkpoints.items[0];
    timing_free(first->timing);
    first->timing = timing_copy(timing);
    history->target.timing = timing;
    restore_checkpoint(history, first);
}

// ---- Searching ----

void history_begin_visit(History *history, Visit *visit) {
    Exception exception = history->target.process->machine->exception;
    *visit = (Visit){checkpoint_new(history), exception, history->is_midway};
    history->is_visiting = true;
}

void history_end_visit(History *history, Visit *visit) {
    restore_checkpoint(history, visit->present);
    history->target.process->machine->exception = visit->exception;
    history->activity = visit->present->activity;
    history->is_midway = visit->is_midway;
    history->is_visiting = false;
    checkpoint_free(history, visit->present);
}

const Activity *history_activity_before(const History *history, uint64_t end) {
    size_t after = index_at(history, end - 1) + 1;
    return after < history->checkpoints.count ? &history->checkpoints.items[after]->activity : NULL;
}

uint64_t history_skip_back(const History *history, uint64_t end, const Activity *wanted) {
    while (end > history_beginning(history)) {
        const Activity *activity = history_activity_before(history, end);
        if (!activity || activities_meet(activity, wanted)) {
            break;
        }
        end = history_checkpoint_before(history, end);
    }
    return end;
}

uint64_t history_checkpoint_before(const History *history, uint64_t time) {
    return time_of(history, index_at(history, time - 1));
}
