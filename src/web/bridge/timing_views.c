// The pipeline's chart and the caches' sets, at the current step of a program that is timed.

#include "web/bridge/workbench.h"

enum { CHARTED_INSTRUCTIONS = 8, MOST_SETS = 128, MOST_LINES = 1024 };

static void describe_cell(Buffer *json, ChartCell cell) {
    static const char *const KINDS[] = {[CELL_EMPTY] = "empty",
                                        [CELL_WORKING] = "working",
                                        [CELL_STALLED] = "stalled",
                                        [CELL_FROZEN] = "frozen",
                                        [CELL_FLUSHED] = "flushed"};
    json_open(json, NULL, '{');
    json_text(json, "text", chart_cell_text(cell));
    json_text(json, "kind", KINDS[cell.kind]);
    json_number(json, "stage", cell.stage);
    json_flag(json, "isForwardedTo", cell.is_forwarded_to);
    json_close(json, '}');
}

static void describe_row(Buffer *json, const Chart *chart, size_t index) {
    const ChartRow *row = &chart->rows.items[index];
    json_open(json, NULL, '{');
    json_text(json, "text", row->text);
    json_number(json, "number", row->timed.number);
    json_open(json, "notes", '[');
    for (size_t i = 0; i < row->notes.count; i++) {
        json_text(json, NULL, row->notes.items[i]);
    }
    json_close(json, ']');
    json_open(json, "cells", '[');
    for (size_t column = 0; column < chart->columns.count; column++) {
        describe_cell(json, chart_cell(chart, index, column));
    }
    json_close(json, ']');
    json_open(json, "forwards", '[');
    for (size_t i = 0; i < row->timed.forward_count; i++) {
        const Forward *forward = &row->timed.forwards[i];
        json_open(json, NULL, '{');
        json_text(json, "register", register_name(forward->value));
        json_number(json, "from", forward->from);
        json_number(json, "to", forward->to);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void describe_chart(Buffer *json, const Chart *chart) {
    json_open(json, "stages", '[');
    for (unsigned i = 0; i < chart->stages.count; i++) {
        const StageForm *stage = &chart->stages.items[i];
        json_open(json, NULL, '{');
        json_text(json, "name", stage->name);
        json_text(json, "latch", stage->latch ? stage->latch : "");
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "columns", '[');
    for (size_t i = 0; i < chart->columns.count; i++) {
        json_open(json, NULL, '{');
        json_number(json, "cycle", chart->columns.items[i].cycle);
        json_number(json, "length", chart->columns.items[i].length);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "rows", '[');
    for (size_t i = 0; i < chart->rows.count; i++) {
        describe_row(json, chart, i);
    }
    json_close(json, ']');
}

EXPORT("pipeline") const char *page_pipeline(Workbench *workbench) {
    TimingFigures figures = timing_figures(workbench->session.timing);
    Buffer *json = begin_answer(workbench, '{');
    json_number(json, "cycles", figures.cycles);
    json_number(json, "instructions", figures.instructions);
    json_number(json, "branches", figures.branches.executed);
    json_number(json, "mispredicted", figures.branches.mispredicted);
    json_open(json, "stalls", '{');
    for (size_t kind = 0; kind < STALL_KIND_COUNT; kind++) {
        json_number(json, STALL_KIND_NAMES[kind], figures.stalls[kind]);
    }
    json_close(json, '}');

    uint64_t last = figures.instructions;
    uint64_t first = last > CHARTED_INSTRUCTIONS ? last - CHARTED_INSTRUCTIONS + 1 : 1;
    Chart chart = chart_make(workbench->session.timing, workbench->session.machine,
                             workbench->project->image, first, last);
    describe_chart(json, &chart);
    chart_free(&chart);
    return end_answer(workbench);
}

// ---- Caches ----

// The sets, or ways, that are shown: the group of `most` that holds the wanted one.
static uint32_t first_shown(uint32_t wanted, uint32_t most) {
    return wanted - wanted % most;
}

static void describe_set(Buffer *json, CacheView view, uint32_t set, uint32_t first_way) {
    json_open(json, NULL, '{');
    json_number(json, "number", set);
    json_open(json, "lines", '[');
    for (uint32_t i = 0; i < view.ways; i++) {
        const CacheLine *line = &view.lines[set * view.ways + i];
        if (line->block != NO_BLOCK && line->way - first_way < MOST_LINES) {
            json_open(json, NULL, '{');
            json_number(json, "way", line->way);
            json_number(json, "block", line->block);
            json_flag(json, "isDirty", line->is_dirty);
            json_close(json, '}');
        }
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void describe_latest(Buffer *json, CacheAccess latest) {
    json_open(json, "latest", '{');
    json_number(json, "address", latest.address);
    json_number(json, "set", latest.set);
    json_flag(json, "isHit", latest.is_hit);
    json_flag(json, "isWrite", latest.is_write);
    json_close(json, '}');
}

static void describe_contents(Buffer *json, CacheView view, int32_t wanted_set) {
    CacheAccess latest = view.latest ? *view.latest : (CacheAccess){0};
    uint32_t first_way = first_shown(latest.way < view.ways ? latest.way : 0, MOST_LINES);
    json_open(json, "ways", '[');
    for (uint32_t way = first_way; way < view.ways && way < first_way + MOST_LINES; way++) {
        json_number(json, NULL, way);
    }
    json_close(json, ']');
    uint32_t most_sets = least(MOST_SETS, MOST_LINES / least(view.ways, MOST_LINES));
    uint32_t first_set =
        first_shown(wanted_set < 0 ? latest.set : least(wanted_set, view.sets - 1), most_sets);
    json_open(json, "sets", '[');
    for (uint32_t set = first_set; set < view.sets && set < first_set + most_sets; set++) {
        describe_set(json, view, set, first_way);
    }
    json_close(json, ']');
}

// Gives the sets around `wanted_set` or, if that is negative, around the latest access.
EXPORT("cache") const char *page_cache(Workbench *workbench, CacheName name, int32_t wanted_set) {
    CacheView view = timing_cache(workbench->session.timing, name);
    if (!view.sets || !view.ways) {
        return "null";
    }
    CacheFigures figures = timing_figures(workbench->session.timing).caches[name];
    Buffer *json = begin_answer(workbench, '{');
    json_number(json, "setCount", view.sets);
    json_number(json, "blockSize", timing_config(workbench->session.timing)->caches[name].block);
    json_number(json, "accesses", figures.accesses);
    json_number(json, "misses", figures.misses);
    if (view.latest) {
        describe_latest(json, *view.latest);
    }
    describe_contents(json, view, wanted_set);
    return end_answer(workbench);
}
