/* The inner loops of the measurements, for one precision and the CPU's instruction set. */
#ifndef SIGNAL_MEASURE_MEASURE_KERNELS_H
#define SIGNAL_MEASURE_MEASURE_KERNELS_H

#include <stdbool.h>

#include "fft/fftk.h"

/* |X|², |Y|², and the two parts of conj(X)·Y. */
typedef enum { CROSS_XX, CROSS_YY, CROSS_RE, CROSS_IM, CROSS_SUMS } cross_sum;

/* Of a model's error e, of its slope s with the frequency, and of the time t. */
typedef enum { SERIES_ERROR, SERIES_SLOPE, SERIES_TIME, SERIES_SUMS } series_sum;

enum { SERIES_MOST_ORDER = 40 };

/* drift·t + Σ cosines[k]·cos(k·periods·t) + sines[k]·sin(k·periods·t), for k from 0 to `order`.
 * Over the samples, t goes from −π up to π. */
typedef struct {
    size_t order;
    double periods, drift;
    double cosines[SERIES_MOST_ORDER + 1], sines[SERIES_MOST_ORDER + 1];
} harmonic_series;

/* The sums of products of e, s and t: with each other, and with each term of the series. */
typedef struct {
    double among[SERIES_SUMS][SERIES_SUMS];
    double cosines[SERIES_MOST_ORDER + 1][SERIES_SUMS], sines[SERIES_MOST_ORDER + 1][SERIES_SUMS];
} series_products;

typedef struct {
    /* Adds the products of two spectra of `bins` to (CROSS_SUMS, bins) reals. */
    void (*cross_add)(void *sums, const void *x, const void *y, size_t bins);

    /* Whether a real of magnitude `level` or more comes again `stride` places later. */
    bool (*repeats_at)(const void *values, size_t count, size_t stride, double level);

    /* For complex samples and their angles, in whole vectors. A sample of 0 has no angle: the first
     * puts `mark` for it. The second gives gain times the shorter way from each angle to the next,
     * or 0 beside such a sample. It reads one more of both. */
    void (*mark_silent)(void *angles, const void *samples, size_t count, double mark);
    void (*turns)(void *to, const void *angles, const void *samples, size_t count, double gain);

    /* Compares the samples with a series. It adds to `sums`, and writes e to `errors`, unless they
     * are NULL. */
    void (*compare_series)(const harmonic_series *series, const void *samples, size_t count,
                           series_products *sums, void *errors);
} measure_kernels;

const measure_kernels *measure_kernels_for(fftk_precision precision);

#endif
