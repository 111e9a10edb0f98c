// Sweeps: many models watch one run, each with its own combination of settings.

#include "timing/model.h"

// Takes NAME=VALUE,VALUE..., and adds the name to the sweep.
static bool split_list(Sweep *sweep, const char *list, Names *values, Buffer *problem) {
    const char *equals = strchr(list, '=');
    if (!equals) {
        buffer_format(problem,
                      "--sweep takes a setting and its values, as in forwarding=on,off, "
                      "not '%s'",
                      list);
        return false;
    }
    const char *name = list + strspn(list, "-");
    array_push(&sweep->settings, arena_copy(&sweep->arena, name, equals - name));
    for (const char *before = equals; *before;) {
        const char *value = before + 1 + strspn(before + 1, " ");
        before = value + strcspn(value, ",");
        array_push(values, arena_copy(&sweep->arena, value, before - value));
    }
    return true;
}

static void free_points(Sweep *sweep) {
    for (size_t i = 0; i < sweep->points.count; i++) {
        array_free(&sweep->points.items[i].values);
        timing_free(sweep->points.items[i].timing);
    }
    array_free(&sweep->points);
}

// Replaces each point with one for each value of the latest setting.
static bool multiply_points(Sweep *sweep, const Names *values, Buffer *problem) {
    const char *name = *array_last(&sweep->settings);
    size_t count = sweep->points.count * values->count;
    if (count > MAX_SWEEP_POINTS) {
        buffer_format(problem, "the sweep has at least %zu combinations, and the limit is %d",
                      count, MAX_SWEEP_POINTS);
        return false;
    }
    Sweep old = {.points = sweep->points};
    memset(&sweep->points, 0, sizeof sweep->points);
    bool is_valid = true;
    for (size_t i = 0; i < count && is_valid; i++) {
        const SweepPoint *from = &old.points.items[i / values->count];
        const char *value = values->items[i % values->count];
        SweepPoint point = {.config = from->config};
        for (size_t j = 0; j < from->values.count; j++) {
            array_push(&point.values, from->values.items[j]);
        }
        array_push(&point.values, value);
        size_t start = problem->length;
        buffer_format(problem, "--sweep %s=%s: ", name, value);
        is_valid = timing_set(&point.config, name, value, problem);
        if (is_valid) {
            problem->length = start;
        }
        array_push(&sweep->points, point);
    }
    free_points(&old);
    return is_valid;
}

static bool check_point(const Sweep *sweep, const SweepPoint *point, Buffer *problem) {
    if (timing_check(&point->config, problem)) {
        return true;
    }
    for (size_t i = 0; i < sweep->settings.count; i++) {
        buffer_format(problem, "%s %s=%s", i ? "" : "; the sweep has", sweep->settings.items[i],
                      point->values.items[i]);
    }
    return false;
}

bool sweep_make(Sweep *sweep, const TimingConfig *base, const Names *lists, Buffer *problem) {
    *sweep = (Sweep){0};
    array_push(&sweep->points, (SweepPoint){.config = *base});
    bool is_valid = true;
    for (size_t i = 0; i < lists->count && is_valid; i++) {
        Names values = {0};
        is_valid = split_list(sweep, lists->items[i], &values, problem) &&
                   multiply_points(sweep, &values, problem);
        if (i == 0) {
            sweep->first_count = values.count;
        }
        array_free(&values);
    }
    for (size_t i = 0; i < sweep->points.count && is_valid; i++) {
        is_valid = check_point(sweep, &sweep->points.items[i], problem);
    }
    for (size_t i = 0; i < sweep->points.count && is_valid; i++) {
        sweep->points.items[i].timing = timing_new(&sweep->points.items[i].config);
        sweep->points.items[i].timing->memo_limit =
            earlier(MEMO_LIMIT, SWEEP_MEMO_LIMIT / sweep->points.count);
    }
    return is_valid;
}

void sweep_free(Sweep *sweep) {
    free_points(sweep);
    array_free(&sweep->settings);
    arena_free(&sweep->arena);
}

// ---- The table ----

static bool has_cache(const Sweep *sweep, CacheName name) {
    bool is_found = false;
    for (size_t i = 0; i < sweep->points.count; i++) {
        is_found |= sweep->points.items[i].config.caches[name].size != 0;
    }
    return is_found;
}

static bool has_tlb(const Sweep *sweep, TlbName name) {
    bool is_found = false;
    for (size_t i = 0; i < sweep->points.count; i++) {
        is_found |= sweep->points.items[i].config.tlbs[name].size != 0;
    }
    return is_found;
}

static void add_headings(Table *table, const Sweep *sweep, bool as_csv) {
    for (size_t i = 0; i < sweep->settings.count; i++) {
        table_add(table, "%s", sweep->settings.items[i]);
    }
    if (as_csv) {
        table_add(table, "instructions");
    }
    table_add(table, "cycles");
    table_add(table, "cpi");
    table_add(table, "time_ns");
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        table_add(table, "%s%s", STALL_KIND_NAMES[kind], as_csv ? "_stalls" : "");
    }
    table_add(table, "mispredicted");
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        if (has_cache(sweep, name)) {
            table_add(table, "%s_misses", cache_name(name));
            table_add(table, "%s_time", cache_name(name));
        }
    }
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        if (has_tlb(sweep, name)) {
            table_add(table, "%s_misses", tlb_name(name));
        }
    }
    if (has_tlb(sweep, TLB_INSTRUCTION) || has_tlb(sweep, TLB_DATA)) {
        table_add(table, "page_faults");
    }
    table_end_heading(table);
}

static void add_point(Table *table, const Sweep *sweep, const SweepPoint *point, bool as_csv) {
    TimingFigures figures = timing_figures(point->timing);
    for (size_t i = 0; i < point->values.count; i++) {
        table_add(table, "%s", point->values.items[i]);
    }
    if (as_csv) {
        table_add_count(table, figures.instructions);
    }
    table_add_count(table, figures.cycles);
    table_add(table, "%.3f", figures.cpi);
    table_add(table, "%.1f", figures.nanoseconds);
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        table_add_count(table, figures.stalls[kind]);
    }
    table_add_count(table, figures.branches.mispredicted);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        if (point->config.caches[name].size) {
            table_add_count(table, figures.caches[name].misses);
            table_add(table, "%.3f", figures.caches[name].mean_access_time);
        } else if (has_cache(sweep, name)) {
            table_add(table, "%s", as_csv ? "" : "-");
            table_add(table, "%s", as_csv ? "" : "-");
        }
    }
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        if (point->config.tlbs[name].size) {
            table_add_count(table, figures.tlbs[name].misses);
        } else if (has_tlb(sweep, name)) {
            table_add(table, "%s", as_csv ? "" : "-");
        }
    }
    if (has_tlb(sweep, TLB_INSTRUCTION) || has_tlb(sweep, TLB_DATA)) {
        table_add_count(table, figures.pages.faults);
    }
}

void sweep_format(Buffer *out, const Sweep *sweep, bool as_csv) {
    Table table = {0};
    SchedulingParts parts = {0};
    add_headings(&table, sweep, as_csv);
    for (size_t i = 0; i < sweep->points.count; i++) {
        add_scheduling_parts(&parts, &sweep->points.items[i].config);
        add_point(&table, sweep, &sweep->points.items[i], as_csv);
    }
    if (as_csv) {
        table_finish_csv(&table, out);
    } else {
        table_finish(&table, out);
        format_missing_parts(out, parts);
    }
}
