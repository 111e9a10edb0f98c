// Runs every case of a test on a linked submission. If a random one fails, it looks for a smaller
// input that fails too, and that the reference passes. That changes the message, and never the
// mark.

#include "grade/random_input.h"
#include "grade/reference.h"

#include <stdlib.h>

// The search is bounded by counts and not by time, so that its result is always the same. Reading a
// value into a case takes about as long as STEPS_PER_VALUE instructions.
enum { MOST_TRIES = 1000, MOST_STEPS = 8000000, STEPS_PER_VALUE = 400 };

typedef struct {
    Trial *trial;
    const Grader *grader;
    const InputSpace *space;
    CaseResults *results;
    Reader reader;
    Arena lasting; // For the reader's lists of keys.
    size_t step;   // Where the smallest failure so far came.
    uint64_t tries, steps;
} Search;

// Returns false if the input is not one that the test can use.
static bool make_case(Search *search, const int64_t *sample, Arena *arena, Case *made) {
    const Plan *plan = search->trial->plan;
    Diagnostics mistakes = {0};
    Buffer problems = {0};
    Reader reader = search->reader;
    reader.arena = arena;
    reader.diagnostics = &mistakes;
    *made = read_case(&reader, plan, test_with_sample(search->space, sample, arena));
    made->space = search->space;
    if (plan->reference_image && mistakes.error_count == 0) {
        Trial reference = {plan, .image = plan->reference_image, .labels = plan->reference_labels};
        complete_case(&reader, &reference, search->grader, made, &problems);
        search->steps += search->grader->session->machine->processor.instructions;
        trial_end_runs(&reference, search->grader->session);
    }
    bool is_usable = mistakes.error_count == 0 && problems.length == 0;
    diagnostics_free(&mistakes);
    buffer_free(&problems);
    return is_usable;
}

static void keep_failure(Search *search, Buffer *problems) {
    CaseResults *results = search->results;
    results->account.length = results->problems.length = 0;
    describe_case(&results->account, search->trial);
    buffer_append(&results->problems, problems->bytes, problems->length);
    search->step = search->trial->step - search->trial->test_case->steps.items;
}

static SampleResult try_sample(void *context, const int64_t *sample) {
    Search *search = context;
    Trial *trial = search->trial;
    if (search->tries++ >= MOST_TRIES || search->steps > MOST_STEPS) {
        return SAMPLE_NOT_TRIED;
    }
    search->steps += STEPS_PER_VALUE * search->space->size;
    Arena arena = {0};
    Case made;
    Buffer problems = {0};
    bool fails = false;
    if (make_case(search, sample, &arena, &made)) {
        fails = run_case(trial, search->grader, &made, NULL, &problems) && problems.length;
        search->steps += trial->process->machine->processor.instructions;
        if (fails) {
            keep_failure(search, &problems);
        }
        session_unload(search->grader->session); // While its host still has the case.
    }
    if (fails) {
        case_free(&trial->own_case);
        arena_free(&trial->arena);
        trial->own_case = made;
        trial->arena = arena;
    } else {
        case_free(&made);
        arena_free(&arena);
    }
    buffer_free(&problems);
    return fails ? SAMPLE_FAILS : SAMPLE_PASSES;
}

static void shrink_failure(Trial *trial, const Grader *grader, CaseResults *results) {
    const Case *failed = trial->test_case;
    const Suite *suite = trial->plan->build->suite;
    Search search = {trial, grader, failed->space, results,
                     .step = trial->step - failed->steps.items};
    search.reader = (Reader){.arena = &search.lasting, .top = suite->document};
    if (node_find(failed->node, "steps")) {
        keys_of(&search.reader, MAP_STEP);
    }
    int64_t *sample = (int64_t *)arena_copy(&search.lasting, failed->sample,
                                            failed->space->size * sizeof *sample);
    shrink_sample(failed->space, sample, try_sample, &search);
    trial->test_case = trial->own_case.node ? &trial->own_case : failed;
    trial->step = &trial->test_case->steps.items[search.step];
    buffer_append_text(&results->problems,
                       "note: the input is random; this is the smallest that hilo found to fail\n");
    arena_free(&search.lasting);
}

void run_cases(Trial *trial, const Grader *grader, Coverage *coverage, bool shrinks,
               CaseResults *results) {
    const Plan *plan = trial->plan;
    Mix *mix = results->mix || plan->weights ? allocate(sizeof *mix) : NULL;
    trial->mix = mix;
    for (size_t i = 0; i < plan->cases.count && results->problems.length == 0; i++) {
        results->ran = run_case(trial, grader, &plan->cases.items[i], coverage, &results->problems);
        for (size_t j = 0; mix && results->mix && j < OPERATION_COUNT; j++) {
            results->mix->counts[j] += mix->counts[j];
        }
    }
    if (results->ran && results->problems.length) {
        describe_case(&results->account, trial);
        if (shrinks && trial->test_case->space) {
            shrink_failure(trial, grader, results);
        }
    }
    trial->mix = NULL;
    free(mix);
}
