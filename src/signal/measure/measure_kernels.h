/* The inner loops of the measurements, for one precision and the CPU's instruction set. */
#ifndef SIGNAL_MEASURE_MEASURE_KERNELS_H
#define SIGNAL_MEASURE_MEASURE_KERNELS_H

#include <stdbool.h>

#include "fft/fftk.h"

/* |X|², |Y|², and the two parts of conj(X)·Y. */
typedef enum { CROSS_XX, CROSS_YY, CROSS_RE, CROSS_IM, CROSS_SUMS } cross_sum;

typedef struct {
    /* Adds the products of two spectra of `bins` to (CROSS_SUMS, bins) reals. */
    void (*cross_add)(void *sums, const void *x, const void *y, size_t bins);

    /* Whether a real of magnitude `level` or more comes again `stride` places later. */
    bool (*repeats_at)(const void *values, size_t count, size_t stride, double level);
} measure_kernels;

const measure_kernels *measure_kernels_for(fftk_precision precision);

#endif
