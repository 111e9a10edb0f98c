// Describes an instruction's way through the five-stage pipeline, for charts.

#include "timing/pipeline.h"

const StageForm FIVE_STAGES[STAGE_COUNT] = {{"IF", "IF", "IF/ID", .kind = STAGE_IF},
                                            {"ID", "ID", "ID/EX", .kind = STAGE_ID},
                                            {"EX", "EX", "EX/MEM", .kind = STAGE_EX},
                                            {"MEM", "MEM", "MEM/WB", .kind = STAGE_MEM},
                                            {"WB", "WB", NULL, .kind = STAGE_WB}};

// An instruction stalls only in IF and ID. It may work for several cycles in EX.
static void note_work(TimedInstruction *timed, uint32_t latency) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        timed->work[stage] = stage == STAGE_EX ? latency : 1;
    }
    timed->read_tick = later(timed->starts[STAGE_EX] - 1, timed->starts[STAGE_IF]);
}

// `before` is the `leave` of the instruction before, and `redirected` the cycle of its Redirect.
static void note_stages(TimedInstruction *timed, Timing *timing, uint64_t before,
                        uint64_t redirected, InstructionClass class) {
    const TimedInstruction *previous = timing_recall(timing, timed->number - 1);
    uint64_t *starts = timed->starts;
    uint32_t bubbles = timed_stalls(timed, STALLS_CONTROL);
    starts[STAGE_ID] = before + 1 + bubbles;
    // IF is free once the instruction before has moved on, but may then go the wrong way.
    if (bubbles || !previous) {
        starts[STAGE_IF] = starts[STAGE_ID] - 1;
    } else if (timed->shares_cycle) {
        starts[STAGE_IF] = later(previous->starts[STAGE_IF] + 1, redirected) - 1;
        starts[STAGE_ID] = later(previous->starts[STAGE_ID], redirected);
    } else {
        starts[STAGE_IF] = later(previous->starts[STAGE_ID] + 1, redirected) - 1;
    }
    starts[STAGE_EX] = pipeline_of(timing)->leave + 1;
    starts[STAGE_MEM] = starts[STAGE_EX] + timing->config.latencies[class];
    starts[STAGE_WB] = starts[STAGE_MEM] + 1;
    starts[STAGE_COUNT] = starts[STAGE_WB] + 1;
    note_work(timed, timing->config.latencies[class]);
}

// A value is forwarded if the register file did not have it when the reader left ID.
static void note_forwards(TimedInstruction *timed, const Pipeline *pipeline,
                          const Decoded *decoded) {
    Stage needed_in = pipeline->needs_in_id[decoded->class] ? STAGE_ID : STAGE_EX;
    timed->forward_tick = pipeline->leave + (needed_in - STAGE_ID);
    for (const uint8_t *source = decoded->registers.reads; *source; source++) {
        Writer writer = pipeline->writers[*source];
        bool is_new = writer.write_back > pipeline->leave;
        for (unsigned i = 0; i < timed->forward_count; i++) {
            is_new &= timed->forwards[i].writer != writer.number;
        }
        // Only a store's data can come too late for EX.
        if (is_new && writer.ready / DATA_CAUSES > pipeline->leave) {
            timed->forwards[timed->forward_count++] =
                (Forward){writer.number, *source, STAGE_MEM, STAGE_MEM};
        } else if (is_new) {
            Stage from = writer.write_back == timed->forward_tick ? STAGE_MEM : STAGE_EX;
            timed->forwards[timed->forward_count++] =
                (Forward){writer.number, *source, from, needed_in};
        }
    }
}

// Of these registers, the one that is last to be ready, or to be written back.
static Dependence find_latest(const Pipeline *pipeline, const uint8_t *registers,
                              bool by_write_back) {
    Dependence found = {0};
    for (uint64_t latest = 0; *registers; registers++) {
        Writer writer = pipeline->writers[*registers];
        uint64_t time = by_write_back ? writer.write_back : writer.ready;
        if (time > latest) {
            latest = time;
            found = (Dependence){writer.number, *registers};
        }
    }
    return found;
}

static void note_dependences(TimedInstruction *timed, Pipeline *pipeline, const Decoded *decoded) {
    timed->late_source = find_latest(pipeline, decoded->registers.reads, false);
    // A store's address is needed before its data, and so may be the cause although it came first.
    for (const uint8_t *source = decoded->registers.reads; *source; source++) {
        Writer writer = pipeline->writers[*source];
        if (decoded->class == CLASS_STORE && pipeline->store_data_slack &&
            is_in_address(&decoded->instruction, *source) &&
            writer.ready / DATA_CAUSES == pipeline->leave) {
            timed->late_source = (Dependence){writer.number, *source};
        }
    }
    timed->late_result = find_latest(pipeline, decoded->registers.writes, true);
    for (const uint8_t *result = decoded->registers.writes; *result; result++) {
        pipeline->writers[*result] =
            (Writer){timed->number, timed->starts[STAGE_WB], pipeline->scoreboard[*result]};
    }
}

void record_pipelined(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed) {
    Pipeline *pipeline = pipeline_of(timing);
    uint64_t before = pipeline->leave;
    Redirect redirect = *redirect_after(timing, 1);
    time_with_costs(timing, machine, step, timed);

    timed->wrong_path = redirect.wrong_path;
    if (timed->stalls[STALL_EXCEPTION]) {
        const TimedInstruction *previous = timing_recall(timing, timed->number - 1);
        timed->wrong_path = previous && previous->has_trapped ? previous->address + 4
                                                              : machine->processor.cp0[CP0_EPC];
    }
    Decoded decoded = timed->has_trapped ? without_effects(step->decoded) : *step->decoded;
    note_stages(timed, timing, before, redirect.cycle, decoded.class);
    note_forwards(timed, pipeline, &decoded);
    note_dependences(timed, pipeline, &decoded);
}

// ---- The wrong path ----

// Instructions from the wrong path move on until the right one is fetched.
void record_flushed(const TimedInstruction *previous, const TimedInstruction *timed, unsigned index,
                    TimedInstruction *flushed) {
    for (Stage stage = 0; stage <= STAGE_COUNT; stage++) {
        uint64_t start = previous->starts[STAGE_EX] - 1 + index + stage;
        flushed->starts[stage] = earlier(start, timed->starts[STAGE_IF]);
    }
    if (index == 0) {
        flushed->starts[STAGE_IF] = previous->starts[STAGE_ID];
    }
    note_work(flushed, 1);
}
