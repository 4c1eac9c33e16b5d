/* The inner loops of prediction, for the CPU's instruction set. */
#ifndef SIGNAL_PREDICTION_KERNELS_H
#define SIGNAL_PREDICTION_KERNELS_H

#include <stddef.h>

#include "fft/roots.h"

/* The first four work on whole runs of this many samples, so arrays must hold whole runs. */
enum { TONE_RUN = 32 };

/* Σ w·x·exp(−i·step·t), and the same with a factor t. */
typedef struct {
    root plain, timed;
} tone_sums;

/* Pointers are to reals of the table's precision. t is `first` at the first sample. */
typedef struct {
    /* samples += Re(amplitude·exp(i·step·t)) */
    void (*add_tone)(void *samples, size_t count, root amplitude, double step, double first);
    tone_sums (*correlate)(const void *samples, const void *weights, size_t count, double step,
                           double first);

    /* samples += level + slope·t. It gives Σ w·x² of the results, or 0 if `weights` is NULL. */
    double (*add_line)(void *samples, const void *weights, size_t count, double level, double slope,
                       double first);

    /* The first sample has `left` more to go, and the last `length` of them sink smoothly to 0. */
    void (*fade)(void *samples, size_t count, double left, double length);

    /* to[i·step] = values[i]·scale. A value that is beyond the type stops at its limit, since an
     * infinity would spoil a frame. */
    void (*put_floats)(void *to, ptrdiff_t step, const void *values, size_t count, double scale);
    void (*put_reals)(void *to, ptrdiff_t step, const void *values, size_t count, double scale);

    /* Σ a·b */
    double (*product)(const void *a, const void *b, size_t count);

    /* a += gain·b and b += gain·a, at once */
    void (*cross)(void *a, void *b, size_t count, double gain);
} prediction_kernels;

/* Those of double precision. */
const prediction_kernels *prediction_kernels_in_use(void);

#endif
