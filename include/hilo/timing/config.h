// The settings of a timing model: which processor, and its predictors, caches and TLBs.

#ifndef HILO_TIMING_CONFIG_H
#define HILO_TIMING_CONFIG_H

#include "hilo/isa.h"

// A row for each processor: its TimingModel is NAME_MODEL (src/timing/model.h).
#define TIMING_MODELS(ROW)                                                                         \
    ROW(PIPELINE, "pipeline")                                                                      \
    ROW(MULTI_CYCLE, "multi-cycle")                                                                \
    ROW(SINGLE_CYCLE, "single-cycle")                                                              \
    ROW(SCOREBOARD, "scoreboard")                                                                  \
    ROW(TOMASULO, "tomasulo")                                                                      \
    ROW(SPECULATIVE, "speculative")

#define MODEL_NUMBER(NAME, text) MODEL_##NAME,
typedef enum { TIMING_MODELS(MODEL_NUMBER) } ProcessorModel;
#undef MODEL_NUMBER

// The five steps of every instruction, which are the stages of the textbook's pipeline.
typedef enum { STAGE_IF, STAGE_ID, STAGE_EX, STAGE_MEM, STAGE_WB, STAGE_COUNT } Stage;

typedef enum {
    PREDICT_NOT_TAKEN,
    PREDICT_TAKEN,
    PREDICT_BACKWARD,
    PREDICT_ONE_BIT, // This and those after it have tables.
    PREDICT_TWO_BIT,
    PREDICT_GSHARE,
    PREDICT_LOCAL,
    PREDICT_TOURNAMENT
} PredictorKind;

// What a dynamically scheduled processor may have several of, as units or as stations.
typedef enum {
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_ADDRESS,
    UNIT_INTEGER,
    UNIT_BRANCH,
    UNIT_ADD,
    UNIT_MULTIPLY,
    UNIT_DIVIDE,
    UNIT_KIND_COUNT
} UnitKind;

enum { MAX_WIDTH = 64, MAX_STATIONS = 255, MAX_REORDER_BUFFER = 4096 };

typedef enum { CACHE_INSTRUCTION, CACHE_DATA, CACHE_SECOND_LEVEL, CACHE_COUNT } CacheName;
typedef enum { TLB_INSTRUCTION, TLB_DATA, TLB_COUNT } TlbName;
typedef enum { REPLACE_LRU, REPLACE_FIFO, REPLACE_RANDOM } Replacement;

typedef struct {
    uint32_t size, block, ways; // There is no cache if the size is 0.
    Replacement replacement;
    bool writes_through, writes_around; // wt and noalloc.
    bool prefetches;                    // A miss fetches the next block too.
    bool has_one_set;                   // Its ways were given as "full", so they follow its size.
} CacheConfig;

// Start from DEFAULT_TIMING.
typedef struct {
    ProcessorModel model;
    uint32_t cycle_time; // In picoseconds; 0 for the model's usual one.
    bool forwarding;
    Stage branch_stage;
    uint32_t latencies[CLASS_COUNT]; // Cycles in EX.
    Stage store_data_stage;          // Where the pipeline needs the data of a store: EX or MEM.

    uint32_t issue_width, reorder_buffer_entries;
    uint32_t buses, units[UNIT_KIND_COUNT], stations[UNIT_KIND_COUNT]; // 0 for the model's usual.

    PredictorKind predictor;
    uint32_t predictor_entries, target_buffer_entries, return_stack_entries;
    uint32_t local_history_bits;

    CacheConfig caches[CACHE_COUNT];
    uint32_t memory_latency, second_level_latency;
    uint32_t banks; // 0 if memory gives a whole block at once.
    bool banks_by_high_bits;
    uint32_t seed;
    bool classifies_misses;

    CacheConfig tlbs[TLB_COUNT]; // Each is a cache of page numbers, with blocks of 1.
    uint32_t page_size, frames;  // With 0 frames, memory has room for every page.
    uint32_t tlb_latency, page_fault_latency;
} TimingConfig;

extern const TimingConfig DEFAULT_TIMING;

// What the command line offers as an option, and suites, sweeps and the page offer by name.
typedef struct {
    const char *name;
    const char *placeholder; // NULL for a switch, whose value is "on" or "off".
    const char *help;
} TimingSetting;

enum { TIMING_SETTING_COUNT = 28 };

const TimingSetting *timing_setting(unsigned index);
// Takes "dcache" and "1K:16:2", say, or one field: "dcache.ways" and "4". Both return false after
// appending the reason to `problem`.
bool timing_set(TimingConfig *config, const char *name, const char *value, Buffer *problem);
bool timing_check(const TimingConfig *config, Buffer *problem); // Once all settings are made.

const char *timing_model_name(ProcessorModel model);
const char *cache_name(CacheName name); // "icache", "dcache" or "l2".
const char *tlb_name(TlbName name);     // "itlb" or "tlb".
// It is the scoreboard or a form of Tomasulo's scheme, and so has CycleTables.
bool is_dynamically_scheduled(const TimingConfig *config);

#endif
