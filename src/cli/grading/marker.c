// Marks one job, and puts its results into each format that was asked for.

#include "cli/grading/grading.h"

#include <stdlib.h>

Marker marker_new(const Work *work, const MarkingOptions *options) {
    Grader grader = {allocate(sizeof(Session)), processor_time, options->shows_hidden,
                     options->measures_coverage};
    session_open(grader.session, options->engine);
    return (Marker){work, options, grader, wants_colour(stdout)};
}

void marker_free(Marker *marker) {
    session_close(marker->grader.session);
    free(marker->grader.session);
}

// Frees the marks.
static MarkedJob format_marks(const Marker *marker, size_t index, Marks *marks, Sources *sources) {
    const Outputs *outputs = &marker->options->outputs;
    MarkedJob marked = {.is_ready = true, .failures = marks->failures, .points = marks->points};
    Result result = {.work = marker->work,
                     .job = &marker->work->jobs.items[index],
                     .marks = marks,
                     .sources = sources,
                     .is_first = index == 0,
                     .is_verbose = marker->options->is_verbose,
                     .has_colour = marker->has_colour};
    for (size_t i = 0; i < outputs->count; i++) {
        outputs->items[i].format->add(&marked.texts[i], &result);
    }
    marks_free(marks);
    return marked;
}

MarkedJob mark_job(const Marker *marker, size_t index) {
    const Job *job = &marker->work->jobs.items[index];
    Sources sources;
    OpenSubmission open;
    submission_open(&open, job, &sources);
    Marks marks = grade_submission(&marker->grader, job->suite->suite, &open.submission);
    MarkedJob marked = format_marks(marker, index, &marks, &sources);
    marked.has_read_output = !claims_still_hold(); // It may .include a file of any name.
    sources_free(&sources);
    submission_close(&open);
    return marked;
}

MarkedJob fail_job(const Marker *marker, size_t index, const char *reason) {
    Sources none = {0};
    Marks marks = fail_submission(marker->work->jobs.items[index].suite->suite, reason);
    return format_marks(marker, index, &marks, &none);
}
