/* The inner loops of signal analysis, for one precision and the CPU's instruction set. */
#ifndef SIGNAL_KERNELS_H
#define SIGNAL_KERNELS_H

#include <stdbool.h>

#include "fft/fftk.h"

/* Pointers are to reals of the table's precision, which complex numbers are interleaved pairs of.
 * A `count` is of the elements written. */
typedef struct {
    /* to = a·b and to += a·b, for reals */
    void (*multiply)(void *to, const void *a, const void *b, size_t count);
    void (*multiply_add)(void *to, const void *a, const void *b, size_t count);

    /* to = a·b, for complex numbers; `to` may be `a` */
    void (*multiply_complex)(void *to, const void *a, const void *b, size_t count);

    /* to = |bins|², to += |bins|², and to = max(to, |bins|²) */
    void (*power)(void *to, const void *bins, size_t count);
    void (*power_add)(void *to, const void *bins, size_t count);
    void (*power_max)(void *to, const void *bins, size_t count);

    /* sum += terms, by Kahan's method: `excess` keeps what rounding has added to each sum */
    void (*add_compensated)(void *sum, void *excess, const void *terms, size_t count);

    /* Between (count, signals) and `signals` rows that start `stride` elements apart, where an
     * element is `parts` reals. */
    void (*split)(void *rows, size_t stride, const void *from, size_t count, size_t signals,
                  size_t parts);
    void (*weave)(void *to, const void *rows, size_t stride, size_t count, size_t signals,
                  size_t parts);

    /* Takes the mean, and if `linear` the least-squares line, from each part. */
    void (*detrend)(void *to, const void *from, size_t count, size_t parts, bool linear);
} signal_kernels;

const signal_kernels *signal_kernels_for(fftk_precision precision);

#endif
