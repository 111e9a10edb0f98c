// Marks jobs on every core. Each worker takes the next job, marks it and formats its results. They
// are written in the order of the jobs, so the output is the same however the work was shared.

#include "cli/grading/grading.h"
#include "hilo/translate.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// How far the others may run ahead of one slow job. This bounds the memory that results take.
enum { WINDOW = 256 };

typedef struct {
    bool is_ready;
    Buffer texts[MAX_OUTPUTS];
    size_t failures;
    double points;
} Finished;

typedef struct {
    const Work *work;
    const MarkingOptions *options;
    bool has_colour, shows_progress;

    pthread_mutex_t lock; // Over all that follows.
    pthread_cond_t has_room;
    size_t taken, written;
    Finished window[WINDOW];
    Totals totals;
} Pool;

static double processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static Finished mark_job(const Pool *pool, const Grader *grader, size_t index) {
    const Job *job = &pool->work->jobs.items[index];
    Sources sources;
    OpenSubmission open;
    submission_open(&open, job, &sources);
    Marks marks = grade_submission(grader, job->suite->suite, &open.submission);
    Finished finished = {.is_ready = true, .failures = marks.failures, .points = marks.points};
    Result result = {pool->work,      job, &marks, &sources, index == 0, pool->options->is_verbose,
                     pool->has_colour};
    for (size_t i = 0; i < pool->options->outputs.count; i++) {
        pool->options->outputs.items[i].format->add(&finished.texts[i], &result);
    }
    marks_free(&marks);
    sources_free(&sources);
    submission_close(&open);
    return finished;
}

// ---- Writing ----

static void erase_progress(const Pool *pool) {
    if (pool->shows_progress) {
        fputs("\r\033[K", stderr);
    }
}

static void show_progress(const Pool *pool) {
    static const char BAR[] = "##############################";
    size_t count = pool->work->jobs.count;
    if (pool->shows_progress && pool->written < count) {
        int width = (int)strlen(BAR);
        fflush(stdout);
        fprintf(stderr, "[%-*.*s] %zu of %zu", width, (int)(width * pool->written / count), BAR,
                pool->written, count);
    }
}

static void write_finished(Pool *pool) {
    erase_progress(pool);
    for (Finished *next; (next = &pool->window[pool->written % WINDOW])->is_ready;
         pool->written++) {
        for (size_t i = 0; i < pool->options->outputs.count; i++) {
            write_output(&pool->options->outputs.items[i], &next->texts[i]);
        }
        const Suite *suite = pool->work->jobs.items[pool->written].suite->suite;
        pool->totals.tests += suite->tests.count;
        pool->totals.failures += next->failures;
        pool->totals.perfect_jobs += next->failures == 0;
        pool->totals.points += next->points;
        pool->totals.possible += suite->points;
        next->is_ready = false;
    }
    show_progress(pool);
}

// ---- Workers ----

static void *run_worker(void *context) {
    Pool *pool = context;
    const MarkingOptions *options = pool->options;
    Grader grader = {machine_new(), processor_time, options->shows_hidden,
                     options->measures_coverage};
    if (options->engine != ENGINE_INTERPRETER) {
        translator_attach(grader.machine, options->engine == ENGINE_TRANSLATOR);
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->taken < pool->work->jobs.count) {
        if (pool->taken - pool->written == WINDOW) {
            pthread_cond_wait(&pool->has_room, &pool->lock);
            continue;
        }
        size_t index = pool->taken++;
        pthread_mutex_unlock(&pool->lock);
        Finished finished = mark_job(pool, &grader, index);
        pthread_mutex_lock(&pool->lock);
        pool->window[index % WINDOW] = finished;
        write_finished(pool);
        pthread_cond_broadcast(&pool->has_room);
    }
    pthread_mutex_unlock(&pool->lock);
    machine_free(grader.machine);
    return NULL;
}

Totals mark_jobs(const Work *work, const MarkingOptions *options) {
    Pool pool = {.work = work,
                 .options = options,
                 .has_colour = wants_colour(stdout),
                 .shows_progress = work->jobs.count > 1 && isatty(STDERR_FILENO),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .has_room = PTHREAD_COND_INITIALIZER};
    json_object_seed(0); // Before the threads race to do it.
    Array(pthread_t) helpers = {0};
    pthread_t helper;
    // This thread works too, so the job is done even if no other can be started.
    while (helpers.count + 1 < options->threads && helpers.count + 1 < work->jobs.count &&
           pthread_create(&helper, NULL, run_worker, &pool) == 0) {
        array_push(&helpers, helper);
    }
    run_worker(&pool);
    for (size_t i = 0; i < helpers.count; i++) {
        pthread_join(helpers.items[i], NULL);
    }
    array_free(&helpers);
    return pool.totals;
}
