/* Items that a worker can hold whole stream through in one traversal. */
#ifndef JOBS_TRANSFORM_BATCHES_H
#define JOBS_TRANSFORM_BATCHES_H

#include "jobs/transform/traversal.h"

/* `items` may be LENGTH_UNKNOWN. */
bool batches_run(const operation *item, size_t items, const portion *ends);

#endif
