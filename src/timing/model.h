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

enum { LATE_CAUSES = 4 };
_Static_assert((int)STALL_UNIT_RESULT < LATE_CAUSES, "the scoreboard holds the cause of a stall");

typedef struct {
    uint64_t leave; // The latest instruction's last cycle in ID.
    // From this cycle on, nothing so far can hold up an instruction that needs its sources in EX
    // and spends one cycle there. Without forwarding that is never sure.
    uint64_t calm_from;
    // An instruction's number, odd or even, chooses its redirect: with delay slots, the next two
    // instructions may each have one. An old one lies in the past, and so does nothing.
    Redirect redirects[2];

    // For each register, the cycle in which a reader that needs it in EX may leave ID, times
    // LATE_CAUSES, plus the StallCause of waiting for it. So one comparison finds both.
    uint64_t scoreboard[REGISTER_COUNT];
    uint64_t result_delay[CLASS_COUNT]; // From its writer's `leave`, in the same form.
    uint64_t early_need[CLASS_COUNT];   // 1 if a forwarded value is needed in ID.

    // The last cycle in EX of the multi-cycle units: for each register, and each divider.
    uint64_t computed[REGISTER_COUNT], unit_done[CLASS_COUNT];
} Pipeline;

typedef struct {
    uint64_t number, write_back;
    uint64_t ready; // Its entry on the scoreboard.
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

#define OUT_OF_LINE __attribute__((noinline))

struct Timing {
    Observer observer;
    uint64_t *clock; // The machine's extra_cycles, or else idle_clock.
    uint64_t idle_clock;

    uint64_t instructions;
    uint32_t fetch_mask, fetched_block; // Fetching again from the same block changes nothing.
    uint32_t vector_block;              // The exception vector's.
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
    *timing->clock += cycles;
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
ALWAYS_INLINE const uint8_t *results_of(const Machine *machine, const Decoded *decoded,
                                        RegisterList *spare) {
    if (decoded->instruction.operation != OP_MUL || decoded->class != CLASS_MULTIPLY ||
        !machine->habits.mul_writes_hi_lo) {
        return decoded->registers.writes;
    }
    *spare = (RegisterList){{REGISTER_HI, REGISTER_LO, decoded->registers.writes[0]}};
    return spare->registers;
}

// pipeline.c and unpipelined.c
void pipeline_open(Pipeline *pipeline, const TimingConfig *config);
StepHandler time_pipelined, time_unpipelined;
extern StepHandler *const PIPELINE_TIMERS[CLASS_COUNT];
// The cycles that an instruction of this class spends in a stage, when there is no pipeline.
uint32_t unpipelined_cycles(const TimingConfig *config, InstructionClass class, Stage stage);

static inline StepHandler *plain_timer(const Timing *timing) {
    return timing->config.model == MODEL_PIPELINE ? time_pipelined : time_unpipelined;
}

static inline void time_plainly_from_now(Timing *timing) {
    timing->observer.after_step = plain_timer(timing);
    timing->observer.after_class = timing->config.model == MODEL_PIPELINE ? PIPELINE_TIMERS : NULL;
}

// profile.c
void profile_count(Sites *sites, const TimedInstruction *timed, const Machine *machine,
                   const Step *step);

#endif
