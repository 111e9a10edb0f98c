// The model's figures, sweeps, profile and chart as JSON.

#include "cli/sim/report.h"

#include "cli/running.h"

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *describe_stalls(const uint64_t stalls[STALL_KIND_COUNT]) {
    json_t *object = json_object();
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        set_count(object, STALL_KIND_NAMES[kind], stalls[kind]);
    }
    return object;
}

static json_t *describe_hits(uint64_t hits, uint64_t misses) {
    return json_pack("{s:I, s:I}", "hits", (json_int_t)hits, "misses", (json_int_t)misses);
}

static json_t *describe_targets(uint32_t entries, TargetFigures figures) {
    return entries ? describe_hits(figures.hits, figures.misses) : json_null();
}

static json_t *describe_cache(const CacheFigures *figures, bool is_classified, bool prefetches) {
    json_t *cache = describe_hits(figures->accesses - figures->misses, figures->misses);
    set_count(cache, "accesses", figures->accesses);
    for (MissKind kind = 0; is_classified && kind < MISS_KIND_COUNT; kind++) {
        set_count(cache, MISS_KIND_NAMES[kind], figures->miss_kinds[kind]);
    }
    if (prefetches) {
        set_count(cache, "prefetches", figures->prefetches);
        set_count(cache, "useful_prefetches", figures->useful_prefetches);
    }
    set_count(cache, "write_backs", figures->write_backs);
    set_count(cache, "bytes_read", figures->bytes_read);
    set_count(cache, "bytes_written", figures->bytes_written);
    json_object_set_new(cache, "mean_access_time", json_real(figures->mean_access_time));
    return cache;
}

static void describe_paging(json_t *report, const TimingConfig *config,
                            const TimingFigures *figures) {
    json_t *pages = json_null();
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        const CacheFigures *tlb = &figures->tlbs[name];
        json_object_set_new(report, tlb_name(name),
                            config->tlbs[name].size
                                ? describe_hits(tlb->accesses - tlb->misses, tlb->misses)
                                : json_null());
    }
    if (config->tlbs[TLB_INSTRUCTION].size || config->tlbs[TLB_DATA].size) {
        pages = json_object();
        set_count(pages, "size", config->page_size);
        set_count(pages, "used", figures->pages.touched);
        set_count(pages, "faults", figures->pages.faults);
        set_count(pages, "write_backs", figures->pages.write_backs);
    }
    json_object_set_new(report, "pages", pages);
}

static json_t *describe_waits(const TimingFigures *figures) {
    json_t *waits = json_object();
    for (WaitCause cause = 0; cause < WAIT_CAUSE_COUNT; cause++) {
        set_count(waits, WAIT_FORMS[cause].key, figures->waits[cause]);
    }
    return waits;
}

json_t *describe_timing(const Timing *timing) {
    const TimingConfig *config = timing_config(timing);
    TimingFigures figures = timing_figures(timing);
    json_t *causes = json_object();
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        set_count(causes, STALL_FORMS[cause].key, figures.causes[cause]);
    }
    json_t *report = json_pack(
        "{s:s, s:I, s:f, s:f, s:o, s:o, s:{s:I, s:I, s:I}, s:o, s:o, s:{s:I, s:I}}", "model",
        timing_model_name(config->model), "cycles", (json_int_t)figures.cycles, "cpi", figures.cpi,
        "time_ns", figures.nanoseconds, "stalls", describe_stalls(figures.stalls), "stall_causes",
        causes, "branches", "executed", (json_int_t)figures.branches.executed, "taken",
        (json_int_t)figures.branches.taken, "mispredicted",
        (json_int_t)figures.branches.mispredicted, "btb",
        describe_targets(config->target_buffer_entries, figures.target_buffer), "return_stack",
        describe_targets(config->return_stack_entries, figures.return_stack), "memory",
        "bytes_read", (json_int_t)figures.memory_bytes_read, "bytes_written",
        (json_int_t)figures.memory_bytes_written);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        json_object_set_new(report, cache_name(name),
                            config->caches[name].size
                                ? describe_cache(&figures.caches[name], config->classifies_misses,
                                                 config->caches[name].prefetches)
                                : json_null());
    }
    describe_paging(report, config, &figures);
    json_object_set_new(report, "waits",
                        is_dynamically_scheduled(config) ? describe_waits(&figures) : json_null());
    return report;
}

json_t *describe_sweep(const Sweep *sweep) {
    json_t *points = json_array();
    for (size_t i = 0; i < sweep->points.count; i++) {
        const SweepPoint *point = &sweep->points.items[i];
        json_t *settings = json_array();
        for (size_t j = 0; j < sweep->settings.count; j++) {
            json_array_append_new(
                settings, json_sprintf("%s=%s", sweep->settings.items[j], point->values.items[j]));
        }
        json_t *described = json_pack("{s:o}", "settings", settings);
        json_object_update_new(described, describe_timing(point->timing));
        json_array_append_new(points, described);
    }
    return points;
}

// A profile may have 100,000 rows, and neighbours have most values in common. Each JSON value takes
// far more memory than its text, so the rows share them.
static void share_equal_values(json_t *row, const json_t *previous) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(row, key, value) {
        json_t *shared = json_object_get(previous, key);
        if (json_equal(shared, value)) {
            json_object_set(row, key, shared);
        }
    }
}

static json_t *describe_rows(const ProfileRows *rows) {
    json_t *list = json_array();
    for (size_t i = 0; i < rows->count; i++) {
        const ProfileRow *row = &rows->items[i];
        Position position = row->position;
        json_t *misses = json_object();
        for (CacheName name = 0; name < CACHE_COUNT; name++) {
            set_count(misses, cache_name(name), row->misses[name]);
        }
        json_t *described = json_pack("{s:o, s:o?, s:o?}", "procedure", json_text(row->name),
                                      "file", position.line ? json_text(position.file) : NULL,
                                      "line", position.line ? json_integer(position.line) : NULL);
        set_count(described, "calls", row->calls);
        set_count(described, "instructions", row->instructions);
        set_count(described, "cycles", row->cycles);
        set_count(described, "mispredicted", row->mispredictions);
        if (row->operand_waits) {
            set_count(described, "operand_waits", row->operand_waits);
        }
        json_object_set_new(described, "stalls", describe_stalls(row->stalls));
        json_object_set_new(described, "misses", misses);
        share_equal_values(described, json_array_get(list, i - 1));
        json_array_append_new(list, described);
    }
    return list;
}

json_t *describe_profile(const Profile *profile) {
    return json_pack("{s:o, s:o}", "procedures", describe_rows(&profile->procedures), "lines",
                     describe_rows(&profile->lines));
}

// The cycle in which the row enters each stage, and in which it completes.
static json_t *describe_stages(const Chart *chart, size_t row) {
    json_t *stages = json_object();
    for (size_t i = chart->rows.items[row].first_column; i < chart->rows.items[row].end_column;
         i++) {
        ChartCell cell = chart_cell(chart, row, i);
        ChartColumn column = chart->columns.items[i];
        if (cell.kind != CELL_WORKING) {
            continue;
        }
        if (!cell.form->hides_start && !json_object_get(stages, cell.form->name)) {
            set_count(stages, cell.form->name, column.cycle);
        }
        if (timed_has_end(&chart->rows.items[row].timed, cell.form)) {
            set_count(stages, cell.form->end_name, column.cycle + column.length - 1);
        }
    }
    return stages;
}

json_t *describe_cycle_tables(const CycleTables *tables) {
    json_t *list = json_array();
    for (size_t i = 0; i < tables->tables.count; i++) {
        const StatusTable *table = &tables->tables.items[i];
        json_t *rows = json_array();
        for (size_t cell = 0; cell < table->cells.count; cell++) {
            if (cell % table->column_count == 0) {
                json_array_append_new(rows, json_array());
            }
            json_array_append_new(json_array_get(rows, cell / table->column_count),
                                  json_text(table->cells.items[cell]));
        }
        json_array_append_new(list, json_pack("{s:s?, s:o}", "title", table->title, "rows", rows));
    }
    return json_pack("{s:I, s:o}", "cycle", (json_int_t)tables->cycle, "tables", list);
}

json_t *describe_chart(const Chart *chart) {
    json_t *rows = json_array();
    for (size_t i = 0; i < chart->rows.count; i++) {
        const ChartRow *row = &chart->rows.items[i];
        json_t *notes = json_array();
        for (size_t j = 0; j < row->notes.count; j++) {
            json_array_append_new(notes, json_text(row->notes.items[j]));
        }
        json_t *number = row->timed.number ? json_integer((json_int_t)row->timed.number) : NULL;
        json_array_append_new(rows, json_pack("{s:o?, s:I, s:o, s:o, s:o}", "number", number,
                                              "address", (json_int_t)row->timed.address, "text",
                                              json_text(row->text), "stages",
                                              describe_stages(chart, i), "notes", notes));
    }
    return rows;
}
