/* Items that a worker can hold whole stream through in one pass. */
#ifndef JOBS_TRANSFORM_BATCHES_H
#define JOBS_TRANSFORM_BATCHES_H

#include "jobs/transform/pass.h"

/* `items` may be LENGTH_UNKNOWN. */
bool batches_run(const recipe *item, size_t items, const leg *ends);

#endif
