// The state of the model, which the files of this folder share.

#ifndef HILO_TIMING_MODEL_H
#define HILO_TIMING_MODEL_H

#include "timing/cache.h"
#include "timing/predictor.h"

// Times here leave memory stalls aside, since those hold up everything alike.

// Fetching went the wrong way, so an instruction cannot enter ID before `cycle`.
typedef struct {
    uint64_t cycle;
    StallCause cause;
    uint32_t source, wrong_path;
} Redirect;

typedef struct {
    uint64_t leave; // The latest instruction's last cycle in ID.
    // An instruction's number, odd or even, chooses its redirect: with delay slots, the next two
    // instructions may each have one. An old one lies in the past, and so does nothing.
    Redirect redirects[2];

    // The scoreboard: when a reader that needs the register in EX may leave ID, and why.
    uint64_t ready[REGISTER_COUNT];
    uint8_t writer_class[REGISTER_COUNT];
    uint32_t result_delay[CLASS_COUNT];
    uint32_t early_need[CLASS_COUNT]; // 1 if a forwarded value is needed in ID.
    uint8_t awaited;                  // The Register of the latest data stall.

    // The last cycle in EX of a multi-cycle unit's work: for a register, for a unit, and for all.
    uint64_t computed[REGISTER_COUNT], unit_done[CLASS_COUNT], all_done;
} Pipeline;

typedef struct {
    uint64_t number, write_back;
} Writer;

typedef struct {
    TimedInstruction *records; // A ring, by number.
    uint32_t capacity;
    uint64_t last;
    Writer *writers; // For each Register.
} History;

// What the instruction at each address has cost.
typedef struct {
    bool is_kept;
    KeyIndex index;
    Array(ProfileRow) rows;
} Sites;

typedef void StepTimer(Observer *observer, Machine *machine, const Step *step);

struct Timing {
    Observer observer;
    Machine *clocked; // The machine whose clock this model drives, or NULL.

    uint64_t instructions;
    uint32_t fetch_mask, fetched_block; // Fetching again from the same block changes nothing.
    Pipeline pipeline;
    Predictor predictor;
    Hierarchy hierarchy;
    uint64_t stalls[STALL_CAUSE_COUNT];
    BranchFigures branches;

    TimingConfig config;
    History history;
    Sites sites;
};

ALWAYS_INLINE void stall(Timing *timing, StallCause cause, uint64_t cycles) {
    timing->stalls[cause] += cycles;
    if (timing->clocked) {
        timing->clocked->processor.extra_cycles += cycles;
    }
}

// A trapping instruction reads its registers, and does nothing else.
static inline Decoded without_effects(const Decoded *decoded) {
    Decoded trapped = *decoded;
    trapped.class = CLASS_SYSTEM;
    memset(trapped.registers.writes, REGISTER_ZERO, sizeof trapped.registers.writes);
    return trapped;
}

typedef struct {
    uint8_t registers[MAX_WRITES + 1];
} RegisterList;

// In SPIM's and MARS's dialects, mul writes two registers that its row does not list.
static inline RegisterList results_of(const Machine *machine, const Decoded *decoded) {
    RegisterList results = {{REGISTER_HI, REGISTER_LO, decoded->registers.writes[0]}};
    if (decoded->instruction.operation != OP_MUL || decoded->class != CLASS_MULTIPLY ||
        !machine->habits.mul_writes_hi_lo) {
        memcpy(results.registers, decoded->registers.writes, sizeof results.registers);
    }
    return results;
}

// pipeline.c and unpipelined.c
void pipeline_open(Pipeline *pipeline, const TimingConfig *config);
StepTimer time_pipelined, time_unpipelined;
// The cycles that an instruction of this class spends in a stage, when there is no pipeline.
uint32_t unpipelined_cycles(const TimingConfig *config, InstructionClass class, Stage stage);

static inline StepTimer *plain_timer(const Timing *timing) {
    return timing->config.model == MODEL_PIPELINE ? time_pipelined : time_unpipelined;
}

// profile.c
void profile_count(Sites *sites, const TimedInstruction *timed, const Machine *machine,
                   const Step *step);

#endif
