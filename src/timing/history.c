// The slower way to time an instruction, for charts and profiles. It calls the usual way, and
// writes down what changed.

#include "timing/model.h"

// The running totals and the pipeline's place, before an instruction.
typedef struct {
    uint64_t stalls[STALL_CAUSE_COUNT], misses[CACHE_COUNT], mispredicted;
    uint64_t leave;
    Redirect redirect;
} Totals;

static Totals take_totals(const Timing *timing) {
    Totals totals = {.mispredicted = timing->branches.mispredicted,
                     .leave = timing->pipeline.leave,
                     .redirect = timing->pipeline.redirects[(timing->instructions + 1) % 2]};
    memcpy(totals.stalls, timing->stalls, sizeof totals.stalls);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        totals.misses[name] = timing->hierarchy.caches[name].figures.misses;
    }
    return totals;
}

static void note_costs(TimedInstruction *timed, const Timing *timing, const Totals *before) {
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        timed->stalls[cause] = timing->stalls[cause] - before->stalls[cause];
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        timed->misses[name] = timing->hierarchy.caches[name].figures.misses - before->misses[name];
    }
    timed->is_mispredicted = timing->branches.mispredicted != before->mispredicted;
    timed->earlier_memory_stalls =
        before->stalls[STALL_FETCH_MISS] + before->stalls[STALL_DATA_MISS];
    timed->redirected_by = before->redirect.source;
    timed->wrong_path = before->redirect.wrong_path;
}

uint32_t timed_stalls(const TimedInstruction *timed, StallKind kind) {
    uint32_t cycles = 0;
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        cycles += STALL_FORMS[cause].kind == kind ? timed->stalls[cause] : 0;
    }
    return cycles;
}

static void place_in_pipeline(TimedInstruction *timed, const Timing *timing, const Totals *before,
                              InstructionClass class) {
    const TimedInstruction *previous = timing_recall(timing, timed->number - 1);
    uint64_t *starts = timed->starts;
    uint32_t bubbles = timed_stalls(timed, STALLS_CONTROL);
    starts[STAGE_ID] = before->leave + 1 + bubbles;
    // IF is free once the instruction before has moved on, but may then go the wrong way.
    starts[STAGE_IF] = bubbles || !previous
                           ? starts[STAGE_ID] - 1
                           : later(previous->starts[STAGE_ID] + 1, before->redirect.cycle) - 1;
    starts[STAGE_EX] = timing->pipeline.leave + 1;
    starts[STAGE_MEM] = starts[STAGE_EX] + timing->config.latencies[class];
    starts[STAGE_WB] = starts[STAGE_MEM] + 1;
    starts[STAGE_COUNT] = starts[STAGE_WB] + 1;
}

static void place_in_sequence(TimedInstruction *timed, const Timing *timing, const Totals *before,
                              InstructionClass class) {
    timed->starts[STAGE_IF] = timed->number + before->stalls[STALL_DATAPATH];
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        timed->starts[stage + 1] =
            timed->starts[stage] + unpipelined_cycles(&timing->config, class, stage);
    }
}

// A value is forwarded if the register file did not have it when the reader left ID.
static void note_forwards(TimedInstruction *timed, const Timing *timing, const Decoded *decoded) {
    uint64_t leave = timing->pipeline.leave;
    Stage needed_in = timing->pipeline.early_need[decoded->class] ? STAGE_ID : STAGE_EX;
    uint64_t cycle = leave + (needed_in - STAGE_ID);
    for (const uint8_t *source = decoded->registers.reads; *source; source++) {
        Writer writer = timing->history.writers[*source];
        bool is_new = writer.write_back > leave;
        for (unsigned i = 0; i < timed->forward_count; i++) {
            is_new &= timed->forwards[i].writer != writer.number;
        }
        if (is_new) {
            Stage from = writer.write_back == cycle ? STAGE_MEM : STAGE_EX;
            timed->forwards[timed->forward_count++] =
                (Forward){writer.number, *source, from, needed_in};
        }
    }
}

// Of these registers, the one that is last to be ready, or to be written back.
static Dependence find_latest(const History *history, const uint8_t *registers,
                              bool by_write_back) {
    Dependence found = {0};
    for (uint64_t latest = 0; *registers; registers++) {
        Writer writer = history->writers[*registers];
        uint64_t time = by_write_back ? writer.write_back : writer.ready;
        if (time > latest) {
            latest = time;
            found = (Dependence){writer.number, *registers};
        }
    }
    return found;
}

static void record(Timing *timing, TimedInstruction *timed, const Totals *before, Machine *machine,
                   const Step *step) {
    History *history = &timing->history;
    Decoded decoded = timed->has_trapped ? without_effects(step->decoded) : *step->decoded;
    timed->word = machine_word(machine, timed->address);
    if (timing->config.model == MODEL_PIPELINE) {
        place_in_pipeline(timed, timing, before, decoded.class);
        note_forwards(timed, timing, &decoded);
    } else {
        place_in_sequence(timed, timing, before, decoded.class);
    }
    RegisterList spare;
    const uint8_t *results = results_of(machine, &decoded, &spare);
    timed->late_source = find_latest(history, decoded.registers.reads, false);
    timed->late_result = find_latest(history, results, true);
    for (; *results; results++) {
        history->writers[*results] =
            (Writer){timed->number, timed->starts[STAGE_WB], timing->pipeline.scoreboard[*results]};
    }
    history->records[timed->number % history->capacity] = *timed;
}

static void time_in_detail(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    Totals before = take_totals(timing);
    timing->fetched_block = NO_BLOCK; // The icache must see each fetch.
    plain_timer(timing)(observer, machine, step);

    TimedInstruction timed = {.number = timing->instructions,
                              .address = step->decoded->instruction.address,
                              .has_trapped = step->outcome == OUTCOME_EXCEPTION};
    note_costs(&timed, timing, &before);
    if (timed.stalls[STALL_EXCEPTION]) {
        const TimedInstruction *previous = timing_recall(timing, timed.number - 1);
        timed.redirected_by = timed.address;
        timed.wrong_path = previous && previous->has_trapped ? previous->address + 4
                                                             : machine->processor.cp0[CP0_EPC];
    }
    if (timing->sites.is_kept) {
        profile_count(&timing->sites, &timed, machine, step);
    }
    if (timed.number <= timing->history.last) {
        record(timing, &timed, &before, machine, step);
    } else if (!timing->sites.is_kept) {
        time_plainly_from_now(timing);
    }
}

void timing_keep_history(Timing *timing, uint32_t count, uint64_t last) {
    timing->history = (History){.records = allocate(count * sizeof(TimedInstruction)),
                                .capacity = count,
                                .last = last,
                                .writers = allocate(REGISTER_COUNT * sizeof(Writer))};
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
