/* Items that a worker can hold whole stream through in one traversal. */
#ifndef OPS_TRANSFORM_BATCHES_H
#define OPS_TRANSFORM_BATCHES_H

#include "ops/transform/traversal.h"

/* `items` may be LENGTH_UNKNOWN. */
bool batches_run(const operation *item, size_t items, const portion *ends);

#endif
