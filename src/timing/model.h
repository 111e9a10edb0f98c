// The interface between a processor model and all else in this folder.
//
// The machine runs the program. A model only watches, and works out each instruction's cycles from
// those of the instructions before it. To add a model, write one file that defines a TimingModel,
// and give it a row in TIMING_MODELS. unpipelined.c is the shortest example.
//
// The caches (accesses.h) and the predictor (predictor.h) are shared. So are the summary, sweeps,
// profile, charts and checkpoints, which know a model only through its TimingModel.

#ifndef HILO_TIMING_MODEL_H
#define HILO_TIMING_MODEL_H

#include "timing/cache.h"
#include "timing/predictor.h"

// ---- The interface ----

typedef struct {
    Stages stages;
    uint32_t cycle_time; // In picoseconds, unless the settings give one.

    // The bytes of its own state, which lie in Timing's `state`, zeroed. Checkpoints copy them, so
    // they hold no pointers. This and the next two are NULL if there is nothing to do.
    size_t (*state_size)(const TimingConfig *config);
    void (*open)(Timing *timing);
    uint64_t (*fill)(const Timing *timing); // The cycles that no instruction is charged with.

    // Times one instruction. It adds to `instructions`, and calls `stall` for each lost cycle.
    StepHandler *time;
    StepHandler *const *time_by_class; // Optional, for speed: see Observer.
    // The same for a chart or profile. It calls time_with_costs, and then fills in the rest of
    // `timed`: whom to blame for a control stall and, if is_recorded, its stages.
    void (*record)(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed);
    // Fills in the stages of the instruction that was fetched by mistake, `index` places after
    // `previous`, and says why it was flushed. NULL if the chart is to show none.
    const char *(*record_flushed)(const TimedInstruction *previous, const TimedInstruction *timed,
                                  unsigned index, TimedInstruction *flushed);
} TimingModel;

// The textbook's, in picoseconds: the slowest stage, and all the steps of a load.
enum { STAGE_TIME = 200, LOAD_TIME = 800 };

#define DECLARE_MODEL(NAME, text) extern const TimingModel NAME##_MODEL;
TIMING_MODELS(DECLARE_MODEL)
#undef DECLARE_MODEL

Timing *timing_new_model(const TimingModel *model, const TimingConfig *config);

// ---- What every model has ----

typedef struct {
    TimedInstruction *records; // A ring, by number.
    uint32_t capacity;
    uint64_t last;
} History;

// What the instruction at each address has cost.
typedef struct {
    bool is_kept;
    KeyIndex index;
    Array(ProfileRow) rows;
} Sites;

#define OUT_OF_LINE __attribute__((noinline))

struct Timing {
    Observer observer;
    uint64_t *clock; // The machine's extra_cycles, or else idle_clock.
    uint64_t idle_clock;

    uint64_t instructions;
    uint64_t shared_cycles; // How many instructions were issued together with the one before.
    uint32_t fetch_mask, fetched_block; // Fetching again from the same block changes nothing.
    uint32_t vector_block;              // The exception vector's.
    Predictor predictor;
    Hierarchy hierarchy;
    uint64_t stalls[STALL_CAUSE_COUNT];
    BranchFigures branches;

    TimingConfig config;
    History history;
    Sites sites;

    const TimingModel *model;
    size_t state_size;
    uint64_t state[]; // The model's own.
};

ALWAYS_INLINE void stall(Timing *timing, StallCause cause, uint64_t cycles) {
    timing->stalls[cause] += cycles;
    *timing->clock += cycles;
}

// A trapping instruction reads its registers, and does nothing else.
static inline Decoded without_effects(const Decoded *decoded) {
    Decoded trapped = *decoded;
    trapped.class = CLASS_SYSTEM;
    memset(trapped.registers.writes, REGISTER_ZERO, sizeof trapped.registers.writes);
    return trapped;
}

static inline void stop_recording(Timing *timing) {
    timing->observer.after_step = timing->model->time;
    timing->observer.after_class = timing->model->time_by_class;
}

// history.c
// Calls the model's `time`, and notes in `timed` its number, stalls, misses and misprediction.
void time_with_costs(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed);

static inline bool is_recorded(const Timing *timing, const TimedInstruction *timed) {
    return timed->number <= timing->history.last;
}

// pipeline_record.c: IF, ID, EX, MEM and WB.
extern const StageForm FIVE_STAGES[STAGE_COUNT];

// profile.c
void profile_count(Sites *sites, const TimedInstruction *timed, const Machine *machine,
                   const Step *step);

#endif
