// The slower way to time an instruction, for charts and profiles. It calls the usual way, and
// writes down what changed.

#include "timing/model.h"

// The running totals, before an instruction.
typedef struct {
    uint64_t stalls[STALL_CAUSE_COUNT], misses[CACHE_COUNT], mispredicted, shared_cycles;
} Totals;

static Totals take_totals(const Timing *timing) {
    Totals totals = {.mispredicted = timing->branches.mispredicted,
                     .shared_cycles = timing->shared_cycles};
    memcpy(totals.stalls, timing->stalls, sizeof totals.stalls);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        totals.misses[name] = timing->hierarchy.caches[name].figures.misses;
    }
    return totals;
}

void time_with_costs(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed) {
    Totals before = take_totals(timing);
    uint64_t clock = *timing->clock;
    timing->model->time(&timing->observer, machine, step);
    timed->number = timing->instructions;
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        timed->stalls[cause] = timing->stalls[cause] - before.stalls[cause];
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        timed->misses[name] = timing->hierarchy.caches[name].figures.misses - before.misses[name];
    }
    timed->has_stalled = *timing->clock != clock;
    timed->is_mispredicted = timing->branches.mispredicted != before.mispredicted;
    timed->shares_cycle = timing->shared_cycles != before.shared_cycles;
    timed->earlier_memory_stalls = before.stalls[STALL_FETCH_MISS] + before.stalls[STALL_DATA_MISS];
}

uint32_t timed_stalls(const TimedInstruction *timed, StallKind kind) {
    uint32_t cycles = 0;
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        if (STALL_FORMS[cause].kind == kind) {
            cycles += timed->stalls[cause];
        }
    }
    return cycles;
}

static void time_in_detail(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    timing->fetched_block = NO_BLOCK; // The icache must see each fetch.
    TimedInstruction timed = {.address = step->decoded->instruction.address,
                              .has_trapped = step->outcome == OUTCOME_EXCEPTION};
    timing->model->record(timing, machine, step, &timed);
    if (timing->sites.is_kept) {
        profile_count(&timing->sites, &timed, machine, step);
    }
    if (is_recorded(timing, &timed)) {
        timed.word = machine_word(machine, timed.address);
        timing->history.records[timed.number % timing->history.capacity] = timed;
    } else if (!timing->sites.is_kept) {
        stop_recording(timing);
    }
}

void timing_keep_history(Timing *timing, uint32_t count, uint64_t last) {
    timing->history = (History){
        .records = allocate(count * sizeof(TimedInstruction)), .capacity = count, .last = last};
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        timing->hierarchy.caches[name].is_watched = true;
    }
    timing->observer.after_step = time_in_detail;
    timing->observer.after_class = NULL;
}

void timing_keep_profile(Timing *timing) {
    timing->sites.is_kept = true;
    timing->observer.after_step = time_in_detail;
    timing->observer.after_class = NULL;
}

const TimedInstruction *timing_recall(const Timing *timing, uint64_t number) {
    const History *history = &timing->history;
    if (number == 0 || !history->records) {
        return NULL;
    }
    const TimedInstruction *timed = &history->records[number % history->capacity];
    return timed->number == number ? timed : NULL;
}
