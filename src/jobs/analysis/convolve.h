/* Convolution and correlation of two tensors. */
#ifndef JOBS_CONVOLVE_H
#define JOBS_CONVOLVE_H

#include "jobs/analysis/block_output.h"
#include "signal/convolution.h"

typedef struct {
    convolve_mode mode;
    bool correlate;
    const ptrdiff_t *axes;
    size_t axis_count; /* 0: the last axis */
    fftk_precision precision;
} convolve_options;

bool convolve_run(source *a, source *b, const convolve_options *options,
                  const output_target *target, const resources *limits);

/* What convolve_run hands to either of its methods. */
typedef struct {
    source *a, *b; /* B is seekable, and neither is empty along a convolved axis */
    convolution shapes;
    dtype type;
    const output_target *target;
    const resources *limits;
} convolve_task;

/* Along the last axis: holds the shorter operand, and streams the longer. */
bool convolve_by_blocks(const convolve_task *task);

/* Along any axes: holds both. */
bool convolve_whole(const convolve_task *task);

#endif
