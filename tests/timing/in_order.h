// What the tests' second models of the processors share: the trace of a run, and the predictors,
// caches and TLBs, which hear of it in program order. They share no code and no method with the
// real ones. Caches keep time stamps.

#ifndef HILO_TESTS_TIMING_IN_ORDER_H
#define HILO_TESTS_TIMING_IN_ORDER_H

#include "hilo/timing.h"

// An instruction that ran, and then what a model found for it.
typedef struct {
    Decoded decoded;
    Outcome outcome;
    Access access;
    uint32_t target;

    uint64_t entered[STAGE_COUNT], completed; // The cycle, with memory stalls.
    uint32_t fetch_freeze, data_freeze;
    bool is_mispredicted, target_is_unknown;
    unsigned forward_count;
} Executed;

typedef Array(Executed) Trace;

// ---- Caches ----

enum { MAX_TEST_BLOCKS = 256, MAX_TEST_ENTRIES = 16 };

typedef struct {
    bool is_valid, is_dirty, is_unused;
    uint32_t block;
    uint64_t stamp;
} PlainSlot;

typedef struct {
    CacheConfig config;
    PlainSlot slots[MAX_TEST_BLOCKS], evicted;
    uint64_t now, accesses, misses, write_backs, prefetches, useful_prefetches;
} PlainCache;

// The slot that holds the address, or else the oldest of its set.
static inline PlainSlot *plain_slot(PlainCache *cache, uint32_t address, bool *is_hit) {
    const CacheConfig *config = &cache->config;
    uint32_t block = address / config->block;
    PlainSlot *set =
        &cache->slots[block % (config->size / config->block / config->ways) * config->ways];
    PlainSlot *oldest = set;
    for (PlainSlot *slot = set; slot < set + config->ways; slot++) {
        *is_hit = slot->is_valid && slot->block == block;
        if (*is_hit) {
            return slot;
        }
        if (slot->stamp < oldest->stamp) {
            oldest = slot;
        }
    }
    return oldest;
}

static inline void plain_fill(PlainCache *cache, PlainSlot *slot, uint32_t address) {
    cache->write_backs += slot->is_dirty;
    cache->evicted = *slot;
    *slot = (PlainSlot){
        .is_valid = true, .block = address / cache->config.block, .stamp = ++cache->now};
}

// Returns whether it hit.
static inline bool plain_access(PlainCache *cache, uint32_t address, bool is_write) {
    bool is_hit = false;
    PlainSlot *slot = plain_slot(cache, address, &is_hit);
    cache->accesses++;
    cache->misses += !is_hit;
    if (!is_hit && is_write && cache->config.writes_around) {
        return false;
    }
    if (!is_hit) {
        plain_fill(cache, slot, address);
    } else if (cache->config.replacement == REPLACE_LRU) {
        slot->stamp = ++cache->now;
    }
    cache->useful_prefetches += slot->is_unused;
    slot->is_unused = false;
    slot->is_dirty |= is_write && !cache->config.writes_through;
    return is_hit;
}

// ---- The run ----

typedef struct {
    TimingConfig config;
    bool delay_slots, mul_writes_hi_lo;
    Trace trace;

    int counters[MAX_TEST_ENTRIES], choosers[MAX_TEST_ENTRIES], local_counters[MAX_TEST_ENTRIES];
    uint32_t histories[MAX_TEST_ENTRIES];
    uint32_t history, buffered[MAX_TEST_ENTRIES][2], returns[MAX_TEST_ENTRIES], return_count;
    PlainCache caches[CACHE_COUNT], tlbs[TLB_COUNT], frames;

    uint64_t cycle, stalls[STALL_KIND_COUNT];
    BranchFigures branches;
} PlainRun;

static inline InstructionClass class_at(const PlainRun *model, int index) {
    const Executed *executed = &model->trace.items[index];
    return executed->outcome == OUTCOME_EXCEPTION ? CLASS_SYSTEM : executed->decoded.class;
}

static inline bool writes(const PlainRun *model, int index, unsigned number) {
    const Executed *executed = &model->trace.items[index];
    bool is_product = executed->decoded.instruction.operation == OP_MUL && model->mul_writes_hi_lo;
    return executed->outcome != OUTCOME_EXCEPTION &&
           (strchr((const char *)executed->decoded.registers.writes, (int)number) ||
            (is_product && (number == REGISTER_HI || number == REGISTER_LO)));
}

// ---- Predicting, and visiting the caches: both in program order ----

// A counter here is 1 less than the manual's, so that it starts at 0.
static inline bool guess_and_count(int *counter, bool taken) {
    bool guess = *counter > 0;
    *counter += taken ? *counter < 2 : -(*counter > -1);
    return guess;
}

static inline bool guess_direction(PlainRun *model, const Instruction *branch, bool taken) {
    PredictorKind kind = model->config.predictor;
    if (kind == PREDICT_NOT_TAKEN || kind == PREDICT_TAKEN || kind == PREDICT_BACKWARD) {
        return kind == PREDICT_TAKEN ||
               (kind == PREDICT_BACKWARD && branch->immediate < branch->address + 4);
    }
    uint32_t entries = model->config.predictor_entries;
    uint32_t own = (branch->address >> 2) % entries;
    if (kind == PREDICT_ONE_BIT) {
        bool guess = model->counters[own];
        model->counters[own] = taken;
        return guess;
    }
    if (kind == PREDICT_TWO_BIT) {
        return guess_and_count(&model->counters[own], taken);
    }
    bool global =
        guess_and_count(&model->counters[(branch->address >> 2 ^ model->history) % entries], taken);
    bool local = guess_and_count(
        &model->local_counters[model->histories[own] % (1U << model->config.local_history_bits)],
        taken);
    model->history = 2 * model->history + taken;
    model->histories[own] = 2 * model->histories[own] + taken;
    bool believes_global =
        kind == PREDICT_GSHARE || (kind == PREDICT_TOURNAMENT && model->choosers[own] > 0);
    if (global != local) {
        guess_and_count(&model->choosers[own], global == taken);
    }
    return believes_global ? global : local;
}

static inline bool knows_target(PlainRun *model, const Executed *executed) {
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

static inline void predict(PlainRun *model, int index) {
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

static inline uint32_t visit(PlainRun *model, CacheName name, uint32_t address, bool is_write);

static inline uint32_t fetch_block(PlainRun *model, CacheName name, uint32_t address) {
    const TimingConfig *config = &model->config;
    const PlainCache *cache = &model->caches[name];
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

static inline uint32_t visit(PlainRun *model, CacheName name, uint32_t address, bool is_write) {
    PlainCache *cache = &model->caches[name];
    if (!cache->config.size || plain_access(cache, address, is_write) ||
        (is_write && cache->config.writes_around)) {
        return 0;
    }
    uint32_t cycles = fetch_block(model, name, address);
    bool has_next = false;
    uint32_t next = address + cache->config.block;
    PlainSlot *slot = plain_slot(cache, next, &has_next);
    if (cache->config.prefetches && !has_next) {
        plain_fill(cache, slot, next);
        slot->is_unused = true;
        cache->prefetches++;
        fetch_block(model, name, next);
    }
    return cycles;
}

static inline uint32_t translate(PlainRun *model, TlbName name, uint32_t address, bool is_write) {
    uint32_t page = address / model->config.page_size;
    if (!model->tlbs[name].config.size) {
        return 0;
    }
    bool is_fault = !plain_access(&model->frames, page, is_write);
    for (TlbName each = 0; is_fault && model->frames.evicted.is_valid && each < TLB_COUNT; each++) {
        for (uint32_t i = 0; i < model->tlbs[each].config.size; i++) {
            if (model->tlbs[each].slots[i].block == model->frames.evicted.block) {
                model->tlbs[each].slots[i] = (PlainSlot){0};
            }
        }
    }
    return (plain_access(&model->tlbs[name], page, false) ? 0 : model->config.tlb_latency) +
           (is_fault ? model->config.page_fault_latency : 0);
}

static inline bool is_address_source(const Executed *executed, Register source) {
    const Instruction *instruction = &executed->decoded.instruction;
    bool is_indexed = strstr(INSTRUCTION_FORMS[instruction->operation].mnemonic, "xc1");
    return source == instruction->rs || (is_indexed && source == instruction->rt);
}

static inline void visit_caches(PlainRun *model, int index) {
    Executed *executed = &model->trace.items[index];
    InstructionClass class = class_at(model, index);
    uint32_t block = model->config.caches[CACHE_DATA].block;
    executed->fetch_freeze =
        translate(model, TLB_INSTRUCTION, executed->decoded.instruction.address, false);
    executed->fetch_freeze +=
        visit(model, CACHE_INSTRUCTION, executed->decoded.instruction.address, false);
    for (uint32_t i = 0; (class == CLASS_LOAD || class == CLASS_STORE) && i < executed->access.size;
         i++) {
        uint32_t address = executed->access.address + i;
        if (i == 0 || (executed->access.size == 16 && address % model->config.page_size == 0)) {
            executed->data_freeze += translate(model, TLB_DATA, address, class == CLASS_STORE);
        }
        if (block && (i == 0 || (executed->access.size == 16 && address % block == 0))) {
            executed->data_freeze += visit(model, CACHE_DATA, address, class == CLASS_STORE);
        }
    }
}

static inline void predict_and_visit(PlainRun *model) {
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        model->caches[name].config = model->config.caches[name];
    }
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        model->tlbs[name].config = model->config.tlbs[name];
    }
    uint32_t frames = model->config.frames ? model->config.frames : MAX_TEST_BLOCKS;
    model->frames.config = (CacheConfig){.size = frames, .block = 1, .ways = frames};
    for (int index = 0; index < (int)model->trace.count; index++) {
        predict(model, index);
        visit_caches(model, index);
    }
}

#endif
