// Hennessy and Patterson's tables of a dynamically scheduled processor, at the end of any cycle.
//
// The models keep no such tables. Each instruction's record says in which cycles it held a station
// and wrote its result, so the tables of any cycle can be read off the history. If mul.d issues to
// Mult1 in cycle 3 and writes $f0 in cycle 16, then from 3 to 15 Mult1 is busy, the status of $f0
// is Mult1, and any station that needs $f0 has Mult1 as its Qj or Qk.

#include "timing/status.h"

#include <inttypes.h>

// ---- Cells ----

void add_status_cell(Snapshot *snapshot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    array_push(&array_last(&snapshot->out->tables)->cells,
               arena_vformat(snapshot->arena, format, arguments));
    va_end(arguments);
}

void begin_status_table(Snapshot *snapshot, const char *title, const char *headings) {
    array_push(&snapshot->out->tables, (StatusTable){.title = title});
    StatusTable *table = array_last(&snapshot->out->tables);
    while (*headings) {
        size_t length = strcspn(headings, " ");
        add_status_cell(snapshot, "%.*s", (int)length, headings);
        headings += length + (headings[length] == ' ');
    }
    table->column_count = table->cells.count;
}

void end_status_row(Snapshot *snapshot) {
    StatusTable *table = array_last(&snapshot->out->tables);
    while (table->cells.count % table->column_count) {
        array_push(&table->cells, "");
    }
}

// ---- Ticks and cycles ----

static uint64_t cycle_of(const Snapshot *snapshot, uint64_t tick) {
    uint64_t cycle = tick + snapshot->frozen_before;
    for (size_t i = 0; i < snapshot->freezes.count; i++) {
        if (snapshot->freezes.items[i].tick <= tick) {
            cycle += snapshot->freezes.items[i].frozen;
        }
    }
    return cycle;
}

// The latest tick that is not after the cycle, from `low` on.
static uint64_t tick_at(const Snapshot *snapshot, uint64_t low, uint64_t cycle) {
    for (uint64_t high = cycle; low < high;) {
        uint64_t middle = high - (high - low) / 2;
        if (cycle_of(snapshot, middle) <= cycle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static uint64_t last_tick(const Snapshot *snapshot, const TimedInstruction *timed) {
    return timed->starts[snapshot->timing->model->stages.count] - 1;
}

// ---- Instructions ----

// They are the latest to issue, any older one that has not finished, and a few that are to come.
static void choose_rows(Snapshot *snapshot) {
    enum { LATEST_SHOWN = 16, FEWEST_SHOWN = 8 };
    const History *history = &snapshot->timing->history;
    for (uint64_t number = history->first_exact; number <= history->newest; number++) {
        if (timing_recall(snapshot->timing, number)->starts[ISSUE] <= snapshot->tick) {
            snapshot->issued = number;
        }
    }
    for (uint64_t number = history->first_exact; number <= history->newest; number++) {
        const TimedInstruction *timed = timing_recall(snapshot->timing, number);
        if (number > snapshot->issued + 1 && snapshot->rows.count >= FEWEST_SHOWN) {
            break;
        }
        if (number + LATEST_SHOWN > snapshot->issued ||
            last_tick(snapshot, timed) >= snapshot->tick) {
            array_push(&snapshot->rows, timed);
        }
    }
}

static const char *text_of(Snapshot *snapshot, const TimedInstruction *timed) {
    return instruction_text(snapshot->arena, snapshot->image, timed->word, timed->address);
}

// The cycle, if it has come. A stage of several cycles is "6-15", or "6-" while it lasts.
static void add_stage_cell(Snapshot *snapshot, const TimedInstruction *timed, unsigned stage) {
    uint64_t first = timed->starts[stage];
    uint64_t last = first + timed->work[stage] - 1;
    if (snapshot->timing->model->stages.items[stage].hides_start) {
        first = last;
    }
    if (!timed->work[stage] || first > snapshot->tick) {
        add_status_cell(snapshot, "%s", "");
    } else if (first == last) {
        add_status_cell(snapshot, "%" PRIu64, cycle_of(snapshot, first));
    } else if (last > snapshot->tick) {
        add_status_cell(snapshot, "%" PRIu64 "-", cycle_of(snapshot, first));
    } else {
        add_status_cell(snapshot, "%" PRIu64 "-%" PRIu64, cycle_of(snapshot, first),
                        cycle_of(snapshot, last));
    }
}

static void add_instruction_table(Snapshot *snapshot) {
    Stages stages = snapshot->timing->model->stages;
    const char *headings = "# instruction";
    for (const StageForm *stage = stages.items; stage < stages.items + stages.count; stage++) {
        headings = arena_format(snapshot->arena, "%s %s", headings,
                                stage->hides_start ? stage->end_name : stage->name);
    }
    begin_status_table(snapshot, "Instruction status", headings);
    for (size_t i = 0; i < snapshot->rows.count; i++) {
        const TimedInstruction *timed = snapshot->rows.items[i];
        add_status_cell(snapshot, "%" PRIu64, timed->number);
        add_status_cell(snapshot, "%s", text_of(snapshot, timed));
        for (unsigned stage = 0; stage < stages.count; stage++) {
            add_stage_cell(snapshot, timed, stage);
        }
    }
}

// ---- Results ----

bool has_written(const Snapshot *snapshot, const TimedInstruction *timed) {
    return timed->released <= snapshot->tick;
}

static unsigned entry_of(const Snapshot *snapshot, const TimedInstruction *timed) {
    return (timed->number - 1) % snapshot->timing->config.reorder_buffer_entries + 1;
}

const char *tag_of(Snapshot *snapshot, const TimedInstruction *timed) {
    return snapshot->model == MODEL_SPECULATIVE
               ? arena_format(snapshot->arena, "ROB%u", entry_of(snapshot, timed))
               : station_name(snapshot, timed->station_kind, timed->station);
}

static bool is_float_register(Register number) {
    return number >= REGISTER_F0 && number < REGISTER_HI;
}

static bool writes_pair(const TimedInstruction *timed) {
    const uint8_t *results = timed->registers.writes;
    return is_float_register(results[0]) && results[1] == results[0] + 1;
}

static void add_register_tables(Snapshot *snapshot) {
    enum { WIDEST = 8 };
    const TimedInstruction *writers[REGISTER_COUNT] = {0};
    for (uint64_t number = snapshot->timing->history.first_exact; number <= snapshot->issued;
         number++) {
        const TimedInstruction *timed = timing_recall(snapshot->timing, number);
        for (const uint8_t *result = timed->registers.writes; *result; result++) {
            writers[*result] = last_tick(snapshot, timed) > snapshot->tick ? timed : NULL;
        }
    }
    Register pending[REGISTER_COUNT];
    size_t count = 0;
    for (Register number = 1; number < REGISTER_COUNT; number++) {
        // A double goes by the name of its even register.
        if (writers[number] &&
            !(writers[number] == writers[number - 1] && writes_pair(writers[number]))) {
            pending[count++] = number;
        }
    }
    for (size_t first = 0; first == 0 || first < count; first += WIDEST) {
        size_t end = earlier(first + WIDEST, count);
        const char *headings = "register";
        for (size_t i = first; i < end; i++) {
            headings = arena_format(snapshot->arena, "%s %s", headings, register_name(pending[i]));
        }
        begin_status_table(snapshot, first ? NULL : "Register status", headings);
        add_status_cell(snapshot, "%s",
                        count == 0                            ? "(all are up to date)"
                        : snapshot->model == MODEL_SCOREBOARD ? "unit"
                        : snapshot->model == MODEL_TOMASULO   ? "Qi"
                                                              : "entry");
        for (size_t i = first; i < end; i++) {
            add_status_cell(snapshot, "%s", tag_of(snapshot, writers[pending[i]]));
        }
    }
}

// ---- The reorder buffer ----

static const char *state_of(const Snapshot *snapshot, const TimedInstruction *timed) {
    unsigned latest = ISSUE;
    for (unsigned stage = ISSUE; stage <= COMMIT; stage++) {
        if (timed->work[stage] && timed->starts[stage] <= snapshot->tick) {
            latest = stage;
        }
    }
    return TOMASULO_STAGES[latest].name;
}

static const char *value_of(Snapshot *snapshot, const TimedInstruction *timed) {
    Register result = timed->registers.writes[0];
    const char *mnemonic = INSTRUCTION_FORMS[operation_of(timed->word)].mnemonic;
    if (!result || result >= REGISTER_W0 || !has_written(snapshot, timed)) {
        return "";
    }
    // The first suffix is the format of the result, as in cvt.w.s.
    const char *suffix = strchr(mnemonic, '.');
    if (is_float_register(result) && !(suffix && suffix[1] == 'w') &&
        !slice_starts_with(slice_of(mnemonic), "mt")) {
        return arena_format(
            snapshot->arena, "%g",
            float_value(writes_pair(timed) ? FORMAT_DOUBLE : FORMAT_SINGLE, timed->result));
    }
    int32_t value = (int32_t)timed->result;
    bool is_small = value > -1000000 && value < 1000000;
    return is_small ? arena_format(snapshot->arena, "%d", value)
                    : arena_format(snapshot->arena, "0x%08x", (uint32_t)value);
}

// As in the book, an entry that has committed is shown until it is used again.
static void add_reorder_buffer(Snapshot *snapshot) {
    begin_status_table(snapshot, "Reorder buffer",
                       "entry busy instruction state destination value");
    for (size_t i = 0; i < snapshot->rows.count; i++) {
        const TimedInstruction *timed = snapshot->rows.items[i];
        if (timed->number > snapshot->issued ||
            timed->number + snapshot->timing->config.reorder_buffer_entries <= snapshot->issued) {
            continue;
        }
        add_status_cell(snapshot, "%s", tag_of(snapshot, timed));
        add_status_cell(snapshot, "%s", last_tick(snapshot, timed) > snapshot->tick ? "yes" : "no");
        add_status_cell(snapshot, "%s", text_of(snapshot, timed));
        add_status_cell(snapshot, "%s", state_of(snapshot, timed));
        if (timed->class == CLASS_STORE && timed->starts[EXECUTE] <= snapshot->tick) {
            add_status_cell(snapshot, "0x%08x", timed->data_address);
        } else {
            add_status_cell(snapshot, "%s",
                            timed->registers.writes[0] ? register_name(timed->registers.writes[0])
                                                       : "");
        }
        add_status_cell(snapshot, "%s", value_of(snapshot, timed));
    }
}

// ---- All the tables ----

CycleTables cycle_tables_make(const Timing *timing, const Object *image, uint64_t cycle) {
    CycleTables tables = {0};
    const History *history = &timing->history;
    if (!is_dynamically_scheduled(&timing->config) || history->newest == 0) {
        return tables;
    }
    Snapshot snapshot = {&tables, &tables.arena, timing, image, .model = timing->config.model};
    snapshot.frozen_before = list_freezes(&snapshot.freezes, timing);
    uint64_t first_tick = timing_recall(timing, history->first_asked)->starts[ISSUE];
    tables.earliest = cycle_of(&snapshot, first_tick);
    tables.latest_issue =
        cycle_of(&snapshot, timing_recall(timing, history->newest)->starts[ISSUE]);
    tables.final = timing_figures(timing).cycles;
    tables.cycle = cycle == LATEST_ISSUE ? tables.latest_issue
                                         : earlier(later(cycle, tables.earliest), tables.final);
    snapshot.tick = tick_at(&snapshot, first_tick, tables.cycle);
    if (cycle_of(&snapshot, snapshot.tick) < tables.cycle) {
        array_push(&tables.notes,
                   arena_format(
                       &tables.arena,
                       "Everything has been waiting for memory since the end of cycle %" PRIu64 ".",
                       cycle_of(&snapshot, snapshot.tick)));
    }
    choose_rows(&snapshot);
    add_instruction_table(&snapshot);
    add_station_table(&snapshot);
    if (snapshot.model == MODEL_SPECULATIVE) {
        add_reorder_buffer(&snapshot);
    }
    add_register_tables(&snapshot);
    array_free(&snapshot.freezes);
    array_free(&snapshot.rows);
    return tables;
}

void cycle_tables_format(Buffer *out, const CycleTables *tables) {
    if (tables->tables.count == 0) {
        buffer_append_text(out, "The tables are empty: no instruction has run.\n");
        return;
    }
    buffer_format(out, "At the end of cycle %" PRIu64 ":\n", tables->cycle);
    for (size_t i = 0; i < tables->tables.count; i++) {
        const StatusTable *status = &tables->tables.items[i];
        if (status->title) {
            buffer_format(out, "\n%s\n", status->title);
        }
        Table table = {.column_count = status->column_count};
        for (size_t cell = 0; cell < status->cells.count; cell++) {
            table_add(&table, "%s", status->cells.items[cell]);
        }
        table_finish(&table, out);
    }
    for (size_t i = 0; i < tables->notes.count; i++) {
        buffer_format(out, "%s%s\n", i ? "" : "\n", tables->notes.items[i]);
    }
}

void cycle_tables_free(CycleTables *tables) {
    for (size_t i = 0; i < tables->tables.count; i++) {
        array_free(&tables->tables.items[i].cells);
    }
    array_free(&tables->tables);
    array_free(&tables->notes);
    arena_free(&tables->arena);
}
