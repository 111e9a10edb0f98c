// A long run is timed in batches, from a memo. That must give what timing each step gives.
// HILO_TIMING_PROGRAMS sets the number of random programs.

#include "hilo/mix.h"
#include "random_runs.h"
#include "timing/memo.h"

#include <stdlib.h>

// Gives the branches something new to test on each pass, and reads the thread pointer and the
// FPU's flags, which the quick loop declines.
#define STIR                                                                                       \
    "sll $t9, $s4, 3\naddu $s4, $s4, $t9\naddiu $s4, $s4, 12345\nsrl $t0, $s4, 31\n"               \
    "srl $t1, $s4, 20\nandi $t1, $t1, 1\nrdhwr $t8, $29\ncfc1 $t8, $31\n"
// Every 32 passes, reads the clock and swaps a load for a multiplication, or back.
#define REWRITE                                                                                    \
    "first: lw $t2, 0($s0)\naddu $t3, $t2, $t2\nandi $t8, $s1, 31\nbnez $t8, kept\nnop\n"          \
    "mfc0 $t8, $9\naddu $s4, $s4, $t8\nla $t9, first\nla $t7, second\nlw $t8, 0($t9)\n"            \
    "lw $t6, 0($t7)\nsw $t6, 0($t9)\nsw $t8, 0($t7)\nsecond: mul $t2, $t2, $t2\nkept:\n"

typedef struct {
    TimingConfig config;
    bool is_profiled;
    uint64_t budget; // For each call of process_run.
    size_t memo_limit;
} Trial;

typedef struct {
    Buffer shown;
    TimingFigures figures;
    Mix mix;
    uint32_t registers[REGISTER_COUNT];
    uint64_t clock, blocks, misses;
} Result;

static void describe(Result *result, const Timing *timing, Machine *machine, const Object *image) {
    timing_format_summary(&result->shown, timing);
    timing_format_caches(&result->shown, timing, image);
    Profile profile = profile_make(timing, image);
    profile_format(&result->shown, &profile, timing, &(Sources){0}, SIZE_MAX);
    profile_free(&profile);
    result->figures = timing_figures(timing);
    result->mix = *machine_mix(machine);
    memcpy(result->registers, machine->processor.registers, sizeof result->registers);
    result->clock = machine_clock(machine);
    result->blocks = timing->memo ? timing->memo->blocks : 0;
    result->misses = timing->memo ? timing->memo->misses : 0;
}

static Result run(Machine *machine, const Object *image, const Trial *trial, bool is_plain) {
    enum { LONGEST_RUN = 20000 };
    Process process;
    LoadOptions options = {.limits = DEFAULT_LIMITS, .name = "random", .writable_text = true};
    options.limits.steps = LONGEST_RUN;
    process_load(&process, machine, image, &options);
    machine_count_mix(machine);
    Timing *timing = timing_new(&trial->config);
    timing->memo_limit = trial->memo_limit;
    if (trial->is_profiled) {
        timing_keep_profile(timing);
    }
    timing_attach(timing, machine);
    if (is_plain) {
        timing->observer.after_batch = NULL;
        machine->most_extra_cycles = UINT32_MAX; // The timer is looked at after every step.
    }
    while (process_run(&process, trial->budget) == PROCESS_RUNNING) {
    }
    Result result = {0};
    describe(&result, timing, machine, image);
    process_free(&process);
    timing_free(timing);
    return result;
}

static Trial random_trial(uint64_t *seed) {
    static const ProcessorModel MODELS[] = {
        MODEL_PIPELINE,    MODEL_PIPELINE,     MODEL_PIPELINE,   MODEL_PIPELINE, MODEL_PIPELINE,
        MODEL_MULTI_CYCLE, MODEL_SINGLE_CYCLE, MODEL_SCOREBOARD, MODEL_TOMASULO, MODEL_SPECULATIVE};
    Trial trial = {random_config(seed), random_below(seed, 3) == 0, NO_LIMIT, MEMO_LIMIT};
    trial.config.model = PICK(seed, MODELS);
    trial.config.issue_width += trial.config.model == MODEL_PIPELINE && random_below(seed, 3) == 0;
    trial.config.frames *= random_below(seed, 2);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        trial.config.caches[name].size <<= random_below(seed, 4); // So that some loops fit.
        if (random_below(seed, 6) == 0) {
            trial.config.caches[name].replacement = REPLACE_RANDOM;
        }
    }
    if (random_below(seed, 4) == 0) {
        trial.budget = 1000 + random_below(seed, 3000);
    }
    if (random_below(seed, 8) == 0) {
        trial.memo_limit = 4000;
    }
    return trial;
}

TEST(batches_give_what_steps_give) {
    const char *wanted = getenv("HILO_TIMING_PROGRAMS");
    uint64_t count = wanted ? strtoull(wanted, NULL, 10) : 150;
    uint64_t remembered_blocks = 0;
    uint64_t runs_with_memo = 0;
    Machine *machine = machine_new();
    for (uint64_t program = 0; program < count; program++) {
        uint64_t seed = program << 32;
        ProgramShape shape = {.passes = 200};
        shape.timer_period = 100U << random_below(&seed, 9);
        shape.never_stops = random_below(&seed, 4);
        shape.between_passes = random_below(&seed, 3) ? STIR : STIR REWRITE;
        Object *image = build_shaped_program(&seed, shape);
        Trial trial = random_trial(&seed);
        Result plain = run(machine, image, &trial, true);
        Result quick = run(machine, image, &trial, false);
        assert_string_equal(buffer_text(&quick.shown), buffer_text(&plain.shown));
        assert_int_equal(quick.figures.cycles, plain.figures.cycles);
        assert_int_equal(quick.clock, plain.clock);
        assert_memory_equal(quick.registers, plain.registers, sizeof plain.registers);
        assert_memory_equal(&quick.mix, &plain.mix, sizeof plain.mix);
        assert_int_equal(plain.blocks, 0);
        remembered_blocks += quick.blocks - quick.misses;
        runs_with_memo += quick.blocks > 2 * quick.misses;
        buffer_free(&plain.shown);
        buffer_free(&quick.shown);
        object_free(image);
    }
    assert_true(runs_with_memo > count / 4);
    assert_true(remembered_blocks > 200 * count);
    machine_free(machine);
}

enum { CHART_ROWS = 30, LAST_CHARTED = 50000, STEPS_AFTER = 500 };

// Returns whether any of the run was timed from the memo.
static bool draw_chart(Buffer *out, Machine *machine, const Object *image, Timing *timing) {
    Process process;
    LoadOptions options = {.limits = DEFAULT_LIMITS, .name = "random"};
    options.limits.steps = LAST_CHARTED + STEPS_AFTER;
    process_load(&process, machine, image, &options);
    timing_attach(timing, machine);
    process_run(&process, NO_LIMIT);
    Chart chart = chart_make(timing, machine, image, LAST_CHARTED - CHART_ROWS + 1, LAST_CHARTED);
    assert_true(chart.rows.count >= CHART_ROWS);
    chart_format_text(out, &chart);
    timing_format_summary(out, timing);
    bool has_memo = timing->memo != NULL;
    chart_free(&chart);
    process_free(&process);
    timing_free(timing);
    return has_memo;
}

TEST(a_late_chart_needs_no_records_from_the_start) {
    unsigned runs_with_memo = 0;
    Machine *machine = machine_new();
    for (uint64_t program = 0; program < 8; program++) {
        uint64_t seed = ~program << 32;
        Object *image = build_shaped_program(&seed, (ProgramShape){30000, 5000, true, STIR});
        TimingConfig config = random_config(&seed);
        config.issue_width += program % 2;
        Timing *late = timing_new(&config);
        timing_keep_history(late, CHART_ROWS, LAST_CHARTED);
        Timing *whole = timing_new(&config);
        timing_keep_history(whole, CHART_ROWS + 2 * STEPS_AFTER, UINT64_MAX);
        Buffer charts[2] = {0};
        runs_with_memo += draw_chart(&charts[0], machine, image, late);
        assert_false(draw_chart(&charts[1], machine, image, whole));
        assert_string_equal(buffer_text(&charts[0]), buffer_text(&charts[1]));
        buffer_free(&charts[0]);
        buffer_free(&charts[1]);
        object_free(image);
    }
    assert_true(runs_with_memo >= 2);
    machine_free(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_give_what_steps_give),
        cmocka_unit_test(a_late_chart_needs_no_records_from_the_start)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
