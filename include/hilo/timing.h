// Timing: processor models, and the caches and branch predictors that they share. A model observes
// a running machine, and works out when each instruction would have moved. docs/timing.md has the
// rules.

#ifndef HILO_TIMING_H
#define HILO_TIMING_H

#include "hilo/machine.h"
#include "hilo/object.h"
#include "hilo/timing/config.h"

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
    const char *name;     // Its key in reports.
    const char *label;    // For a cell of a chart: at most three letters.
    const char *latch;    // The pipeline register after it, if a value can be forwarded from there.
    const char *end_name; // The key of its last cycle, if reports give that,
    bool hides_start;     // and whether they give only that.
    Stage kind;           // Which of the five steps it belongs to. This gives it its colour.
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
    STALL_NO_UNIT,
    STALL_NO_STATION,
    STALL_FULL_BUFFER,
    STALL_FETCH_TLB_MISS, // From here on, they stop the whole processor: these three at a fetch,
    STALL_FETCH_FAULT,
    STALL_FETCH_MISS,
    STALL_DATA_TLB_MISS, // and these three at a load or store.
    STALL_DATA_FAULT,
    STALL_DATA_MISS,
    STALL_CAUSE_COUNT
} StallCause;

typedef struct {
    StallKind kind;
    const char *key, *words; // For reports, and for people.
} StallForm;

extern const StallForm STALL_FORMS[STALL_CAUSE_COUNT];
extern const char *const STALL_KIND_NAMES[STALL_KIND_COUNT];

// Why an instruction waits after a dynamically scheduled processor has issued it. Many can wait at
// once while others go on, so these are not stalls.
typedef enum {
    WAIT_OPERAND,
    WAIT_BRANCH,
    WAIT_UNIT,
    WAIT_STORE,
    WAIT_BUS,
    WAIT_READER,
    WAIT_COMMIT,
    WAIT_CAUSE_COUNT
} WaitCause;

extern const StallForm WAIT_FORMS[WAIT_CAUSE_COUNT];

typedef enum { MISS_COMPULSORY, MISS_CAPACITY, MISS_CONFLICT, MISS_KIND_COUNT } MissKind;

extern const char *const MISS_KIND_NAMES[MISS_KIND_COUNT];

typedef struct {
    uint64_t accesses, misses;
    uint64_t miss_kinds[MISS_KIND_COUNT]; // If misses are classified.
    uint64_t write_backs;
    uint64_t prefetches, useful_prefetches;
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

typedef struct {
    uint64_t touched, faults, write_backs;
} PageFigures;

// cycles = issue_cycles + fill + all the stalls.
typedef struct {
    uint64_t cycles, instructions;
    uint64_t issue_cycles; // One for each instruction, or for each group that is issued together.
    uint64_t fill; // Before the first instruction finishes, or else after the last one issues.
    uint64_t stalls[STALL_KIND_COUNT], causes[STALL_CAUSE_COUNT];
    uint64_t waits[WAIT_CAUSE_COUNT];
    double cpi, nanoseconds;
    uint32_t cycle_time; // In picoseconds.
    BranchFigures branches;
    TargetFigures target_buffer, return_stack;
    CacheFigures caches[CACHE_COUNT];
    uint64_t memory_bytes_read, memory_bytes_written;
    CacheFigures tlbs[TLB_COUNT];
    PageFigures pages;
} TimingFigures;

TimingFigures timing_figures(const Timing *timing);
void timing_format_summary(Buffer *out, const Timing *timing);

// ---- Recent instructions ----

// Keeps a record of the latest `count` instructions up to number `last`, which may be UINT64_MAX,
// of all that are in the processor together with them, and of each cache's latest access. Call it
// before the run.
void timing_keep_history(Timing *timing, uint32_t count, uint64_t last);
// Instead, keeps all that the CycleTables of these cycles need.
void timing_keep_cycles(Timing *timing, uint64_t first, uint64_t last);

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

// What an instruction did with the general registers. Only a model with a datapath keeps this.
typedef struct {
    uint32_t rs, rt;               // Before it ran.
    uint32_t written, overwritten; // Its destination's new value, and its old one.
    uint8_t destination;           // $zero if it wrote none of them.
    bool knows_overwritten;
} RegisterValues;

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
    uint32_t stalls[STALL_CAUSE_COUNT], all_stalls;
    uint8_t misses[CACHE_COUNT];
    bool is_mispredicted, has_trapped;
    bool shares_cycle; // It was issued together with the instruction before it.

    // What a data stall waited for: a source, or an earlier write to one of its results.
    Dependence late_source, late_result;
    uint32_t redirected_by; // The address of the instruction behind a control stall,
    uint32_t wrong_path;    // and where fetching went meanwhile.
    uint8_t forward_count;
    Forward forwards[MAX_READS];
    RegisterValues values;
    const char *why_unpaired; // Under two-issue, if the instruction before it went alone.

    // The rest is only for dynamically scheduled processors.
    uint32_t waits[WAIT_CAUSE_COUNT];
    Dependence late_reader; // Who last needed the old value of a result.
    RegisterUse registers;
    uint8_t class;                 // An InstructionClass.
    uint8_t station_kind, station; // A UnitKind, and which of those it holds, from 0,
    uint64_t released;             // until the end of this tick.
    uint32_t data_address;
    uint64_t result; // The bits of its first result, with those of the register after it.
} TimedInstruction;

const TimedInstruction *timing_recall(const Timing *timing, uint64_t number); // Or NULL.
uint32_t timed_stalls(const TimedInstruction *timed, StallKind kind);
// Whether the stage has an end_name that applies to this instruction.
bool timed_has_end(const TimedInstruction *timed, const StageForm *stage);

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
    bool is_out_of_order;
    Array(ChartColumn) columns;
    Array(ChartRow) rows;
    Arena arena;
} Chart;

// How much further back than its chart a debugger's history reaches, for the tables of past cycles.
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

// ---- The book's tables for one cycle ----

// A grid of text, row after row. Its first row is the heading, and a blank cell is "".
typedef struct {
    const char *title; // "Instruction status", say. NULL if it continues the table before it.
    size_t column_count;
    Names cells;
} StatusTable;

// The state of a dynamically scheduled processor at the end of a cycle.
typedef struct {
    uint64_t cycle;
    // It has the cycles from `earliest`, as far back as the history reaches, to `final`, when all
    // that has run is finished. `latest_issue` is when the latest instruction was issued.
    uint64_t earliest, latest_issue, final;
    Array(StatusTable) tables; // Empty for other models, and before the first instruction.
    Names notes;               // Sentences to go below them.
    Arena arena;
} CycleTables;

enum { LATEST_ISSUE = 0 };

// Takes a cycle or LATEST_ISSUE. For a cycle that it does not have, it gives the nearest.
CycleTables cycle_tables_make(const Timing *timing, const Object *image, uint64_t cycle);
void cycle_tables_format(Buffer *out, const CycleTables *tables);
void cycle_tables_free(CycleTables *tables);

// ---- Inside the caches ----

#define NO_BLOCK UINT32_MAX

typedef struct {
    uint32_t block; // Its address divided by the block size, or NO_BLOCK if the way is empty.
    uint16_t way;
    bool is_dirty;
    bool is_prefetched; // And not used since.
} CacheLine;

typedef struct {
    uint32_t address, set, way;
    bool is_write, is_hit;
    bool is_fetched;   // False for a hit, and for a store that went around the cache.
    CacheLine evicted; // By a fetch.
    MissKind kind;     // Of a miss, if misses are classified.
} CacheAccess;

// ---- Addresses without a program, for homework ----

typedef struct {
    CacheAccess access;
    uint32_t prefetched; // A block, or NO_BLOCK,
    CacheLine displaced; // and what that evicted.
} CacheVisit;

#define NO_PAGE NO_BLOCK

typedef struct {
    uint32_t page, frame;
    bool is_resident, is_dirty;
} Page;

typedef struct {
    CacheAccess lookup; // In the TLB, whose addresses and blocks are page numbers.
    uint32_t frame;
    bool is_fault;
    Page evicted; // From memory, to make room. Otherwise its number is NO_PAGE.
} Translation;

// Sets the dcache, but its blocks may be as small as 1. No program can be timed with such a cache.
bool timing_set_small_cache(TimingConfig *config, const char *value, Buffer *problem);
// Each makes one access, as a load or store would: to the dcache, or through the data TLB.
CacheVisit timing_visit_cache(Timing *timing, uint32_t address, bool is_write);
Translation timing_translate(Timing *timing, uint32_t address, bool is_write);
// Starts with a page in a frame, and perhaps in the TLB too, as if it had just been used. A page
// that comes in later gets a frame above all of these. Nothing is counted. Returns false if that
// pushed another page out of the TLB.
bool timing_place_page(Timing *timing, uint32_t page, uint32_t frame, bool is_in_tlb);
// The pages that have been used, in the order of their first use. NULL after the last.
const Page *timing_page(const Timing *timing, size_t index);

// ---- Looking at the caches ----

// Good until the model next changes.
typedef struct {
    uint32_t sets, ways;       // 0 if there is no such cache.
    const CacheLine *lines;    // Set after set. In each, lru and fifo would evict the last.
    const CacheAccess *latest; // NULL before the first, and unless history is kept.
} CacheView;

CacheView timing_cache(const Timing *timing, CacheName name);
CacheView timing_tlb(const Timing *timing, TlbName name);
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
    uint64_t operand_waits; // After issue, on a dynamically scheduled processor.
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
    Array(SweepPoint) points; // The last setting changes fastest.
    size_t first_count;       // How many values the first setting has.
    Arena arena;
} Sweep;

// Each list is NAME=VALUE,VALUE... With none, the one point is `base`. Returns false after
// appending the reason to `problem`. Free the sweep either way.
bool sweep_make(Sweep *sweep, const TimingConfig *base, const Names *lists, Buffer *problem);
void sweep_format(Buffer *out, const Sweep *sweep, bool as_csv);
// Cycles, and each rate of misses that varies, against the first setting.
void sweep_format_svg(Buffer *out, const Sweep *sweep);
void sweep_free(Sweep *sweep);

#endif
