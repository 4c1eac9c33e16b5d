/* The two ways to convolve. Each gives the result, which is one of the operands changed and holds
 * the other; or NULL. The caller labels it. */
#ifndef OPS_SIGNAL_CONVOLVE_METHODS_H
#define OPS_SIGNAL_CONVOLVE_METHODS_H

#include "data/stream.h"
#include "signal/convolution.h"

typedef struct {
    stream *a, *b; /* B is settled, and neither is empty along a convolved axis */
    convolution shapes;
    dtype type;
} convolve_task;

/* Along the last axis: holds the smaller operand, and streams the other. If both are long, or
 * the budget does not hold that, it clears *fits and leaves both unread. */
stream *convolve_by_blocks(const convolve_task *task, bool *fits);

/* Along any axes and at any size, for operands whose lengths are known. */
stream *convolve_by_spectra(const convolve_task *task, storage_order order);

#endif
