// Marks jobs on every core. Each worker is a process of its own, so a submission that uses up the
// host's memory can end that worker, but not the run.
//
// This process sends an idle worker the number of a job, and the worker sends back its results in
// every format. They are written in the order of the jobs, however the work was shared. A job whose
// worker died may only have been unlucky in its neighbours. So it is marked again by a new worker,
// while no other runs, and fails only if that one dies too.

#include "cli/grading/grading.h"

// How far the others may run ahead of one slow job. This bounds the memory that results take.
enum { WINDOW = 256 };

typedef struct {
    Peer copy;
    bool is_busy;
    size_t job;
} Worker;

typedef struct {
    Marker marker;
    MarkingOptions *options;
    bool shows_progress;
    Worker workers[WINDOW];
    size_t worker_count, busy_count;
    size_t taken, written;
    Array(size_t) lost; // Jobs whose workers died.
    MarkedJob window[WINDOW];
    Totals totals;
} Pool;

// ---- Messages ----

// The fields of a message are all of one size, so that it has no padding, whose bytes nothing sets.
typedef struct {
    uint64_t job;
    uint64_t has_colour; // A worker may not have this process's terminal.
} Request;

// The parts follow it.
typedef struct {
    uint64_t lengths[PART_COUNT];
    uint64_t failures, has_read_output;
    double points;
} Reply;

static bool send_marked(Peer *peer, MarkedJob *marked) {
    Reply reply = {.failures = marked->failures,
                   .has_read_output = marked->has_read_output,
                   .points = marked->points};
    for (size_t i = 0; i < PART_COUNT; i++) {
        reply.lengths[i] = marked->parts[i].length;
    }
    bool is_sent = peer_send(peer, &reply, sizeof reply);
    for (size_t i = 0; is_sent && i < PART_COUNT; i++) {
        is_sent = peer_send(peer, marked->parts[i].bytes, marked->parts[i].length);
    }
    free_parts(marked);
    return is_sent;
}

static bool receive_marked(Peer *peer, MarkedJob *result) {
    Reply reply;
    if (!peer_receive(peer, &reply, sizeof reply)) {
        return false;
    }
    MarkedJob marked = {.is_ready = true,
                        .has_read_output = reply.has_read_output,
                        .failures = reply.failures,
                        .points = reply.points};
    for (size_t i = 0; i < PART_COUNT; i++) {
        size_t length = reply.lengths[i];
        if (length && !peer_receive(peer, buffer_extend(&marked.parts[i], length), length)) {
            free_parts(&marked);
            return false;
        }
    }
    *result = marked;
    return true;
}

// ---- Workers ----

static void run_worker(void *context, Peer *parent) {
    Marker *marker = context;
    for (Request request; peer_receive(parent, &request, sizeof request);) {
        marker->has_colour = request.has_colour;
        MarkedJob marked = mark_job(marker, request.job);
        if (!send_marked(parent, &marked)) {
            break;
        }
    }
}

// The host can refuse a worker memory, or kill it. Any other failure is a fault in hilo.
static void stop_worker(Pool *pool, Worker *worker) {
    int status = copy_stop(&worker->copy);
    if (status != 0 && status != STATUS_LIMIT && status != COPY_WAS_KILLED) {
        complain("hilo itself failed while it was marking %s",
                 pool->marker.work->jobs.items[worker->job].name);
        pool->totals.has_crashed = true;
    }
    *worker = (Worker){0};
}

static void stop_workers(Pool *pool) {
    for (size_t i = 0; i < pool->worker_count; i++) {
        if (pool->workers[i].copy.process) {
            stop_worker(pool, &pool->workers[i]);
        }
    }
}

// Returns false if the host allows no more processes.
static bool assign(Pool *pool, Worker *worker, size_t job) {
    if (!worker->copy.process &&
        !copy_start(&worker->copy, run_worker, &pool->marker, pool->marker.work->fingerprint)) {
        return false;
    }
    worker->is_busy = true;
    worker->job = job;
    pool->busy_count++;
    Request request = {job, pool->marker.has_colour};
    peer_send(&worker->copy, &request, sizeof request); // If it has died, `collect` will see that.
    return true;
}

// Returns false if the worker died.
static bool collect(Pool *pool, Worker *worker) {
    worker->is_busy = false;
    pool->busy_count--;
    if (receive_marked(&worker->copy, &pool->window[worker->job % WINDOW])) {
        return true;
    }
    stop_worker(pool, worker);
    return false;
}

// ---- Sharing the work ----

static bool has_job_to_give(const Pool *pool) {
    return pool->taken < pool->marker.work->jobs.count && pool->taken - pool->written < WINDOW &&
           pool->lost.count == 0 && !pool->totals.has_read_output;
}

static void give_jobs(Pool *pool) {
    for (size_t i = 0; i < pool->worker_count && has_job_to_give(pool); i++) {
        if (!pool->workers[i].is_busy && assign(pool, &pool->workers[i], pool->taken)) {
            pool->taken++;
        }
    }
    if (pool->busy_count == 0 && has_job_to_give(pool)) { // No worker could be started.
        pool->window[pool->taken % WINDOW] = mark_job(&pool->marker, pool->taken);
        pool->taken++;
    }
}

static void await_results(Pool *pool) {
    Peer *busy[WINDOW] = {0};
    bool is_ready[WINDOW];
    for (size_t i = 0; i < pool->worker_count; i++) {
        busy[i] = pool->workers[i].is_busy ? &pool->workers[i].copy : NULL;
    }
    await_copies(busy, pool->worker_count, is_ready);
    for (size_t i = 0; i < pool->worker_count; i++) {
        size_t job = pool->workers[i].job;
        if (is_ready[i] && !collect(pool, &pool->workers[i])) {
            array_push(&pool->lost, job);
        }
    }
}

static void mark_alone(Pool *pool, size_t job) {
    stop_workers(pool);
    if (!assign(pool, &pool->workers[0], job) || !collect(pool, &pool->workers[0])) {
        complain("%s needs more memory or time than this computer allows, so it fails every test",
                 pool->marker.work->jobs.items[job].name);
        pool->window[job % WINDOW] = fail_job(
            &pool->marker, job,
            "this submission needs more memory or time than the computer that marks it allows");
    }
}

// ---- Writing ----

static void erase_progress(const Pool *pool) {
    if (pool->shows_progress) {
        fputs("\r\033[K", stderr);
    }
}

static void show_progress(const Pool *pool) {
    static const char BAR[] = "##############################";
    size_t count = pool->marker.work->jobs.count;
    if (pool->shows_progress && pool->written < count) {
        int width = (int)strlen(BAR);
        fflush(stdout);
        fprintf(stderr, "[%-*.*s] %zu of %zu", width, (int)(width * pool->written / count), BAR,
                pool->written, count);
    }
}

static void write_finished(Pool *pool) {
    erase_progress(pool);
    for (MarkedJob *next; (next = &pool->window[pool->written % WINDOW])->is_ready;
         pool->written++) {
        record_job(pool->options, &pool->marker.work->jobs.items[pool->written], next,
                   &pool->totals);
        next->is_ready = false;
    }
    show_progress(pool);
}

Totals mark_jobs(const Work *work, MarkingOptions *options) {
    Pool pool = {.marker = marker_new(work, options),
                 .options = options,
                 .shows_progress = work->jobs.count > 1 && terminal_takes_escapes(HANDLE_ERRORS),
                 .worker_count = least(least(options->workers, work->jobs.count), WINDOW)};
    while (pool.written < work->jobs.count && !(pool.totals.has_read_output && !pool.busy_count)) {
        give_jobs(&pool);
        if (pool.busy_count > 0) {
            await_results(&pool);
        } else if (pool.lost.count > 0) {
            mark_alone(&pool, pool.lost.items[--pool.lost.count]);
        }
        write_finished(&pool);
    }
    stop_workers(&pool);
    array_free(&pool.lost);
    marker_free(&pool.marker);
    return pool.totals;
}
