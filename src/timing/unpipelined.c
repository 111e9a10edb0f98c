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

static InstructionClass class_of(const Step *step) {
    return step->outcome == OUTCOME_EXCEPTION ? CLASS_SYSTEM : step->decoded->class;
}

static void time_alone(Timing *timing, const Machine *machine, const Step *step, uint32_t cycles) {
    InstructionClass class = class_of(step);
    timing->instructions++;
    stall(timing, STALL_DATAPATH, cycles - 1);
    time_fetch(timing, step->decoded->instruction.address);
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        time_data_access(timing, machine, step, class == CLASS_STORE);
    } else if (class == CLASS_BRANCH) {
        timing->branches.executed++;
        timing->branches.taken += step->outcome == OUTCOME_TAKEN;
    }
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

static void time_single_cycle(Observer *observer, Machine *machine, const Step *step) {
    time_alone((Timing *)observer, machine, step, 1);
}

static void record_single_cycle(Timing *timing, Machine *machine, const Step *step,
                                TimedInstruction *timed) {
    timed->work[0] = 1;
    record_alone(timing, machine, step, timed);
}

const TimingModel SINGLE_CYCLE_MODEL = {.stages = {ONE_STAGE, COUNT_OF(ONE_STAGE)},
                                        .cycle_time = LOAD_TIME,
                                        .time = time_single_cycle,
                                        .record = record_single_cycle};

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

// Its state is the number of cycles that each InstructionClass takes.
static size_t multi_cycle_size(const TimingConfig *config) {
    (void)config;
    return CLASS_COUNT * sizeof(uint64_t);
}

static void open_multi_cycle(Timing *timing) {
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            timing->state[class] += cycles_in(&timing->config, class, stage);
        }
    }
}

static void time_multi_cycle(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    time_alone(timing, machine, step, timing->state[class_of(step)]);
}

static void record_multi_cycle(Timing *timing, Machine *machine, const Step *step,
                               TimedInstruction *timed) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        timed->work[stage] = cycles_in(&timing->config, class_of(step), stage);
    }
    record_alone(timing, machine, step, timed);
}

const TimingModel MULTI_CYCLE_MODEL = {.stages = {FIVE_STAGES, STAGE_COUNT},
                                       .cycle_time = STAGE_TIME,
                                       .state_size = multi_cycle_size,
                                       .open = open_multi_cycle,
                                       .time = time_multi_cycle,
                                       .record = record_multi_cycle};
