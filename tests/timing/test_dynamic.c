// Runs random programs under random configurations, on the dynamically scheduled processors and on
// out_of_order.h. It compares every figure, the cycle of every stage of every instruction, and the
// tables of one cycle.

#include "out_of_order.h"
#include "random_runs.h"

#include <stdlib.h>

static TimingConfig random_dynamic_config(uint64_t *seed, ProcessorModel model) {
    TimingConfig config = random_config(seed);
    config.model = model;
    config.issue_width = 1 + random_below(seed, 4);
    config.buses = random_below(seed, 4);
    config.reorder_buffer_entries = 1 + random_below(seed, 40);
    for (UnitKind kind = 0; kind < UNIT_KIND_COUNT; kind++) {
        bool is_buffer = kind == UNIT_LOAD || kind == UNIT_STORE;
        bool is_only_unit = kind == UNIT_ADDRESS || kind == UNIT_BRANCH || kind == UNIT_DIVIDE;
        config.units[kind] = is_buffer ? 0 : random_below(seed, 4);
        config.stations[kind] =
            is_only_unit || random_below(seed, 2) ? 0 : 1 + random_below(seed, 6);
    }
    if (random_below(seed, 8) == 0) { // Far enough ahead to go round the calendar.
        config.latencies[CLASS_FLOAT_DIVIDE] = 200;
    }
    return config;
}

// ---- The chart ----

static void compare_row(const Chart *chart, size_t index, const Executed *executed) {
    const ChartRow *row = &chart->rows.items[index];
    uint64_t entered[STAGE_COUNT] = {0};
    uint64_t completed = 0;
    for (size_t column = row->first_column; column < row->end_column; column++) {
        ChartCell cell = chart_cell(chart, index, column);
        ChartColumn when = chart->columns.items[column];
        if (cell.kind == CELL_WORKING && !entered[cell.stage] && !cell.form->hides_start) {
            entered[cell.stage] = when.cycle;
        }
        if (cell.kind == CELL_WORKING && cell.form->end_name) {
            completed = when.cycle + when.length - 1;
        }
    }
    assert_memory_equal(entered, executed->entered, sizeof entered);
    assert_int_equal(completed, executed->completed);
    assert_int_equal(row->timed.is_mispredicted, executed->is_mispredicted);
}

// ---- The tables ----

static const char *name_of(Arena *arena, const Window *window, UnitKind kind, ptrdiff_t index) {
    static const char *const NAMES[] = {"Load", "Store", "", "Int", "", "Add", "Mult", "Divide"};
    if (is_model(window, MODEL_SCOREBOARD) && stations_of_kind(window, kind) == 1) {
        return kind == UNIT_INTEGER ? "Integer" : NAMES[kind];
    }
    return arena_format(arena, "%s%td", NAMES[kind], index + 1);
}

static const char *tag_name(Arena *arena, const Window *window, const Entry *entry) {
    if (is_model(window, MODEL_SPECULATIVE)) {
        return arena_format(arena, "ROB%td",
                            (entry - window->entries) % window->run->config.reorder_buffer_entries +
                                1);
    }
    UnitKind kind = kind_for(window, entry, true);
    return name_of(arena, window, kind, entry->station - window->stations[kind]);
}

// The cell under that heading, in the row that starts with `name`. NULL if there is none.
static const char *cell_at(const StatusTable *table, const char *name, const char *heading) {
    for (size_t row = table->column_count; row < table->cells.count; row += table->column_count) {
        for (size_t column = 0;
             (!name || strcmp(table->cells.items[row], name) == 0) && column < table->column_count;
             column++) {
            if (strcmp(table->cells.items[column], heading) == 0) {
                return table->cells.items[row + column];
            }
        }
    }
    return NULL;
}

static void compare_station(CycleTables *tables, const Window *window, UnitKind kind,
                            unsigned index) {
    const StatusTable *table = &tables->tables.items[1];
    const Entry *entry = window->stations[kind][index];
    const char *name = name_of(&tables->arena, window, kind, index);
    const char *busy = cell_at(table, name, "busy");
    assert_string_equal(busy ? busy : "no", entry ? "yes" : "no");
    if (entry) {
        Operation operation = entry->executed->decoded.instruction.operation;
        assert_string_equal(cell_at(table, name, "op"), INSTRUCTION_FORMS[operation].mnemonic);
        const char *shown = arena_format(&tables->arena, "%s%s", cell_at(table, name, "Qj"),
                                         cell_at(table, name, "Qk"));
        assert_int_equal(*shown != '\0', lacks_operand(entry, false));
        if (entry->tags[0] && !entry->tags[1]) {
            assert_contains(shown, tag_name(&tables->arena, window, entry->tags[0]));
        }
    }
}

// Under speculation, a register names its latest writer until that commits.
static void compare_register(CycleTables *tables, const Window *window, Register number) {
    const Entry *writer = window->status[number];
    for (const Entry *entry = window->head;
         is_model(window, MODEL_SPECULATIVE) && entry < window->next; entry++) {
        if (strchr((const char *)results_of(entry), number)) {
            writer = entry;
        }
    }
    const char *shown = NULL;
    for (size_t i = 2; !shown && i < tables->tables.count; i++) {
        shown = cell_at(&tables->tables.items[i], NULL, register_name(number));
    }
    assert_string_equal(shown ? shown : "", writer ? tag_name(&tables->arena, window, writer) : "");
}

static void compare_tables(const Timing *timing, const Object *image, const Window *window,
                           uint64_t cycle) {
    CycleTables tables = cycle_tables_make(timing, image, cycle);
    assert_int_equal(tables.cycle, cycle);
    for (UnitKind kind = 0; kind < UNIT_KIND_COUNT; kind++) {
        for (unsigned i = 0; i < stations_of_kind(window, kind); i++) {
            compare_station(&tables, window, kind, i);
        }
    }
    for (Register number = REGISTER_T0; number < REGISTER_T0 + 4; number++) {
        compare_register(&tables, window, number);
    }
    compare_register(&tables, window, REGISTER_F0 + 2);
    cycle_tables_free(&tables);
}

// ---- Whole runs ----

typedef struct {
    uint64_t causes[STALL_CAUSE_COUNT], waits[WAIT_CAUSE_COUNT];
} Coverage;

// Both kinds of history keep as little as they may, and so are tested too.
static void compare_one_run(Machine *machine, const Object *image, uint64_t *seed,
                            ProcessorModel model, Coverage *coverage) {
    Process process;
    load(&process, machine, image);
    TimingConfig config = random_dynamic_config(seed, model);
    Timing *quick = timing_new(&config);
    Timing *detailed = timing_new(&config);
    bool is_charted = random_below(seed, 2);
    uint64_t first = 1 + random_below(seed, is_charted ? 100 : 400);
    uint32_t count = 1 + random_below(seed, 40);
    if (is_charted) {
        timing_keep_history(detailed, count, first + count - 1);
    } else {
        timing_keep_cycles(detailed, first, first + count);
    }
    PlainRun *run = run_traced(&process, quick, detailed);
    Window window = window_open(run);
    while (window.head < window.end) {
        uint64_t before = run->cycle;
        window_tick(&window);
        for (uint64_t cycle = first; !is_charted && cycle <= first + count; cycle += count) {
            if (before < cycle && cycle <= run->cycle) {
                compare_tables(detailed, image, &window, cycle);
            }
        }
    }
    compare_figures(quick, run);
    compare_figures(detailed, run);
    TimingFigures figures = timing_figures(quick);
    assert_int_equal(figures.cycles, run->cycle);
    assert_int_equal(machine_clock(machine) + figures.fill, figures.cycles);
    assert_memory_equal(figures.waits, window.waits, sizeof figures.waits);
    if (is_charted) {
        Chart chart = chart_make(detailed, machine, image, first, first + count - 1);
        assert_true(chart.rows.count == count || first + count > run->trace.count);
        for (size_t i = 0; i < chart.rows.count; i++) {
            compare_row(&chart, i, &run->trace.items[first - 1 + i]);
        }
        chart_free(&chart);
    }
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        coverage->causes[cause] += figures.causes[cause];
    }
    for (WaitCause cause = 0; cause < WAIT_CAUSE_COUNT; cause++) {
        coverage->waits[cause] += figures.waits[cause];
    }
    free(window.entries);
    array_free(&run->trace);
    free(run);
    timing_free(quick);
    timing_free(detailed);
    process_free(&process);
}

TEST(each_agrees_with_a_model_that_moves_cycle_by_cycle) {
    const char *wanted = getenv("PROGRAMS");
    uint64_t programs = wanted ? strtoull(wanted, NULL, 10) : 2000;
    Machine *machine = machine_new();
    Coverage coverage = {0};
    for (uint64_t program = 0; program < programs; program++) {
        uint64_t seed = program << 32 | 1;
        Object *image = build_random_program(&seed);
        for (ProcessorModel model = MODEL_SCOREBOARD; model <= MODEL_SPECULATIVE; model++) {
            compare_one_run(machine, image, &seed, model, &coverage);
        }
        object_free(image);
    }
    for (StallCause cause = STALL_WRITE_ORDER; cause < STALL_CAUSE_COUNT; cause++) {
        assert_true(coverage.causes[cause] > 100 || cause == STALL_BUSY_UNIT ||
                    cause == STALL_DATAPATH);
    }
    for (WaitCause cause = 0; cause < WAIT_CAUSE_COUNT; cause++) {
        assert_true(coverage.waits[cause] > 100);
    }
    machine_free(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_agrees_with_a_model_that_moves_cycle_by_cycle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
