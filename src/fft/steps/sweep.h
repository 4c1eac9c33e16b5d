/* Steps over a tensor of any strides. Each takes the whole of it as its one item. */
#ifndef FFT_STEPS_SWEEP_H
#define FFT_STEPS_SWEEP_H

#include "fft/steps/tensor.h"

/* The axes of a tensor, or some of them, with the strides of two sides in reals. */
typedef struct {
    size_t rank;
    const size_t *shape;
    const ptrdiff_t *in, *out;
} strided;

/* The transform of every signal along one axis. The task gives all but how the signals lie. */
const step *sweep_build(planner *plan, const strided *tensor, size_t axis, problem task)
    PRIVATE(sweep_build);

/* Runs `child` on one item at each place in the tensor. */
const step *loops_build(planner *plan, const strided *tensor, const step *child, unsigned threads)
    PRIVATE(loops_build);

#endif
