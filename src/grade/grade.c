// Marks one submission: takes each test through the stages in trial.h, and adds up the points.

#include "grade/trial.h"

#include <stdlib.h>

typedef struct {
    const Grader *grader;
    const Submission *submission;
    Attempt *attempts; // Room for one for each of the suite's builds.
    size_t attempt_count;
    Marks marks;
} Marking;

static Attempt *attempt_for(Marking *marking, const Build *build) {
    for (size_t i = 0; i < marking->attempt_count; i++) {
        if (marking->attempts[i].build == build) {
            return &marking->attempts[i];
        }
    }
    Attempt *attempt = &marking->attempts[marking->attempt_count++];
    attempt_assemble(attempt, build, marking->submission);
    if (marking->grader->measures_coverage) {
        coverage_add_code(&marking->marks.coverage, &attempt->parts.objects, &marking->marks.arena);
    }
    return attempt;
}

// Returns whether the program ran.
static bool run_test(Marking *marking, Attempt *attempt, const Plan *plan, Coverage *coverage,
                     Buffer *problems) {
    Process process = {0};
    Diagnostics errors = {0};
    Trial trial = {plan, marking->submission->sources, .image = link_test(attempt, plan, &errors),
                   .process = &process};
    bool ran = trial.image && has_labels(trial.image, plan, problems) &&
               trial_run(&trial, marking->grader, coverage, problems);
    if (ran) {
        judge_trial(&trial, problems);
    } else if (!trial.image) {
        judge_failed_build(plan, &errors, marking->submission->sources, problems);
    }
    trial_unload(&trial);
    sandbox_free(&trial.sandbox);
    diagnostics_free(&trial.findings);
    object_free(trial.image);
    diagnostics_free(&errors);
    return ran;
}

static Verdict mark_test(Marking *marking, const Test *test) {
    const Plan *plan = test->plan;
    Attempt *attempt = attempt_for(marking, plan->build);
    Buffer problems = {0};
    Buffer message = {0};
    // Whether the submission assembles and keeps the rules is no secret of any test.
    bool is_secret = false;
    bool ran = false;
    if (attempt->diagnostics.error_count) {
        judge_failed_build(plan, &attempt->diagnostics, marking->submission->sources, &problems);
    } else if (attempt_keeps_rules(attempt, plan, &problems)) {
        is_secret = test->is_hidden && !marking->grader->shows_hidden;
        bool is_covered = marking->grader->measures_coverage && !is_secret;
        ran = run_test(marking, attempt, plan, is_covered ? &marking->marks.coverage : NULL,
                       &problems);
    }
    if (problems.length && is_secret) {
        buffer_append_text(&message, "this test is hidden, so its details are not shown");
    } else if (problems.length) {
        if (ran) {
            describe_test(&message, plan);
        }
        buffer_append(&message, problems.bytes, problems.length - 1); // Less the last newline.
    }
    Verdict verdict = {problems.length == 0, ran && !is_secret,
                       arena_copy(&marking->marks.arena, message.bytes, message.length)};
    buffer_free(&problems);
    buffer_free(&message);
    return verdict;
}

Marks grade_submission(const Grader *grader, const Suite *suite, const Submission *submission) {
    Marking marking = {grader, submission,
                       .attempts = allocate(suite->builds.count * sizeof(Attempt))};
    Marks *marks = &marking.marks;
    marks->verdicts = arena_allocate(&marks->arena, suite->tests.count * sizeof(Verdict));
    for (size_t i = 0; i < suite->tests.count; i++) {
        marks->verdicts[i] = mark_test(&marking, &suite->tests.items[i]);
        marks->points += marks->verdicts[i].passed ? suite->tests.items[i].points : 0;
        marks->failures += !marks->verdicts[i].passed;
    }
    for (size_t i = 0; i < marking.attempt_count; i++) {
        attempt_free(&marking.attempts[i]);
    }
    free(marking.attempts);
    return *marks;
}

Marks fail_submission(const Suite *suite, const char *reason) {
    Marks marks = {.failures = suite->tests.count};
    marks.verdicts = arena_allocate(&marks.arena, suite->tests.count * sizeof(Verdict));
    for (size_t i = 0; i < suite->tests.count; i++) {
        marks.verdicts[i].message = reason;
    }
    return marks;
}

void marks_free(Marks *marks) {
    for (size_t i = 0; i < marks->coverage.count; i++) {
        array_free(&marks->coverage.items[i].lines);
    }
    array_free(&marks->coverage);
    arena_free(&marks->arena);
}
