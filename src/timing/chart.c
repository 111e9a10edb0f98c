// Lays out the instruction-by-cycle chart, and says in words what happened in each row. The stages
// are whichever the model has.
//
// Records count in ticks, which leave memory stalls aside. A miss freezes everything after the tick
// in which it happens, so the chart puts a frozen column there. With a miss of 10 cycles:
//
//     tick                  1   2   3   4   4     5   6
//     cycle                 1   2   3   4   5-14  15  16
//     lw    $t0, 0($sp)     IF  ID  EX  MEM ..    WB
//     addiu $t1, $t1, 1         IF  ID  EX  ..    MEM WB

#include "timing/model.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- Rows ----

const char *instruction_text(Arena *arena, const Object *image, uint32_t word, uint32_t address) {
    Buffer target = {0};
    Buffer text = {0};
    Instruction instruction = instruction_decode(word, address);
    bool is_named = operation_has_delay_slot(instruction.operation) &&
                    image_format_address(&target, image, instruction.immediate);
    disassemble(&text, word, address, is_named ? buffer_text(&target) : NULL);
    const char *copy = arena_copy_text(arena, buffer_text(&text));
    buffer_free(&target);
    buffer_free(&text);
    return copy;
}

static PRINTF_LIKE(2) void add_note(Chart *chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    array_push(&array_last(&chart->rows)->notes, arena_vformat(&chart->arena, format, arguments));
    va_end(arguments);
}

static const char *cycles_in_words(Arena *arena, uint64_t cycles) {
    return arena_format(arena, "%" PRIu64 " cycle%s", cycles, cycles == 1 ? "" : "s");
}

static void explain_stall(Chart *chart, const TimedInstruction *timed, StallCause cause) {
    static const char *const AWAITED[] = {[STALL_LOAD_USE] = "loads",
                                          [STALL_RESULT] = "computes",
                                          [STALL_UNIT_RESULT] = "is still computing",
                                          [STALL_WRITE_ORDER] = "must write first"};
    static const char *const MISSES[] = {
        [STALL_FETCH_TLB_MISS] = "itlb miss", [STALL_FETCH_FAULT] = "page fault",
        [STALL_FETCH_MISS] = "icache miss",   [STALL_DATA_TLB_MISS] = "tlb miss",
        [STALL_DATA_FAULT] = "page fault",    [STALL_DATA_MISS] = "dcache miss"};
    const char *cycles = cycles_in_words(&chart->arena, timed->stalls[cause]);
    if (STALL_FORMS[cause].kind == STALLS_DATA) {
        Dependence late = cause == STALL_WRITE_ORDER ? timed->late_result : timed->late_source;
        add_note(chart, "waits %s for %s, which #%" PRIu64 " %s", cycles, register_name(late.value),
                 late.writer, AWAITED[cause]);
    } else if (cause == STALL_BUSY_UNIT) {
        add_note(chart, "waits %s for the divider, which is busy", cycles);
    } else if (cause == STALL_NO_UNIT || cause == STALL_NO_STATION) {
        add_note(chart, "issues %s late: no %s %s is free", cycles, unit_name(timed->station_kind),
                 cause == STALL_NO_UNIT ? "unit" : "station");
    } else if (cause == STALL_FULL_BUFFER) {
        add_note(chart, "issues %s late: the reorder buffer is full", cycles);
    } else if (STALL_FORMS[cause].kind == STALLS_MEMORY) {
        add_note(chart, "%s: everything waits %s", MISSES[cause], cycles);
    }
}

static void explain_wait(Chart *chart, const TimedInstruction *timed, WaitCause cause) {
    const char *cycles = cycles_in_words(&chart->arena, timed->waits[cause]);
    if (cause == WAIT_OPERAND) {
        add_note(chart, "waits %s for %s, which #%" PRIu64 " writes (RAW)", cycles,
                 register_name(timed->late_source.value), timed->late_source.writer);
    } else if (cause == WAIT_READER) {
        add_note(chart, "waits %s to write %s, which #%" PRIu64 " must read first (WAR)", cycles,
                 register_name(timed->late_reader.value), timed->late_reader.writer);
    } else {
        add_note(chart, "waits %s for %s", cycles, WAIT_FORMS[cause].words);
    }
}

static const char *reason_for_flush(const TimedInstruction *timed) {
    if (timed->stalls[STALL_MISPREDICTION]) {
        return "the branch went the other way";
    }
    if (timed->stalls[STALL_JUMP]) {
        return "a jump's target is not known until ID";
    }
    if (timed->stalls[STALL_UNKNOWN_TARGET]) {
        return "the branch target buffer missed";
    }
    if (timed->stalls[STALL_ANNULLED_SLOT]) {
        return "a branch-likely was not taken";
    }
    return "an exception was taken";
}

static void explain_row(Chart *chart, const Timing *timing, const TimedInstruction *timed) {
    if (timed->why_unpaired) {
        add_note(chart, "cannot go with #%" PRIu64 ": %s", timed->number - 1, timed->why_unpaired);
    }
    if (!timing->model->record_flushed && timed_stalls(timed, STALLS_CONTROL)) {
        add_note(chart, "issues %s late: %s",
                 cycles_in_words(&chart->arena, timed_stalls(timed, STALLS_CONTROL)),
                 timed->stalls[STALL_JUMP] ? "a jump's target was not predicted"
                                           : reason_for_flush(timed));
    }
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        if (timed->stalls[cause]) {
            explain_stall(chart, timed, cause);
        }
    }
    for (WaitCause cause = 0; cause < WAIT_CAUSE_COUNT; cause++) {
        if (timed->waits[cause]) {
            explain_wait(chart, timed, cause);
        }
    }
    for (unsigned i = 0; i < timed->forward_count; i++) {
        Forward forward = timed->forwards[i];
        add_note(chart, "%s forwarded from #%" PRIu64 " (%s to %s)", register_name(forward.value),
                 forward.writer, chart->stages.items[forward.from].latch,
                 chart->stages.items[forward.to].name);
    }
    if (timed->is_mispredicted) {
        add_note(chart, "mispredicted");
    }
    if (timed->has_trapped) {
        add_note(chart, "traps to the handler");
    }
}

// Each cycle of a control stall is an instruction from the wrong path.
static void add_flushed_rows(Chart *chart, const Timing *timing, const TimedInstruction *timed,
                             Machine *machine, const Object *image) {
    const TimedInstruction *previous = timing_recall(timing, timed->number - 1);
    uint32_t count = timed_stalls(timed, STALLS_CONTROL);
    for (uint32_t i = 0; i < count; i++) {
        ChartRow row = {.timed.address = timed->wrong_path + 4 * i};
        timing->model->record_flushed(previous, timed, i, &row.timed);
        row.timed.word = machine_word(machine, row.timed.address);
        const Section *section = image_section_at(image, row.timed.address);
        row.text = section && section_is_code(section) && !section->is_built_in
                       ? instruction_text(&chart->arena, image, row.timed.word, row.timed.address)
                       : "(what follows)";
        array_push(&chart->rows, row);
        if (i == 0) {
            add_note(chart, "%u flushed: %s", count, reason_for_flush(timed));
        }
    }
}

// The tick after a row's last cell. A flushed row ends with one that says so.
static uint64_t row_end(const Chart *chart, const ChartRow *row) {
    return row->timed.starts[chart->stages.count] + (row->timed.number == 0);
}

// ---- Columns ----

static void list_moves(Events *events, const Chart *chart, const ChartRow *row) {
    const TimedInstruction *timed = &row->timed;
    uint64_t end = row_end(chart, row);
    for (unsigned stage = 0; stage <= chart->stages.count; stage++) {
        uint64_t start = timed->starts[stage];
        array_push(events, (Event){start, 0});
        array_push(events, (Event){earlier(start + 1, end), 0});
        if (stage < chart->stages.count && timed->work[stage] > 1) {
            array_push(events, (Event){start + timed->work[stage], 0});
        }
    }
    array_push(events, (Event){timed->read_tick, 0});
}

static int compare_events(const void *a, const void *b) {
    return compare_numbers(((const Event *)a)->tick, ((const Event *)b)->tick);
}

static void make_columns(Chart *chart, Events *events, uint64_t frozen_so_far) {
    enum { LONGEST_SHOWN_WHOLE = 5 };
    uint64_t first = chart->rows.items[0].timed.starts[0];
    uint64_t end = 0;
    for (size_t i = 0; i < chart->rows.count; i++) {
        list_moves(events, chart, &chart->rows.items[i]);
        end = later(end, row_end(chart, &chart->rows.items[i]));
    }
    qsort(events->items, events->count, sizeof(Event), compare_events);
    for (size_t i = 0; i < events->count && events->items[i].tick <= end;) {
        uint64_t tick = events->items[i].tick;
        uint64_t frozen = 0;
        for (; i < events->count && events->items[i].tick == tick; i++) {
            frozen += events->items[i].frozen;
        }
        if (frozen && tick > first) {
            array_push(&chart->columns,
                       (ChartColumn){tick + frozen_so_far, frozen, tick - 1, true});
        }
        frozen_so_far += frozen;
        uint64_t next = tick >= first && tick < end ? events->items[i].tick : tick;
        uint64_t length = next - tick > LONGEST_SHOWN_WHOLE ? next - tick : 1;
        for (; tick < next; tick += length) {
            array_push(&chart->columns, (ChartColumn){tick + frozen_so_far, length, tick, false});
        }
    }
}

static void place_rows(Chart *chart) {
    size_t column = 0; // Rows start in order.
    for (size_t i = 0; i < chart->rows.count; i++) {
        ChartRow *row = &chart->rows.items[i];
        while (chart->columns.items[column].tick < row->timed.starts[0]) {
            column++;
        }
        row->first_column = row->end_column = column;
        while (row->end_column < chart->columns.count &&
               chart->columns.items[row->end_column].tick < row_end(chart, row)) {
            row->end_column++;
        }
    }
}

Chart chart_make(const Timing *timing, Machine *machine, const Object *image, uint64_t first,
                 uint64_t last) {
    Chart chart = {.stages = timing_stages(timing),
                   .is_out_of_order = is_dynamically_scheduled(&timing->config)};
    Events events = {0};
    uint64_t frozen_before = list_freezes(&events, timing);
    last = earlier(last, timing->history.newest);
    for (uint64_t number = later(later(first, 1), timing->history.first_exact); number <= last;
         number++) {
        const TimedInstruction *timed = timing_recall(timing, number);
        if (chart.rows.count && timing->model->record_flushed) {
            add_flushed_rows(&chart, timing, timed, machine, image);
        }
        const char *text = instruction_text(&chart.arena, image, timed->word, timed->address);
        array_push(&chart.rows, (ChartRow){.timed = *timed, .text = text});
        explain_row(&chart, timing, timed);
    }
    if (chart.rows.count) {
        make_columns(&chart, &events, frozen_before);
        place_rows(&chart);
    }
    array_free(&events);
    return chart;
}

void chart_free(Chart *chart) {
    for (size_t i = 0; i < chart->rows.count; i++) {
        array_free(&chart->rows.items[i].notes);
    }
    array_free(&chart->rows);
    array_free(&chart->columns);
    arena_free(&chart->arena);
}

// ---- Cells ----

uint64_t tick_of_forward(const Chart *chart, const TimedInstruction *timed, Forward forward) {
    bool is_store_data = chart->stages.items[forward.to].kind == STAGE_MEM;
    return is_store_data ? timed->starts[forward.to] : timed->forward_tick;
}

ChartCell chart_cell(const Chart *chart, size_t row, size_t column) {
    const ChartRow *line = &chart->rows.items[row];
    if (column < line->first_column || column >= line->end_column) {
        return (ChartCell){.kind = CELL_EMPTY};
    }
    const TimedInstruction *timed = &line->timed;
    ChartColumn when = chart->columns.items[column];
    if (when.tick >= timed->starts[chart->stages.count]) {
        return (ChartCell){.kind = when.is_frozen ? CELL_EMPTY : CELL_FLUSHED};
    }
    unsigned stage = 0;
    while (when.tick >= timed->starts[stage + 1]) {
        stage++;
    }
    ChartCell cell = {.kind = CELL_WORKING, .stage = stage, .form = &chart->stages.items[stage]};
    if (when.is_frozen) {
        // One that has just written its result has left, and does not wait for the miss.
        bool has_left = cell.form->kind == STAGE_WB && when.tick + 1 == row_end(chart, line);
        cell.kind = has_left ? CELL_EMPTY : CELL_FROZEN;
        return cell;
    }
    for (unsigned i = 0; i < timed->forward_count; i++) {
        cell.is_forwarded_to |= when.tick == tick_of_forward(chart, timed, timed->forwards[i]);
    }
    if (when.tick >= timed->starts[stage] + timed->work[stage] && !cell.is_forwarded_to) {
        cell.kind = CELL_STALLED;
    }
    return cell;
}

const char *chart_cell_text(ChartCell cell) {
    static const char *const MARKS[] = {
        [CELL_EMPTY] = "", [CELL_STALLED] = "--", [CELL_FROZEN] = "..", [CELL_FLUSHED] = "xx"};
    return cell.kind == CELL_WORKING ? cell.form->label : MARKS[cell.kind];
}
