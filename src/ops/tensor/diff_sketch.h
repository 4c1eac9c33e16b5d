/* A tensor of any size, folded into a fixed number of sums.
 *
 * Each place has a sum and a sign of its own. So the sketches of two tensors differ as the tensors
 * do, in the L2 norm and by single elements too, whatever the order in which they were read. A
 * tensor of up to SKETCH_SUMS elements is held whole. */
#ifndef OPS_TENSOR_DIFF_SKETCH_H
#define OPS_TENSOR_DIFF_SKETCH_H

#include "ops/tensor/diff_moves.h"

/* A prime, so that the peaks of many rows do not meet in a few sums. */
enum { SKETCH_SUMS = 65521 };

/* Starts zeroed. */
typedef struct {
    uint64_t non_finite; /* a hash of the places of NaNs and infinities, which the sums leave out */
    double sums[2 * SKETCH_SUMS]; /* complex */
} sketch;

/* Adds the elements from `first` on, each at the place to which `how` takes it. */
void sketch_add(sketch *to, const move *how, const double *elements, bool is_complex, size_t first,
                size_t count);

#endif
