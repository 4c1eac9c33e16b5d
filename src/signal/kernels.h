/* The inner loops of signal analysis, for one precision and the CPU's instruction set. */
#ifndef SIGNAL_KERNELS_H
#define SIGNAL_KERNELS_H

#include <stdbool.h>

#include "fft/fftk.h"

/* The bins that one filter weighs, and where its weights start among those of all filters. */
typedef struct {
    size_t first, count, weights;
} filter_band;

/* Of each part: its first sample, and Σd and Σd·i of the samples' differences d from that. */
typedef struct {
    double first[2], sum[2], moment[2];
    double energy; /* Σd², of both parts */
} deviations;

enum { MOST_TREND_DEGREE = 3 };

/* Pointers are to reals of the table's precision, which complex numbers are interleaved pairs of.
 * A `count` is of the elements written. */
typedef struct {
    size_t lanes;

    /* to += terms, and values = max(values, least)·gain + offset, where a NaN stays */
    void (*add)(void *to, const void *terms, size_t count);
    void (*rescale)(void *values, size_t count, double least, double gain, double offset);

    /* In place, of values that are not negative: square roots, and logarithms to the base 10. */
    void (*roots)(void *values, size_t count);
    void (*logarithms)(void *values, size_t count);

    /* The greatest of `count` powers, or `at_least`. A NaN is passed over. */
    double (*greatest)(const void *power, size_t count, double at_least);

    /* The greatest magnitude among reals. It is not finite if any of them is not. */
    double (*peak)(const void *values, size_t count);

    /* Σx and Σx² of reals, added in double */
    double (*sum)(const void *values, size_t count);
    double (*energy)(const void *values, size_t count);

    /* Of a few samples of one or two parts, times 2^exponent, added in their own precision. */
    deviations (*deviate)(const void *samples, size_t count, size_t parts, int exponent);

    /* to = from·2^exponent, for reals. The power itself need not fit the type. */
    void (*scale)(void *to, const void *from, size_t count, int exponent);

    /* One weighted sum of `power` for each band. Counts of whole vectors are fastest. */
    void (*filter)(void *to, const void *power, const filter_band *bands, const void *weights,
                   size_t count);

    /* to = a·b, for reals */
    void (*multiply)(void *to, const void *a, const void *b, size_t count);

    /* to[i] = Σ taps[k]·samples[i + k], for reals */
    void (*slide)(void *to, const void *samples, const void *taps, size_t tap_count, size_t count);

    /* to = |bins|², to += |bins|², and to = max(to, |bins|²) */
    void (*power)(void *to, const void *bins, size_t count);
    void (*power_add)(void *to, const void *bins, size_t count);
    void (*power_max)(void *to, const void *bins, size_t count);

    /* sum += terms, by Kahan's method: `excess` keeps what rounding has added to each sum */
    void (*add_compensated)(void *sum, void *excess, const void *terms, size_t count);

    /* Takes the least-squares polynomial of up to MOST_TREND_DEGREE from each part, and gives its
     * energy. */
    double (*detrend)(void *to, const void *from, size_t count, size_t parts, unsigned degree);
} signal_kernels;

const signal_kernels *signal_kernels_for(fftk_precision precision);

#endif
