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
#include "timing/paging.h"
#include "timing/predictor.h"

// ---- The interface ----

// What the predictors made of a branch or jump.
typedef struct {
    bool is_mispredicted, misses_target;
    uint32_t wrong_path; // Where fetching went, if it missed the target.
} Guess;

// Times an instruction, leaving the caches aside. For a branch or jump it is given the guess.
typedef void HazardTimer(Timing *timing, const Machine *machine, const Decoded *decoded,
                         Outcome outcome, Guess guess);

typedef Array(uint32_t) Words;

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
    // The same for a chart. It calls time_with_costs, and then fills in the rest of `timed`.
    void (*record)(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed);
    // Fills in the stages of the instruction that was fetched by mistake, `index` places after
    // `previous`. NULL if the chart is to show none.
    void (*record_flushed)(const TimedInstruction *previous, const TimedInstruction *timed,
                           unsigned index, TimedInstruction *flushed);
    bool lacks_predictor;
    // Optional, for programs that set the timer: no instruction stalls for longer, memory aside.
    uint64_t (*longest_stall)(const TimingConfig *config);

    // Optional, for speed: see memo.h. The first is the model's own part of `time`. Just after a
    // branch or jump, the second lists all that could hold up a later instruction, counting cycles
    // from now. The third takes up such a list. Those two are NULL if the list is always empty.
    HazardTimer *time_hazards;
    void (*list_hazards)(Timing *timing, Words *words);
    void (*set_hazards)(Timing *timing, const uint32_t *words);
} TimingModel;

// The textbook's, in picoseconds: the slowest stage, and all the steps of a load.
enum { STAGE_TIME = 200, LOAD_TIME = 800 };

#define DECLARE_MODEL(NAME, text) extern const TimingModel NAME##_MODEL;
TIMING_MODELS(DECLARE_MODEL)
#undef DECLARE_MODEL
extern const TimingModel TWO_ISSUE_MODEL; // The pipeline, with an issue_width of 2.

Timing *timing_new_model(const TimingModel *model, const TimingConfig *config);

// ---- What every model has ----

// The instructions that were asked for are `count`, and end with `last` or the newest.
typedef struct {
    TimedInstruction *records; // A ring, by number, from `oldest` to `newest`.
    uint32_t capacity, count;
    uint64_t last;
    uint64_t unrecorded; // This many at the start of the run can make no difference to them.
    uint64_t oldest, newest;
    uint64_t first_asked;
    uint64_t first_exact; // The oldest whose cycles can still be worked out.
    uint64_t horizon;     // Recording goes on past `last`, to this tick and `overrun` more.
    uint64_t overrun;
    uint64_t wanted_cycle; // If it is not 0, `last` is set when this cycle comes.
    bool is_open;
    uint32_t registers[REGISTER_F0]; // As the newest instruction left them.
} History;

// What the instruction at each address has cost.
typedef struct {
    bool is_kept;
    KeyIndex index;
    Array(ProfileRow) rows;
} Sites;

// Fetching went the wrong way, so an instruction cannot enter ID, or issue, before `cycle`.
typedef struct {
    uint64_t cycle;
    StallCause cause;
    uint32_t source, wrong_path;
} Redirect;

typedef struct Memo Memo;

enum { MEMO_LIMIT = 8 << 20, SWEEP_MEMO_LIMIT = 128 << 20 }; // In bytes, for one model and for all.

#define OUT_OF_LINE __attribute__((noinline))

struct Timing {
    Observer observer;
    uint64_t *clock; // The machine's extra_cycles, or else idle_clock.
    uint64_t idle_clock;

    uint64_t instructions;
    uint64_t shared_cycles; // How many instructions were issued together with the one before.
    uint32_t fetch_mask, fetched_block; // Fetching again from the same block changes nothing.
    uint32_t vector_block;              // The exception vector's.
    uint32_t fetch_changes; // Goes up at each fetch that may change the icache or the itlb.
    bool sides_meet; // Fetches share a second level, or the page table, with loads and stores.
    // An instruction's number, odd or even, chooses its redirect: with delay slots, the next two
    // instructions may each have one. An old one lies in the past, and so does nothing.
    Redirect redirects[2];
    Predictor predictor;
    Hierarchy hierarchy;
    uint64_t stalls[STALL_CAUSE_COUNT];
    BranchFigures branches;
    uint64_t waits[WAIT_CAUSE_COUNT];
    Paging paging;

    TimingConfig config;
    History history;
    Sites sites;
    Memo *memo; // Or NULL. It changes no result, so a copy goes without.
    size_t memo_limit;
    bool shuns_memo; // It has been tried, and did not pay.

    const TimingModel *model;
    size_t state_size;
    uint64_t state[]; // The model's own.
};

ALWAYS_INLINE void stall(Timing *timing, StallCause cause, uint64_t cycles) {
    timing->stalls[cause] += cycles;
    *timing->clock += cycles;
}

// The instruction issues in the same cycle as the one before it, and so takes none of its own.
ALWAYS_INLINE void share_cycle(Timing *timing) {
    timing->shared_cycles++;
    --*timing->clock;
}

// A trapping instruction reads its registers, and does nothing else.
static inline Decoded without_effects(const Decoded *decoded) {
    Decoded trapped = *decoded;
    trapped.class = CLASS_SYSTEM;
    memset(trapped.registers.writes, REGISTER_ZERO, sizeof trapped.registers.writes);
    return trapped;
}

// The redirect of the instruction `distance` after the latest one to be counted.
ALWAYS_INLINE Redirect *redirect_after(Timing *timing, unsigned distance) {
    return &timing->redirects[(timing->instructions + distance) % 2];
}

// This goes up by one for each cycle of any stall.
static inline uint64_t stall_clock(const Timing *timing) {
    return *timing->clock + timing->shared_cycles;
}

// The running totals, and whom the next instruction would blame for a control stall.
typedef struct {
    uint64_t instructions, shared_cycles, operand_waits, stall_clock;
    BranchFigures branches;
    uint64_t stalls[STALL_CAUSE_COUNT], misses[CACHE_COUNT];
    uint32_t redirected_by;
} Totals;

// The address to blame for a control stall of the instruction at `address`, which has been timed
// since `before`. A handler's first instruction takes the blame for the exception.
static inline uint32_t cause_of_redirect(const Timing *timing, const Totals *before,
                                         uint32_t address) {
    bool is_exception = timing->stalls[STALL_EXCEPTION] != before->stalls[STALL_EXCEPTION];
    return is_exception ? address : before->redirected_by;
}

// batches.c and memo.c
BatchHandler time_batch;
void forget_memo(Timing *timing);

// history.c
void choose_handlers(Timing *timing); // The quickest that keep all that is wanted.
void take_totals(Timing *timing, Totals *totals);
// Calls the model's `time`, and notes in `timed` its number, stalls, misses and misprediction.
void time_with_costs(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed);

static inline bool is_recording(const Timing *timing) {
    return timing->history.is_open && timing->instructions >= timing->history.unrecorded;
}

// A tick at which something changes, and the cycles that are frozen just before it.
typedef struct {
    uint64_t tick, frozen;
} Event;

typedef Array(Event) Events;

// Adds the misses of all the history. Returns the frozen cycles that came before those.
uint64_t list_freezes(Events *events, const Timing *timing);

// timing.c
// The most cycles that any one instruction takes from its fetch to its end, if nothing holds it up.
uint64_t longest_instruction(const TimingConfig *config);

// settings.c
const char *unit_name(UnitKind kind); // "integer", say.

// summary.c
// What the settings of some processors ask for, and what any of those processors has.
typedef struct {
    bool wants_units, wants_stations, wants_buffer;
    bool has_units, has_stations, has_buffer;
} SchedulingParts;

void add_scheduling_parts(SchedulingParts *parts, const TimingConfig *config);
void format_missing_parts(Buffer *out, SchedulingParts parts);

// chart_svg.c
void begin_svg(Buffer *out, size_t width, size_t height, const char *title, const char *style);
void draw_svg_text(Buffer *out, const char *style, size_t x, size_t y, const char *text);

// chart.c
uint64_t tick_of_forward(const Chart *chart, const TimedInstruction *timed, Forward forward);
const char *instruction_text(Arena *arena, const Object *image, uint32_t word, uint32_t address);

// Whether a load or store needs this source to work out its address.
ALWAYS_INLINE bool is_in_address(const Instruction *instruction, Register source) {
    return source == instruction->rs ||
           (source == instruction->rt &&
            INSTRUCTION_FORMS[instruction->operation].reads[1] == OPERAND_INDEX);
}

ALWAYS_INLINE bool is_control(InstructionClass class) {
    return class == CLASS_BRANCH || class == CLASS_JUMP;
}

// Where a branch or jump leads, if it is taken.
ALWAYS_INLINE uint32_t target_of(const Step *step) {
    return step->outcome == OUTCOME_INDIRECT ? step->rs : step->decoded->instruction.immediate;
}

// Asks the predictors about a branch or jump, and lets them learn what it did. Only the branch
// target buffer or the return stack can know a jump's target in time.
ALWAYS_INLINE Guess guess_control(Predictor *predictor, PredictorForm form, const Machine *machine,
                                  const Decoded *decoded, InstructionClass class, Outcome outcome,
                                  uint32_t target) {
    bool taken = class == CLASS_JUMP || outcome == OUTCOME_TAKEN;
    uint32_t next = decoded->instruction.address + (machine->delay_slots ? 8 : 4);
    Guess guess = {.misses_target = class == CLASS_JUMP, .wrong_path = next};
    if (class == CLASS_BRANCH) {
        guess.is_mispredicted =
            predict_direction(predictor, form.kind, &decoded->instruction, taken) != taken;
    }
    if (UNLIKELY(form.guesses_targets) && taken) {
        uint32_t wrong_path = next;
        guess.misses_target = !predict_target(predictor, decoded, target, next, &wrong_path);
        guess.wrong_path = wrong_path;
    }
    return guess;
}

ALWAYS_INLINE void count_branch(Timing *timing, Outcome outcome) {
    timing->branches.executed++;
    timing->branches.taken += outcome == OUTCOME_TAKEN;
}

// No step tells of an interrupt, so it and a trap are both known by the arrival at the handler.
ALWAYS_INLINE bool enters_handler(const Timing *timing, const Machine *machine, uint32_t address) {
    return UNLIKELY(address == machine->exception_vector) && machine->exception_vector &&
           timing->instructions > 0;
}

// For speed, a model may be compiled once for each class of instruction. This makes CLASS_TIMERS
// from `fetched`, which is inlined and takes the class, and `slowly`, which is a StepHandler.
#define DEFINE_CLASS_TIMERS(fetched, slowly)                                                       \
    CLASS_TIMER(time_alu, CLASS_ALU, fetched, slowly)                                              \
    CLASS_TIMER(time_load, CLASS_LOAD, fetched, slowly)                                            \
    CLASS_TIMER(time_store, CLASS_STORE, fetched, slowly)                                          \
    CLASS_TIMER(time_branch, CLASS_BRANCH, fetched, slowly)                                        \
    CLASS_TIMER(time_jump, CLASS_JUMP, fetched, slowly)                                            \
    CLASS_TIMER(time_multiply, CLASS_MULTIPLY, fetched, slowly)                                    \
    CLASS_TIMER(time_divide, CLASS_DIVIDE, fetched, slowly)                                        \
    CLASS_TIMER(time_float_add, CLASS_FLOAT_ADD, fetched, slowly)                                  \
    CLASS_TIMER(time_float_multiply, CLASS_FLOAT_MULTIPLY, fetched, slowly)                        \
    CLASS_TIMER(time_float_divide, CLASS_FLOAT_DIVIDE, fetched, slowly)                            \
    static StepHandler *const CLASS_TIMERS[CLASS_COUNT] = {                                        \
        [CLASS_ALU] = time_alu,                                                                    \
        [CLASS_LOAD] = time_load,                                                                  \
        [CLASS_STORE] = time_store,                                                                \
        [CLASS_BRANCH] = time_branch,                                                              \
        [CLASS_JUMP] = time_jump,                                                                  \
        [CLASS_MULTIPLY] = time_multiply,                                                          \
        [CLASS_DIVIDE] = time_divide,                                                              \
        [CLASS_FLOAT_ADD] = time_float_add,                                                        \
        [CLASS_FLOAT_MULTIPLY] = time_float_multiply,                                              \
        [CLASS_FLOAT_DIVIDE] = time_float_divide,                                                  \
        [CLASS_SYSTEM] = (slowly)}

#define CLASS_TIMER(name, class, fetched, slowly)                                                  \
    static void name(Observer *observer, Machine *machine, const Step *step) {                     \
        if (LIKELY(fetch_quickly((Timing *)observer, step->decoded->instruction.address))) {       \
            fetched((Timing *)observer, machine, step, class);                                     \
        } else {                                                                                   \
            slowly(observer, machine, step);                                                       \
        }                                                                                          \
    }

// pipeline_record.c: IF, ID, EX, MEM and WB.
extern const StageForm FIVE_STAGES[STAGE_COUNT];

// ---- profile.c ----

// What the profile adds to the row of `address`. A control stall is the fault of the branch, not of
// the instruction that it delays, so that goes to the row of `redirected_by`.
typedef struct {
    uint32_t address, redirected_by;
    uint32_t instructions, cycles, mispredictions, operand_waits;
    uint32_t stalls[STALL_KIND_COUNT], misses[CACHE_COUNT];
} Charge;

// All that has been counted since `before`, for the instruction at `address`.
Charge charge_since(const Timing *timing, const Totals *before, uint32_t address);
void profile_charge(Timing *timing, const Totals *before, uint32_t address); // Adds that, once.
void profile_add(Sites *sites, const Charge *charge, uint64_t times);
void profile_count_call(Sites *sites, const Machine *machine, const Decoded *decoded,
                        Outcome outcome, uint32_t target); // If it is one.

#endif
