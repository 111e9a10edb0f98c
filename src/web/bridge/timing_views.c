// The chart, the book's tables, the datapath and the caches' sets, at the current step of a program
// that is timed.

#include "hilo/timing/datapath.h"
#include "web/bridge/workbench.h"

enum { CHARTED_IN_ORDER = 8, CHARTED_OUT_OF_ORDER = 16, MOST_SETS = 128, MOST_LINES = 1024 };

static void describe_texts(Buffer *json, const char *key, const char *const *texts, size_t count) {
    json_open(json, key, '[');
    for (size_t i = 0; i < count; i++) {
        json_text(json, NULL, texts[i]);
    }
    json_close(json, ']');
}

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
    describe_texts(json, "notes", row->notes.items, row->notes.count);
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

static void describe_tables(Buffer *json, const CycleTables *tables) {
    json_open(json, "tables", '{');
    json_number(json, "cycle", tables->cycle);
    json_number(json, "earliest", tables->earliest);
    json_number(json, "final", tables->final);
    json_open(json, "tables", '[');
    for (size_t i = 0; i < tables->tables.count; i++) {
        const StatusTable *table = &tables->tables.items[i];
        json_open(json, NULL, '{');
        json_text(json, "title", table->title);
        json_open(json, "rows", '[');
        for (size_t cell = 0; cell < table->cells.count; cell += table->column_count) {
            describe_texts(json, NULL, table->cells.items + cell, table->column_count);
        }
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
    describe_texts(json, "notes", tables->notes.items, tables->notes.count);
    json_close(json, '}');
}

// The cycle is that of the tables, or LATEST_ISSUE.
EXPORT("pipeline") const char *page_pipeline(Workbench *workbench, double cycle) {
    bool has_tables = is_dynamically_scheduled(timing_config(workbench->session.timing));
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
    uint64_t first = last - least(last, has_tables ? CHARTED_OUT_OF_ORDER : CHARTED_IN_ORDER) + 1;
    Chart chart = chart_make(workbench->session.timing, workbench->session.machine,
                             workbench->project->image, first, last);
    describe_chart(json, &chart);
    chart_free(&chart);
    if (has_tables && last) {
        CycleTables tables = cycle_tables_make(workbench->session.timing, workbench->project->image,
                                               (uint64_t)cycle);
        describe_tables(json, &tables);
        cycle_tables_free(&tables);
    }
    return end_answer(workbench);
}

// ---- The datapath ----

static void describe_picture(Buffer *json, const char *key, const Datapath *datapath,
                             bool has_caption) {
    Buffer picture = {0};
    datapath_format_svg(&picture, datapath, has_caption);
    json_take(json, key, &picture);
}

// The cycle may be LATEST_FETCH.
EXPORT("datapath") const char *page_datapath(Workbench *workbench, double cycle) {
    Session *session = &workbench->session;
    if (!has_datapath(timing_config(session->timing))) {
        return "null";
    }
    Datapath datapath = datapath_make(session->timing, session->machine, workbench->project->image,
                                      (uint64_t)cycle, process_has_ended(&session->process));
    Buffer *json = begin_answer(workbench, '{');
    json_number(json, "cycle", datapath.cycle);
    json_number(json, "length", datapath.length);
    json_number(json, "firstNew", datapath.first_new);
    json_number(json, "lastNew", datapath.last_new);
    Buffer title = {0};
    datapath_format_cycle(&title, &datapath);
    json_take(json, "title", &title);
    describe_texts(json, "notes", datapath.notes.items, datapath.notes.count);
    describe_picture(json, "svg", &datapath, false);
    describe_picture(json, "svgWithCaption", &datapath, true);
    datapath_free(&datapath);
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

// Gives the sets around `wanted_set` or, if that is negative, around the latest access. The
// index is a CacheName, or CACHE_COUNT plus a TlbName.
EXPORT("cache") const char *page_cache(Workbench *workbench, unsigned index, int32_t wanted_set) {
    const Timing *timing = workbench->session.timing;
    bool is_tlb = index >= CACHE_COUNT;
    CacheView view = is_tlb ? timing_tlb(timing, index - CACHE_COUNT) : timing_cache(timing, index);
    if (!view.sets || !view.ways) {
        return "null";
    }
    const TimingConfig *config = timing_config(timing);
    TimingFigures all = timing_figures(timing);
    CacheFigures figures = is_tlb ? all.tlbs[index - CACHE_COUNT] : all.caches[index];
    Buffer *json = begin_answer(workbench, '{');
    json_number(json, "setCount", view.sets);
    json_number(json, "blockSize", is_tlb ? config->page_size : config->caches[index].block);
    json_number(json, "accesses", figures.accesses);
    json_number(json, "misses", figures.misses);
    if (is_tlb) {
        json_open(json, "pages", '{');
        json_number(json, "touched", all.pages.touched);
        json_number(json, "faults", all.pages.faults);
        json_close(json, '}');
    }
    if (view.latest) {
        describe_latest(json, *view.latest);
    }
    describe_contents(json, view, wanted_set);
    return end_answer(workbench);
}
