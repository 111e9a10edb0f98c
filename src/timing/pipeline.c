// The five-stage pipeline of Patterson and Hennessy's chapter 4.
//
// Nothing here moves from latch to latch. In an in-order pipeline every hazard is settled in ID, so
// one number says all there is about an instruction: `leave`, its last cycle in ID. With no hazard,
// that is one more than the `leave` of the instruction before it.
//
// The scoreboard holds, for each register, the first cycle in which a reader may leave ID. With
// forwarding, that is 1 cycle after an ALU instruction leaves, and 2 after a load:
//
//                           1   2   3   4   5   6   7    leave   scoreboard
//     lw   $t0, 0($sp)      IF  ID  EX  MEM WB           2       $t0: 2 + 2 = 4
//     addu $t1, $t0, $t0        IF  ID  --  EX  MEM WB   4       $t1: 4 + 1 = 5
//     addu $t2, $t1, $t1            IF  --  ID  EX  MEM  5       $t2: 5 + 1 = 6
//
// The first addu could leave in cycle 3, but $t0 says 4, so it stalls for 1 cycle. A wrong fetch
// and a busy divider delay `leave` in the same way. tests/timing/latches.h is a second pipeline
// that does move from latch to latch, and the two must agree.
//
// A long run uses these rules to fill a memo (memo.h). Where that cannot serve they run for every
// instruction, so they are compiled once for each class.

#include "timing/pipeline.h"

#include "timing/accesses.h"

typedef enum { INTEGER_UNIT, PIPELINED_UNIT, DIVIDER } Unit;

ALWAYS_INLINE Unit unit_for(InstructionClass class) {
    if (class == CLASS_DIVIDE || class == CLASS_FLOAT_DIVIDE) {
        return DIVIDER;
    }
    return class >= CLASS_MULTIPLY && class <= CLASS_FLOAT_MULTIPLY ? PIPELINED_UNIT : INTEGER_UNIT;
}

static size_t pipeline_size(const TimingConfig *config) {
    (void)config;
    return sizeof(Pipeline);
}

// The first instruction leaves WB four cycles after it was fetched.
uint64_t pipeline_fill(const Timing *timing) {
    (void)timing;
    return STAGE_COUNT - 1;
}

void pipeline_open(Timing *timing) {
    enum { MEM_AND_WB = 2 };
    const TimingConfig *config = &timing->config;
    Pipeline *pipeline = pipeline_of(timing);
    *pipeline = (Pipeline){.leave = 1, .hazard_free_from = config->forwarding ? 0 : UINT64_MAX};
    for (InstructionClass class = 0; class < CLASS_COUNT; class ++) {
        uint32_t delay =
            config->latencies[class] + (config->forwarding ? class == CLASS_LOAD : MEM_AND_WB);
        StallCause cause = class == CLASS_LOAD               ? STALL_LOAD_USE
                           : unit_for(class) != INTEGER_UNIT ? STALL_UNIT_RESULT
                                                             : STALL_RESULT;
        pipeline->result_delay[class] = delay * DATA_CAUSES + cause;
    }
    // Without forwarding every register is read in ID, and result_delay allows for that.
    pipeline->needs_in_id[CLASS_JUMP] = config->forwarding;
    pipeline->needs_in_id[CLASS_BRANCH] = config->forwarding && config->branch_stage == STAGE_ID;
    pipeline->store_data_slack = config->forwarding && config->store_data_stage == STAGE_MEM;
}

// Stalls from `cycle` until `earliest`, if that is later. Returns when the wait is over.
ALWAYS_INLINE uint64_t stall_until(Timing *timing, StallCause cause, uint64_t cycle,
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
    Redirect *pending = redirect_after(timing, distance);
    uint64_t cycle = pipeline_of(timing)->leave + (stage - STAGE_ID) + 2;
    if (LIKELY(cycle > pending->cycle)) {
        *pending = (Redirect){cycle, cause, source, wrong_path};
        pipeline_of(timing)->hazard_free_from = later(pipeline_of(timing)->hazard_free_from, cycle);
    }
}

ALWAYS_INLINE void resolve_control(Timing *timing, const Machine *machine, const Decoded *decoded,
                                   InstructionClass class, Outcome outcome, Guess guess) {
    uint32_t address = decoded->instruction.address;
    bool annuls = class == CLASS_BRANCH && outcome == OUTCOME_SKIP_SLOT;
    unsigned distance = 1 + (machine->delay_slots && !annuls);
    uint32_t next = address + 4 * distance;
    if (class == CLASS_BRANCH) {
        count_branch(timing, outcome);
    }
    if (guess.is_mispredicted) {
        timing->branches.mispredicted++;
        redirect(timing, distance, timing->config.branch_stage, STALL_MISPREDICTION, address,
                 outcome == OUTCOME_NOT_TAKEN ? decoded->instruction.immediate : next);
    } else if (annuls) {
        redirect(timing, distance, STAGE_ID, STALL_ANNULLED_SLOT, address, next);
    }
    if (guess.misses_target) {
        redirect(timing, distance, STAGE_ID,
                 class == CLASS_JUMP ? STALL_JUMP : STALL_UNKNOWN_TARGET, address,
                 guess.wrong_path);
    }
}

// ---- Data hazards ----

// Each of these takes the cycle in which the instruction would leave ID, and may delay it.

// Read after write. Only floating point commonly has more than two sources, in its pairs.
ALWAYS_INLINE uint64_t wait_for_sources(Timing *timing, const uint8_t *sources,
                                        uint64_t needs_in_id, bool expects_pairs, uint64_t leave) {
    const uint64_t *board = pipeline_of(timing)->scoreboard;
    uint64_t latest = later(board[sources[0]], board[sources[1]]);
    sources += 2;
    if (expects_pairs) {
        latest = later(latest, later(board[sources[0]], board[sources[1]]));
        sources += 2;
    }
    for (; UNLIKELY(*sources); sources++) {
        latest = later(latest, board[*sources]);
    }
    return stall_until(timing, latest % DATA_CAUSES, leave, latest / DATA_CAUSES + needs_in_id);
}

// The latest entry on the scoreboard among a store's sources. Its data may come a cycle later than
// its address, if that is needed only in MEM.
ALWAYS_INLINE uint64_t latest_for_store(const Pipeline *pipeline, const Decoded *store) {
    uint64_t latest = 0;
    for (const uint8_t *source = store->registers.reads; *source; source++) {
        uint64_t entry = pipeline->scoreboard[*source];
        if (entry && !is_in_address(&store->instruction, *source)) {
            entry -= pipeline->store_data_slack * DATA_CAUSES;
        }
        latest = later(latest, entry);
    }
    return latest;
}

// Write after write: a quick instruction must not finish before a slow one with the same result.
ALWAYS_INLINE uint64_t keep_writes_in_order(Timing *timing, const uint8_t *results,
                                            uint32_t latency, uint64_t leave) {
    _Static_assert(MAX_WRITES == 3, "each result is compared");
    const uint64_t *computed = pipeline_of(timing)->computed;
    uint64_t latest =
        later(computed[results[0]], later(computed[results[1]], computed[results[2]]));
    return LIKELY(leave + latency > latest)
               ? leave
               : stall_until(timing, STALL_WRITE_ORDER, leave, latest + 1 - latency);
}

// ---- Structural hazards ----

// A divider takes one instruction at a time. The other units are pipelined.
ALWAYS_INLINE uint64_t wait_for_divider(Timing *timing, InstructionClass class, uint32_t latency,
                                        uint64_t leave) {
    uint64_t *done = &pipeline_of(timing)->unit_done[class];
    leave = stall_until(timing, STALL_BUSY_UNIT, leave, *done);
    *done = leave + latency;
    return leave;
}

// ---- One instruction ----

// Returns the cycle in which the instruction leaves ID.
ALWAYS_INLINE uint64_t settle_hazards(Timing *timing, const Decoded *decoded,
                                      InstructionClass class, Unit unit, uint32_t latency) {
    Pipeline *pipeline = pipeline_of(timing);
    uint64_t leave = pipeline->leave + 1;
    bool may_need_in_id = unit == INTEGER_UNIT && (class == CLASS_BRANCH || class == CLASS_JUMP);
    if (unit == INTEGER_UNIT && !may_need_in_id && leave >= pipeline->hazard_free_from) {
        return leave;
    }
    const Redirect *pending = redirect_after(timing, 0);
    leave = stall_until(timing, pending->cause, leave, pending->cycle);
    if (class == CLASS_STORE && UNLIKELY(pipeline->store_data_slack)) {
        uint64_t latest = latest_for_store(pipeline, decoded);
        leave = stall_until(timing, latest % DATA_CAUSES, leave, latest / DATA_CAUSES);
    } else {
        leave = wait_for_sources(timing, decoded->registers.reads,
                                 may_need_in_id ? pipeline->needs_in_id[class] : 0,
                                 unit != INTEGER_UNIT, leave);
    }
    if (UNLIKELY(leave + latency < pipeline->hazard_free_from)) {
        leave = keep_writes_in_order(timing, decoded->registers.writes, latency, leave);
    }
    return unit == DIVIDER ? wait_for_divider(timing, class, latency, leave) : leave;
}

bool would_stall(Timing *timing, const Decoded *decoded, uint64_t leave) {
    const Pipeline *pipeline = pipeline_of(timing);
    InstructionClass class = decoded->class;
    bool stalls = redirect_after(timing, 1)->cycle > leave || pipeline->unit_done[class] > leave;
    for (const uint8_t *source = decoded->registers.reads; *source; source++) {
        uint64_t entry = class == CLASS_STORE ? latest_for_store(pipeline, decoded)
                                              : pipeline->scoreboard[*source];
        stalls |= entry / DATA_CAUSES + pipeline->needs_in_id[class] > leave;
    }
    for (const uint8_t *result = decoded->registers.writes; *result; result++) {
        stalls |= pipeline->computed[*result] >= leave + timing->config.latencies[class];
    }
    return stalls;
}

// Takes an instruction through ID, and enters its results on the scoreboard.
ALWAYS_INLINE void issue(Timing *timing, const Decoded *decoded, InstructionClass class) {
    const uint8_t *results = decoded->registers.writes;
    Pipeline *pipeline = pipeline_of(timing);
    Unit unit = unit_for(class);
    uint32_t latency = unit == INTEGER_UNIT ? 1 : timing->config.latencies[class];
    uint64_t leave = settle_hazards(timing, decoded, class, unit, latency);
    pipeline->leave = leave;
    if (unit != INTEGER_UNIT || class == CLASS_LOAD) {
        pipeline->hazard_free_from = later(pipeline->hazard_free_from, leave + latency + 1);
    }
    uint64_t entry = leave * DATA_CAUSES + pipeline->result_delay[class];
    for (Register result = *results; result; result = *++results) {
        pipeline->scoreboard[result] = entry;
        if (unit != INTEGER_UNIT) {
            pipeline->computed[result] = leave + latency;
        }
    }
}

ALWAYS_INLINE void time_hazards(Timing *timing, const Machine *machine, const Decoded *decoded,
                                InstructionClass class, Outcome outcome, Guess guess) {
    timing->instructions++;
    issue(timing, decoded, class);
    if (is_control(class)) {
        resolve_control(timing, machine, decoded, class, outcome, guess);
    } else if (class == CLASS_SYSTEM && outcome == OUTCOME_RESUME) {
        uint32_t address = decoded->instruction.address;
        redirect(timing, 1, STAGE_ID, STALL_JUMP, address, address + 4);
    }
}

// A trap or an interrupt is taken in MEM, and flushes the three instructions behind.
void time_pipeline_hazards(Timing *timing, const Machine *machine, const Decoded *decoded,
                           Outcome outcome, Guess guess) {
    if (enters_handler(timing, machine, decoded->instruction.address)) {
        redirect(timing, 1, STAGE_MEM, STALL_EXCEPTION, 0, 0);
    }
    time_hazards(timing, machine, decoded, decoded->class, outcome, guess);
}

static OUT_OF_LINE void time_pipelined(Observer *observer, Machine *machine, const Step *step) {
    time_in_order((Timing *)observer, machine, step, time_pipeline_hazards);
}

// Most steps need no more than this, with their class known to the compiler.
ALWAYS_INLINE void time_fetched(Timing *timing, const Machine *machine, const Step *step,
                                InstructionClass class) {
    Guess guess = access_or_guess(timing, machine, step, class);
    time_hazards(timing, machine, step->decoded, class, step->outcome, guess);
}

DEFINE_CLASS_TIMERS(time_fetched, time_pipelined);

const TimingModel PIPELINE_MODEL = {.stages = {FIVE_STAGES, STAGE_COUNT},
                                    .cycle_time = STAGE_TIME,
                                    .state_size = pipeline_size,
                                    .open = pipeline_open,
                                    .fill = pipeline_fill,
                                    .time = time_pipelined,
                                    .time_by_class = CLASS_TIMERS,
                                    .record = record_pipelined,
                                    .record_flushed = record_flushed,
                                    .longest_stall = longest_instruction,
                                    .time_hazards = time_pipeline_hazards,
                                    .list_hazards = list_pipeline_hazards,
                                    .set_hazards = set_pipeline_hazards};
