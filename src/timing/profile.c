// The profile: costs are counted by address as the program runs, and gathered into procedures and
// source lines at the end.

#include "timing/model.h"

#include <stdlib.h>

// ---- Counting ----

static ProfileRow *site_at(Sites *sites, uint32_t address) {
    uint32_t number = key_index_number(&sites->index, address);
    if (number == sites->rows.count) {
        array_push(&sites->rows, (ProfileRow){.address = address});
    }
    return &sites->rows.items[number];
}

void profile_add(Sites *sites, const Charge *charge, uint64_t times) {
    if (charge->stalls[STALLS_CONTROL]) {
        site_at(sites, charge->redirected_by)->stalls[STALLS_CONTROL] +=
            times * charge->stalls[STALLS_CONTROL];
    }
    ProfileRow *site = site_at(sites, charge->address);
    site->instructions += times * charge->instructions;
    site->cycles += times * charge->cycles; // Its stalls are added at the end.
    site->operand_waits += times * charge->operand_waits;
    site->mispredictions += times * charge->mispredictions;
    for (StallKind kind = STALLS_DATA; kind <= STALLS_MEMORY; kind++) {
        site->stalls[kind] += kind == STALLS_CONTROL ? 0 : times * charge->stalls[kind];
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        site->misses[name] += times * charge->misses[name];
    }
}

Charge charge_since(const Timing *timing, const Totals *before, uint32_t address) {
    Charge charge = {.address = address,
                     .instructions = timing->instructions - before->instructions,
                     .mispredictions =
                         timing->branches.mispredicted - before->branches.mispredicted,
                     .operand_waits = timing->waits[WAIT_OPERAND] - before->operand_waits};
    charge.cycles = charge.instructions - (timing->shared_cycles - before->shared_cycles);
    uint64_t left = stall_clock(timing) - before->stall_clock;
    for (StallCause cause = 0; left; cause++) {
        uint64_t cycles = timing->stalls[cause] - before->stalls[cause];
        if (cycles) {
            charge.stalls[STALL_FORMS[cause].kind] += cycles;
            left -= cycles;
        }
    }
    if (charge.stalls[STALLS_CONTROL]) {
        charge.redirected_by = cause_of_redirect(timing, before, address);
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        charge.misses[name] = timing->hierarchy.caches[name].figures.misses - before->misses[name];
    }
    return charge;
}

void profile_charge(Timing *timing, const Totals *before, uint32_t address) {
    Charge charge = charge_since(timing, before, address);
    profile_add(&timing->sites, &charge, 1);
}

void profile_count_call(Sites *sites, const Machine *machine, const Decoded *decoded,
                        Outcome outcome, uint32_t target) {
    uint32_t return_address = decoded->instruction.address + (machine->delay_slots ? 8 : 4);
    if ((outcome == OUTCOME_TAKEN || outcome == OUTCOME_INDIRECT) &&
        makes_call(decoded, target, return_address)) {
        site_at(sites, target)->calls++;
    }
}

// ---- Gathering ----

static void add_costs(ProfileRow *total, const ProfileRow *part) {
    total->calls += part->calls;
    total->instructions += part->instructions;
    total->cycles += part->cycles;
    total->operand_waits += part->operand_waits;
    total->mispredictions += part->mispredictions;
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        total->stalls[kind] += part->stalls[kind];
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        total->misses[name] += part->misses[name];
    }
}

static int compare_addresses(const void *a, const void *b) {
    return compare_numbers(((const ProfileRow *)a)->address, ((const ProfileRow *)b)->address);
}

static int compare_cycles(const void *a, const void *b) {
    int order = compare_numbers(((const ProfileRow *)b)->cycles, ((const ProfileRow *)a)->cycles);
    return order ? order : compare_addresses(a, b);
}

// Code with no source counts as one line for each procedure.
static int compare_lines(const ProfileRow *a, const ProfileRow *b) {
    int order = compare_numbers(a->position.line, b->position.line);
    if (order) {
        return order;
    }
    return a->position.line ? strcmp(a->position.file, b->position.file) : strcmp(a->name, b->name);
}

static int compare_lines_then_addresses(const void *a, const void *b) {
    int order = compare_lines(a, b);
    return order ? order : compare_addresses(a, b);
}

static void sort_rows(ProfileRows *rows, int (*compare)(const void *, const void *)) {
    if (rows->count) {
        qsort(rows->items, rows->count, sizeof(ProfileRow), compare);
    }
}

// Hand-written code does not mark its procedures, so one starts wherever a call led, and reaches to
// the next. A compiler's functions are marked, even those that only a tail call reaches.
static bool starts_procedure(const Object *image, const ProfileRow *site, uint32_t before) {
    const Symbol *symbol = image_symbol_at(image, site->address);
    return site->calls ||
           image_section_at(image, site->address) != image_section_at(image, before) ||
           (symbol && symbol->type == SYMBOL_FUNCTION && symbol->value > before);
}

static const char *name_procedure(Arena *arena, const Object *image, uint32_t address) {
    const Symbol *symbol = image_symbol_at(image, address);
    return symbol ? symbol->name : arena_format(arena, "0x%08x", address);
}

Profile profile_make(const Timing *timing, const Object *image) {
    Profile profile = {0};
    ProfileRows sites = {0};
    for (size_t i = 0; i < timing->sites.rows.count; i++) {
        array_push(&sites, timing->sites.rows.items[i]);
    }
    uint32_t first_run = sites.count ? sites.items[0].address : 0;
    sort_rows(&sites, compare_addresses);
    for (size_t i = 0; i < sites.count; i++) {
        ProfileRow *site = &sites.items[i];
        site->position = image_position(image, site->address);
        for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
            site->cycles += site->stalls[kind];
        }
        if (i == 0 || site->address == first_run ||
            starts_procedure(image, site, site[-1].address)) {
            site->name = name_procedure(&profile.arena, image, site->address);
            array_push(&profile.procedures, *site);
        } else {
            site->name = site[-1].name;
            add_costs(array_last(&profile.procedures), site);
        }
    }
    sort_rows(&sites, compare_lines_then_addresses);
    for (size_t i = 0; i < sites.count; i++) {
        if (i == 0 || compare_lines(&sites.items[i - 1], &sites.items[i]) != 0) {
            array_push(&profile.lines, sites.items[i]);
        } else {
            add_costs(array_last(&profile.lines), &sites.items[i]);
        }
    }
    array_free(&sites);
    sort_rows(&profile.procedures, compare_cycles);
    sort_rows(&profile.lines, compare_cycles);
    return profile;
}

void profile_free(Profile *profile) {
    array_free(&profile->procedures);
    array_free(&profile->lines);
    arena_free(&profile->arena);
}

// ---- Showing ----

// A kind of stall that never happened, or a cache that is absent, gets no column.
static void add_cost_headings(Table *table, const TimingFigures *totals) {
    table_add(table, "instructions");
    table_add(table, "cycles");
    table_add(table, "share");
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        if (totals->stalls[kind]) {
            table_add(table, "%s", STALL_KIND_NAMES[kind]);
        }
    }
    if (totals->waits[WAIT_OPERAND]) {
        table_add(table, "RAW");
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        if (totals->caches[name].accesses) {
            table_add(table, "%s", cache_name(name));
        }
    }
}

static void add_cost_cells(Table *table, const TimingFigures *totals, const ProfileRow *row) {
    table_add_count(table, row->instructions);
    table_add_count(table, row->cycles);
    table_add(table, "%.1f%%", 100 * ratio(row->cycles, totals->cycles));
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        if (totals->stalls[kind]) {
            table_add_count(table, row->stalls[kind]);
        }
    }
    if (totals->waits[WAIT_OPERAND]) {
        table_add_count(table, row->operand_waits);
    }
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        if (totals->caches[name].accesses) {
            table_add_count(table, row->misses[name]);
        }
    }
}

// The line without its comment, and with single spaces.
static void add_source(Table *table, Slice line) {
    enum { LONGEST = 60 };
    Buffer text = {0};
    for (size_t i = 0; i < line.length && line.start[i] != '#' && text.length < LONGEST; i++) {
        if (line.start[i] != ' ' && line.start[i] != '\t') {
            buffer_append_byte(&text, line.start[i]);
        } else if (text.length && text.bytes[text.length - 1] != ' ') {
            buffer_append_byte(&text, ' ');
        }
    }
    table_add(table, "%s", buffer_text(&text));
    buffer_free(&text);
}

static void format_procedures(Buffer *out, const ProfileRows *rows, const TimingFigures *totals) {
    Table table = {0};
    table_add(&table, "procedure");
    table_add(&table, "calls");
    add_cost_headings(&table, totals);
    table_end_heading(&table);
    for (size_t i = 0; i < rows->count; i++) {
        table_add(&table, "%s", rows->items[i].name);
        table_add_count(&table, rows->items[i].calls);
        add_cost_cells(&table, totals, &rows->items[i]);
    }
    table_finish(&table, out);
}

void profile_format(Buffer *out, const Profile *profile, const Timing *timing, Sources *sources,
                    size_t line_limit) {
    TimingFigures totals = timing_figures(timing);
    buffer_append_text(out, "Stall cycles by kind and misses by cache, for each procedure:\n");
    format_procedures(out, &profile->procedures, &totals);

    size_t shown = earlier(profile->lines.count, line_limit);
    if (shown < profile->lines.count) {
        buffer_format(out, "\nFor the %zu costliest of %zu lines (--profile=FILE saves all):\n",
                      shown, profile->lines.count);
    } else {
        buffer_append_text(out, "\nFor each line:\n");
    }
    Table table = {0};
    table_add(&table, "line");
    add_cost_headings(&table, &totals);
    table_add(&table, "source");
    table_end_heading(&table);
    for (const ProfileRow *row = profile->lines.items; shown--; row++) {
        Position position = row->position;
        if (position.line) {
            table_add(&table, "%s:%u", position.file, position.line);
        } else {
            table_add(&table, "(in %s)", row->name);
        }
        add_cost_cells(&table, &totals, row);
        add_source(&table, position.line ? sources_line(sources, position.file, position.line)
                                         : slice_of(""));
    }
    table_finish(&table, out);
    if (totals.waits[WAIT_OPERAND]) {
        buffer_append_text(
            out,
            "RAW counts the cycles spent waiting for operands after issue, while others go on.\n");
    }
}
