// Loads a linked test into a machine, and runs it within its limits.

#include "grade/trial.h"

#include <stdlib.h>

// Output and time are looked at between slices.
enum { SLICE_STEPS = 1 << 14, OUTPUT_SLACK = 4096 };

// ---- Loading ----

// An instruction counts for about what it takes on a quick computer. That depends on the test, and
// never on the computer or on hilo's options. Less than a whole millisecond over does not count.
static Limits limits_with_time(const Plan *plan) {
    enum { MILLISECOND = 1000000, PLAIN_STEP = 1, OBSERVED_STEP = 10 };
    Limits limits = plan->limits;
    limits.time = (uint64_t)(plan->seconds * 1000 + 0.5) * MILLISECOND + MILLISECOND - 1;
    limits.step_time = plan->checks || plan->cycle_budget != NO_LIMIT ? OBSERVED_STEP : PLAIN_STEP;
    return limits;
}

TrialSetup trial_setup(Trial *trial) {
    const Plan *plan = trial->plan;
    // The name is the same for everyone, so that $sp is too.
    LoadOptions load = {
        .dialect = plan->dialect_is_automatic ? NULL : dialect_settings(plan->dialect),
        .limits = limits_with_time(plan),
        .name = plan->build->program.count ? plan->build->program.items[0] : "program",
        .arguments = {.items = plan->arguments.items, .count = plan->arguments.count},
        .writable_text = plan->writable_text,
        .no_devices = plan->bitmap.base == DEVICE_BASE,
        .host = sandbox_host(&trial->sandbox)};
    return (TrialSetup){load, plan->checks, (CheckOptions){plan->checks_overflow},
                        plan->cycle_budget == NO_LIMIT ? NULL : &plan->timing};
}

// Not by its name alone, which a submission could use too.
static uint32_t find_return_point(const Object *image) {
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->section >= 0 && image->sections.items[symbol->section].is_built_in &&
            strcmp(symbol->name, RETURN_LABEL) == 0) {
            return symbol->value;
        }
    }
    return 0;
}

static bool enter_call(Trial *trial, Buffer *problem) {
    const Plan *plan = trial->plan;
    uint32_t *registers = trial->process->machine->processor.registers;
    uint32_t procedure = find_test_label(trial, plan->call)->value;
    const Section *section = image_section_at(trial->image, procedure);
    if (!section || !section_is_code(section)) {
        buffer_format(problem, "the test calls %s, which is not a label under .text\n", plan->call);
        return false;
    }
    machine_jump(trial->process->machine, procedure);
    trial->return_address = registers[REGISTER_RA] = find_return_point(trial->image);
    registers[REGISTER_A0] = registers[REGISTER_A1] = registers[REGISTER_A2] = 0; // main's.
    if (trial->image->needs.dialect == DIALECT_GNU) {
        set_test_register(trial, REGISTER_T9, procedure); // Compiled code finds its data by it.
    }
    return true;
}

bool trial_begin(Trial *trial, Process *process, Checker *checker, Buffer *problem) {
    trial->process = process;
    trial->checker = checker;
    trial->has_run_on = trial->is_out_of_time = false;
    sandbox_reset(&trial->sandbox, trial->plan);
    if (process_has_ended(process)) {
        return true; // It is too large to load, as its ending will say.
    }
    if ((trial->plan->call && !enter_call(trial, problem)) || !set_places(trial, problem)) {
        return false;
    }
    if (trial->plan->call && checker) {
        checker_begin_call(checker);
    }
    return true;
}

void trial_unload(Trial *trial) {
    checker_free(trial->checker);
    trial->checker = NULL;
    if (trial->process->machine) {
        process_free(trial->process);
    }
    *trial->process = (Process){0};
}

// ---- Running ----

// A flood need not reach the limit on output to be known for wrong.
static bool has_run_on(const Trial *trial) {
    const Plan *plan = trial->plan;
    return plan->output.start && plan->whitespace == SPACE_EXACT && !plan->fault &&
           trial->sandbox.output.length > plan->output.length + OUTPUT_SLACK;
}

// Counted time ends a test long before this, unless it has found work that the count leaves out.
static double last_resort_seconds(const Plan *plan) {
    return 10 + 30 * plan->seconds;
}

static void run_slices(Trial *trial, const Grader *grader, uint64_t steps) {
    Process *process = trial->process;
    double start = 0;
    for (uint64_t slice = 0; !process_has_ended(process) && !trial->has_run_on &&
                             !trial->is_out_of_time && slice * SLICE_STEPS < steps;
         slice++) {
        // Most tests end within their first slice, and never read the clock.
        double now = slice % 4 == 1 ? grader->processor_time() : start;
        if (slice == 1) {
            start = now;
        }
        process_run(process, SLICE_STEPS);
        trial->has_run_on = !process_has_ended(process) && has_run_on(trial);
        trial->is_out_of_time =
            !process_has_ended(process) && now - start > last_resort_seconds(trial->plan);
    }
}

// Runs the test from its start, for about `steps` at most.
static bool run_once(Trial *trial, const Grader *grader, TrialSetup setup, Coverage *coverage,
                     uint64_t steps, Buffer *problem) {
    Process *process = trial->process;
    trial_unload(trial);
    process_load(process, grader->machine, trial->image, &setup.load);
    if (setup.checks) {
        diagnostics_free(&trial->findings);
    }
    Checker *checker = setup.checks ? checker_new(process, setup.check, &trial->findings) : NULL;
    if (!trial_begin(trial, process, checker, problem)) {
        return false;
    }
    Timing *timing = setup.timing ? timing_new(setup.timing) : NULL;
    if (timing) {
        timing_attach(timing, grader->machine);
    }
    CoverageObserver watcher = {0};
    if (coverage) {
        coverage_attach(&watcher, process);
    }
    run_slices(trial, grader, steps);
    if (coverage) {
        coverage_collect(&watcher, coverage);
    }
    if (checker) {
        checker_examine_fault(checker);
    }
    trial->cycles = timing ? timing_figures(timing).cycles : 0;
    checker_free(trial->checker);
    trial->checker = NULL;
    grader->machine->observers = NULL;
    timing_free(timing);
    return true;
}

static bool is_over(const Trial *trial) {
    return process_has_ended(trial->process) || trial->has_run_on || trial->is_out_of_time;
}

// Count and the timer go by cycles when those are counted, and by instructions when they are not.
static bool may_read_clock(const Trial *trial) {
    const Object *image = trial->image;
    if (image->is_linux || trial->plan->writable_text) {
        return true;
    }
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        for (uint32_t offset = 0; section_is_code(section) && offset + 4 <= section->bytes.length;
             offset += 4) {
            Operation operation = operation_of(section_word(image, section, offset));
            if (operation == OP_MFC0 || operation == OP_MTC0 || operation == OP_RDHWR) {
                return true;
            }
        }
    }
    return false;
}

// Observers are many times slower than the machine alone, and most of a class's time goes on its
// endless loops. So a test that is not over at once is first run bare, to see if it ever will be.
bool trial_run(Trial *trial, const Grader *grader, Coverage *coverage, Buffer *problem) {
    TrialSetup setup = trial_setup(trial);
    // Coverage has a run of its own, so that asking for it cannot change a mark.
    TrialSetup unchecked = {.load = setup.load, .timing = setup.timing};
    if (coverage && !run_once(trial, grader, unchecked, coverage, NO_LIMIT, problem)) {
        return false;
    }
    bool may_look_ahead = (setup.checks || setup.timing) && !trial->plan->fault &&
                          !(setup.timing && may_read_clock(trial));
    if (!run_once(trial, grader, setup, NULL, may_look_ahead ? 1 : NO_LIMIT, problem)) {
        return false;
    }
    if (!is_over(trial)) {
        run_once(trial, grader, (TrialSetup){.load = setup.load}, NULL, NO_LIMIT, problem);
        ProcessStatus status = trial->process->state.status;
        if (status == PROCESS_EXITED || status == PROCESS_FAULTED ||
            trial->plan->status == STATUS_LIMIT) {
            run_once(trial, grader, setup, NULL, NO_LIMIT, problem);
        }
    }
    return true;
}

// ---- For the debugger ----

Trial *trial_new(const Test *test, const Submission *submission, Object **image, Buffer *problem) {
    const Plan *plan = test->plan;
    Trial *trial = allocate(sizeof *trial);
    trial->plan = plan;
    Attempt attempt;
    Feedback feedback = {0};
    attempt_assemble(&attempt, plan->build, submission, &feedback.guesses);
    bool is_linked = attempt.diagnostics.error_count == 0 &&
                     link_test(trial, &attempt, &feedback, &attempt.diagnostics);
    diagnostics_format(problem, &attempt.diagnostics, submission->sources, false);
    feedback_format(problem, &feedback);
    feedback_free(&feedback);
    attempt_free(&attempt);
    *image = NULL;
    if (!is_linked || !has_labels(trial, problem)) {
        object_free(trial->image);
        trial_free(trial);
        return NULL;
    }
    if (plan->fixture_text) {
        sources_add(submission->sources, FIXTURE_NAME, plan->fixture_text,
                    strlen(plan->fixture_text));
    }
    *image = trial->image;
    return trial;
}

void trial_free(Trial *trial) {
    if (trial) {
        sandbox_free(&trial->sandbox);
        map_free(&trial->labels);
        free(trial);
    }
}
