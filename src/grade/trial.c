// Loads a linked test into a machine, and takes one case through its steps, within its limits.

#include "grade/trial.h"
#include "hilo/translate.h"

// Output and time are looked at between slices.
enum { SLICE_STEPS = 1 << 14, OUTPUT_SLACK = 4096 };

// ---- Loading ----

Settings settings_of_case(const Plan *plan, const Case *test_case) {
    Settings settings = plan->settings;
    const Words *words = &test_case->arguments;
    settings.load.arguments = (Names){.items = words->items, .count = words->count};
    return settings;
}

Host trial_host(Trial *trial) {
    return (Host){game_serve, trial};
}

static void make_world_new(Trial *trial) {
    const Case *test_case = trial->test_case;
    Sandbox *sandbox = &trial->sandbox;
    sandbox_free(sandbox);
    sandbox->input = test_case->input;
    sandbox->sysroot = trial->image->dynamic.sysroot;
    sandbox->system_files = trial->sources;
    sandbox->disk.room = trial->plan->settings.load.limits.memory;
    for (size_t i = 0; i < test_case->input_files.count; i++) {
        const NamedText *file = &test_case->input_files.items[i];
        disk_put(&sandbox->disk, file->name, file->text);
    }
    trial->game = (Game){.deadline = NO_LIMIT};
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

void begin_case(Trial *trial, Session *session, const Case *test_case) {
    Processor *processor = &session->machine->processor;
    uint32_t *registers = processor->registers;
    trial->test_case = test_case;
    trial->step = test_case->steps.items;
    trial->process = &session->process;
    trial->checker = session->checker;
    trial->has_run_on = trial->is_out_of_time = false;
    trial->room_start = trial->room_end = registers[REGISTER_SP] & ~7U;
    trial->call_depth = processor->chain.depth;
    trial->round.count = 0;
    map_free(&trial->saved);
    make_world_new(trial);
    if (trial->plan->call) {
        trial->return_address = find_return_point(trial->image);
        registers[REGISTER_A0] = registers[REGISTER_A1] = registers[REGISTER_A2] = 0; // main's.
        session_run_constructors(session);
        trial->sandbox.output.length = trial->sandbox.errors.length = 0; // It is not the call's.
    }
}

// ---- Beginning a step ----

// The process ended when the call before this one returned, and goes on from here.
static bool enter_call(Trial *trial, Buffer *problem) {
    const char *call = trial->step->call;
    Machine *machine = trial->process->machine;
    uint32_t procedure = find_test_label(trial, call)->value;
    const Section *section = image_section_at(trial->image, procedure);
    if (!section || !section_is_code(section)) {
        buffer_format(problem, "the test calls %s, which is not a label under .text\n", call);
        return false;
    }
    trial->process->state.status = PROCESS_RUNNING;
    machine_jump(machine, procedure);
    machine->processor.chain.depth = trial->call_depth;
    machine->processor.registers[REGISTER_RA] = trial->return_address;
    if (trial->image->needs.dialect == DIALECT_GNU) {
        set_test_register(trial, REGISTER_T9, procedure); // Compiled code finds its data by it.
    }
    return true;
}

bool begin_step(Trial *trial, const TestStep *step, Buffer *problem) {
    SystemState *state = &trial->process->state;
    trial->step = step;
    trial->output_start = step->number ? trial->sandbox.output.length : 0;
    trial->error_start = step->number ? trial->sandbox.errors.length : 0;
    if (step->input.start) {
        trial->sandbox.input = step->input;
        state->input_taken = state->input.length; // What the last step left unread is gone.
    }
    if (state->status > PROCESS_EXITED) {
        return true; // It is too large to load, as its ending will say; or it was meant to fault.
    }
    if ((step->call && !enter_call(trial, problem)) || !set_places(trial, problem)) {
        return false;
    }
    if (step->call && trial->checker) {
        checker_begin_call(trial->checker);
    }
    return true;
}

// ---- Running a step ----

static Slice text_from(const Buffer *text, size_t start) {
    return (Slice){buffer_slice(text).start + start, text->length - start};
}

Slice step_output(const Trial *trial) {
    return text_from(&trial->sandbox.output, trial->output_start);
}

Slice step_errors(const Trial *trial) {
    return text_from(&trial->sandbox.errors, trial->error_start);
}

// A flood need not reach the limit on output to be known for wrong.
bool is_stopped_by_flood(const Trial *trial) {
    const Plan *plan = trial->plan;
    return trial->step->output.start && plan->whitespace == SPACE_EXACT && !plan->fault;
}

static bool has_run_on(const Trial *trial) {
    return is_stopped_by_flood(trial) &&
           step_output(trial).length > trial->step->output.length + OUTPUT_SLACK;
}

// Counted time ends a test long before this, unless it has found work that the count leaves out.
static double last_resort_seconds(const Plan *plan) {
    return 10 + 30 * plan->seconds;
}

static bool is_over(const Trial *trial) {
    return process_has_ended(trial->process) || trial->has_run_on || trial->is_out_of_time ||
           trial->game.has_reached_deadline;
}

// The looks for a stuck loop grow further apart, and a short test is over before the first.
static void run_slice(Trial *trial, Session *session, uint64_t slice) {
    enum { STEPS_BEFORE_LOOK = 2048 };
    bool looks = __builtin_popcountll(slice) <= 1 && may_pass_over_rounds(trial, session);
    session_run(session, looks ? STEPS_BEFORE_LOOK : SLICE_STEPS);
    if (!looks || process_has_ended(trial->process)) {
        return;
    }
    if (has_run_on(trial)) { // It stops at the end of this slice, and not at its limit.
        session_run(session, SLICE_STEPS - STEPS_BEFORE_LOOK);
    } else {
        run_watching_rounds(trial, session, SLICE_STEPS - STEPS_BEFORE_LOOK);
    }
}

bool run_step(Trial *trial, const Grader *grader, uint64_t steps) {
    Process *process = trial->process;
    if (trial->step->action == ACTION_NONE) {
        return true;
    }
    game_begin_step(trial, trial->step->time);
    double start = 0;
    for (uint64_t slice = 0; !is_over(trial) && slice * SLICE_STEPS < steps; slice++) {
        // Most tests end within their first slice, and never read the clock.
        double now = slice % 4 == 1 && grader->processor_time ? grader->processor_time() : start;
        if (slice == 1) {
            start = now;
            if (trial->mix) { // The interpreter is slow to count that, and the translator is not.
                translator_skip_warm_up(process->machine);
            }
        }
        run_slice(trial, grader->session, slice);
        game_end_slice(trial);
        trial->has_run_on = !process_has_ended(process) && has_run_on(trial);
        trial->is_out_of_time =
            !process_has_ended(process) && now - start > last_resort_seconds(trial->plan);
    }
    game_end_step(trial);
    return is_over(trial);
}

// ---- Running a case ----

typedef enum { RUN_JUDGED, RUN_UNFINISHED, RUN_REFUSED } RunResult;

static void note_observations(Trial *trial, const Session *session) {
    if (session->checker) {
        diagnostics_free(&trial->findings);
        diagnostics_append(&trial->findings, &session->findings);
    }
    trial->cycles = session->timing ? timing_figures(session->timing).cycles : 0;
    if (trial->mix) {
        *trial->mix = *machine_mix(session->machine);
        add_rounds_to_mix(trial, trial->mix);
    }
}

static RunResult run_steps(Trial *trial, const Grader *grader, uint64_t steps, Buffer *problems) {
    const Case *test_case = trial->test_case;
    for (size_t i = 0; i < test_case->steps.count && problems->length == 0; i++) {
        if (!begin_step(trial, &test_case->steps.items[i], problems)) {
            return i ? RUN_JUDGED : RUN_REFUSED;
        }
        bool is_finished = run_step(trial, grader, steps);
        note_observations(trial, grader->session); // They must outlast any bare run that follows.
        if (!is_finished) {
            return RUN_UNFINISHED;
        }
        judge_step(trial, problems);
        if (problems->length == 0 && trial->listener.passed) {
            trial->listener.passed(trial->listener.context, trial);
        }
        if (problems->length == 0) {
            save_places(trial, problems);
        }
    }
    return RUN_JUDGED;
}

// Runs the case from its start, giving each step about `steps` at most.
static RunResult run_once(Trial *trial, const Grader *grader, const Settings *settings,
                          Coverage *coverage, uint64_t steps, Buffer *problems) {
    Session *session = grader->session;
    problems->length = 0;
    session_load(session, trial->image, settings, trial_host(trial));
    begin_case(trial, session, trial->test_case);
    if (trial->mix) {
        machine_count_mix(session->machine);
    }
    CoverageObserver watcher = {0};
    if (coverage) {
        coverage_attach(&watcher, trial->process);
    }
    RunResult result = run_steps(trial, grader, steps, problems);
    if (coverage) {
        machine_remove_observer(session->machine, &watcher.observer);
        coverage_collect(&watcher, coverage);
    }
    return result;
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
bool run_case(Trial *trial, const Grader *grader, const Case *test_case, Coverage *coverage,
              Buffer *problems) {
    const Settings settings = settings_of_case(trial->plan, test_case);
    trial->test_case = test_case;
    diagnostics_free(&trial->findings);
    // Coverage has a run of its own, so that asking for it cannot change a mark.
    Settings plainer = settings;
    plainer.is_checked = false;
    if (coverage) {
        run_once(trial, grader, &plainer, coverage, NO_LIMIT, problems);
    }
    bool may_look_ahead = (settings.is_checked || settings.is_timed) && !trial->plan->fault &&
                          !test_case->is_game && !(settings.is_timed && may_read_clock(trial));
    RunResult result =
        run_once(trial, grader, &settings, NULL, may_look_ahead ? 1 : NO_LIMIT, problems);
    if (result == RUN_UNFINISHED) {
        // What was found so far belongs to the step that did not finish, not to those before it.
        Diagnostics found = trial->findings;
        trial->findings = (Diagnostics){0};
        plainer.is_timed = false;
        run_once(trial, grader, &plainer, NULL, NO_LIMIT, problems);
        trial->findings = found;
        ProcessStatus status = trial->process->state.status;
        if (status == PROCESS_EXITED || status == PROCESS_FAULTED ||
            test_case->status == STATUS_LIMIT) {
            run_once(trial, grader, &settings, NULL, NO_LIMIT, problems);
        } else {
            problems->length = 0;
            judge_step(trial, problems);
        }
    }
    return result != RUN_REFUSED;
}

// ---- Freeing ----

void trial_end_runs(Trial *trial, Session *session) {
    if (session) {
        session_unload(session);
    }
    sandbox_free(&trial->sandbox);
    array_free(&trial->round);
    map_free(&trial->saved);
    diagnostics_free(&trial->findings);
}

void trial_unlink(Trial *trial) {
    object_free(trial->image);
    map_free(&trial->labels);
    array_free(&trial->undefined);
    diagnostics_free(&trial->unlinked);
    case_free(&trial->own_case);
    arena_free(&trial->arena);
}
