// The summary, charts, profile and checkpoints know a processor only through its TimingModel. So
// they must work with one that hilo does not have: it has six stages and issues in pairs.

#include "../support/unit.h"
#include "hilo/process.h"
#include "hilo/program.h"
#include "timing/model.h"

static const StageForm STAGES[] = {
    {"fetch", "F", NULL, .kind = STAGE_IF},    {"issue", "IS", NULL, .kind = STAGE_ID},
    {"execute", "X", "bus", .kind = STAGE_EX}, {"memory", "M", NULL, .kind = STAGE_MEM},
    {"write", "W", NULL, .kind = STAGE_WB},    {"commit", "C", NULL, .kind = STAGE_WB}};

enum { ISSUE = 1, EXECUTE = 2, MEMORY = 3 };

// Its state is the cycle of the latest fetch.
static size_t state_size(const TimingConfig *config) {
    (void)config;
    return sizeof(uint64_t);
}

static uint64_t fill(const Timing *timing) {
    return timing->model->stages.count - 1;
}

static void time_in_pairs(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    (void)step;
    Timing *timing = (Timing *)observer;
    if (++timing->instructions % 2 == 0) {
        share_cycle(timing);
    } else {
        timing->state[0]++;
    }
}

// Nothing uses the memory stage. The second of a pair waits a cycle for the first one's result.
static void record(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed) {
    time_with_costs(timing, machine, step, timed);
    timed->starts[0] = timing->state[0];
    for (unsigned stage = 0; stage < COUNT_OF(STAGES); stage++) {
        timed->work[stage] = stage != MEMORY;
        timed->starts[stage + 1] =
            timed->starts[stage] + timed->work[stage] + (stage == ISSUE && timed->shares_cycle);
    }
    timed->read_tick = timed->forward_tick = timed->starts[EXECUTE];
    if (timed->shares_cycle) {
        timed->forwards[timed->forward_count++] =
            (Forward){timed->number - 1, REGISTER_T0, EXECUTE, EXECUTE};
    }
}

static const TimingModel PAIRS = {.stages = {STAGES, COUNT_OF(STAGES)},
                                  .cycle_time = 100,
                                  .state_size = state_size,
                                  .fill = fill,
                                  .time = time_in_pairs,
                                  .record = record};

static void check_what_is_shown(const Timing *timing, Machine *machine, const Object *image) {
    Buffer text = {0};
    timing_format_summary(&text, timing);
    assert_contains(buffer_text(&text), "7 cycles for 4 instructions: CPI 1.750, 0.7 ns at 100 ps");
    assert_contains(buffer_text(&text), "2  28.6%  one for each group");

    Chart chart = chart_make(timing, machine, image, 1, 4);
    chart_format_text(&text, &chart);
    assert_contains(buffer_text(&text), "1  nop                         F   IS  X   W   C\n"
                                        "2  nop                         F   IS  -- >X   W   C\n"
                                        "3  nop                             F   IS  X   W   C\n");
    assert_contains(buffer_text(&text), "2  $t0 forwarded from #1 (bus to execute)");
    chart_format_svg(&text, &chart);
    assert_contains(buffer_text(&text), ">IS</text>");
    chart_free(&chart);
    buffer_free(&text);

    Profile profile = profile_make(timing, image);
    assert_int_equal(profile.procedures.items[0].instructions, 4);
    assert_int_equal(profile.procedures.items[0].cycles, 2);
    profile_free(&profile);
}

TEST(a_model_with_other_stages_is_shown_and_saved) {
    static const char PROGRAM[] = "main: nop\n nop\n nop\n nop\n nop\n nop";
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    Source *file = sources_add(&sources, "pairs.s", PROGRAM, strlen(PROGRAM));
    Object *image = program_build(&(SourceList){&file, 1, 1}, &sources,
                                  &(BuildOptions){.link.layout = DEFAULT_LAYOUT}, &diagnostics);
    Machine *machine = machine_new();
    Process process;
    process_load(&process, machine, image, &(LoadOptions){.limits = DEFAULT_LIMITS});
    Timing *timing = timing_new_model(&PAIRS, &DEFAULT_TIMING);
    timing_keep_history(timing, 8, UINT64_MAX);
    timing_keep_profile(timing);
    timing_attach(timing, machine);

    process_run(&process, 2);
    Timing *copy = timing_copy(timing);
    process_run(&process, 1);
    timing_restore(timing, copy);
    process_run(&process, 2);
    check_what_is_shown(timing, machine, image);

    process_free(&process);
    machine_free(machine);
    timing_free(copy);
    timing_free(timing);
    object_free(image);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_with_other_stages_is_shown_and_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
