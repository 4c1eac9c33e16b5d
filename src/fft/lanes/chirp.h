/* Bluestein's algorithm as the leaf pass, for a radix with only large prime factors.
 *
 * With the chirp c[n] = exp(−πin²/N), X[k] = c[k]·Σ x[n]·c[n]·conj(c[k − n]): a convolution.
 * The filter is even, so its spectrum is too, and the mean of bins k and −k has less error. */
#ifndef FFT_LANES_CHIRP_H
#define FFT_LANES_CHIRP_H

#include "fft/lanes/passes.h"

/* c[n − shift]·conj(c[shift]) for n below the length, which is more than twice the shift; and then
 * zeros up to `count` complex numbers. */
const void *chirp_build(planner *plan, const kernel_table *kernels, size_t length, size_t shift,
                        size_t count, bool inverse) PRIVATE(chirp_build);

/* conj(c[n]) at n and at −n of `padded` complex numbers, which the caller frees. */
void *chirp_filter(planner *plan, const kernel_table *kernels, const void *chirp, size_t length,
                   size_t padded) PRIVATE(chirp_filter);

const lane_chirp *lane_chirp_build(planner *plan, const kernel_table *kernels, size_t length,
                                   size_t *scratch_bytes) PRIVATE(lane_chirp_build);

/* Like a leaf kernel. */
void lane_chirp_run(const lane_chirp *leaf, void *data, size_t span, size_t blocks, void *scratch)
    PRIVATE(lane_chirp_run);

#endif
