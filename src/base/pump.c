#include "base/pump.h"

#include <pthread.h>
#include <stdint.h>

#include "base/checked.h"
#include "base/team.h"

/* A turn comes within microseconds as a rule, which is less than it takes to sleep and wake. */
enum { SPINS_BEFORE_SLEEP = 20000 };

typedef struct {
    const pump_job *job;
    report *report;
    pthread_mutex_t reading; /* held through an ordered read */
    pthread_mutex_t state;   /* guards changes to what follows */
    pthread_cond_t changed;
    atomic_size_t next;     /* the block to hand out */
    atomic_size_t end;      /* no block from here on is read or written */
    atomic_size_t finished; /* a count, which with ordered writes is the block whose turn it is */
    bool failed;
} pump;

/* Earlier blocks still finish: on a pipe, all that came before a fault is delivered. */
static void stop_at(pump *run, size_t block, bool failed) {
    (void)pthread_mutex_lock(&run->state);
    run->end = size_min(run->end, block);
    run->failed = run->failed || failed;
    (void)pthread_cond_broadcast(&run->changed);
    (void)pthread_mutex_unlock(&run->state);
}

static bool read_next(pump *run, unsigned worker, size_t *block) {
    const pump_job *job = run->job;
    if (job->ordered_read) {
        (void)pthread_mutex_lock(&run->reading);
    }
    *block = atomic_fetch_add(&run->next, 1);
    const pump_result result =
        *block < run->end ? job->read(job->context, *block, worker) : PUMP_END;
    if (result != PUMP_BLOCK) {
        stop_at(run, *block, result == PUMP_FAILED);
    }
    if (job->ordered_read) {
        (void)pthread_mutex_unlock(&run->reading);
    }
    return result == PUMP_BLOCK;
}

static bool must_wait(const pump *run, size_t block) {
    return run->finished != block && block < run->end;
}

static void await_turn(pump *run, size_t block) {
    for (unsigned spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (!must_wait(run, block)) {
            return;
        }
    }
    (void)pthread_mutex_lock(&run->state);
    while (must_wait(run, block)) {
        (void)pthread_cond_wait(&run->changed, &run->state);
    }
    (void)pthread_mutex_unlock(&run->state);
}

static bool write_in_turn(pump *run, size_t block, unsigned worker) {
    const pump_job *job = run->job;
    if (job->write == NULL) {
        return true;
    }
    if (job->ordered_write) {
        await_turn(run, block);
    }
    return block < run->end && job->write(job->context, block, worker);
}

static void finish_block(pump *run) {
    (void)pthread_mutex_lock(&run->state);
    report_progress(run->report, ++run->finished, run->job->blocks);
    (void)pthread_cond_broadcast(&run->changed);
    (void)pthread_mutex_unlock(&run->state);
}

static void work(void *context, size_t task, unsigned worker) {
    (void)task;
    pump *run = context;
    const pump_job *job = run->job;
    for (size_t block = 0; read_next(run, worker, &block);) {
        const bool computed = job->compute == NULL || job->compute(job->context, block, worker);
        if (!computed || !write_in_turn(run, block, worker)) {
            stop_at(run, block, block < run->end);
            return;
        }
        finish_block(run);
    }
}

bool pump_run(const pump_job *job, const resources *limits) {
    pump run = {
        .job = job,
        .report = limits->report,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .state = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .end = job->blocks,
    };
    const unsigned threads = limits->threads > 0 ? limits->threads : 1;
    team_run(threads, size_min(threads, job->blocks), work, &run);
    (void)pthread_cond_destroy(&run.changed);
    (void)pthread_mutex_destroy(&run.state);
    (void)pthread_mutex_destroy(&run.reading);
    return !run.failed;
}
