/* One sweep over the data, in blocks, on as many threads as the memory budget allows. */
#ifndef JOBS_TRANSFORM_PASS_H
#define JOBS_TRANSFORM_PASS_H

#include "jobs/run/runner.h"
#include "jobs/transform/ports.h"
#include "jobs/transform/step.h"

enum { WIDEST_VECTOR = 16 }; /* in lanes */

/* How many items make a block of about `bytes`. A plan's last bits can depend on its shape, so
 * this depends neither on the threads nor on how the items arrive. */
size_t items_in_block(size_t item_bytes, size_t bytes);

/* A stretch of the job: where it reads and writes, and its share of the progress bar. */
typedef struct {
    const resources *limits;
    plan_cache *plans;
    inlet *in;
    const outlet *out;
    size_t in_first, out_first;
    double progress_before, progress_share; /* a share of 0: the total is unknown */
} leg;

/* The same ends, with one of `count` equal shares of the progress. */
leg leg_share(const leg *whole, size_t index, size_t count);

/* One of `count` items, which may be LENGTH_UNKNOWN. */
leg leg_item(const leg *whole, const recipe *item, size_t index, size_t count);

/* Fits report.progress, with a leg as the context. */
void leg_progress(void *stretch, size_t done, size_t total);

typedef struct {
    pump_result (*read)(void *context, size_t block, workspace *space);
    bool (*compute)(void *context, size_t block, workspace *space); /* may be NULL */
    bool (*write)(void *context, size_t block, workspace *space);
    void *context;
    size_t blocks; /* SIZE_MAX: until a read gives PUMP_END */
    bool reads_inlet, writes_outlet;
    size_t buffer_bytes; /* of each of a worker's two */
    size_t worker_bytes; /* all that a worker needs, where that is more */
    size_t held_bytes;   /* of the budget, in use already */
} pass;

bool pass_run(const pass *sweep, const leg *ends);

#endif
