/* Products of the padded spectra of whole signals. Each transform is the job that the command of
 * that name runs, and so goes out of core where it must. */
#ifndef OPS_MEASURE_CORRELATION_H
#define OPS_MEASURE_CORRELATION_H

#include "data/sink.h"
#include "ops/old/deliver.h"

/* The transform along a tensor's last `axes`. */
typedef struct {
    dtype type; /* of the samples: a working type */
    size_t axes;
    size_t sizes[MAX_RANK];
} padding;

/* Of a fresh input whose shape is known, over 2^exponent. It is in C order, and the caller closes
 * it. */
bool correlation_spectrum(const padding *pad, stream *input, int exponent, stream **spectrum);

/* Gives the bins from `first` on, in double, and takes back any change to those of `a`. Many
 * threads call it at once. */
typedef void bin_function(void *context, double *a, const double *b, size_t first, size_t count);

/* The greatest magnitude among the bins of each signal of a spectrum. `peaks` start as 0. */
bool correlation_peaks(stream *spectrum, size_t signals, double *peaks);

/* Combines two spectra, of which the second may repeat to fill the first, and transforms back. Of
 * each axis it writes `counts` samples, starting `before` sample 0, times 2^exponent. */
bool correlation_invert(const padding *pad, stream *const spectra[2], bin_function *combine,
                        void *context, const size_t *before, const size_t *counts, int exponent,
                        const destination *target);

#endif
