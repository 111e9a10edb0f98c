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

void run_test(Trial *trial, const Grader *grader, const Attempt *attempt, TestRun *run) {
    Buffer *problems = &run->results.problems;
    Diagnostics errors = {0};
    if (!link_test(trial, attempt, &run->feedback, &errors)) {
        judge_failed_build(trial->plan, &errors, trial->sources, problems);
    } else if (has_labels(trial, problems) && keeps_rule_on_recursion(trial, attempt, problems)) {
        run_cases(trial, grader, run->coverage, run->shrinks, &run->results);
    }
    if (problems->length && run->results.ran) { // The linker's warnings may explain it.
        diagnostics_format(problems, &errors, trial->sources, false);
    }
    diagnostics_free(&errors);
}

static void append_hint(Buffer *out, const char *hint) {
    if (hint) {
        size_t length = strlen(hint);
        buffer_format(out, "hint: %.*s\n", (int)(length - (hint[length - 1] == '\n')), hint);
    }
}

static void try_test(Marking *marking, const Attempt *attempt, const Test *test, TestRun *run) {
    Trial trial = {.plan = test->plan, .sources = marking->submission->sources};
    Buffer *problems = &run->results.problems;
    run_test(&trial, marking->grader, attempt, run);
    share_feedback(marking, test, &run->feedback, problems);
    if (problems->length && run->results.ran) {
        append_hint(problems,
                    trial.step->number || !trial.test_case->hint ? trial.step->hint : NULL);
        append_hint(problems, trial.test_case->hint);
    }
    trial_end_runs(&trial, marking->grader->session);
    trial_unlink(&trial);
}

static Verdict mark_test(Marking *marking, const Test *test) {
    const Grader *grader = marking->grader;
    const Plan *plan = test->plan;
    Attempt *attempt = attempt_for(marking, plan->build);
    Arena *arena = &marking->marks.arena;
    TestRun run = {0};
    Buffer *problems = &run.results.problems;
    Buffer *message = &run.results.account;
    // Whether the submission assembles and keeps the rules is no secret of any test.
    bool is_secret = false;
    if (attempt->diagnostics.error_count) {
        judge_failed_build(plan, &attempt->diagnostics, marking->submission->sources, problems);
    } else if (attempt_keeps_rules(attempt, &plan->rules, problems)) {
        is_secret = test->is_hidden && !grader->shows_hidden;
        run.shrinks = !is_secret;
        run.coverage = grader->measures_coverage && !is_secret ? &marking->marks.coverage : NULL;
        run.results.mix =
            grader->counts_mix && !is_secret ? arena_allocate(arena, sizeof(Mix)) : NULL;
        try_test(marking, attempt, test, &run);
    }
    if (problems->length && is_secret) {
        message->length = 0;
        buffer_append_text(message, "this test is hidden, so its details are not shown");
    } else if (problems->length) {
        buffer_append(message, problems->bytes, problems->length - 1); // Less the last newline.
    }
    const Mix *mix = run.results.ran ? run.results.mix : NULL;
    Verdict verdict = {problems->length == 0, run.results.ran && !is_secret,
                       arena_copy(arena, message->bytes, message->length), mix,
                       mix && plan->weights ? cost_of(mix, plan->weights) : NO_LIMIT};
    test_run_free(&run);
    return verdict;
}

void test_run_free(TestRun *run) {
    buffer_free(&run->results.problems);
    buffer_free(&run->results.account);
    feedback_free(&run->feedback);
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
