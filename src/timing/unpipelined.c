// The two processors that the textbook builds before the pipeline. Each finishes one instruction
// before it fetches the next, so there are no hazards and nothing to predict.
//
// The single-cycle processor does all the steps in one long cycle. The multi-cycle processor takes
// a short cycle for each step that the instruction needs:
//
//     lw   $t0, 0($sp)      IF  ID  EX  MEM WB
//     addu $t1, $t0, $t0                        IF  ID  EX  WB
//     beq  $t1, $zero, done                                     IF  ID  EX

#include "timing/accesses.h"

// Its state is the number of cycles that each InstructionClass takes after its first.
static size_t unpipelined_size(const TimingConfig *config) {
    (void)config;
    return CLASS_COUNT * sizeof(uint64_t);
}

static void count_steps(Timing *timing, const Machine *machine, const Decoded *decoded,
                        Outcome outcome, Guess guess) {
    (void)machine;
    (void)guess;
    timing->instructions++;
    stall(timing, STALL_DATAPATH, timing->state[decoded->class]);
    if (decoded->class == CLASS_BRANCH) {
        count_branch(timing, outcome);
    }
}

static void time_alone(Observer *observer, Machine *machine, const Step *step) {
    time_in_order((Timing *)observer, machine, step, count_steps);
}

// Lays the stages end to end, once `work` is filled in.
static void record_alone(Timing *timing, Machine *machine, const Step *step,
                         TimedInstruction *timed) {
    timed->starts[0] = timing->instructions + timing->stalls[STALL_DATAPATH] + 1;
    time_with_costs(timing, machine, step, timed);
    for (unsigned stage = 0; stage < timing->model->stages.count; stage++) {
        timed->starts[stage + 1] = timed->starts[stage] + timed->work[stage];
    }
    timed->read_tick = timed->starts[0];
}

// ---- One cycle for each instruction ----

static const StageForm ONE_STAGE[] = {{"EX", "EX", NULL, .kind = STAGE_EX}};

static void record_single_cycle(Timing *timing, Machine *machine, const Step *step,
                                TimedInstruction *timed) {
    timed->work[0] = 1;
    record_alone(timing, machine, step, timed);
}

const TimingModel SINGLE_CYCLE_MODEL = {.stages = {ONE_STAGE, COUNT_OF(ONE_STAGE)},
                                        .cycle_time = LOAD_TIME,
                                        .state_size = unpipelined_size,
                                        .time = time_alone,
                                        .record = record_single_cycle,
                                        .lacks_predictor = true,
                                        .longest_stall = longest_instruction,
                                        .time_hazards = count_steps};

// ---- One cycle for each step ----

static uint32_t cycles_in(const TimingConfig *config, InstructionClass class, Stage stage) {
    switch (stage) {
    case STAGE_EX:
        return config->latencies[class];
    case STAGE_MEM:
        return class == CLASS_LOAD || class == CLASS_STORE;
    case STAGE_WB:
        return class != CLASS_STORE && class != CLASS_BRANCH && class != CLASS_JUMP;
    default:
        return 1;
    }
}

static void open_multi_cycle(Timing *timing) {
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        for (Stage stage = STAGE_ID; stage < STAGE_COUNT; stage++) {
            timing->state[class] += cycles_in(&timing->config, class, stage);
        }
    }
}

static void record_multi_cycle(Timing *timing, Machine *machine, const Step *step,
                               TimedInstruction *timed) {
    InstructionClass class = timed->has_trapped ? CLASS_SYSTEM : step->decoded->class;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        timed->work[stage] = cycles_in(&timing->config, class, stage);
    }
    record_alone(timing, machine, step, timed);
}

const TimingModel MULTI_CYCLE_MODEL = {.stages = {FIVE_STAGES, STAGE_COUNT},
                                       .cycle_time = STAGE_TIME,
                                       .state_size = unpipelined_size,
                                       .open = open_multi_cycle,
                                       .time = time_alone,
                                       .record = record_multi_cycle,
                                       .lacks_predictor = true,
                                       .longest_stall = longest_instruction,
                                       .time_hazards = count_steps};
