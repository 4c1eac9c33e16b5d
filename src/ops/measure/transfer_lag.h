/* Roughly, by how many samples the response comes after the stimulus. */
#ifndef OPS_MEASURE_TRANSFER_LAG_H
#define OPS_MEASURE_TRANSFER_LAG_H

#include "ops/measure/transfer_pair.h"

/* Compares the block of either signal at its `start` with all of the other, within the first
 * `length` samples of a seekable stream. The lag is 0 if they match nowhere. */
bool pair_find_lag(stream *both, size_t length, size_t block, const size_t starts[SIDES],
                   ptrdiff_t *lag);

#endif
