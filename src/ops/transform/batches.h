/* Items that a worker can hold whole stream through in one traversal. */
#ifndef OPS_TRANSFORM_BATCHES_H
#define OPS_TRANSFORM_BATCHES_H

#include "ops/transform/traversal.h"

/* `items` may be LENGTH_UNKNOWN. */
bool batches_run(const operation *item, size_t items, const portion *ends);

/* Makes the same results, bit for bit, the elements of `self`, which describes them. The item, and
 * what `ends` points to, must last as long as that does. */
bool batches_show(stream *self, const operation *item, size_t items, const portion *ends);

/* Of such a stream: the elements after `position` whose blocks have arrived whole. */
size_t batches_ready(const operation *item, size_t items, const inlet *in, size_t position);

#endif
