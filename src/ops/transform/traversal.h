/* One trip over the data, in blocks, on as many threads as the memory budget allows. In a group,
 * each rank takes a run of the blocks. */
#ifndef OPS_TRANSFORM_TRAVERSAL_H
#define OPS_TRANSFORM_TRAVERSAL_H

#include "data/run/runner.h"
#include "ops/transform/apply.h"
#include "ops/transform/endpoints.h"

enum { WIDEST_VECTOR = 16 }; /* in lanes */

/* How many items make a block of about `bytes`. A plan's last bits can depend on its shape, so
 * this depends neither on the threads nor on how the items arrive. */
size_t items_in_block(size_t item_bytes, size_t bytes);

/* A part of the job: where it reads and writes, and its share of the progress bar. */
typedef struct {
    const resources *limits;
    inlet *in;
    const outlet *out;
    size_t in_first, out_first;
    double progress_before, progress_share; /* a share of 0: the total is unknown */
} portion;

/* The same ends, with one of `count` equal shares of the progress. */
portion portion_share(const portion *whole, size_t index, size_t count);

/* One of `count` items, which may be LENGTH_UNKNOWN. */
portion portion_item(const portion *whole, const operation *item, size_t index, size_t count);

/* Fits report.progress, with a portion as the context. */
void portion_progress(void *part, size_t done, size_t total);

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
} traversal;

bool traversal_run(const traversal *over, const portion *ends);

#endif
