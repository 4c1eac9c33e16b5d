/* NumPy's broadcasting: shapes meet at their last axes, and a length of 1 repeats. */
#ifndef TENSOR_BROADCAST_H
#define TENSOR_BROADCAST_H

#include "tensor/layout.h"

/* The same tensor with axes of length 1 put before its first, up to `rank`. */
layout broadcast_raised(const layout *tensor, size_t rank);

/* The common shape, with the type and order of `a`. False if there is none. */
bool broadcast_layouts(const layout *a, const layout *b, layout *result);

/* For each of `rank` axes as the user numbers them, the operand's stride in elements: 0 where it
 * repeats. `rank` is at least the operand's. */
void broadcast_strides(const layout *operand, size_t rank, size_t *strides);

#endif
