// The slower way to time an instruction, for charts and profiles. It calls the usual way, and
// writes down what changed.

#include "hilo/batch.h"
#include "hilo/timing/datapath.h"
#include "timing/model.h"

#include <stdlib.h>

void take_totals(Timing *timing, Totals *totals) {
    totals->stall_clock = stall_clock(timing);
    totals->instructions = timing->instructions;
    totals->shared_cycles = timing->shared_cycles;
    totals->operand_waits = timing->waits[WAIT_OPERAND];
    totals->branches = timing->branches;
    memcpy(totals->stalls, timing->stalls, sizeof totals->stalls);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        totals->misses[name] = timing->hierarchy.caches[name].figures.misses;
    }
    totals->redirected_by = redirect_after(timing, 1)->source;
}

void time_with_costs(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed) {
    Totals before;
    take_totals(timing, &before);
    timing->model->time(&timing->observer, machine, step);
    timed->number = timing->instructions;
    timed->all_stalls = stall_clock(timing) - before.stall_clock;
    for (uint32_t cause = 0, found = 0; found < timed->all_stalls; cause++) {
        timed->stalls[cause] = timing->stalls[cause] - before.stalls[cause];
        found += timed->stalls[cause];
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        timed->misses[name] = timing->hierarchy.caches[name].figures.misses - before.misses[name];
    }
    timed->is_mispredicted = timing->branches.mispredicted != before.branches.mispredicted;
    timed->shares_cycle = timing->shared_cycles != before.shared_cycles;
    timed->redirected_by = cause_of_redirect(timing, &before, timed->address);
    for (StallCause cause = STALL_FETCH_TLB_MISS; cause < STALL_CAUSE_COUNT; cause++) {
        timed->earlier_memory_stalls += before.stalls[cause];
    }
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

// Where the first cycle is given, the book gives no last one for an address or a branch.
bool timed_has_end(const TimedInstruction *timed, const StageForm *stage) {
    bool computes = timed->class != CLASS_LOAD && timed->class != CLASS_STORE &&
                    timed->class != CLASS_BRANCH && timed->class != CLASS_JUMP;
    return stage->end_name && (computes || stage->hides_start);
}

// ---- Which records to keep ----

// A miss stops the whole processor, so an instruction's cycles depend on all the others that were
// in there with it. Behind a slow division, those may be hundreds.

static TimedInstruction *record_of(const History *history, uint64_t number) {
    return &history->records[number % history->capacity];
}

static uint64_t end_of(const Timing *timing, const TimedInstruction *timed) {
    return timed->starts[timing->model->stages.count];
}

// Moves on from instruction `from` to the oldest that had not finished when `number` began.
static uint64_t oldest_beside(const Timing *timing, uint64_t from, uint64_t number) {
    uint64_t start = record_of(&timing->history, number)->starts[0];
    while (from < number && end_of(timing, record_of(&timing->history, from)) <= start) {
        from++;
    }
    return from;
}

static void grow_history(History *history) {
    History old = *history;
    history->capacity *= 2;
    history->records = allocate(history->capacity * sizeof(TimedInstruction));
    for (uint64_t number = old.oldest; number <= old.newest; number++) {
        *record_of(history, number) = *record_of(&old, number);
    }
    free(old.records);
}

static void keep_record(Timing *timing, const TimedInstruction *timed) {
    History *history = &timing->history;
    if (timed->number - history->oldest == history->capacity) {
        grow_history(history);
    }
    *record_of(history, timed->number) = *timed;
    history->newest = timed->number;
    if (history->wanted_cycle &&
        timed->starts[0] + timed->earlier_memory_stalls >= history->wanted_cycle) {
        history->last = timed->number + history->count / 4;
        history->wanted_cycle = 0;
    }
    if (timed->number > history->last) {
        history->is_open = timed->starts[0] <= history->horizon + history->overrun;
        return;
    }
    history->horizon = later(history->horizon, end_of(timing, timed));
    history->first_asked =
        timed->number - earlier(timed->number - history->unrecorded, history->count) + 1;
    history->first_exact = oldest_beside(timing, history->first_exact, history->first_asked);
    history->oldest = oldest_beside(timing, history->oldest, history->first_exact);
}

static void note_values(History *history, const Machine *machine, const Step *step,
                        TimedInstruction *timed) {
    const Instruction *instruction = &step->decoded->instruction;
    const uint32_t *registers = machine->processor.registers;
    Register result = step->decoded->registers.writes[0];
    if (result >= REGISTER_F0 || timed->has_trapped) {
        result = REGISTER_ZERO;
    }
    history->registers[instruction->rs] = step->rs;
    history->registers[instruction->rt] = step->rt;
    bool is_known = history->newest || result == instruction->rs || result == instruction->rt;
    timed->values = (RegisterValues){
        step->rs, step->rt, registers[result], history->registers[result], result, is_known};
    memcpy(history->registers, registers, sizeof history->registers);
}

// ---- Choosing the way ----

// As the machine would, if the model were all that it had to tell.
static void time_only(Timing *timing, Machine *machine, const Step *step) {
    const TimingModel *model = timing->model;
    if (model->time_by_class && step->outcome != OUTCOME_EXCEPTION) {
        model->time_by_class[step->decoded->class](&timing->observer, machine, step);
    } else {
        model->time(&timing->observer, machine, step);
    }
}

// The machine also calls this for a while before the history opens, and after it has closed.
static void time_in_detail(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    if (!is_recording(timing)) {
        time_only(timing, machine, step);
        if (timing->history.is_open) {
            choose_handlers(timing);
        }
        return;
    }
    timing->fetched_block = NO_BLOCK; // The icache must see each fetch.
    TimedInstruction timed = {.address = step->decoded->instruction.address,
                              .has_trapped = step->outcome == OUTCOME_EXCEPTION};
    timing->model->record(timing, machine, step, &timed);
    timed.word = machine_word(machine, timed.address);
    if (has_datapath(&timing->config)) {
        note_values(&timing->history, machine, step, &timed);
    }
    keep_record(timing, &timed);
    if (!is_recording(timing)) {
        choose_handlers(timing);
    }
}

static void time_for_profile(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    Totals before;
    take_totals(timing, &before);
    time_in_detail(observer, machine, step);
    profile_charge(timing, &before, step->decoded->instruction.address);
    profile_count_call(&timing->sites, machine, step->decoded, step->outcome, target_of(step));
}

void choose_handlers(Timing *timing) {
    Observer *observer = &timing->observer;
    const TimingModel *model = timing->model;
    observer->after_step = model->time;
    observer->after_class = model->time_by_class;
    const History *history = &timing->history;
    bool records_soon =
        history->is_open && timing->instructions + 2 * MOST_IN_BATCH >= history->unrecorded;
    observer->after_batch =
        model->time_hazards && !records_soon && !timing->shuns_memo ? time_batch : NULL;
    if (history->is_open || timing->sites.is_kept) {
        observer->after_step = timing->sites.is_kept ? time_for_profile : time_in_detail;
        observer->after_class = NULL;
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        timing->hierarchy.caches[name].is_watched =
            is_recording(timing) || timing->config.classifies_misses;
    }
}

void timing_keep_history(Timing *timing, uint32_t count, uint64_t last) {
    // An in-order processor soon forgets: nothing stays in it while LEAD_IN others go through.
    enum { USUALLY_BESIDE = 16, LEAD_IN = 8192 };
    bool starts_late = timing->model->time_hazards && last != UINT64_MAX && last > count + LEAD_IN;
    uint64_t unrecorded = starts_late ? last - count - LEAD_IN : 0;
    uint32_t capacity = count + USUALLY_BESIDE;
    timing->history = (History){.records = allocate(capacity * sizeof(TimedInstruction)),
                                .capacity = capacity,
                                .count = count,
                                .last = last,
                                .unrecorded = unrecorded,
                                .oldest = unrecorded + 1,
                                .first_asked = unrecorded + 1,
                                .first_exact = unrecorded + 1,
                                .is_open = true};
    choose_handlers(timing);
}

void timing_keep_cycles(Timing *timing, uint64_t first, uint64_t last) {
    timing_keep_history(timing, CHART_MARGIN, UINT64_MAX);
    timing->history.wanted_cycle = first;
    timing->history.overrun = last - first;
}

void timing_keep_profile(Timing *timing) {
    timing->sites.is_kept = true;
    choose_handlers(timing);
}

const TimedInstruction *timing_recall(const Timing *timing, uint64_t number) {
    const History *history = &timing->history;
    if (number == 0 || !history->records) {
        return NULL;
    }
    const TimedInstruction *timed = record_of(history, number);
    return timed->number == number ? timed : NULL;
}

// ---- When misses stop the processor ----

// The tick after the one in which it reaches the data cache: in MEM, or else in EX.
static uint64_t after_memory(Stages stages, const TimedInstruction *timed) {
    unsigned found = 0;
    for (unsigned stage = 0; stage < stages.count; stage++) {
        if (stages.items[stage].kind == STAGE_EX || stages.items[stage].kind == STAGE_MEM) {
            found = stage;
        }
    }
    return earlier(timed->starts[found] + 1, timed->starts[stages.count]);
}

uint64_t list_freezes(Events *events, const Timing *timing) {
    const History *history = &timing->history;
    if (history->newest == 0) {
        return 0;
    }
    for (uint64_t number = history->oldest; number <= history->newest; number++) {
        const TimedInstruction *timed = record_of(history, number);
        for (StallCause cause = STALL_FETCH_TLB_MISS; cause < STALL_CAUSE_COUNT; cause++) {
            if (timed->stalls[cause]) {
                uint64_t tick = cause <= STALL_FETCH_MISS
                                    ? timed->starts[0] + 1
                                    : after_memory(timing->model->stages, timed);
                array_push(events, (Event){tick, timed->stalls[cause]});
            }
        }
    }
    return record_of(history, history->oldest)->earlier_memory_stalls;
}
