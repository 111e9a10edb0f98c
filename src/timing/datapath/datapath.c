// Finds which instruction is in each stage of the datapath in a cycle, and says in words what
// happens there. It reads the model's chart, so the two cannot disagree.

#include "timing/datapath/cycle.h"
#include "timing/model.h"

#include <inttypes.h>

bool has_datapath(const TimingConfig *config) {
    return config->model == MODEL_SINGLE_CYCLE ||
           (config->model == MODEL_PIPELINE && config->issue_width == 1);
}

// ---- Which cycle ----

// The last cycle of the chart that is in `tick` or before it; or 0.
static uint64_t last_cycle_by(const Chart *chart, uint64_t tick) {
    uint64_t cycle = 0;
    for (size_t i = 0; i < chart->columns.count && chart->columns.items[i].tick <= tick; i++) {
        cycle = chart->columns.items[i].cycle + chart->columns.items[i].length - 1;
    }
    return cycle;
}

static uint64_t last_fetch_cycle(const Chart *chart, const TimedInstruction *timed) {
    return timed ? last_cycle_by(chart, timed->starts[1] - 1) : 0;
}

static ChartColumn choose_column(Datapath *datapath, const Chart *chart, const Timing *timing,
                                 uint64_t cycle, bool has_ended) {
    const TimedInstruction *latest = &array_last(&chart->rows)->timed;
    uint64_t fetched = last_fetch_cycle(chart, latest);
    datapath->first_new = last_fetch_cycle(chart, timing_recall(timing, latest->number - 1)) + 1;
    datapath->last_new =
        has_ended ? last_cycle_by(chart, latest->starts[chart->stages.count] - 1) : fetched;
    cycle = cycle == LATEST_FETCH ? fetched : earlier(cycle, datapath->last_new);
    size_t index = 0;
    while (index + 1 < chart->columns.count && chart->columns.items[index + 1].cycle <= cycle) {
        index++;
    }
    return chart->columns.items[index];
}

// ---- Which instructions ----

// A slow unit lets two instructions be in one stage. The later one is on the path that is drawn.
static const ChartRow *row_in(const Chart *chart, unsigned stage, uint64_t tick) {
    for (size_t i = chart->rows.count; i-- > 0;) {
        const uint64_t *starts = chart->rows.items[i].timed.starts;
        if (starts[stage] <= tick && tick < starts[stage + 1]) {
            return &chart->rows.items[i];
        }
    }
    return NULL;
}

static Occupant occupant_of(const Cycle *cycle, Stage stage) {
    const ChartRow *row = cycle->rows[stage];
    if (!row) {
        // It is a bubble unless the pipeline is still filling, or is draining.
        bool is_between = cycle->tick > stage &&
                          cycle->tick < array_last(&cycle->chart->rows)->timed.starts[stage];
        return is_between ? (Occupant){OCCUPANT_BUBBLE, "bubble", 0}
                          : (Occupant){OCCUPANT_NONE, "empty", 0};
    }
    const TimedInstruction *timed = &row->timed;
    Occupant occupant = {OCCUPANT_WORKING, arena_copy_text(&cycle->datapath->arena, row->text),
                         timed->number};
    if (!timed->number) {
        occupant.kind = OCCUPANT_WRONG_PATH;
    } else if (timed->has_trapped || !control_for(operation_of(timed->word)).signals) {
        occupant.kind = OCCUPANT_UNDRAWN;
    } else if (cycle->datapath->is_pipelined && cycle->tick + 1 < timed->starts[stage + 1]) {
        occupant.kind = OCCUPANT_STALLED;
    }
    return occupant;
}

// ---- Notes ----

static PRINTF_LIKE(2) void note(const Cycle *cycle, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&cycle->datapath->arena, format, arguments);
    va_end(arguments);
    Names *notes = &cycle->datapath->notes;
    for (size_t i = 0; i < notes->count; i++) {
        if (strcmp(notes->items[i], text) == 0) {
            return;
        }
    }
    array_push(notes, text);
}

static const char *mnemonic_numbered(const Timing *timing, uint64_t number) {
    const TimedInstruction *timed = timing_recall(timing, number);
    return timed ? mnemonic_of(timed) : "an earlier instruction";
}

static void note_stall(const Cycle *cycle, const Timing *timing) {
    const TimedInstruction *timed = &cycle->rows[STAGE_ID]->timed;
    if (timed->stalls[STALL_BUSY_UNIT]) {
        note(cycle, "Stall: %s waits in ID until the divider is free.", mnemonic_of(timed));
        return;
    }
    Dependence late = timed->stalls[STALL_WRITE_ORDER] ? timed->late_result : timed->late_source;
    note(cycle,
         "Stall: %s must wait for %s to give %s. The hazard unit holds the PC and IF/ID, and sends "
         "a bubble to EX.",
         mnemonic_of(timed), mnemonic_numbered(timing, late.writer), register_name(late.value));
}

static void note_forwarding(const Cycle *cycle, const Timing *timing, Stage stage) {
    const TimedInstruction *timed = &cycle->rows[stage]->timed;
    for (unsigned i = 0; i < timed->forward_count; i++) {
        Forward forward = timed->forwards[i];
        if (forward.to != stage || tick_of_forward(cycle->chart, timed, forward) != cycle->tick) {
            continue;
        }
        const char *name = register_name(forward.value);
        note(cycle, "Forwarding: %s takes %s from %s, in %s.", mnemonic_of(timed), name,
             mnemonic_numbered(timing, forward.writer), FIVE_STAGES[forward.from].latch);
        const TimedInstruction *writer = timing_recall(timing, forward.writer);
        bool is_rs = (int32_t)forward.value == operand_value(OPERAND_RS, timed->word);
        if (writer && cycle->datapath->stages[stage].kind != OCCUPANT_UNDRAWN &&
            writer->values.written != (is_rs ? timed->values.rs : timed->values.rt)) {
            note(cycle, "A system call or an edit has since changed %s, so it gets the new value.",
                 name);
        }
    }
}

static void note_missing_path(const Cycle *cycle, Stage stage) {
    const TimedInstruction *timed = &cycle->rows[stage]->timed;
    if (timed->has_trapped) {
        note(cycle, "%s raises an exception, and the drawing has no path for that.",
             mnemonic_of(timed));
    } else {
        note(cycle, "The drawing has no path for %s: %s.", mnemonic_of(timed),
             why_no_path(operation_of(timed->word)));
    }
}

static void note_fetching(const Cycle *cycle, const Machine *machine) {
    const Datapath *datapath = cycle->datapath;
    const Wire *wires = datapath->wires;
    if (wires[WIRE_IF_FLUSH].is_active) {
        note(cycle, "Flush: what was fetched from the wrong path becomes a bubble.");
    }
    if (wires[WIRE_NEXT_PC].has_value && !wires[WIRE_PC_SRC].has_value) {
        note(cycle, "The next PC comes from hardware that is not drawn.");
    }
    if (datapath->inverts_zero && !datapath->is_pipelined) {
        note(cycle, "bne branches if Zero is 0, so an inverter stands before the AND gate.");
    }
    bool leaves = wires[WIRE_JUMP].is_active || wires[WIRE_PC_SRC].is_active;
    if (!datapath->is_pipelined && machine->delay_slots && leaves) {
        note(cycle, "The drawing has no delay slot. This program runs the next instruction first.");
    }
}

static void write_notes(const Cycle *cycle, const Timing *timing, const Machine *machine) {
    const Datapath *datapath = cycle->datapath;
    if (cycle->rows[STAGE_ID] && datapath->wires[WIRE_BUBBLE].is_active) {
        note_stall(cycle, timing);
    }
    for (Stage stage = STAGE_ID; stage <= STAGE_MEM; stage++) {
        if (cycle->rows[stage]) {
            note_forwarding(cycle, timing, stage);
        }
    }
    note_fetching(cycle, machine);
    for (Stage stage = 0; stage < (datapath->is_pipelined ? STAGE_COUNT : 1); stage++) {
        if (cycle->rows[stage] && datapath->stages[stage].kind == OCCUPANT_UNDRAWN) {
            note_missing_path(cycle, stage);
        }
    }
}

// ---- All together ----

Datapath datapath_make(const Timing *timing, Machine *machine, const Object *image, uint64_t cycle,
                       bool has_ended) {
    Datapath datapath = {.config = &timing->config,
                         .is_pipelined = timing->config.model == MODEL_PIPELINE};
    uint64_t last = timing->instructions;
    Chart chart = chart_make(timing, machine, image, last - earlier(last, DATAPATH_HISTORY), last);
    if (chart.rows.count) {
        ChartColumn column = choose_column(&datapath, &chart, timing, cycle, has_ended);
        datapath.cycle = column.cycle;
        datapath.length = column.length;
        Cycle now = {&datapath, &chart, column.tick,
                     .next_fetch = row_in(&chart, STAGE_IF, column.tick + 1)};
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            now.rows[stage] = row_in(&chart, datapath.is_pipelined ? stage : 0, now.tick);
            datapath.stages[stage] = occupant_of(&now, stage);
        }
        drive_wires(&now);
        if (column.is_frozen) {
            note(&now, "The whole processor waits for memory, so the wires keep their values.");
        }
        write_notes(&now, timing, machine);
    }
    chart_free(&chart);
    return datapath;
}

void datapath_free(Datapath *datapath) {
    array_free(&datapath->notes);
    arena_free(&datapath->arena);
}

void datapath_format_cycle(Buffer *out, const Datapath *datapath) {
    if (datapath->length > 1) {
        buffer_format(out, "Cycles %" PRIu64 " to %" PRIu64, datapath->cycle,
                      datapath->cycle + datapath->length - 1);
    } else {
        buffer_format(out, "Cycle %" PRIu64, datapath->cycle);
    }
}
