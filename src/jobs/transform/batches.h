/* Items that a worker can hold whole stream through in one pass. */
#ifndef JOBS_TRANSFORM_BATCHES_H
#define JOBS_TRANSFORM_BATCHES_H

#include "jobs/transform/pass.h"

/* How many items make a block of about `bytes`. A plan's last bits can depend on its shape, so
 * this depends neither on the threads nor on how the items arrive. */
size_t items_in_block(size_t item_bytes, size_t bytes);

/* `items` may be LENGTH_UNKNOWN. */
bool batches_run(const recipe *item, size_t items, const leg *ends);

#endif
