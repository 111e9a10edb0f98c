// Loads a linked test into a machine, and runs it within its limits.

#include "grade/trial.h"

#include <stdlib.h>

// Output and time are looked at between slices.
enum { SLICE_STEPS = 1 << 14, OUTPUT_SLACK = 4096 };

// ---- Loading ----

const Settings *test_settings(const Test *test) {
    return &test->plan->settings;
}

Host trial_host(Trial *trial) {
    return sandbox_host(&trial->sandbox);
}

static void make_world_new(Sandbox *sandbox, const Plan *plan) {
    sandbox_free(sandbox);
    sandbox->input = plan->input;
    sandbox->disk.room = plan->settings.load.limits.memory;
    for (size_t i = 0; i < plan->input_files.count; i++) {
        disk_put(&sandbox->disk, plan->input_files.items[i].name, plan->input_files.items[i].text);
    }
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

bool trial_begin(Trial *trial, Session *session, Buffer *problem) {
    Process *process = trial->process = &session->process;
    Checker *checker = trial->checker = session->checker;
    trial->has_run_on = trial->is_out_of_time = false;
    make_world_new(&trial->sandbox, trial->plan);
    trial->sandbox.sysroot = trial->image->dynamic.sysroot;
    trial->sandbox.system_files = trial->sources;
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
        session_run(grader->session, SLICE_STEPS);
        trial->has_run_on = !process_has_ended(process) && has_run_on(trial);
        trial->is_out_of_time =
            !process_has_ended(process) && now - start > last_resort_seconds(trial->plan);
    }
}

// Runs the test from its start, for about `steps` at most.
static bool run_once(Trial *trial, const Grader *grader, const Settings *settings,
                     Coverage *coverage, uint64_t steps, Buffer *problem) {
    Session *session = grader->session;
    session_load(session, trial->image, settings, trial_host(trial));
    if (!trial_begin(trial, session, problem)) {
        return false;
    }
    CoverageObserver watcher = {0};
    if (coverage) {
        coverage_attach(&watcher, trial->process);
    }
    run_slices(trial, grader, steps);
    if (coverage) {
        machine_remove_observer(session->machine, &watcher.observer);
        coverage_collect(&watcher, coverage);
    }
    if (session->checker) { // They must outlast any bare run that follows.
        diagnostics_free(&trial->findings);
        diagnostics_append(&trial->findings, &session->findings);
    }
    trial->cycles = session->timing ? timing_figures(session->timing).cycles : 0;
    return true;
}

static bool is_over(const Trial *trial) {
    return process_has_ended(trial->process) || trial->has_run_on || trial->is_out_of_time;
}

// Count and the timer go by cycles when those are counted, and by instructions when they are not.
static bool may_read_clock(const Trial *trial) {
    const Object *image = trial->image;
    if (image->is_linux || trial->plan->settings.load.writable_text) {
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
    const Settings *settings = &trial->plan->settings;
    // Coverage has a run of its own, so that asking for it cannot change a mark.
    Settings plainer = *settings;
    plainer.is_checked = false;
    if (coverage && !run_once(trial, grader, &plainer, coverage, NO_LIMIT, problem)) {
        return false;
    }
    bool may_look_ahead = (settings->is_checked || settings->is_timed) && !trial->plan->fault &&
                          !(settings->is_timed && may_read_clock(trial));
    if (!run_once(trial, grader, settings, NULL, may_look_ahead ? 1 : NO_LIMIT, problem)) {
        return false;
    }
    if (!is_over(trial)) {
        plainer.is_timed = false;
        run_once(trial, grader, &plainer, NULL, NO_LIMIT, problem);
        ProcessStatus status = trial->process->state.status;
        if (status == PROCESS_EXITED || status == PROCESS_FAULTED ||
            trial->plan->status == STATUS_LIMIT) {
            run_once(trial, grader, settings, NULL, NO_LIMIT, problem);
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
