// The two processors that the textbook builds before the pipeline. Each finishes one instruction
// before it fetches the next, so there are no hazards and nothing to predict.

#include "timing/accesses.h"

uint32_t unpipelined_cycles(const TimingConfig *config, InstructionClass class, Stage stage) {
    if (config->model == MODEL_SINGLE_CYCLE) {
        return stage == STAGE_EX;
    }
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

void time_unpipelined(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    InstructionClass class =
        step->outcome == OUTCOME_EXCEPTION ? CLASS_SYSTEM : step->decoded->class;
    uint32_t cycles = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        cycles += unpipelined_cycles(&timing->config, class, stage);
    }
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
