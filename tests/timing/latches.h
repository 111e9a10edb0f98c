// A second model of the pipeline, to test the real one against. It shares no code and no method
// with it: instructions really move from stage to stage, cycle by cycle, wrong-path ones too, and
// hazards are found by looking at what the later stages hold. Caches keep time stamps.

#ifndef HILO_TESTS_TIMING_LATCHES_H
#define HILO_TESTS_TIMING_LATCHES_H

#include "hilo/timing.h"

#include <stdlib.h>

// An instruction that ran, and then what the latches found for it.
typedef struct {
    Decoded decoded;
    Outcome outcome;
    Access access;
    uint32_t target;

    uint64_t entered[STAGE_COUNT]; // The cycle, with memory stalls.
    bool is_mispredicted, target_is_unknown;
    unsigned forward_count;
} Executed;

typedef Array(Executed) Trace;

// ---- Caches ----

enum { MAX_TEST_BLOCKS = 256, MAX_TEST_ENTRIES = 16, MAX_IN_FLIGHT = 64 };

typedef struct {
    CacheConfig config;
    struct {
        bool is_valid, is_dirty;
        uint32_t block;
        uint64_t stamp;
    } slots[MAX_TEST_BLOCKS];
    uint64_t accesses, misses, write_backs;
} PlainCache;

// Returns whether it hit.
static inline bool plain_access(PlainCache *cache, uint32_t address, bool is_write) {
    const CacheConfig *config = &cache->config;
    uint32_t block = address / config->block;
    uint32_t first = block % (config->size / config->block / config->ways) * config->ways;
    uint32_t oldest = first;
    bool dirties = is_write && !config->writes_through;
    cache->accesses++;
    for (uint32_t i = first; i < first + config->ways; i++) {
        if (cache->slots[i].is_valid && cache->slots[i].block == block) {
            if (config->replacement == REPLACE_LRU) {
                cache->slots[i].stamp = cache->accesses;
            }
            cache->slots[i].is_dirty |= dirties;
            return true;
        }
        if (cache->slots[i].stamp < cache->slots[oldest].stamp) {
            oldest = i;
        }
    }
    cache->misses++;
    if (!is_write || !config->writes_around) {
        cache->write_backs += cache->slots[oldest].is_dirty;
        cache->slots[oldest].is_valid = true;
        cache->slots[oldest].is_dirty = dirties;
        cache->slots[oldest].block = block;
        cache->slots[oldest].stamp = cache->accesses;
    }
    return false;
}

// ---- The processor ----

enum { BUBBLE = -1, WRONG_PATH = -2 }; // A stage holds one of these, or an index into the trace.

typedef struct {
    int index;
    Stage stage;
    unsigned cycles_left; // In EX, counting this one.
} InFlight;

typedef struct {
    TimingConfig config;
    bool delay_slots, mul_writes_hi_lo;
    Trace trace;

    int fetching, decoding; // What IF and ID hold.
    InFlight flight[MAX_IN_FLIGHT];
    unsigned flight_count;
    int next; // The first instruction of the trace that has not been fetched.
    uint64_t handler_due;

    int counters[MAX_TEST_ENTRIES];
    uint32_t history, buffered[MAX_TEST_ENTRIES][2], returns[MAX_TEST_ENTRIES], return_count;
    PlainCache caches[CACHE_COUNT];
    uint32_t (*freezes)[2]; // For each instruction's fetch and its data.

    uint64_t cycle, stalls[STALL_KIND_COUNT];
    BranchFigures branches;
} Latches;

static inline InstructionClass class_at(const Latches *model, int index) {
    const Executed *executed = &model->trace.items[index];
    return executed->outcome == OUTCOME_EXCEPTION ? CLASS_SYSTEM : executed->decoded.class;
}

static inline bool writes(const Latches *model, int index, unsigned number) {
    const Executed *executed = &model->trace.items[index];
    bool is_product = executed->decoded.instruction.operation == OP_MUL && model->mul_writes_hi_lo;
    return executed->outcome != OUTCOME_EXCEPTION &&
           (strchr((const char *)executed->decoded.registers.writes, (int)number) ||
            (is_product && (number == REGISTER_HI || number == REGISTER_LO)));
}

// ---- Predicting, and visiting the caches: both in program order ----

static inline bool guess_direction(Latches *model, const Instruction *branch, bool taken) {
    PredictorKind kind = model->config.predictor;
    if (kind == PREDICT_NOT_TAKEN || kind == PREDICT_TAKEN || kind == PREDICT_BACKWARD) {
        return kind == PREDICT_TAKEN ||
               (kind == PREDICT_BACKWARD && branch->immediate < branch->address + 4);
    }
    uint32_t index = branch->address >> 2 ^ (kind == PREDICT_GSHARE ? model->history : 0);
    int *counter = &model->counters[index % model->config.predictor_entries]; // Less 1.
    bool guess = *counter > 0;
    if (kind == PREDICT_ONE_BIT) {
        *counter = taken;
    } else {
        *counter += taken ? *counter < 2 : -(*counter > -1);
    }
    model->history = 2 * model->history + taken;
    return guess;
}

static inline bool knows_target(Latches *model, const Executed *executed) {
    const Instruction *instruction = &executed->decoded.instruction;
    uint32_t depth = model->config.return_stack_entries;
    if (depth && (instruction->operation == OP_JAL || instruction->operation == OP_JALR)) {
        memmove(model->returns + 1, model->returns, (depth - 1) * sizeof(uint32_t));
        model->returns[0] = instruction->address + (model->delay_slots ? 8 : 4);
        model->return_count += model->return_count < depth;
    }
    if (depth && instruction->operation == OP_JR && instruction->rs == REGISTER_RA) {
        bool is_right = model->return_count && model->returns[0] == executed->target;
        memmove(model->returns, model->returns + 1, (depth - 1) * sizeof(uint32_t));
        model->return_count -= model->return_count > 0;
        return is_right;
    }
    if (!model->config.target_buffer_entries) {
        return executed->decoded.class == CLASS_BRANCH;
    }
    uint32_t *entry =
        model->buffered[(instruction->address >> 2) % model->config.target_buffer_entries];
    bool is_right = entry[0] == instruction->address && entry[1] == executed->target;
    entry[0] = instruction->address;
    entry[1] = executed->target;
    return is_right;
}

static inline void predict(Latches *model, int index) {
    Executed *executed = &model->trace.items[index];
    InstructionClass class = class_at(model, index);
    bool taken = executed->outcome == OUTCOME_TAKEN;
    if (class == CLASS_BRANCH) {
        executed->is_mispredicted =
            guess_direction(model, &executed->decoded.instruction, taken) != taken;
        model->branches.executed++;
        model->branches.taken += taken;
        model->branches.mispredicted += executed->is_mispredicted;
    }
    if (class == CLASS_JUMP || (class == CLASS_BRANCH && taken)) {
        executed->target_is_unknown = !knows_target(model, executed);
    }
}

static inline uint32_t visit(Latches *model, CacheName name, uint32_t address, bool is_write) {
    const TimingConfig *config = &model->config;
    PlainCache *cache = &model->caches[name];
    if (!cache->config.size || plain_access(cache, address, is_write) ||
        (is_write && cache->config.writes_around)) {
        return 0;
    }
    if (name != CACHE_SECOND_LEVEL && config->caches[CACHE_SECOND_LEVEL].size) {
        return config->second_level_latency + visit(model, CACHE_SECOND_LEVEL, address, false);
    }
    if (!config->banks) {
        return config->memory_latency;
    }
    uint32_t busy[MAX_TEST_ENTRIES] = {0};
    uint32_t longest = 0;
    for (uint32_t word = 0; word < cache->config.block / 4; word++) {
        uint32_t bank = config->banks_by_high_bits ? 0 : word % config->banks;
        busy[bank] += config->memory_latency;
        if (busy[bank] > longest) {
            longest = busy[bank];
        }
    }
    return 1 + longest + cache->config.block / 4;
}

static inline void visit_caches(Latches *model, int index) {
    const Executed *executed = &model->trace.items[index];
    InstructionClass class = class_at(model, index);
    uint32_t block = model->config.caches[CACHE_DATA].block;
    model->freezes[index][0] =
        visit(model, CACHE_INSTRUCTION, executed->decoded.instruction.address, false);
    for (uint32_t i = 0;
         block && (class == CLASS_LOAD || class == CLASS_STORE) && i < executed->access.size; i++) {
        uint32_t address = executed->access.address + i;
        if (i == 0 || (executed->access.size == 16 && address % block == 0)) {
            model->freezes[index][1] += visit(model, CACHE_DATA, address, class == CLASS_STORE);
        }
    }
}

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

// Whether the address of the trace's next instruction is known yet.
static inline bool next_address_is_known(const Latches *model) {
    int next = model->next;
    bool is_known = next < (int)model->trace.count;
    for (int index = next - 1; is_known && index >= 0 && index >= next - 2; index--) {
        const Executed *earlier = &model->trace.items[index];
        bool skips = earlier->outcome == OUTCOME_SKIP_SLOT || earlier->outcome == OUTCOME_RESUME;
        if (index + (model->delay_slots && !skips ? 2 : 1) == next) {
            is_known =
                (!earlier->is_mispredicted ||
                 has_passed(model, index, model->config.branch_stage)) &&
                (!(earlier->target_is_unknown || skips) || has_passed(model, index, STAGE_ID));
        }
    }
    if (is_known && next > 0 &&
        model->trace.items[next].decoded.instruction.address == EXCEPTION_VECTOR) {
        // The handler is fetched three cycles after the instruction before it leaves ID.
        is_known = has_passed(model, next - 1, STAGE_ID) && model->decoding < 0 &&
                   model->cycle - model->stalls[STALLS_MEMORY] >= model->handler_due;
    }
    return is_known;
}

static inline const InFlight *youngest_writer(const Latches *model, unsigned number) {
    const InFlight *found = NULL;
    for (unsigned i = 0; i < model->flight_count; i++) {
        if (writes(model, model->flight[i].index, number)) {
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
    bool is_load = class_at(model, writer->index) == CLASS_LOAD;
    if (!model->config.forwarding) {
        return false;
    }
    if (writer->stage == STAGE_MEM) {
        return !needed_in_id || !is_load;
    }
    return !needed_in_id && !is_load && writer->cycles_left == 1;
}

// The kind of stall that holds the instruction in ID this cycle, or -1.
static inline int find_hazard(const Latches *model, int index) {
    InstructionClass class = class_at(model, index);
    bool needed_in_id =
        class == CLASS_JUMP || (class == CLASS_BRANCH && model->config.branch_stage == STAGE_ID);
    for (const uint8_t *source = model->trace.items[index].decoded.registers.reads; *source;
         source++) {
        if (!value_can_reach(model, youngest_writer(model, *source), needed_in_id)) {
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
             other->cycles_left > model->config.latencies[class] && number < REGISTER_COUNT;
             number++) {
            if (writes(model, index, number) && writes(model, other->index, number)) {
                return STALLS_DATA;
            }
        }
        if ((class == CLASS_DIVIDE || class == CLASS_FLOAT_DIVIDE) &&
            class_at(model, other->index) == class) {
            hazard = STALLS_STRUCTURAL;
        }
    }
    return hazard;
}

// ---- The clock ----

// Notes what enters each stage in this cycle. Returns the cycles that its misses freeze.
static inline uint32_t note_arrival(Latches *model, int index, Stage stage) {
    if (index < 0 || model->trace.items[index].entered[stage]) {
        return 0;
    }
    model->trace.items[index].entered[stage] = model->cycle;
    return stage == STAGE_IF    ? model->freezes[index][0]
           : stage == STAGE_MEM ? model->freezes[index][1]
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
    model->cycle++;
    if (model->fetching < 0) { // A wrong-path fetch is flushed once the right address is known.
        model->fetching = next_address_is_known(model) ? model->next++ : WRONG_PATH;
    }
    uint32_t frozen = note_arrival(model, model->fetching, STAGE_IF) +
                      note_arrival(model, model->decoding, STAGE_ID);
    for (unsigned i = 0; i < model->flight_count; i++) {
        frozen += note_arrival(model, model->flight[i].index, model->flight[i].stage);
    }
    model->cycle += frozen;
    model->stalls[STALLS_MEMORY] += frozen;

    int index = model->decoding;
    int hazard = index >= 0 ? find_hazard(model, index) : -1;
    if (index >= 0 && hazard < 0) {
        count_forwards(model, &model->trace.items[index]);
    }
    advance_flight(model);
    if (hazard >= 0) {
        model->stalls[hazard]++;
        return;
    }
    if (index >= 0) {
        model->flight[model->flight_count++] =
            (InFlight){index, STAGE_EX, model->config.latencies[class_at(model, index)]};
        model->handler_due = model->cycle - model->stalls[STALLS_MEMORY] + 3;
    } else if (index == WRONG_PATH && !has_passed(model, (int)model->trace.count - 1, STAGE_ID)) {
        model->stalls[STALLS_CONTROL]++;
    }
    model->decoding = model->fetching;
    model->fetching = BUBBLE;
}

// Runs the trace until every stage is empty.
static inline void latches_run(Latches *model) {
    int count = (int)model->trace.count;
    model->freezes = allocate(count * sizeof *model->freezes);
    model->fetching = model->decoding = BUBBLE;
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        model->caches[name].config = model->config.caches[name];
    }
    for (int index = 0; index < count; index++) {
        predict(model, index);
        visit_caches(model, index);
    }
    while (!has_passed(model, count - 1, STAGE_ID) || model->flight_count) {
        tick(model);
    }
    free(model->freezes);
}

#endif
