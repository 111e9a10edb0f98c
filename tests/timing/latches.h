// A second model of the pipeline, to test the real one against. It shares no code and no method
// with it: instructions really move from stage to stage, cycle by cycle, wrong-path ones too, and
// hazards are found by looking at what the later stages hold.

#ifndef HILO_TESTS_TIMING_LATCHES_H
#define HILO_TESTS_TIMING_LATCHES_H

#include "in_order.h"

#include <stdlib.h>

enum { BUBBLE = -1, WRONG_PATH = -2 }; // A stage holds one of these, or an index into the trace.
enum { MAX_IN_FLIGHT = 128 };

typedef struct {
    int index;
    Stage stage;
    unsigned cycles_left; // In EX, counting this one.
} InFlight;

typedef struct {
    PlainRun *run;
    int fetching, decoding; // What IF and ID hold.
    InFlight flight[MAX_IN_FLIGHT];
    unsigned flight_count;
    int next; // The first instruction of the trace that has not been fetched.
    uint64_t handler_due;
} Latches;

// ---- Hazards ----

// Whether the instruction is past `stage`, at the start of a cycle.
static inline bool has_passed(const Latches *model, int index, Stage stage) {
    if (index >= model->next || index == model->fetching || index == model->decoding) {
        return false;
    }
    for (unsigned i = 0; i < model->flight_count; i++) {
        if (model->flight[i].index == index) {
            return model->flight[i].stage > stage;
        }
    }
    return true;
}

// Whether the address of that instruction of the trace is known yet.
static inline bool address_is_known(const Latches *model, int next) {
    bool is_known = next < (int)model->run->trace.count;
    for (int index = next - 1; is_known && index >= 0 && index >= next - 2; index--) {
        const Executed *earlier = &model->run->trace.items[index];
        bool skips = earlier->outcome == OUTCOME_SKIP_SLOT || earlier->outcome == OUTCOME_RESUME;
        if (index + (model->run->delay_slots && !skips ? 2 : 1) == next) {
            is_known =
                (!earlier->is_mispredicted ||
                 has_passed(model, index, model->run->config.branch_stage)) &&
                (!(earlier->target_is_unknown || skips) || has_passed(model, index, STAGE_ID));
        }
    }
    if (is_known && next > 0 &&
        model->run->trace.items[next].decoded.instruction.address == EXCEPTION_VECTOR) {
        // The handler is fetched three cycles after the instruction before it leaves ID.
        is_known = has_passed(model, next - 1, STAGE_ID) && model->decoding < 0 &&
                   model->run->cycle - model->run->stalls[STALLS_MEMORY] >= model->handler_due;
    }
    return is_known;
}

static inline const InFlight *youngest_writer(const Latches *model, unsigned number) {
    const InFlight *found = NULL;
    for (unsigned i = 0; i < model->flight_count; i++) {
        if (writes(model->run, model->flight[i].index, number)) {
            found = &model->flight[i];
        }
    }
    return found;
}

static inline bool value_can_reach(const Latches *model, const InFlight *writer,
                                   bool needed_in_id) {
    if (!writer || writer->stage == STAGE_WB) {
        return true; // It is written in the first half of the cycle.
    }
    bool is_load = class_at(model->run, writer->index) == CLASS_LOAD;
    if (!model->run->config.forwarding) {
        return false;
    }
    if (writer->stage == STAGE_MEM) {
        return !needed_in_id || !is_load;
    }
    return !needed_in_id && !is_load && writer->cycles_left == 1;
}

// A store may leave ID without its data, if that will be in a latch when the store is in MEM.
static inline bool data_can_follow(const Latches *model, int index, Register source,
                                   const InFlight *writer) {
    const PlainRun *run = model->run;
    return run->config.store_data_stage == STAGE_MEM && run->config.forwarding &&
           class_at(run, index) == CLASS_STORE &&
           !is_address_source(&run->trace.items[index], source) && writer->cycles_left <= 2;
}

// The kind of stall that holds the instruction in ID this cycle, or -1.
static inline int find_hazard(const Latches *model, int index) {
    InstructionClass class = class_at(model->run, index);
    bool needed_in_id = class == CLASS_JUMP ||
                        (class == CLASS_BRANCH && model->run->config.branch_stage == STAGE_ID);
    for (const uint8_t *source = model->run->trace.items[index].decoded.registers.reads; *source;
         source++) {
        const InFlight *writer = youngest_writer(model, *source);
        if (!value_can_reach(model, writer, needed_in_id) &&
            !data_can_follow(model, index, *source, writer)) {
            return STALLS_DATA;
        }
    }
    int hazard = -1;
    for (unsigned i = 0; i < model->flight_count; i++) {
        const InFlight *other = &model->flight[i];
        if (other->stage != STAGE_EX || other->cycles_left == 1) {
            continue;
        }
        for (unsigned number = 1;
             other->cycles_left > model->run->config.latencies[class] && number < REGISTER_COUNT;
             number++) {
            if (writes(model->run, index, number) && writes(model->run, other->index, number)) {
                return STALLS_DATA;
            }
        }
        if ((class == CLASS_DIVIDE || class == CLASS_FLOAT_DIVIDE) &&
            class_at(model->run, other->index) == class) {
            hazard = STALLS_STRUCTURAL;
        }
    }
    return hazard;
}

// ---- The clock ----

// Notes what enters each stage in this cycle. Returns the cycles that its misses freeze.
static inline uint32_t note_arrival(Latches *model, int index, Stage stage) {
    if (index < 0 || model->run->trace.items[index].entered[stage]) {
        return 0;
    }
    model->run->trace.items[index].entered[stage] = model->run->cycle;
    return stage == STAGE_IF    ? model->run->trace.items[index].fetch_freeze
           : stage == STAGE_MEM ? model->run->trace.items[index].data_freeze
                                : 0;
}

static inline void advance_flight(Latches *model) {
    unsigned kept = 0;
    for (unsigned i = 0; i < model->flight_count; i++) {
        InFlight moving = model->flight[i];
        if (moving.stage != STAGE_EX || --moving.cycles_left == 0) {
            moving.stage++;
        }
        if (moving.stage < STAGE_COUNT) {
            model->flight[kept++] = moving;
        }
    }
    model->flight_count = kept;
}

static inline void count_forwards(Latches *model, Executed *reader) {
    const InFlight *seen[MAX_READS] = {0};
    for (const uint8_t *source = reader->decoded.registers.reads; *source; source++) {
        const InFlight *writer = youngest_writer(model, *source);
        bool is_new = writer && writer->stage != STAGE_WB;
        for (unsigned i = 0; i < reader->forward_count; i++) {
            is_new &= seen[i] != writer;
        }
        if (is_new) {
            seen[reader->forward_count++] = writer;
        }
    }
}

static inline void tick(Latches *model) {
    model->run->cycle++;
    if (model->fetching < 0) { // A wrong-path fetch is flushed once the right address is known.
        model->fetching = address_is_known(model, model->next) ? model->next++ : WRONG_PATH;
    }
    uint32_t frozen = note_arrival(model, model->fetching, STAGE_IF) +
                      note_arrival(model, model->decoding, STAGE_ID);
    for (unsigned i = 0; i < model->flight_count; i++) {
        frozen += note_arrival(model, model->flight[i].index, model->flight[i].stage);
    }
    model->run->cycle += frozen;
    model->run->stalls[STALLS_MEMORY] += frozen;

    int index = model->decoding;
    int hazard = index >= 0 ? find_hazard(model, index) : -1;
    if (index >= 0 && hazard < 0) {
        count_forwards(model, &model->run->trace.items[index]);
    }
    advance_flight(model);
    if (hazard >= 0) {
        model->run->stalls[hazard]++;
        return;
    }
    if (index >= 0) {
        model->flight[model->flight_count++] =
            (InFlight){index, STAGE_EX, model->run->config.latencies[class_at(model->run, index)]};
        model->handler_due = model->run->cycle - model->run->stalls[STALLS_MEMORY] + 3;
    } else if (index == WRONG_PATH &&
               !has_passed(model, (int)model->run->trace.count - 1, STAGE_ID)) {
        model->run->stalls[STALLS_CONTROL]++;
    }
    model->decoding = model->fetching;
    model->fetching = BUBBLE;
}

// ---- Two at a time ----

static inline bool may_pair(const Latches *model, int first, int second) {
    InstructionClass classes[] = {class_at(model->run, first), class_at(model->run, second)};
    int memory_users = 0;
    for (unsigned i = 0; i < 2; i++) {
        memory_users += classes[i] == CLASS_LOAD || classes[i] == CLASS_STORE;
    }
    const char *reads = (const char *)model->run->trace.items[second].decoded.registers.reads;
    for (unsigned number = 1; memory_users == 1 && number < REGISTER_COUNT; number++) {
        if (writes(model->run, first, number) &&
            (writes(model->run, second, number) || strchr(reads, (int)number))) {
            return false;
        }
    }
    return memory_users == 1 && classes[0] != CLASS_BRANCH && classes[0] != CLASS_JUMP;
}

// IF and ID are one queue here, from which up to two leave. `fetched` has the tick in which each
// joined it. Fetches are not placed in time, so there must be no icache or itlb.
static inline void tick_two_wide(Latches *model, uint64_t *fetched) {
    PlainRun *run = model->run;
    uint64_t now = ++run->cycle - run->stalls[STALLS_MEMORY];
    for (int index = model->next; index < model->next + 4; index++) {
        if (!fetched[index] && address_is_known(model, index)) {
            fetched[index] = now;
        }
    }
    uint32_t frozen = 0;
    for (unsigned i = 0; i < model->flight_count; i++) {
        frozen += note_arrival(model, model->flight[i].index, model->flight[i].stage);
    }
    run->cycle += frozen;
    run->stalls[STALLS_MEMORY] += frozen;

    int leaving = 0;
    for (int index = model->next; leaving < 2 && index < (int)run->trace.count && now > 1;
         index++) {
        int hazard =
            fetched[index] && fetched[index] < now ? find_hazard(model, index) : STALLS_CONTROL;
        if (hazard >= 0 && !leaving) {
            run->stalls[hazard]++;
        }
        if (hazard >= 0 || (leaving && !may_pair(model, index - 1, index))) {
            break;
        }
        count_forwards(model, &run->trace.items[index]);
        leaving++;
    }
    advance_flight(model);
    for (; leaving--; model->next++) {
        model->flight[model->flight_count++] =
            (InFlight){model->next, STAGE_EX, run->config.latencies[class_at(run, model->next)]};
        model->handler_due = now + 3;
    }
}

// Runs the trace until every stage is empty.
static inline void latches_run(PlainRun *run) {
    int count = (int)run->trace.count;
    Latches model = {run, .fetching = BUBBLE, .decoding = BUBBLE};
    uint64_t *fetched = allocate((count + 4) * sizeof *fetched);
    while (!has_passed(&model, count - 1, STAGE_ID) || model.flight_count) {
        if (run->config.issue_width == 2) {
            tick_two_wide(&model, fetched);
        } else {
            tick(&model);
        }
    }
    free(fetched);
}

#endif
