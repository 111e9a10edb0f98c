// Timing: processor models, and the caches and branch predictors that they share. A model observes
// a running machine, and works out when each instruction would have moved. docs/timing.md has the
// rules.

#ifndef HILO_TIMING_H
#define HILO_TIMING_H

#include "hilo/machine.h"
#include "hilo/object.h"

// ---- Configuration ----

// A row for each processor: its TimingModel is NAME_MODEL (src/timing/model.h).
#define TIMING_MODELS(ROW)                                                                         \
    ROW(PIPELINE, "pipeline")                                                                      \
    ROW(MULTI_CYCLE, "multi-cycle")                                                                \
    ROW(SINGLE_CYCLE, "single-cycle")

#define MODEL_NUMBER(NAME, text) MODEL_##NAME,
typedef enum { TIMING_MODELS(MODEL_NUMBER) } ProcessorModel;
#undef MODEL_NUMBER

// The five steps of every instruction, which are the stages of the textbook's pipeline.
typedef enum { STAGE_IF, STAGE_ID, STAGE_EX, STAGE_MEM, STAGE_WB, STAGE_COUNT } Stage;

typedef enum {
    PREDICT_NOT_TAKEN,
    PREDICT_TAKEN,
    PREDICT_BACKWARD,
    PREDICT_ONE_BIT, // These three have a table.
    PREDICT_TWO_BIT,
    PREDICT_GSHARE
} PredictorKind;

typedef enum { CACHE_INSTRUCTION, CACHE_DATA, CACHE_SECOND_LEVEL, CACHE_COUNT } CacheName;
typedef enum { REPLACE_LRU, REPLACE_FIFO, REPLACE_RANDOM } Replacement;

typedef struct {
    uint32_t size, block, ways; // There is no cache if the size is 0.
    Replacement replacement;
    bool writes_through, writes_around; // wt and noalloc.
} CacheConfig;

// Start from DEFAULT_TIMING.
typedef struct {
    ProcessorModel model;
    uint32_t cycle_time; // In picoseconds; 0 for the model's usual one.
    bool forwarding;
    Stage branch_stage;
    uint32_t latencies[CLASS_COUNT]; // Cycles in EX.

    PredictorKind predictor;
    uint32_t predictor_entries, target_buffer_entries, return_stack_entries;

    CacheConfig caches[CACHE_COUNT];
    uint32_t memory_latency, second_level_latency;
    uint32_t banks; // 0 if memory gives a whole block at once.
    bool banks_by_high_bits;
    uint32_t seed;
    bool classifies_misses;
} TimingConfig;

extern const TimingConfig DEFAULT_TIMING;

// What the command line offers as an option, and suites, sweeps and the page offer by name.
typedef struct {
    const char *name;
    const char *placeholder; // NULL for a switch, whose value is "on" or "off".
    const char *help;
} TimingSetting;

enum { TIMING_SETTING_COUNT = 16 };

const TimingSetting *timing_setting(unsigned index);
// Takes "dcache" and "1K:16:2", say. Both return false after appending the reason to `problem`.
bool timing_set(TimingConfig *config, const char *name, const char *value, Buffer *problem);
bool timing_check(const TimingConfig *config, Buffer *problem); // Once all settings are made.

const char *timing_model_name(ProcessorModel model);
const char *cache_name(CacheName name); // "icache", "dcache" or "l2".

// ---- The model ----

typedef struct Timing Timing;

Timing *timing_new(const TimingConfig *config); // The configuration must pass timing_check.
void timing_free(Timing *timing);               // Takes NULL.
const TimingConfig *timing_config(const Timing *timing);
// Times all that the machine runs from now until it is reset, and makes its clock count cycles.
// Call it after process_load. Further models on the same machine leave the clock to the first.
void timing_attach(Timing *timing, Machine *machine);
// The same, but it leaves the clock alone, so the program cannot tell that it is being timed.
void timing_observe(Timing *timing, Machine *machine);
void timing_detach(Timing *timing, Machine *machine); // Gives the clock back, if this model had it.

// ---- A model's stages ----

enum { MAX_STAGES = 8 };

typedef struct {
    const char *name;  // Its key in reports.
    const char *label; // For a cell of a chart: at most three letters.
    const char *latch; // The pipeline register after it, if a value can be forwarded from there.
    Stage kind;        // Which of the five steps it belongs to. This gives it its colour.
} StageForm;

// In order. Records and charts name a stage by its index here.
typedef struct {
    const StageForm *items;
    unsigned count;
} Stages;

Stages timing_stages(const Timing *timing);

// ---- Checkpoints ----

// Save these along with the machine's Processor. A copy is attached to nothing, and a model that is
// restored from a copy of itself stays attached. Each costs one memcpy for each table.
Timing *timing_copy(const Timing *timing);
void timing_restore(Timing *timing, const Timing *copy);
size_t timing_size(const Timing *timing); // The bytes that a copy takes.

// ---- Figures ----

typedef enum { STALLS_DATA, STALLS_CONTROL, STALLS_STRUCTURAL, STALLS_MEMORY } StallKind;
enum { STALL_KIND_COUNT = STALLS_MEMORY + 1 };

typedef enum {
    STALL_LOAD_USE,
    STALL_RESULT,
    STALL_UNIT_RESULT,
    STALL_WRITE_ORDER,
    STALL_MISPREDICTION,
    STALL_JUMP,
    STALL_UNKNOWN_TARGET,
    STALL_ANNULLED_SLOT,
    STALL_EXCEPTION,
    STALL_BUSY_UNIT,
    STALL_DATAPATH,
    STALL_FETCH_MISS,
    STALL_DATA_MISS,
    STALL_CAUSE_COUNT
} StallCause;

typedef struct {
    StallKind kind;
    const char *key, *words; // For reports, and for people.
} StallForm;

extern const StallForm STALL_FORMS[STALL_CAUSE_COUNT];
extern const char *const STALL_KIND_NAMES[STALL_KIND_COUNT];

typedef enum { MISS_COMPULSORY, MISS_CAPACITY, MISS_CONFLICT, MISS_KIND_COUNT } MissKind;

extern const char *const MISS_KIND_NAMES[MISS_KIND_COUNT];

typedef struct {
    uint64_t accesses, misses;
    uint64_t miss_kinds[MISS_KIND_COUNT]; // If misses are classified.
    uint64_t write_backs;
    uint64_t bytes_read, bytes_written; // From and to the level below.
    uint64_t miss_cycles;
    double mean_access_time; // In cycles.
} CacheFigures;

typedef struct {
    uint64_t executed, taken, mispredicted;
} BranchFigures;

typedef struct {
    uint64_t hits, misses;
} TargetFigures;

// cycles = issue_cycles + fill + all the stalls.
typedef struct {
    uint64_t cycles, instructions;
    uint64_t issue_cycles; // One for each instruction, or for each group that is issued together.
    uint64_t fill;         // Before the first instruction finishes.
    uint64_t stalls[STALL_KIND_COUNT], causes[STALL_CAUSE_COUNT];
    double cpi, nanoseconds;
    uint32_t cycle_time; // In picoseconds.
    BranchFigures branches;
    TargetFigures target_buffer, return_stack;
    CacheFigures caches[CACHE_COUNT];
    uint64_t memory_bytes_read, memory_bytes_written;
} TimingFigures;

TimingFigures timing_figures(const Timing *timing);
void timing_format_summary(Buffer *out, const Timing *timing);

// ---- Recent instructions ----

// Keeps a record of the latest `count` instructions, and of each cache's latest access. Recording
// ends after instruction number `last`, which may be UINT64_MAX. Call it before the run.
void timing_keep_history(Timing *timing, uint32_t count, uint64_t last);

typedef struct {
    uint64_t writer; // Its number.
    Register value;
} Dependence;

// A value that reached an instruction without going through the register file.
typedef struct {
    uint64_t writer; // Its number.
    uint8_t value;   // A Register.
    uint8_t from;    // The stage whose latch held it.
    uint8_t to;      // The stage that took it.
} Forward;

// Its times are in ticks: cycles, counted without those in which a cache miss stops everything.
typedef struct {
    uint64_t number; // From 1.
    uint32_t address, word;
    // Its first tick in each of the model's stages, and then the tick after the last stage. A stage
    // that it does not use starts together with the next.
    uint64_t starts[MAX_STAGES + 1];
    uint16_t work[MAX_STAGES];      // It works this many ticks in each stage, and then stalls.
    uint64_t read_tick;             // When it reads the register file,
    uint64_t forward_tick;          // and when it takes its forwarded values.
    uint64_t earlier_memory_stalls; // Of all the instructions before it.
    uint32_t stalls[STALL_CAUSE_COUNT];
    uint8_t misses[CACHE_COUNT];
    bool has_stalled, is_mispredicted, has_trapped;
    bool shares_cycle; // It was issued together with the instruction before it.

    // What a data stall waited for: a source, or an earlier write to one of its results.
    Dependence late_source, late_result;
    uint32_t redirected_by; // The address of the instruction behind a control stall,
    uint32_t wrong_path;    // and where fetching went meanwhile.
    uint8_t forward_count;
    Forward forwards[MAX_READS];
} TimedInstruction;

const TimedInstruction *timing_recall(const Timing *timing, uint64_t number); // Or NULL.
uint32_t timed_stalls(const TimedInstruction *timed, StallKind kind);

// ---- The instruction-by-cycle chart ----

// A long stretch in which nothing moves takes one column.
typedef struct {
    uint64_t cycle, length; // As the summary counts cycles.
    uint64_t tick;          // The same, leaving memory stalls aside.
    bool is_frozen;         // By a cache miss in that tick.
} ChartColumn;

typedef struct {
    TimedInstruction timed; // A flushed row has number 0, and only its address and starts.
    const char *text;       // The instruction.
    Names notes;            // A few words on each stall, flush and forwarding path.
    size_t first_column, end_column;
} ChartRow;

typedef struct {
    enum { CELL_EMPTY, CELL_WORKING, CELL_STALLED, CELL_FROZEN, CELL_FLUSHED } kind;
    unsigned stage;        // Unless it is empty or flushed.
    const StageForm *form; // Of that stage.
    bool is_forwarded_to;
} ChartCell;

typedef struct {
    Stages stages;
    Array(ChartColumn) columns;
    Array(ChartRow) rows;
    Arena arena;
} Chart;

// A miss freezes its neighbours too, so the history should reach this far on each side of a chart.
enum { CHART_MARGIN = 64 };

// Lays out the instructions numbered `first` to `last`, as far as the history holds them.
Chart chart_make(const Timing *timing, Machine *machine, const Object *image, uint64_t first,
                 uint64_t last);
ChartCell chart_cell(const Chart *chart, size_t row, size_t column);
const char *chart_cell_text(ChartCell cell); // "IF", "--" and so on.
void chart_format_text(Buffer *out, const Chart *chart);
void chart_format_svg(Buffer *out, const Chart *chart);
void chart_free(Chart *chart);

// The chart of the latest `count` instructions, as text.
void timing_format_pipeline(Buffer *out, const Timing *timing, Machine *machine,
                            const Object *image, uint32_t count);

// ---- Inside the caches ----

#define NO_BLOCK UINT32_MAX

typedef struct {
    uint32_t block; // Its address divided by the block size, or NO_BLOCK if the way is empty.
    uint16_t way;
    bool is_dirty;
} CacheLine;

typedef struct {
    uint32_t address, set, way;
    bool is_write, is_hit;
    bool is_fetched;   // False for a hit, and for a store that went around the cache.
    CacheLine evicted; // By a fetch.
    MissKind kind;     // Of a miss, if misses are classified.
} CacheAccess;

// Good until the model next changes.
typedef struct {
    uint32_t sets, ways;       // 0 if there is no such cache.
    const CacheLine *lines;    // Set after set. In each, lru and fifo would evict the last.
    const CacheAccess *latest; // NULL before the first, and unless history is kept.
} CacheView;

CacheView timing_cache(const Timing *timing, CacheName name);
// Each cache's figures, its latest access, and the sets around that one.
void timing_format_caches(Buffer *out, const Timing *timing, const Object *image);

// ---- The profile ----

void timing_keep_profile(Timing *timing); // Call it before the run.

typedef struct {
    const char *name;  // Of the procedure.
    Position position; // Zeroed if the address has no line.
    uint32_t address;  // The lowest that ran.
    uint64_t calls, instructions, cycles, mispredictions;
    uint64_t stalls[STALL_KIND_COUNT], misses[CACHE_COUNT];
} ProfileRow;

typedef Array(ProfileRow) ProfileRows; // Most cycles first.

// Borrows from its image.
typedef struct {
    ProfileRows procedures, lines;
    Arena arena;
} Profile;

Profile profile_make(const Timing *timing, const Object *image);
void profile_format(Buffer *out, const Profile *profile, const Timing *timing, Sources *sources,
                    size_t line_limit);
void profile_free(Profile *profile);

// ---- Sweeps ----

enum { MAX_SWEEP_POINTS = 256 };

typedef struct {
    Names values; // One for each of the sweep's settings.
    TimingConfig config;
    Timing *timing;
} SweepPoint;

// Every combination of some settings' values, each with its own model.
typedef struct {
    Names settings;
    Array(SweepPoint) points;
    Arena arena;
} Sweep;

// Each list is NAME=VALUE,VALUE... With none, the one point is `base`. Returns false after
// appending the reason to `problem`. Free the sweep either way.
bool sweep_make(Sweep *sweep, const TimingConfig *base, const Names *lists, Buffer *problem);
void sweep_format(Buffer *out, const Sweep *sweep, bool as_csv);
void sweep_free(Sweep *sweep);

#endif
