/* Values between the samples of a signal that fills only half of its band.
 *
 * The weights are a short Kaiser-Bessel pulse, as in a non-uniform FFT. It only has to stop the
 * images: the caller undoes its droop beforehand, among the bins. */
#ifndef SIGNAL_RATE_INTERPOLATOR_H
#define SIGNAL_RATE_INTERPOLATOR_H

#include "signal/rate/interpolate_kernels.h"
#include "tensor/dtype.h"

typedef struct {
    const interpolate_kernels *kernels;
    bool is_complex;
    void *table; /* the caller frees it */
} interpolator;

/* For a working type. False if there is no memory. */
bool interpolator_create(interpolator *between, dtype type);

/* At a frequency of up to ¼ cycle per sample. */
double interpolator_gain(const interpolator *between, double frequency);

/* The samples by which the values come early. */
double interpolator_lead(const interpolator *between);

/* The values at first + i·stride. Up to 16 samples are read from each of those places on. */
void interpolator_run(const interpolator *between, void *to, const void *samples, double first,
                      double stride, size_t count);

#endif
