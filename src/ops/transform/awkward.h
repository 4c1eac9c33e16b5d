/* One long axis whose length has a large prime factor: see signal/oversampled_fft.h. A few signals
 * may be interleaved, as the channels of a recording are. */
#ifndef OPS_TRANSFORM_AWKWARD_H
#define OPS_TRANSFORM_AWKWARD_H

#include "ops/transform/traversal.h"

bool awkward_suits(const operation *item, size_t budget);

/* Whether the input is read out of order. */
bool awkward_seeks(const operation *item);

/* With `reorders`, each signal of the result comes whole before the next. */
bool awkward_run(const operation *item, size_t items, bool reorders, const portion *ends);

#endif
