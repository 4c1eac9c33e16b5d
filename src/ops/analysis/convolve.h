/* Convolution and correlation of two tensors. */
#ifndef OPS_ANALYSIS_CONVOLVE_H
#define OPS_ANALYSIS_CONVOLVE_H

#include "data/sink.h"
#include "ops/old/deliver.h"
#include "signal/convolution.h"

typedef struct {
    convolve_mode mode;
    bool correlate;
    const ptrdiff_t *axes;
    size_t axis_count; /* 0: the last axis */
    fftk_precision precision;
} convolve_options;

bool convolve_run(stream *a, stream *b, const convolve_options *options, const destination *target);

/* What convolve_run hands to either of its methods. */
typedef struct {
    stream *a, *b; /* B is seekable, and neither is empty along a convolved axis */
    convolution shapes;
    dtype type;
    const destination *target;
} convolve_task;

/* Along the last axis: holds the smaller operand, and streams the other. If the budget does not
 * hold that, it clears *fits and leaves both unread. */
bool convolve_by_blocks(const convolve_task *task, bool *fits);

/* Along any axes and at any size, for operands whose lengths are known. */
bool convolve_by_spectra(const convolve_task *task);

#endif
