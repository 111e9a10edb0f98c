// The figures in words: the summary of a run, and the view inside the caches.

#include "timing/model.h"

#include <inttypes.h>

static void format_time(Buffer *out, double nanoseconds) {
    static const char *const UNITS[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; nanoseconds >= 1000 && unit + 1 < COUNT_OF(UNITS); unit++) {
        nanoseconds /= 1000;
    }
    buffer_format(out, "%.4g %s", nanoseconds, UNITS[unit]);
}

static void add_share(Table *table, uint64_t cycles, uint64_t total, const char *kind,
                      const char *words) {
    if (cycles) {
        table_add_count(table, cycles);
        table_add(table, "%.1f%%", 100 * ratio(cycles, total));
        table_add(table, "%s%s%s", kind, *kind ? " stalls: " : "", words);
    }
}

static void format_cycles(Buffer *out, const TimingConfig *config, const TimingFigures *figures) {
    Table table = {0};
    table_add(&table, "cycles");
    table_add(&table, "share");
    table_add(&table, "spent on");
    table_end_heading(&table);
    add_share(&table, figures->issue_cycles, figures->cycles, "",
              figures->issue_cycles == figures->instructions
                  ? "one for each instruction"
                  : "one for each group of instructions issued together");
    add_share(&table, figures->fill, figures->cycles, "",
              is_dynamically_scheduled(config) ? "finishing, after the last issue"
                                               : "filling the pipeline");
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        const StallForm *form = &STALL_FORMS[cause];
        add_share(&table, figures->causes[cause], figures->cycles, STALL_KIND_NAMES[form->kind],
                  form->words);
    }
    table_finish(&table, out);
}

static void format_waits(Buffer *out, const TimingFigures *figures) {
    Table table = {0};
    table_add(&table, "cycles");
    table_add(&table, "that instructions waited after issue, often side by side, for");
    table_end_heading(&table);
    size_t heading = table.cells.count;
    for (WaitCause cause = 0; cause < WAIT_CAUSE_COUNT; cause++) {
        if (figures->waits[cause]) {
            table_add_count(&table, figures->waits[cause]);
            table_add(&table, "%s", WAIT_FORMS[cause].words);
        }
    }
    if (table.cells.count == heading) {
        table.cells.count = 0;
    }
    table_finish(&table, out);
}

static void format_targets(Buffer *out, const char *name, TargetFigures figures) {
    if (figures.hits + figures.misses) {
        buffer_format(out, "%s: %" PRIu64 " right, %" PRIu64 " missing or wrong\n", name,
                      figures.hits, figures.misses);
    }
}

static void format_branches(Buffer *out, const TimingFigures *figures) {
    const BranchFigures *branches = &figures->branches;
    if (branches->executed) {
        buffer_format(out,
                      "branches: %" PRIu64 " executed, %" PRIu64 " taken, %" PRIu64
                      " mispredicted (%.1f%%)\n",
                      branches->executed, branches->taken, branches->mispredicted,
                      100 * ratio(branches->mispredicted, branches->executed));
    }
    format_targets(out, "branch target buffer", figures->target_buffer);
    format_targets(out, "return stack", figures->return_stack);
}

static void format_cache(Buffer *out, const TimingConfig *config, CacheName name,
                         const CacheFigures *figures) {
    buffer_format(out,
                  "%s: %" PRIu64 " hits, %" PRIu64 " misses (%.2f%%), mean access time %.2f cycles",
                  cache_name(name), figures->accesses - figures->misses, figures->misses,
                  100 * ratio(figures->misses, figures->accesses), figures->mean_access_time);
    if (figures->write_backs) {
        buffer_format(out, ", %" PRIu64 " written back", figures->write_backs);
    }
    for (MissKind kind = 0; config->classifies_misses && kind < MISS_KIND_COUNT; kind++) {
        buffer_format(out, "%s%" PRIu64 " %s",
                      kind ? ", " : "\n  misses: ", figures->miss_kinds[kind],
                      MISS_KIND_NAMES[kind]);
    }
    if (config->caches[name].prefetches) {
        buffer_format(out, "\n  prefetched: %" PRIu64 " blocks, of which %" PRIu64 " were used",
                      figures->prefetches, figures->useful_prefetches);
    }
    buffer_append_byte(out, '\n');
}

static bool has_tlb(const TimingConfig *config) {
    return config->tlbs[TLB_INSTRUCTION].size || config->tlbs[TLB_DATA].size;
}

static void format_paging(Buffer *out, const TimingConfig *config, const TimingFigures *figures) {
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        const CacheFigures *tlb = &figures->tlbs[name];
        if (config->tlbs[name].size) {
            buffer_format(out, "%s: %" PRIu64 " hits, %" PRIu64 " misses (%.2f%%)\n",
                          tlb_name(name), tlb->accesses - tlb->misses, tlb->misses,
                          100 * ratio(tlb->misses, tlb->accesses));
        }
    }
    if (has_tlb(config)) {
        buffer_format(out,
                      "pages of %u bytes: %" PRIu64 " used, %" PRIu64 " faults, %" PRIu64
                      " written back\n",
                      config->page_size, figures->pages.touched, figures->pages.faults,
                      figures->pages.write_backs);
    }
}

void add_scheduling_parts(SchedulingParts *parts, const TimingConfig *config) {
    parts->wants_units |= config->buses != 0;
    for (UnitKind kind = 0; kind < UNIT_KIND_COUNT; kind++) {
        parts->wants_units |= config->units[kind] != 0;
        parts->wants_stations |= config->stations[kind] != 0;
    }
    parts->wants_buffer |= config->reorder_buffer_entries != DEFAULT_TIMING.reorder_buffer_entries;
    parts->has_units |= is_dynamically_scheduled(config);
    parts->has_stations |= config->model == MODEL_TOMASULO || config->model == MODEL_SPECULATIVE;
    parts->has_buffer |= config->model == MODEL_SPECULATIVE;
}

void format_missing_parts(Buffer *out, SchedulingParts parts) {
    if (parts.wants_units && !parts.has_units) {
        buffer_append_text(
            out, "note: --units and --buses need --model scoreboard, tomasulo or speculative\n");
    }
    if (parts.wants_stations && !parts.has_stations) {
        buffer_append_text(out, "note: --stations needs --model tomasulo or speculative\n");
    }
    if (parts.wants_buffer && !parts.has_buffer) {
        buffer_append_text(out, "note: --reorder-buffer needs --model speculative\n");
    }
}

// Settings that did nothing, because another was left out.
static void format_idle_settings(Buffer *out, const TimingConfig *config) {
    SchedulingParts parts = {0};
    add_scheduling_parts(&parts, config);
    format_missing_parts(out, parts);
    if (!has_tlb(config) && (config->frames || config->tlb_latency || config->page_fault_latency ||
                             config->page_size != DEFAULT_TIMING.page_size)) {
        buffer_append_text(out, "note: there are pages only behind a TLB; add --tlb or --itlb\n");
    } else if (has_tlb(config) && !config->tlb_latency && !config->page_fault_latency) {
        buffer_append_text(out, "note: a TLB miss costs nothing until --tlb-latency is given\n");
    }
}

static bool has_caches(const TimingConfig *config) {
    return config->caches[CACHE_INSTRUCTION].size || config->caches[CACHE_DATA].size;
}

void timing_format_summary(Buffer *out, const Timing *timing) {
    const TimingConfig *config = &timing->config;
    TimingFigures figures = timing_figures(timing);
    buffer_format(out, "%" PRIu64 " cycles for %" PRIu64 " instructions: CPI %.3f, ",
                  figures.cycles, figures.instructions, figures.cpi);
    format_time(out, figures.nanoseconds);
    buffer_format(out, " at %u ps a cycle (%s)\n", figures.cycle_time,
                  timing_model_name(config->model));
    format_cycles(out, config, &figures);
    format_waits(out, &figures);
    format_branches(out, &figures);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        if (config->caches[name].size) {
            format_cache(out, config, name, &figures.caches[name]);
        }
    }
    format_paging(out, config, &figures);
    if (has_caches(config)) {
        buffer_format(out, "memory traffic: %" PRIu64 " bytes read, %" PRIu64 " written\n",
                      figures.memory_bytes_read, figures.memory_bytes_written);
    } else if (config->memory_latency || config->banks) {
        buffer_append_text(out, "note: memory is only slow behind a cache; add --icache or "
                                "--dcache\n");
    }
    if (has_caches(config) && !config->memory_latency && !figures.causes[STALL_FETCH_MISS] &&
        !figures.causes[STALL_DATA_MISS]) {
        buffer_append_text(out, "note: a miss costs nothing until --memory-latency is given\n");
    }
    format_idle_settings(out, config);
}

// ---- Inside the caches ----

static void format_latest(Buffer *out, const Timing *timing, CacheName name, const Object *image) {
    const CacheAccess *latest = timing_cache(timing, name).latest;
    buffer_format(out, "  latest: %s 0x%08x ", latest->is_write ? "write" : "read",
                  latest->address);
    if (image_format_address(out, image, latest->address)) {
        buffer_append_byte(out, ' ');
    }
    buffer_format(out, "in set %u: ", latest->set);
    if (!latest->is_hit && timing->config.classifies_misses) {
        buffer_format(out, "%s ", MISS_KIND_NAMES[latest->kind]);
    }
    buffer_append_text(out, latest->is_hit ? "hit" : "miss");
    if (latest->evicted.block != NO_BLOCK) {
        buffer_format(out, ", which %s 0x%08x",
                      latest->evicted.is_dirty ? "wrote back and evicted" : "evicted",
                      latest->evicted.block * timing->config.caches[name].block);
    }
    buffer_append_byte(out, '\n');
}

static void add_line(Table *table, const CacheView *view, uint32_t block_bytes, size_t index) {
    CacheLine line = view->lines[index];
    const CacheAccess *latest = view->latest;
    table_add_count(table, index / view->ways);
    table_add_count(table, line.way);
    table_add(table, "0x%x", line.block / view->sets);
    table_add(table, "0x%08x", line.block * block_bytes);
    table_add(table, "%s%s", line.is_dirty ? "dirty" : "clean",
              latest && latest->address / block_bytes == line.block ? "  <- latest" : "");
}

// Shows the blocks from a little before the latest access on.
static void format_lines(Buffer *out, const CacheView *view, uint32_t block_bytes) {
    enum { SHOWN = 16 };
    size_t line_count = (size_t)view->sets * view->ways;
    size_t first = view->latest ? (size_t)view->latest->set * view->ways : 0;
    for (unsigned before = 0; first > 0 && before < SHOWN / 2;) {
        before += view->lines[--first].block != NO_BLOCK;
    }
    Table table = {0};
    static const char *const HEADINGS[] = {"set", "way", "tag", "address", "state"};
    for (size_t i = 0; i < COUNT_OF(HEADINGS); i++) {
        table_add(&table, "%s", HEADINGS[i]);
    }
    table_end_heading(&table);
    size_t held = 0;
    size_t shown = 0;
    for (size_t i = 0; i < line_count; i++) {
        bool is_held = view->lines[i].block != NO_BLOCK;
        held += is_held;
        if (is_held && i >= first && shown < SHOWN) {
            add_line(&table, view, block_bytes, i);
            shown++;
        }
    }
    buffer_format(out, "  %u sets x %u ways x %u bytes; %zu of %zu blocks in use", view->sets,
                  view->ways, block_bytes, held, line_count);
    buffer_format(out, shown < held ? ", %zu shown\n" : "\n", shown);
    if (shown == 0) {
        table.cells.count = 0; // No heading either.
    }
    table_finish(&table, out);
}

void timing_format_caches(Buffer *out, const Timing *timing, const Object *image) {
    TimingFigures figures = timing_figures(timing);
    format_paging(out, &timing->config, &figures);
    if (!has_caches(&timing->config)) {
        buffer_append_text(out, "There is no cache. Give one with --icache or --dcache.\n");
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        CacheView view = timing_cache(timing, name);
        if (view.sets) {
            format_cache(out, &timing->config, name, &figures.caches[name]);
            if (view.latest) {
                format_latest(out, timing, name, image);
            }
            format_lines(out, &view, timing->config.caches[name].block);
        }
    }
}
