// Runs random programs under random configurations, on the model and on latches.h, and compares
// every figure and the cycle in which every instruction enters every stage.

#include "latches.h"
#include "random_runs.h"

// Reads the cycles off the chart, as a person would.
static void compare_chart(const Chart *chart, const PlainRun *run) {
    for (size_t i = 0; i < chart->rows.count; i++) {
        const ChartRow *row = &chart->rows.items[i];
        if (row->timed.number == 0) {
            continue;
        }
        const Executed *executed = &run->trace.items[row->timed.number - 1];
        Stage next = run->config.issue_width == 2 ? STAGE_EX : STAGE_IF;
        for (size_t column = row->first_column; column < row->end_column; column++) {
            ChartCell cell = chart_cell(chart, i, column);
            if (cell.kind == CELL_WORKING && cell.stage == next) {
                assert_int_equal(chart->columns.items[column].cycle, executed->entered[next++]);
            }
        }
        assert_int_equal(next, STAGE_COUNT);
        assert_int_equal(row->timed.forward_count, executed->forward_count);
        assert_int_equal(row->timed.is_mispredicted, executed->is_mispredicted);
    }
}

static void compare_one_run(Machine *machine, const Object *image, uint64_t *seed, uint32_t width,
                            uint64_t causes[STALL_CAUSE_COUNT]) {
    Process process;
    load(&process, machine, image);
    TimingConfig config = random_config(seed);
    config.issue_width = width;
    if (width == 2) {
        config.caches[CACHE_INSTRUCTION] = config.tlbs[TLB_INSTRUCTION] = (CacheConfig){0};
    }
    Timing *quick = timing_new(&config);
    Timing *detailed = timing_new(&config);
    timing_keep_history(detailed, MAX_STEPS, UINT64_MAX);
    PlainRun *run = run_traced(&process, quick, detailed);
    latches_run(run);
    compare_figures(quick, run);
    compare_figures(detailed, run);
    TimingFigures figures = timing_figures(quick);
    assert_int_equal(machine_clock(machine) + figures.fill, figures.cycles);
    const Executed *last = array_last(&run->trace);
    if (last->outcome == OUTCOME_SYSCALL) {
        assert_int_equal(figures.cycles, last->entered[STAGE_WB]);
    }
    uint64_t first = random_below(seed, 2) ? 1 : 1 + random_below(seed, run->trace.count);
    Chart chart = chart_make(detailed, machine, image, first, MAX_STEPS);
    compare_chart(&chart, run);
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        causes[cause] += figures.causes[cause];
    }
    chart_free(&chart);
    array_free(&run->trace);
    free(run);
    timing_free(quick);
    timing_free(detailed);
    process_free(&process);
}

TEST(agrees_with_latches) {
    Machine *machine = machine_new();
    uint64_t causes[STALL_CAUSE_COUNT] = {0};
    for (uint64_t program = 0; program < 2000; program++) {
        uint64_t seed = program << 32;
        Object *image = build_random_program(&seed);
        compare_one_run(machine, image, &seed, 1, causes);
        compare_one_run(machine, image, &seed, 1, causes);
        compare_one_run(machine, image, &seed, 2, causes);
        object_free(image);
    }
    for (StallCause cause = 0; cause < STALL_CAUSE_COUNT; cause++) {
        bool is_of_other_models = cause >= STALL_DATAPATH && cause <= STALL_FULL_BUFFER;
        assert_true(causes[cause] > 100 || is_of_other_models);
    }
    machine_free(machine);
}

// ---- Checkpoints ----

static void describe(Buffer *out, const Timing *timing, Machine *machine, const Object *image) {
    timing_format_summary(out, timing);
    timing_format_pipeline(out, timing, machine, image, 8);
    CycleTables tables = cycle_tables_make(timing, image, LATEST_ISSUE);
    cycle_tables_format(out, &tables);
    cycle_tables_free(&tables);
    timing_format_caches(out, timing, image);
}

TEST(a_restored_model_goes_on_as_the_first_did) {
    Machine *machine = machine_new();
    for (uint64_t program = 0; program < 100; program++) {
        uint64_t seed = ~program << 32;
        Object *image = build_random_program(&seed);
        TimingConfig config = random_config(&seed);
        config.model = program % (MODEL_SPECULATIVE + 1);
        config.issue_width = config.model == MODEL_PIPELINE ? 1 + random_below(&seed, 2) : 1;
        config.caches[CACHE_DATA].replacement = REPLACE_RANDOM;
        Timing *timing = timing_new(&config);
        timing_keep_history(timing, 16, UINT64_MAX);
        timing_keep_profile(timing);
        Timing *copy = NULL;
        Buffer endings[2] = {0};
        for (unsigned run = 0; run < 2; run++) {
            Process process;
            load(&process, machine, image);
            timing_attach(timing, machine);
            if (copy) {
                timing_restore(timing, copy); // As it was before the first run.
            } else {
                copy = timing_copy(timing);
            }
            process_run(&process, 30);
            Timing *midway = timing_copy(timing);
            assert_int_equal(timing_size(midway), timing_size(timing));
            if (run == 1) {
                timing_restore(timing, copy);
                timing_restore(timing, midway);
            }
            timing_free(midway);
            process_run(&process, NO_LIMIT);
            describe(&endings[run], timing, machine, image);
            process_free(&process);
        }
        assert_string_equal(buffer_text(&endings[0]), buffer_text(&endings[1]));
        buffer_free(&endings[0]);
        buffer_free(&endings[1]);
        timing_free(copy);
        timing_free(timing);
        object_free(image);
    }
    machine_free(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_latches),
                                       cmocka_unit_test(a_restored_model_goes_on_as_the_first_did)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
