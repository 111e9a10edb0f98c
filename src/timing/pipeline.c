// The five-stage pipeline.
//
// Nothing here moves from latch to latch. In an in-order pipeline every hazard is settled in ID,
// so two numbers say all there is about an instruction: `enter`, its first cycle in ID, and
// `leave`, its last. A wrong fetch delays the first. A register that is not ready, or a unit that
// is not free, delays the second.

#include "timing/accesses.h"

void pipeline_open(Pipeline *pipeline, const TimingConfig *config) {
    enum { MEM_AND_WB = 2 };
    *pipeline = (Pipeline){.leave = 1};
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        pipeline->result_delay[class] =
            config->latencies[class] + (config->forwarding ? class == CLASS_LOAD : MEM_AND_WB);
    }
    // Without forwarding every register is read in ID, and result_delay allows for that.
    pipeline->early_need[CLASS_JUMP] = config->forwarding;
    pipeline->early_need[CLASS_BRANCH] = config->forwarding && config->branch_stage == STAGE_ID;
}

// ---- Control hazards ----

// The instruction `distance` after this one is fetched once this one has been through `stage`.
ALWAYS_INLINE void redirect(Timing *timing, unsigned distance, Stage stage, StallCause cause,
                            uint32_t source, uint32_t wrong_path) {
    Redirect *pending = &timing->pipeline.redirects[(timing->instructions + distance) % 2];
    uint64_t cycle = timing->pipeline.leave + (stage - STAGE_ID) + 2;
    if (LIKELY(cycle > pending->cycle)) {
        *pending = (Redirect){cycle, cause, source, wrong_path};
    }
}

ALWAYS_INLINE uint64_t enter_decode(Timing *timing) {
    const Redirect *pending = &timing->pipeline.redirects[timing->instructions % 2];
    uint64_t enter = timing->pipeline.leave + 1;
    if (pending->cycle <= enter) {
        return enter;
    }
    stall(timing, pending->cause, pending->cycle - enter);
    return pending->cycle;
}

ALWAYS_INLINE void time_jump(Timing *timing, const Machine *machine, const Step *step) {
    const Instruction *jump = &step->decoded->instruction;
    unsigned distance = 1 + machine->delay_slots;
    uint32_t next = jump->address + 4 * distance;
    uint32_t wrong_path = next;
    uint32_t target = step->outcome == OUTCOME_INDIRECT ? machine->jump_target : jump->immediate;
    if (!predictor_guesses_targets(&timing->predictor) ||
        !predict_target(&timing->predictor, step->decoded, target, next, &wrong_path)) {
        redirect(timing, distance, STAGE_ID, STALL_JUMP, jump->address, wrong_path);
    }
}

ALWAYS_INLINE void time_branch(Timing *timing, const Machine *machine, const Step *step) {
    const Instruction *branch = &step->decoded->instruction;
    bool taken = step->outcome == OUTCOME_TAKEN;
    bool annuls = step->outcome == OUTCOME_SKIP_SLOT;
    unsigned distance = 1 + (machine->delay_slots && !annuls);
    uint32_t next = branch->address + 4 * distance;
    timing->branches.executed++;
    timing->branches.taken += taken;
    if (predict_direction(&timing->predictor, branch, taken) != taken) {
        timing->branches.mispredicted++;
        redirect(timing, distance, timing->config.branch_stage, STALL_MISPREDICTION,
                 branch->address, taken || annuls ? next : branch->immediate);
    } else if (UNLIKELY(annuls)) {
        redirect(timing, distance, STAGE_ID, STALL_ANNULLED_SLOT, branch->address, next);
    }
    uint32_t wrong_path = next;
    if (UNLIKELY(predictor_guesses_targets(&timing->predictor)) && taken &&
        !predict_target(&timing->predictor, step->decoded, branch->immediate, next, &wrong_path)) {
        redirect(timing, distance, STAGE_ID, STALL_UNKNOWN_TARGET, branch->address, wrong_path);
    }
}

// ---- Data hazards ----

ALWAYS_INLINE bool has_own_unit(InstructionClass class) {
    return class >= CLASS_MULTIPLY && class <= CLASS_FLOAT_DIVIDE;
}

// Read after write.
ALWAYS_INLINE uint64_t wait_for_sources(Timing *timing, const Decoded *decoded, uint64_t enter) {
    Pipeline *pipeline = &timing->pipeline;
    const uint8_t *source = decoded->registers.reads;
    uint64_t ready = later(pipeline->ready[source[0]], pipeline->ready[source[1]]);
    for (unsigned i = 2; UNLIKELY(source[i]); i++) {
        ready = later(ready, pipeline->ready[source[i]]);
    }
    uint64_t leave = ready + pipeline->early_need[decoded->class];
    if (LIKELY(leave <= enter)) {
        return enter;
    }
    while (pipeline->ready[*source] != ready) {
        source++;
    }
    pipeline->awaited = *source;
    InstructionClass writer = pipeline->writer_class[*source];
    stall(timing,
          writer == CLASS_LOAD   ? STALL_LOAD_USE
          : has_own_unit(writer) ? STALL_UNIT_RESULT
                                 : STALL_RESULT,
          leave - enter);
    return leave;
}

ALWAYS_INLINE void promise_results(Pipeline *pipeline, const uint8_t *results,
                                   InstructionClass class) {
    uint64_t ready = pipeline->leave + pipeline->result_delay[class];
    for (; *results; results++) {
        pipeline->ready[*results] = ready;
        pipeline->writer_class[*results] = class;
    }
}

// ---- Multi-cycle units ----

// Write after write: a quick instruction must not finish before a slow one with the same result.
static void keep_writes_in_order(Timing *timing, const uint8_t *results, uint32_t latency) {
    Pipeline *pipeline = &timing->pipeline;
    for (; *results; results++) {
        if (pipeline->leave + latency <= pipeline->computed[*results]) {
            uint64_t wait = pipeline->computed[*results] + 1 - latency - pipeline->leave;
            stall(timing, STALL_WRITE_ORDER, wait);
            pipeline->leave += wait;
            pipeline->awaited = *results;
        }
    }
}

// Structural: a divider takes one instruction at a time.
static void wait_for_unit(Timing *timing, InstructionClass class) {
    Pipeline *pipeline = &timing->pipeline;
    bool is_pipelined = class != CLASS_DIVIDE && class != CLASS_FLOAT_DIVIDE;
    if (!is_pipelined && pipeline->leave < pipeline->unit_done[class]) {
        stall(timing, STALL_BUSY_UNIT, pipeline->unit_done[class] - pipeline->leave);
        pipeline->leave = pipeline->unit_done[class];
    }
}

static void time_unit(Timing *timing, const Machine *machine, const Decoded *decoded) {
    Pipeline *pipeline = &timing->pipeline;
    RegisterList list = results_of(machine, decoded);
    const uint8_t *results = list.registers;
    uint32_t latency = timing->config.latencies[decoded->class];
    keep_writes_in_order(timing, results, latency);
    wait_for_unit(timing, decoded->class);
    promise_results(pipeline, results, decoded->class);
    pipeline->unit_done[decoded->class] = pipeline->leave + latency;
    pipeline->all_done = later(pipeline->all_done, pipeline->leave + latency);
    for (; *results; results++) {
        pipeline->computed[*results] = pipeline->leave + latency;
    }
}

// ---- One instruction ----

ALWAYS_INLINE void time_instruction(Timing *timing, const Machine *machine, const Step *step) {
    Pipeline *pipeline = &timing->pipeline;
    const Decoded *decoded = step->decoded;
    InstructionClass class = decoded->class;
    uint32_t address = decoded->instruction.address;
    timing->instructions++;
    time_fetch(timing, address);
    pipeline->leave = wait_for_sources(timing, decoded, enter_decode(timing));
    if (has_own_unit(class)) {
        time_unit(timing, machine, decoded);
        return;
    }
    if (UNLIKELY(pipeline->leave < pipeline->all_done)) {
        keep_writes_in_order(timing, decoded->registers.writes, 1);
    }
    promise_results(pipeline, decoded->registers.writes, class);

    if (class == CLASS_LOAD || class == CLASS_STORE) {
        time_data_access(timing, machine, step, class == CLASS_STORE);
    } else if (class == CLASS_BRANCH) {
        time_branch(timing, machine, step);
    } else if (class == CLASS_JUMP) {
        time_jump(timing, machine, step);
    } else if (UNLIKELY(step->outcome == OUTCOME_RESUME)) {
        redirect(timing, 1, STAGE_ID, STALL_JUMP, address, address + 4);
    }
}

// A trap or an interrupt is taken in MEM, and flushes the three instructions behind. No step tells
// of an interrupt, so both are known by the arrival at the handler.
static __attribute__((noinline)) void time_exception(Timing *timing, const Machine *machine,
                                                     const Step *step) {
    if (step->decoded->instruction.address == EXCEPTION_VECTOR && timing->instructions > 0) {
        redirect(timing, 1, STAGE_MEM, STALL_EXCEPTION, 0, 0);
    }
    Decoded decoded =
        step->outcome == OUTCOME_EXCEPTION ? without_effects(step->decoded) : *step->decoded;
    time_instruction(timing, machine, &(Step){&decoded, step->rs, step->rt, step->outcome});
}

void time_pipelined(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    if (UNLIKELY(step->outcome == OUTCOME_EXCEPTION ||
                 step->decoded->instruction.address == EXCEPTION_VECTOR)) {
        time_exception(timing, machine, step);
    } else {
        time_instruction(timing, machine, step);
    }
}
