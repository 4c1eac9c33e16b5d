/* The one way that jobs run: blocks of units go through read, compute and write on all threads.
 *
 * A job says what a unit of its work needs. The runner owns the buffers, the size of a block, the
 * threads and the order. Most jobs reach it through rows.h, frames.h or stage.h, which supply the
 * reading. */
#ifndef DATA_RUN_RUNNER_H
#define DATA_RUN_RUNNER_H

#include "base/budget.h"
#include "base/pump.h"
#include "data/sink.h"

/* Blocks of this size stay in a core's second-level cache, and are worth a system call. */
enum { BLOCK_BYTES = 256 << 10 };

/* The size of a buffer: so many bytes for each unit of a block, and so many more. */
typedef struct {
    size_t each, fixed;
} footprint;

typedef struct {
    size_t first, count;      /* units; a read that meets the end of a stream lowers the count */
    char *in, *out, *scratch; /* the worker's own, each aligned to a cache line */
    unsigned worker, threads; /* the threads are those that may share this block's work */

    /* For a job with a sink, `compute` leaves here the elements to write, and their place. */
    const void *result;
    size_t result_first, result_count;
} job_block;

/* A function that fails has put the cause in the report. */
typedef struct {
    const char *subject; /* of the refusal if one block does not fit; NULL if that was checked */
    size_t units;        /* LENGTH_UNKNOWN: until a read gives PUMP_END */
    size_t block_units;  /* 0: runner_plan chooses */
    footprint in, out, scratch;
    size_t held_bytes;   /* what the job holds besides, once… */
    size_t worker_bytes; /* …and for each worker */
    bool shares_blocks;  /* it can give one block several threads */
    bool is_serial;      /* and can work on only one block at a time */

    pump_result (*read)(void *context, job_block *work);
    bool (*compute)(void *context, job_block *work); /* many at once, in any order; or NULL */
    bool (*write)(void *context, job_block *work);   /* next, on the same thread; or NULL */
    bool ordered_read, ordered_write;                /* one at a time, in order */
    /* Or NULL. How many units from `first` on have arrived, so that a block need not wait for
     * more. Only a job whose bits do not depend on its blocks may say. */
    size_t (*ready)(void *context, size_t first);
    void *context;
    report *progress; /* or NULL: in place of that of the limits */

    team_size team; /* set by runner_plan */
} block_job;

/* The units that make a good block. Long units that `overlap` leave the cache, rather than be read
 * again. It depends on nothing else, since sums take their rounding from where blocks start. */
size_t runner_block_units(size_t unit_bytes, bool overlap);

/* What a job takes with one worker. */
size_t runner_least_bytes(const block_job *job);

/* Settles the size of a block and the team, or refuses the job. */
bool runner_plan(block_job *job, const resources *limits);

/* These take a planned job. The second also writes its results. */
bool runner_run(const block_job *job, const resources *limits);
bool runner_pour(const block_job *job, sink *output, const resources *limits);

/* For a caller that asks for single blocks: gives one its buffers, which free(work->in) releases.
 */
bool runner_equip(const block_job *job, job_block *work, report *problems);

static inline pump_result block_if(bool was_read) {
    return was_read ? PUMP_BLOCK : PUMP_FAILED;
}

#endif
