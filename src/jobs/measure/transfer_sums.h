/* The power spectra and the cross spectrum of a source's first two signals, summed over frames. */
#ifndef JOBS_MEASURE_TRANSFER_SUMS_H
#define JOBS_MEASURE_TRANSFER_SUMS_H

#include "jobs/analysis/welch.h"
#include "signal/measure/measure_kernels.h"

typedef struct {
    scaled_sums sums[CROSS_SUMS]; /* of each bin, in FFT order */
    size_t frames;
    double *memory; /* the caller frees it, also after a failure */
} transfer_sums;

/* Over the frames of an average that is planned for `input`, and has not run. */
bool transfer_sums_gather(const welch *average, source *input, transfer_sums *found);

#endif
