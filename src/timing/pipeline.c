// The five-stage pipeline.
//
// Nothing here moves from latch to latch. In an in-order pipeline every hazard is settled in ID,
// so two numbers say all there is about an instruction: `enter`, its first cycle in ID, and
// `leave`, its last. A wrong fetch delays the first. A register that is not ready, or a unit that
// is not free, delays the second.
//
// This runs for every instruction. So each class has its own function, into which the common cases
// are inlined, and whatever is rare is a call at the very end, which needs no registers saved.

#include "timing/accesses.h"

void pipeline_open(Pipeline *pipeline, const TimingConfig *config) {
    enum { MEM_AND_WB = 2 };
    *pipeline = (Pipeline){.leave = 1, .calm_from = config->forwarding ? 0 : UINT64_MAX};
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        uint32_t delay =
            config->latencies[class] + (config->forwarding ? class == CLASS_LOAD : MEM_AND_WB);
        StallCause cause = class == CLASS_LOAD ? STALL_LOAD_USE
                           : class >= CLASS_MULTIPLY && class <= CLASS_FLOAT_DIVIDE
                               ? STALL_UNIT_RESULT
                               : STALL_RESULT;
        pipeline->result_delay[class] = delay * LATE_CAUSES + cause;
    }
    // Without forwarding every register is read in ID, and result_delay allows for that.
    pipeline->early_need[CLASS_JUMP] = config->forwarding;
    pipeline->early_need[CLASS_BRANCH] = config->forwarding && config->branch_stage == STAGE_ID;
}

// Stalls from `cycle` until `earliest`, if that is later. Returns when the wait is over.
ALWAYS_INLINE uint64_t put_off(Timing *timing, StallCause cause, uint64_t cycle,
                               uint64_t earliest) {
    if (LIKELY(earliest <= cycle)) {
        return cycle;
    }
    stall(timing, cause, earliest - cycle);
    return earliest;
}

// ---- Control hazards ----

// The instruction `distance` after this one is fetched once this one has been through `stage`.
ALWAYS_INLINE void redirect(Timing *timing, unsigned distance, Stage stage, StallCause cause,
                            uint32_t source, uint32_t wrong_path) {
    Redirect *pending = &timing->pipeline.redirects[(timing->instructions + distance) % 2];
    uint64_t cycle = timing->pipeline.leave + (stage - STAGE_ID) + 2;
    if (LIKELY(cycle > pending->cycle)) {
        *pending = (Redirect){cycle, cause, source, wrong_path};
        timing->pipeline.calm_from = later(timing->pipeline.calm_from, cycle);
    }
}

// Only the branch target buffer or the return stack can spare a jump its bubble.
static OUT_OF_LINE void guess_target(Timing *timing, const Machine *machine, const Step *step) {
    const Decoded *decoded = step->decoded;
    uint32_t address = decoded->instruction.address;
    unsigned distance = 1 + machine->delay_slots;
    uint32_t next = address + 4 * distance;
    uint32_t wrong_path = next;
    uint32_t target =
        step->outcome == OUTCOME_INDIRECT ? machine->jump_target : decoded->instruction.immediate;
    if (!predict_target(&timing->predictor, decoded, target, next, &wrong_path)) {
        redirect(timing, distance, STAGE_ID,
                 decoded->class == CLASS_JUMP ? STALL_JUMP : STALL_UNKNOWN_TARGET, address,
                 wrong_path);
    }
}

ALWAYS_INLINE void resolve_jump(Timing *timing, const Machine *machine, const Step *step) {
    uint32_t address = step->decoded->instruction.address;
    unsigned distance = 1 + machine->delay_slots;
    if (predictor_guesses_targets(&timing->predictor)) {
        guess_target(timing, machine, step);
    } else {
        redirect(timing, distance, STAGE_ID, STALL_JUMP, address, address + 4 * distance);
    }
}

ALWAYS_INLINE void resolve_branch(Timing *timing, const Machine *machine, const Step *step) {
    const Instruction *branch = &step->decoded->instruction;
    bool taken = step->outcome == OUTCOME_TAKEN;
    bool annuls = step->outcome == OUTCOME_SKIP_SLOT;
    timing->branches.executed++;
    timing->branches.taken += taken;
    if (UNLIKELY(predict_direction(&timing->predictor, branch, taken) != taken)) {
        unsigned distance = 1 + (machine->delay_slots && !annuls);
        timing->branches.mispredicted++;
        redirect(timing, distance, timing->config.branch_stage, STALL_MISPREDICTION,
                 branch->address,
                 taken || annuls ? branch->address + 4 * distance : branch->immediate);
    } else if (UNLIKELY(annuls)) {
        redirect(timing, 1, STAGE_ID, STALL_ANNULLED_SLOT, branch->address, branch->address + 4);
    }
    if (UNLIKELY(predictor_guesses_targets(&timing->predictor)) && taken) {
        guess_target(timing, machine, step);
    }
}

// ---- Data hazards ----

// Each of these takes the cycle in which the instruction would leave ID, and may put it off.

// Read after write. Only floating point commonly has more than two sources, in its pairs.
ALWAYS_INLINE uint64_t wait_for_sources(Timing *timing, const uint8_t *sources, uint64_t early_need,
                                        bool expects_pairs, uint64_t leave) {
    const uint64_t *board = timing->pipeline.scoreboard;
    uint64_t latest = later(board[sources[0]], board[sources[1]]);
    sources += 2;
    if (expects_pairs) {
        latest = later(latest, later(board[sources[0]], board[sources[1]]));
        sources += 2;
    }
    for (; UNLIKELY(*sources); sources++) {
        latest = later(latest, board[*sources]);
    }
    return put_off(timing, latest % LATE_CAUSES, leave, latest / LATE_CAUSES + early_need);
}

// Write after write: a quick instruction must not finish before a slow one with the same result.
ALWAYS_INLINE uint64_t keep_writes_in_order(Timing *timing, const uint8_t *results,
                                            uint32_t latency, uint64_t leave) {
    const uint64_t *computed = timing->pipeline.computed;
    uint64_t latest =
        later(computed[results[0]], later(computed[results[1]], computed[results[2]]));
    return LIKELY(leave + latency > latest)
               ? leave
               : put_off(timing, STALL_WRITE_ORDER, leave, latest + 1 - latency);
}

// ---- Structural hazards ----

// A divider takes one instruction at a time. The other units are pipelined.
ALWAYS_INLINE uint64_t wait_for_divider(Timing *timing, InstructionClass class, uint32_t latency,
                                        uint64_t leave) {
    uint64_t *done = &timing->pipeline.unit_done[class];
    leave = put_off(timing, STALL_BUSY_UNIT, leave, *done);
    *done = leave + latency;
    return leave;
}

// ---- One instruction ----

typedef enum { INTEGER_UNIT, PIPELINED_UNIT, DIVIDER } Unit;

ALWAYS_INLINE bool is_calm(const Pipeline *pipeline) {
    return pipeline->leave + 1 >= pipeline->calm_from;
}

ALWAYS_INLINE uint64_t settle_hazards(Timing *timing, const uint8_t *sources,
                                      const uint8_t *results, InstructionClass class, Unit unit,
                                      uint32_t latency) {
    Pipeline *pipeline = &timing->pipeline;
    uint64_t leave = pipeline->leave + 1;
    bool may_need_early = unit == INTEGER_UNIT && (class == CLASS_BRANCH || class == CLASS_JUMP);
    if (unit == INTEGER_UNIT && !may_need_early && is_calm(pipeline)) {
        return leave;
    }
    const Redirect *pending = &pipeline->redirects[timing->instructions % 2];
    leave = put_off(timing, pending->cause, leave, pending->cycle);
    leave = wait_for_sources(timing, sources, may_need_early ? pipeline->early_need[class] : 0,
                             unit != INTEGER_UNIT, leave);
    if (UNLIKELY(leave + latency <= pipeline->last_computed)) {
        leave = keep_writes_in_order(timing, results, latency, leave);
    }
    return unit == DIVIDER ? wait_for_divider(timing, class, latency, leave) : leave;
}

// Takes an instruction through ID, and enters its results on the scoreboard.
ALWAYS_INLINE void issue(Timing *timing, const uint8_t *sources, const uint8_t *results,
                         InstructionClass class, Unit unit) {
    Pipeline *pipeline = &timing->pipeline;
    uint32_t latency = unit == INTEGER_UNIT ? 1 : timing->config.latencies[class];
    uint64_t leave = settle_hazards(timing, sources, results, class, unit, latency);
    pipeline->leave = leave;
    if (unit != INTEGER_UNIT) {
        pipeline->last_computed = later(pipeline->last_computed, leave + latency);
    }
    if (unit != INTEGER_UNIT || class == CLASS_LOAD) {
        pipeline->calm_from = later(pipeline->calm_from, leave + latency + 1);
    }
    uint64_t entry = leave * LATE_CAUSES + pipeline->result_delay[class];
    for (Register result = *results; result; result = *++results) {
        pipeline->scoreboard[result] = entry;
        if (unit != INTEGER_UNIT) {
            pipeline->computed[result] = leave + latency;
        }
    }
}

ALWAYS_INLINE void issue_plainly(Timing *timing, const Step *step, InstructionClass class) {
    const RegisterUse *registers = &step->decoded->registers;
    issue(timing, registers->reads, registers->writes, class, INTEGER_UNIT);
}

static OUT_OF_LINE void time_alu(Timing *timing, const Step *step) {
    issue_plainly(timing, step, CLASS_ALU);
}

static OUT_OF_LINE void time_load(Timing *timing, const Machine *machine, const Step *step) {
    issue_plainly(timing, step, CLASS_LOAD);
    time_data_access(timing, machine, step, false);
}

static OUT_OF_LINE void time_store(Timing *timing, const Machine *machine, const Step *step) {
    issue_plainly(timing, step, CLASS_STORE);
    time_data_access(timing, machine, step, true);
}

static OUT_OF_LINE void time_branch(Timing *timing, const Machine *machine, const Step *step) {
    issue_plainly(timing, step, CLASS_BRANCH);
    resolve_branch(timing, machine, step);
}

static OUT_OF_LINE void time_jump(Timing *timing, const Machine *machine, const Step *step) {
    issue_plainly(timing, step, CLASS_JUMP);
    resolve_jump(timing, machine, step);
}

static OUT_OF_LINE void time_multiply(Timing *timing, const Machine *machine, const Step *step) {
    RegisterList spare;
    issue(timing, step->decoded->registers.reads, results_of(machine, step->decoded, &spare),
          CLASS_MULTIPLY, PIPELINED_UNIT);
}

static OUT_OF_LINE void time_float(Timing *timing, const Step *step) {
    const Decoded *decoded = step->decoded;
    issue(timing, decoded->registers.reads, decoded->registers.writes, decoded->class,
          PIPELINED_UNIT);
}

static OUT_OF_LINE void time_divide(Timing *timing, const Step *step) {
    const Decoded *decoded = step->decoded;
    issue(timing, decoded->registers.reads, decoded->registers.writes, decoded->class, DIVIDER);
}

static OUT_OF_LINE void time_system(Timing *timing, const Step *step) {
    uint32_t address = step->decoded->instruction.address;
    issue_plainly(timing, step, CLASS_SYSTEM);
    if (step->outcome == OUTCOME_RESUME) {
        redirect(timing, 1, STAGE_ID, STALL_JUMP, address, address + 4);
    }
}

// A few tests are quicker here than a jump through a table.
ALWAYS_INLINE void time_fetched(Timing *timing, const Machine *machine, const Step *step) {
    InstructionClass class = step->decoded->class;
    timing->instructions++;
    if (LIKELY(class == CLASS_ALU && is_calm(&timing->pipeline))) {
        issue_plainly(timing, step, CLASS_ALU); // Inlined here, it has no hazards left to check.
    } else if (class == CLASS_ALU) {
        time_alu(timing, step);
    } else if (class <= CLASS_STORE) {
        class == CLASS_LOAD ? time_load(timing, machine, step) : time_store(timing, machine, step);
    } else if (class <= CLASS_JUMP) {
        class == CLASS_BRANCH ? time_branch(timing, machine, step)
                              : time_jump(timing, machine, step);
    } else if (class == CLASS_FLOAT_ADD || class == CLASS_FLOAT_MULTIPLY) {
        time_float(timing, step);
    } else if (class == CLASS_MULTIPLY) {
        time_multiply(timing, machine, step);
    } else {
        class == CLASS_SYSTEM ? time_system(timing, step) : time_divide(timing, step);
    }
}

// A trap or an interrupt is taken in MEM, and flushes the three instructions behind. No step tells
// of an interrupt, so both are known by the arrival at the handler.
static OUT_OF_LINE void time_unusual(Timing *timing, const Machine *machine, const Step *step) {
    uint32_t address = step->decoded->instruction.address;
    if (address == EXCEPTION_VECTOR && timing->instructions > 0) {
        redirect(timing, 1, STAGE_MEM, STALL_EXCEPTION, 0, 0);
    }
    time_fetch(timing, address);
    if (step->outcome == OUTCOME_EXCEPTION) {
        Decoded decoded = without_effects(step->decoded);
        time_fetched(timing, machine, &(Step){.decoded = &decoded});
    } else {
        time_fetched(timing, machine, step);
    }
}

void time_pipelined(Observer *observer, Machine *machine, const Step *step) {
    Timing *timing = (Timing *)observer;
    uint32_t address = step->decoded->instruction.address;
    if (UNLIKELY(step->outcome == OUTCOME_EXCEPTION || address == EXCEPTION_VECTOR ||
                 !fetch_quickly(timing, address))) {
        time_unusual(timing, machine, step);
    } else {
        time_fetched(timing, machine, step);
    }
}
