/* The quick way of spectra_merge, for large items that memory holds: see signal/matrix_fft.h.
 *
 * The padded lines of an image are laid end to end, as one signal. What would wrap round to the
 * start of its line then wraps to the next line, which is just as empty. */
#ifndef OPS_SIGNAL_SPECTRA_MATRIX_H
#define OPS_SIGNAL_SPECTRA_MATRIX_H

#include <complex.h>

#include "ops/signal/spectra.h"

bool matrix_suits(const stream *a, const stream *b, const merger *job);

/* The order that both operands need. */
storage_order matrix_order(const stream *a, const merger *job);

typedef struct merging merging;

/* Prepares for B, which has that order. It gives NULL after a failure. The job's
 * rule, and the exponents other than B's, are not needed yet. */
merging *matrix_start(stream *b, const merger *job);

/* Of the bins that the rule would get for each item of B: the greatest magnitude, and the bin at
 * frequency 0. */
bool matrix_measure(merging *self, double *peaks, double complex *sums);

/* Both free its memory before the job ends. */
bool matrix_merge(merging *self, stream *a);
void matrix_release(merging *self);

#endif
