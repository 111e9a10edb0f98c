// Making a model, copying it, and reading its figures.

#include "timing/model.h"

#include <stdlib.h>

const char *const STALL_KIND_NAMES[STALL_KIND_COUNT] = {"data", "control", "structural", "memory"};

const StallForm STALL_FORMS[STALL_CAUSE_COUNT] = {
    [STALL_LOAD_USE] = {STALLS_DATA, "load_use", "waiting for a load"},
    [STALL_RESULT] = {STALLS_DATA, "result", "waiting for an ALU result"},
    [STALL_UNIT_RESULT] = {STALLS_DATA, "unit_result", "waiting for a multi-cycle unit's result"},
    [STALL_WRITE_ORDER] = {STALLS_DATA, "write_after_write", "keeping writes in order"},
    [STALL_MISPREDICTION] = {STALLS_CONTROL, "misprediction", "mispredicted branches"},
    [STALL_JUMP] = {STALLS_CONTROL, "jump", "jumps"},
    [STALL_UNKNOWN_TARGET] = {STALLS_CONTROL, "unknown_target", "branches not in the buffer"},
    [STALL_ANNULLED_SLOT] = {STALLS_CONTROL, "annulled_slot", "annulled delay slots"},
    [STALL_EXCEPTION] = {STALLS_CONTROL, "exception", "traps and interrupts"},
    [STALL_BUSY_UNIT] = {STALLS_STRUCTURAL, "busy_unit", "waiting for a divider"},
    [STALL_DATAPATH] = {STALLS_STRUCTURAL, "datapath", "steps after an instruction's first"},
    [STALL_NO_UNIT] = {STALLS_STRUCTURAL, "no_unit", "waiting for a free unit"},
    [STALL_NO_STATION] = {STALLS_STRUCTURAL, "no_station", "waiting for a free station"},
    [STALL_FULL_BUFFER] = {STALLS_STRUCTURAL, "reorder_buffer", "the reorder buffer is full"},
    [STALL_FETCH_TLB_MISS] = {STALLS_MEMORY, "itlb_miss", "itlb misses"},
    [STALL_FETCH_FAULT] = {STALLS_MEMORY, "fetch_page_fault", "page faults of fetches"},
    [STALL_FETCH_MISS] = {STALLS_MEMORY, "icache_miss", "icache misses"},
    [STALL_DATA_TLB_MISS] = {STALLS_MEMORY, "tlb_miss", "tlb misses"},
    [STALL_DATA_FAULT] = {STALLS_MEMORY, "page_fault", "page faults"},
    [STALL_DATA_MISS] = {STALLS_MEMORY, "dcache_miss", "dcache misses"},
};

const StallForm WAIT_FORMS[WAIT_CAUSE_COUNT] = {
    [WAIT_OPERAND] = {STALLS_DATA, "operand", "an operand (RAW)"},
    [WAIT_BRANCH] = {STALLS_CONTROL, "branch", "an earlier branch to execute"},
    [WAIT_UNIT] = {STALLS_STRUCTURAL, "unit", "a unit"},
    [WAIT_STORE] = {STALLS_DATA, "store", "an earlier store to the same address"},
    [WAIT_BUS] = {STALLS_STRUCTURAL, "bus", "a bus"},
    [WAIT_READER] = {STALLS_DATA, "write_after_read", "an earlier read of the old value (WAR)"},
    [WAIT_COMMIT] = {STALLS_STRUCTURAL, "commit", "earlier instructions to commit"},
};

// Fetches that stay within this many bytes use the same block and the same page.
static uint32_t fetch_span(const TimingConfig *config) {
    uint32_t block = config->caches[CACHE_INSTRUCTION].block;
    uint32_t span = block ? block : PAGE_BYTES;
    return config->tlbs[TLB_INSTRUCTION].size ? earlier(span, config->page_size) : span;
}

Timing *timing_new_model(const TimingModel *model, const TimingConfig *config) {
    size_t state_size = model->state_size ? model->state_size(config) : 0;
    Timing *timing = allocate(sizeof *timing + state_size);
    timing->model = model;
    timing->state_size = state_size;
    timing->config = *config;
    timing->clock = &timing->idle_clock;
    timing->memo_limit = MEMO_LIMIT;
    predictor_open(&timing->predictor, model->lacks_predictor ? &DEFAULT_TIMING : config);
    hierarchy_open(&timing->hierarchy, config);
    paging_open(&timing->paging, config);
    // A TLB must hear of the accesses that the cache behind it would pass over quickly.
    _Static_assert((int)TLB_DATA == (int)CACHE_DATA, "a TLB has the number of its cache");
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        if (config->tlbs[name].size) {
            timing->hierarchy.caches[name].is_visited = true;
            timing->hierarchy.caches[name].has_tlb = true;
        }
    }
    timing->sides_meet = config->caches[CACHE_SECOND_LEVEL].size ||
                         (config->tlbs[TLB_INSTRUCTION].size && config->tlbs[TLB_DATA].size);
    choose_handlers(timing);
    timing->fetch_mask = ~(fetch_span(config) - 1);
    timing->fetched_block = NO_BLOCK;
    if (model->open) {
        model->open(timing);
    }
    return timing;
}

Timing *timing_new(const TimingConfig *config) {
#define MODEL_ADDRESS(NAME, text) &NAME##_MODEL,
    static const TimingModel *const MODELS[] = {TIMING_MODELS(MODEL_ADDRESS)};
    bool is_two_issue = config->model == MODEL_PIPELINE && config->issue_width == 2;
    return timing_new_model(is_two_issue ? &TWO_ISSUE_MODEL : MODELS[config->model], config);
}

Stages timing_stages(const Timing *timing) {
    return timing->model->stages;
}

const TimingConfig *timing_config(const Timing *timing) {
    return &timing->config;
}

uint64_t longest_instruction(const TimingConfig *config) {
    uint64_t slowest = 0;
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        slowest = later(slowest, config->latencies[class]);
    }
    return slowest + STAGE_COUNT - 1;
}

// The most that one instruction can be frozen for. A vector's 16 bytes may lie in 2 pages, and in
// 5 blocks of a word.
static uint64_t longest_freeze(const Timing *timing) {
    const TimingConfig *config = &timing->config;
    const uint32_t *fetch_cycles = timing->hierarchy.fetch_cycles;
    uint64_t cycles = 3 * ((uint64_t)config->tlb_latency + config->page_fault_latency);
    for (CacheName name = CACHE_INSTRUCTION; name <= CACHE_DATA; name++) {
        uint64_t miss = fetch_cycles[name];
        if (config->caches[CACHE_SECOND_LEVEL].size) {
            miss += fetch_cycles[CACHE_SECOND_LEVEL];
        }
        if (config->caches[name].size) {
            cycles += miss * (name == CACHE_DATA ? 2 + 15 / config->caches[name].block : 1);
        }
    }
    return cycles;
}

void timing_attach(Timing *timing, Machine *machine) {
    if (!machine->is_timed) {
        const TimingModel *model = timing->model;
        machine->most_extra_cycles =
            model->longest_stall ? model->longest_stall(&timing->config) : UINT32_MAX;
        machine->most_extra_cycles += longest_freeze(timing);
    }
    timing->clock = machine->is_timed ? &timing->idle_clock : &machine->processor.extra_cycles;
    machine->is_timed = true;
    timing->vector_block =
        machine->exception_vector ? machine->exception_vector & timing->fetch_mask : NO_BLOCK;
    timing_observe(timing, machine);
}

void timing_observe(Timing *timing, Machine *machine) {
    forget_memo(timing); // It knows another machine's code.
    machine_add_observer(machine, &timing->observer);
}

void timing_detach(Timing *timing, Machine *machine) {
    if (timing->clock != &timing->idle_clock) {
        machine->is_timed = false;
    }
    machine_remove_observer(machine, &timing->observer);
}

// ---- Copying and freeing ----

// Returns what is to stand in the table's place. It adds to `total` as it likes.
typedef void *TableVisitor(void *table, size_t bytes, size_t *total);

// The one list of all that a model owns.
static size_t visit_tables(Timing *timing, TableVisitor *visit) {
    size_t total = 0;
#define VISIT(table, count)                                                                        \
    ((table) = (table) ? visit(table, (count) * sizeof *(table), &total) : NULL)
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        Cache *cache = &timing->hierarchy.caches[name];
        VISIT(cache->lines, cache->sets * cache->config.ways);
        VISIT(cache->shadow.index.slots, cache->shadow.index.capacity);
        VISIT(cache->shadow.blocks.items, cache->shadow.blocks.capacity);
    }
    Paging *paging = &timing->paging;
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        VISIT(paging->tlbs[name].lines, paging->tlbs[name].config.size);
    }
    VISIT(paging->frames.index.slots, paging->frames.index.capacity);
    VISIT(paging->frames.blocks.items, paging->frames.blocks.capacity);
    VISIT(paging->pages.items, paging->pages.capacity);
    VISIT(timing->predictor.counters, timing->predictor.counter_count);
    VISIT(timing->predictor.histories, timing->predictor.counter_count);
    VISIT(timing->predictor.local_counters, timing->predictor.history_mask + 1);
    VISIT(timing->predictor.choosers, timing->predictor.counter_count);
    VISIT(timing->predictor.targets, timing->predictor.target_count);
    VISIT(timing->predictor.returns, timing->predictor.return_count);
    VISIT(timing->history.records, timing->history.capacity);
    VISIT(timing->sites.index.slots, timing->sites.index.capacity);
    VISIT(timing->sites.rows.items, timing->sites.rows.capacity);
#undef VISIT
    return total;
}

static void *measure_table(void *table, size_t bytes, size_t *total) {
    *total += bytes;
    return table;
}

static void *copy_table(void *table, size_t bytes, size_t *total) {
    return memcpy(reallocate(NULL, bytes), measure_table(table, bytes, total), bytes);
}

static void *free_table(void *table, size_t bytes, size_t *total) {
    free(measure_table(table, bytes, total));
    return NULL;
}

void timing_free(Timing *timing) {
    if (timing) {
        forget_memo(timing);
        visit_tables(timing, free_table);
        free(timing);
    }
}

void timing_restore(Timing *timing, const Timing *copy) {
    Observer *next = timing->observer.next;
    uint64_t *clock = timing->clock;
    uint32_t vector_block = timing->vector_block;
    forget_memo(timing);
    visit_tables(timing, free_table);
    memcpy(timing, copy, sizeof *copy + copy->state_size);
    visit_tables(timing, copy_table);
    timing->observer.next = next;
    timing->clock = clock;
    timing->memo = NULL;
    timing->vector_block = vector_block;
}

Timing *timing_copy(const Timing *timing) {
    Timing *copy = allocate(sizeof *copy + timing->state_size);
    copy->clock = &copy->idle_clock;
    timing_restore(copy, timing);
    return copy;
}

size_t timing_size(const Timing *timing) {
    Timing shallow = *timing;
    return sizeof shallow + timing->state_size + visit_tables(&shallow, measure_table);
}

// ---- Figures ----

static CacheFigures cache_figures(const Timing *timing, CacheName name) {
    const Cache *cache = &timing->hierarchy.caches[name];
    CacheFigures figures = cache->figures;
    if (name == CACHE_INSTRUCTION && cache->lines) {
        figures.accesses = timing->instructions; // Most never got as far as the cache.
    }
    uint32_t hit_time = name == CACHE_SECOND_LEVEL ? timing->config.second_level_latency : 1;
    figures.mean_access_time = hit_time + ratio(figures.miss_cycles, figures.accesses);
    return figures;
}

TimingFigures timing_figures(const Timing *timing) {
    const TimingConfig *config = &timing->config;
    const TimingModel *model = timing->model;
    TimingFigures figures = {.instructions = timing->instructions,
                             .issue_cycles = timing->instructions - timing->shared_cycles,
                             .fill = model->fill ? model->fill(timing) : 0,
                             .cycle_time =
                                 config->cycle_time ? config->cycle_time : model->cycle_time,
                             .branches = timing->branches,
                             .target_buffer = timing->predictor.target_figures,
                             .return_stack = timing->predictor.return_figures,
                             .memory_bytes_read = timing->hierarchy.memory_bytes_read,
                             .memory_bytes_written = timing->hierarchy.memory_bytes_written};
    figures.cycles = figures.issue_cycles + figures.fill;
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        figures.causes[cause] = timing->stalls[cause];
        figures.stalls[STALL_FORMS[cause].kind] += timing->stalls[cause];
        figures.cycles += timing->stalls[cause];
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        figures.caches[name] = cache_figures(timing, name);
    }
    memcpy(figures.waits, timing->waits, sizeof figures.waits);
    figures.pages = timing->paging.figures;
    figures.tlbs[TLB_DATA] = timing->paging.tlbs[TLB_DATA].figures;
    if (config->tlbs[TLB_INSTRUCTION].size) {
        figures.tlbs[TLB_INSTRUCTION] = timing->paging.tlbs[TLB_INSTRUCTION].figures;
        figures.tlbs[TLB_INSTRUCTION].accesses = timing->instructions;
    }
    figures.cpi = ratio(figures.cycles, figures.instructions);
    figures.nanoseconds = (double)figures.cycles * figures.cycle_time / 1000;
    return figures;
}

CacheView timing_cache(const Timing *timing, CacheName name) {
    const Cache *cache = &timing->hierarchy.caches[name];
    bool has_latest = timing->history.records && cache->figures.accesses;
    return (CacheView){cache->sets, cache->config.ways, cache->lines,
                       has_latest ? &cache->latest : NULL};
}

CacheView timing_tlb(const Timing *timing, TlbName name) {
    const Cache *tlb = &timing->paging.tlbs[name];
    return (CacheView){tlb->sets, tlb->config.ways, tlb->lines, NULL};
}

// ---- Addresses without a program ----

CacheVisit timing_visit_cache(Timing *timing, uint32_t address, bool is_write) {
    const Cache *cache = &timing->hierarchy.caches[CACHE_DATA];
    uint64_t prefetches = cache->figures.prefetches;
    hierarchy_access(&timing->hierarchy, CACHE_DATA, (Access){address, 4}, is_write);
    if (cache->figures.prefetches == prefetches) {
        return (CacheVisit){cache->latest, NO_BLOCK, {.block = NO_BLOCK}};
    }
    return (CacheVisit){cache->latest, (address >> cache->block_bits) + 1, cache->displaced};
}

Translation timing_translate(Timing *timing, uint32_t address, bool is_write) {
    return translate_address(&timing->paging, TLB_DATA, address, is_write);
}

bool timing_place_page(Timing *timing, uint32_t page, uint32_t frame, bool is_in_tlb) {
    return place_page(&timing->paging, page, frame, is_in_tlb);
}

const Page *timing_page(const Timing *timing, size_t index) {
    const Paging *paging = &timing->paging;
    return index + 1 < paging->pages.count ? &paging->pages.items[index + 1] : NULL;
}
