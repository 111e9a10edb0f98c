// Marks one submission: takes each test through the stages in trial.h, and adds up the points.
//
// For {call: sort, data: "values: .word 2, 1", set: {$a0: values}, expect: {values: [1, 2]}}:
//
//     assemble  the student's files, once for all the tests that build them alike
//     link      them with the test's `values`, and with an exit for `sort` to return to
//     run       from `sort`, with the address of `values` in $a0 and that of the exit in $ra
//     judge     whether it reached the exit, and then the two words at `values`

#include "grade/trial.h"

typedef struct {
    const Grader *grader;
    const Submission *submission;
    // Tests share a Build only if they change nothing about it, so no more than two are kept.
    Attempt common, latest;
    Marks marks;
} Marking;

static Attempt *attempt_for(Marking *marking, const Build *build) {
    Attempt *attempt = build->is_common ? &marking->common : &marking->latest;
    if (attempt->build == build) {
        return attempt;
    }
    attempt_free(attempt);
    attempt_assemble(attempt, build, marking->submission, &marking->marks.feedback.guesses);
    if (marking->grader->measures_coverage) {
        coverage_add_code(&marking->marks.coverage, &attempt->parts.objects, &marking->marks.arena);
    }
    return attempt;
}

static void add_notes(Notes *notes, const Notes *more) {
    for (size_t i = 0; i < more->lines.count; i++) {
        add_note(notes, "%s", more->lines.items[i]);
    }
}

// What a hidden test's link shows stays with that test's own details.
static void share_feedback(Marking *marking, const Test *test, const Feedback *feedback,
                           Buffer *problems) {
    if (!test->is_hidden) {
        add_notes(&marking->marks.feedback.guesses, &feedback->guesses);
        add_notes(&marking->marks.feedback.clashes, &feedback->clashes);
    }
    if (problems->length && test->is_hidden) {
        feedback_format(problems, feedback);
    } else if (problems->length) {
        notes_format(problems, &feedback->hints);
    }
}

// Returns whether the program ran.
static bool run_test(Marking *marking, Attempt *attempt, const Test *test, Coverage *coverage,
                     Buffer *problems) {
    const Plan *plan = test->plan;
    Diagnostics errors = {0};
    Feedback feedback = {0};
    Trial trial = {.plan = plan, .sources = marking->submission->sources};
    bool ran = link_test(&trial, attempt, &feedback, &errors) && has_labels(&trial, problems) &&
               trial_run(&trial, marking->grader, coverage, problems);
    if (ran) {
        judge_trial(&trial, problems);
        if (problems->length) { // The linker's warnings may explain it.
            diagnostics_format(problems, &errors, marking->submission->sources, false);
        }
    } else if (!trial.image) {
        judge_failed_build(plan, &errors, marking->submission->sources, problems);
    }
    share_feedback(marking, test, &feedback, problems);
    feedback_free(&feedback);
    map_free(&trial.labels);
    session_unload(marking->grader->session);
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
        ran = run_test(marking, attempt, test, is_covered ? &marking->marks.coverage : NULL,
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
    Marking marking = {.grader = grader, .submission = submission};
    Marks *marks = &marking.marks;
    marks->verdicts = arena_allocate(&marks->arena, suite->tests.count * sizeof(Verdict));
    for (size_t i = 0; i < suite->tests.count; i++) {
        marks->verdicts[i] = mark_test(&marking, &suite->tests.items[i]);
        marks->points += marks->verdicts[i].passed ? suite->tests.items[i].points : 0;
        marks->failures += !marks->verdicts[i].passed;
    }
    attempt_free(&marking.common);
    attempt_free(&marking.latest);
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
    feedback_free(&marks->feedback);
    arena_free(&marks->arena);
}
