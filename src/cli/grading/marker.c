// Marks one job, puts its results into each format that was asked for, and records them.

#include "cli/grading/grading.h"

#include <stdlib.h>

Marker marker_new(const Work *work, const MarkingOptions *options) {
    Grader grader = {allocate(sizeof(Session)), processor_time, options->shows_hidden,
                     options->measures_coverage, options->counts_mix};
    session_open(grader.session, options->engine);
    return (Marker){work, options, grader, wants_colour(stdout)};
}

void marker_free(Marker *marker) {
    session_close(marker->grader.session);
    free(marker->grader.session);
}

// ---- In a worker ----

// Frees the marks.
static MarkedJob format_marks(const Marker *marker, size_t index, Marks *marks, Sources *sources,
                              const char *problem) {
    const Outputs *outputs = &marker->options->outputs;
    MarkedJob marked = {.is_ready = true, .failures = marks->failures, .points = marks->points};
    Result result = {.work = marker->work,
                     .job = &marker->work->jobs.items[index],
                     .marks = marks,
                     .sources = sources,
                     .problem = problem,
                     .is_first = index == 0,
                     .is_verbose = marker->options->is_verbose,
                     .has_colour = marker->has_colour};
    for (size_t i = 0; i < outputs->count; i++) {
        outputs->items[i].format->add(&marked.parts[i], &result);
    }
    if (result.job->feedback_file) {
        format_student_feedback(&marked.parts[PART_FEEDBACK], &result);
    }
    for (size_t i = 0; result.job->student && i < result.job->suite->suite->tests.count; i++) {
        buffer_append_byte(&marked.parts[PART_PASSES], marks->verdicts[i].passed);
    }
    marks_free(marks);
    return marked;
}

// They were decided before the grader's own guesses were, so they come first.
static void add_student_notes(Notes *guesses, const Names *notes) {
    Names lines = {0};
    for (size_t i = 0; i < notes->count; i++) {
        array_push(&lines, notes->items[i]);
    }
    for (size_t i = 0; i < guesses->lines.count; i++) {
        array_push(&lines, guesses->lines.items[i]);
    }
    array_free(&guesses->lines);
    guesses->lines = lines;
}

MarkedJob mark_job(const Marker *marker, size_t index) {
    static const StudentStatus ORDINARY = {.has_program = true};
    const Job *job = &marker->work->jobs.items[index];
    const Suite *suite = job->suite->suite;
    Sources sources;
    OpenSubmission open;
    submission_open(&open, job, &sources);
    const StudentStatus *status =
        job->student ? student_files_status(open.student_files) : &ORDINARY;
    Marks marks = status->has_program ? grade_submission(&marker->grader, suite, &open.submission)
                                      : fail_submission(suite, status->problem);
    add_student_notes(&marks.feedback.guesses, &status->notes);
    MarkedJob marked = format_marks(marker, index, &marks, &sources, status->problem);
    if (marker->options->similarity.comparison) {
        outline_submission(&marked.parts[PART_OUTLINE], &marker->options->similarity, &open);
    }
    marked.has_read_output = !claims_still_hold(); // It may .include a file of any name.
    sources_free(&sources);
    submission_close(&open);
    return marked;
}

MarkedJob fail_job(const Marker *marker, size_t index, const char *reason) {
    Sources none = {0};
    Marks marks = fail_submission(marker->work->jobs.items[index].suite->suite, reason);
    return format_marks(marker, index, &marks, &none, NULL);
}

// ---- Where the results are gathered ----

void free_parts(MarkedJob *marked) {
    for (size_t i = 0; i < PART_COUNT; i++) {
        buffer_free(&marked->parts[i]);
    }
}

static void add_to_totals(Totals *totals, const Suite *suite, const MarkedJob *marked) {
    const Buffer *passes = &marked->parts[PART_PASSES];
    for (size_t i = 0; i < passes->length; i++) {
        if (i == totals->passes.count) {
            array_push(&totals->passes, 0);
        }
        totals->passes.items[i] += passes->bytes[i];
    }
    totals->tests += suite->tests.count;
    totals->failures += marked->failures;
    totals->perfect_jobs += marked->failures == 0;
    totals->points += marked->points;
    totals->possible += suite->points;
    totals->has_read_output |= marked->has_read_output;
}

void record_job(MarkingOptions *options, const Job *job, MarkedJob *marked, Totals *totals) {
    for (size_t i = 0; i < options->outputs.count; i++) {
        write_output(&options->outputs.items[i], &marked->parts[i]);
    }
    if (job->feedback_file && !totals->lacks_feedback) { // A full disk is reported once.
        totals->lacks_feedback =
            !feedback_files_save(&options->feedback, job, &marked->parts[PART_FEEDBACK]);
    }
    if (options->similarity.comparison) {
        const Buffer *outline = &marked->parts[PART_OUTLINE];
        comparison_add(options->similarity.comparison, (Slice){outline->bytes, outline->length});
    }
    add_to_totals(totals, job->suite->suite, marked);
    free_parts(marked);
}
