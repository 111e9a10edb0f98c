// Runs the teacher's answer on each test, to see that it passes and to take its results:
//
//     {call: total, args: [[4, -9], 2], compare: [$v0]}      as it was drawn
//     {call: total, args: [[4, -9], 2], expect: {$v0: -5}}   as every student meets it

#include "grade/reference.h"

// ---- One case ----

typedef struct {
    Reader *reader;
    const Node **results; // For each step.
} Taker;

static void take_step(void *context, const Trial *trial) {
    Taker *taker = context;
    if (trial->step->compared.count) {
        taker->results[trial->step - trial->test_case->steps.items] =
            take_results(taker->reader, trial);
    }
}

static const Node *with_results(Arena *arena, const Case *test_case, const Node **results) {
    const Node *node = test_case->node;
    const Node *written = node_find(node, "steps");
    Node *steps = node_list(arena, node, item_count(written));
    for (size_t i = 0; i < test_case->steps.count; i++) {
        const TestStep *step = &test_case->steps.items[i];
        const Node *own = step->number ? step->node : node;
        if (results[i]) {
            own = node_merged(arena, node_with(arena, own, "compare", NULL), results[i]);
        }
        if (step->number) {
            node_append(steps, own);
        } else {
            node = own;
        }
    }
    return written ? node_with(arena, node, "steps", steps) : node;
}

bool complete_case(Reader *reader, Trial *trial, const Grader *grader, Case *test_case,
                   Buffer *problems) {
    size_t errors = mistakes_met(reader);
    Taker taker = {reader, (const Node **)arena_allocate(reader->arena,
                                                         test_case->steps.count * sizeof(Node *))};
    Mix mix;
    trial->mix = trial->plan->weights ? &mix : NULL;
    trial->listener = (StepListener){take_step, &taker};
    run_case(trial, grader, test_case, NULL, problems);
    trial->mix = NULL;
    trial->listener = (StepListener){0};
    if (problems->length || mistakes_met(reader) > errors) {
        return false;
    }
    Case complete =
        read_case(reader, trial->plan, with_results(reader->arena, test_case, taker.results));
    complete.space = test_case->space;
    complete.sample = test_case->sample;
    case_free(test_case);
    *test_case = complete;
    return true;
}

// ---- One test ----

static void report_failure(Reader *reader, const Test *test, Buffer *why) {
    report_error(reader->diagnostics, test->plan->node->position,
                 "the reference fails the test '%s', so the test or the reference is wrong",
                 test->name);
    for (const char *line = buffer_text(why); *line; line += strcspn(line, "\n") + 1) {
        report_call(reader->diagnostics, "%.*s", (int)strcspn(line, "\n"), line);
    }
}

// Like a submission, it may .include the suite's `includes` by name, from whatever folder it is in.
static const char *read_reference(void *context, const char *path, bool is_include,
                                  Buffer *contents) {
    Reader *reader = context;
    const char *offered = is_include ? offered_include(reader->suite, path) : NULL;
    const char *problem = NULL;
    const Source *file =
        sources_open(reader->sources, offered ? offered : path, is_include, &problem);
    if (file) {
        buffer_append(contents, file->bytes, file->length);
    }
    return problem;
}

static bool assemble_reference(Reference *reference, Reader *reader, const Build *build) {
    Attempt *attempt = &reference->attempt;
    if (attempt->build != build) {
        Notes guesses = {0};
        attempt_free(attempt);
        reference->sources.read = read_reference;
        reference->sources.context = reader;
        reference->submission = (Submission){&reference->sources, .files = build->reference};
        attempt_assemble(attempt, build, &reference->submission, &guesses);
        notes_free(&guesses);
    }
    return attempt->diagnostics.error_count == 0;
}

// Returns whether any case is random.
static bool complete_cases(Reader *reader, Trial *trial, const Grader *grader, Buffer *why) {
    Plan *plan = (Plan *)trial->plan;
    Buffer problems = {0};
    bool is_random = false;
    for (size_t i = 0; i < plan->cases.count; i++) {
        is_random |= plan->cases.items[i].space != NULL;
        if (!complete_case(reader, trial, grader, &plan->cases.items[i], &problems)) {
            break;
        }
    }
    if (problems.length) {
        describe_case(why, trial);
        buffer_append(why, problems.bytes, problems.length);
    }
    buffer_free(&problems);
    return is_random;
}

static void try_reference(Reference *reference, Reader *reader, Plan *plan, Buffer *why) {
    const Attempt *attempt = &reference->attempt;
    Trial trial = {.plan = plan, .sources = &reference->sources};
    Feedback feedback = {0};
    Diagnostics errors = {0};
    if (!reference->session.machine) {
        session_open(&reference->session, ENGINE_AUTO);
    }
    if (!link_test(&trial, attempt, &feedback, &errors)) {
        judge_failed_build(plan, &errors, reader->sources, why);
    } else if (has_labels(&trial, why) && keeps_rule_on_recursion(&trial, attempt, why) &&
               complete_cases(reader, &trial, &(Grader){.session = &reference->session}, why)) {
        plan->reference_image = trial.image;
        plan->reference_labels = trial.labels;
        trial.image = NULL;
        trial.labels = (Map){0};
    }
    trial_end_runs(&trial, &reference->session);
    trial_unlink(&trial);
    feedback_free(&feedback);
    diagnostics_free(&errors);
}

void ask_reference(Reference *reference, Reader *reader, const Test *test) {
    Plan *plan = (Plan *)test->plan;
    Buffer why = {0};
    if (!assemble_reference(reference, reader, plan->build)) {
        judge_failed_build(plan, &reference->attempt.diagnostics, reader->sources, &why);
        if (why.length && !reference->is_broken) {
            diagnostics_append(reader->diagnostics, &reference->attempt.diagnostics);
            reference->is_broken = true;
        }
        why.length = 0;
    } else if (attempt_keeps_rules(&reference->attempt, &plan->rules, &why)) {
        try_reference(reference, reader, plan, &why);
    }
    if (why.length) {
        report_failure(reader, test, &why);
    }
    buffer_free(&why);
}

void reference_free(Reference *reference) {
    attempt_free(&reference->attempt);
    session_close(&reference->session);
    sources_free(&reference->sources);
}
