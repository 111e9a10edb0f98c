// Makes one test ready for the debugger, which follows one call or one run of the program. So this
// chooses a case and a step, and runs the steps before it.

#include "grade/trial.h"

#include <inttypes.h>
#include <stdlib.h>

// Marks the test, to learn which case and step fail.
static void find_failure(Trial *trial, Buffer *news) {
    Session *session = allocate(sizeof *session);
    session_open(session, ENGINE_AUTO);
    CaseResults results = {0};
    run_cases(trial, &(Grader){.session = session}, NULL, true, &results);
    if (results.problems.length == 0) {
        trial->test_case = trial->plan->cases.items;
    } else {
        buffer_append(news, results.account.bytes, results.account.length);
        trial->first_step = trial->step - trial->test_case->steps.items;
        if (trial->step->time != NO_LIMIT && !trial->test_case->space) {
            buffer_format(news, "to see what the test sees at %s: goto %" PRIu64 "\n",
                          trial->step->time_text, session->machine->processor.instructions);
        }
    }
    trial_end_runs(trial, session);
    session_close(session);
    free(session);
    buffer_free(&results.account);
    buffer_free(&results.problems);
}

// A step that only looks has nothing to debug, so the call before it is taken. A game is one run.
static bool choose_step(Trial *trial, size_t number, Buffer *news) {
    const Case *test_case = trial->test_case;
    const TestStep *steps = test_case->steps.items;
    size_t index = number ? number - (steps[0].number == 1) : trial->first_step;
    if (number && (index >= test_case->steps.count || steps[index].number != number)) {
        buffer_format(news, "the test has no step %zu\n", number);
        return false;
    }
    while (index > 0 && !steps[index].call) {
        index--;
    }
    while (steps[index].action == ACTION_NONE) {
        index++;
    }
    trial->first_step = index;
    if (trial->plan->call && steps[index].number) {
        buffer_format(news, "this is step %zu; --step N opens another\n", steps[index].number);
    }
    return true;
}

Trial *trial_new(const Test *test, const Submission *submission, size_t step, Object **image,
                 Buffer *news) {
    const Plan *plan = test->plan;
    Trial *trial = allocate(sizeof *trial);
    *trial = (Trial){plan, submission->sources, .test_case = plan->cases.items};
    Attempt attempt;
    Feedback feedback = {0};
    Diagnostics errors = {0};
    attempt_assemble(&attempt, plan->build, submission, &feedback.guesses);
    bool is_ready =
        attempt.diagnostics.error_count == 0 && link_test(trial, &attempt, &feedback, &errors);
    diagnostics_format(news, &attempt.diagnostics, submission->sources, false);
    diagnostics_format(news, &errors, submission->sources, false);
    feedback_format(news, &feedback);
    diagnostics_free(&errors);
    feedback_free(&feedback);
    attempt_free(&attempt);
    is_ready = is_ready && has_labels(trial, news);
    const Case *first = trial->test_case;
    if (is_ready &&
        (plan->cases.count > 1 || first->steps.count > 1 || first->is_game || first->space)) {
        find_failure(trial, news);
    }
    *image = NULL;
    if (!is_ready || !choose_step(trial, step, news)) {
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

Settings trial_settings(const Trial *trial) {
    return settings_of_case(trial->plan, trial->test_case);
}

// If an earlier step does not return, the debugger is left at its end.
bool trial_begin(Trial *trial, Session *session, Buffer *problem) {
    const TestStep *steps = trial->test_case->steps.items;
    begin_case(trial, session, trial->test_case);
    for (size_t i = 0; i < trial->first_step; i++) {
        if (!begin_step(trial, &steps[i], problem)) {
            return false;
        }
        run_step(trial, &(Grader){.session = session}, NO_LIMIT);
        const SystemState *state = &trial->process->state;
        if (steps[i].call &&
            (state->status != PROCESS_EXITED || state->ending != ENDING_END_OF_TEXT)) {
            buffer_format(problem, "step %zu does not return, so debug that first\n",
                          steps[i].number);
            return false;
        }
        if (!save_places(trial, problem)) {
            return false;
        }
    }
    return begin_step(trial, &steps[trial->first_step], problem);
}

void trial_free(Trial *trial) {
    if (trial) {
        trial->image = NULL; // It is the caller's.
        trial_end_runs(trial, NULL);
        trial_unlink(trial);
        free(trial);
    }
}
