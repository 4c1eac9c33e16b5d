/* The power spectra and the cross spectrum of a source's first two signals, summed over frames. */
#ifndef OPS_MEASURE_TRANSFER_SUMS_H
#define OPS_MEASURE_TRANSFER_SUMS_H

#include "ops/analysis/welch.h"
#include "signal/measure/measure_kernels.h"

typedef struct {
    scaled_sums sums[CROSS_SUMS]; /* of each bin, in FFT order */
    size_t frames;
    double *memory; /* the caller frees it, also after a failure */
} transfer_sums;

/* Over the frames of an average that is planned for `input`, and has not run. */
bool transfer_sums_gather(const welch *average, stream *input, transfer_sums *found);

#endif
