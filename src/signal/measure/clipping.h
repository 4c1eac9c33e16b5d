/* Tells a clipped signal by its flat tops. */
#ifndef SIGNAL_MEASURE_CLIPPING_H
#define SIGNAL_MEASURE_CLIPPING_H

#include "tensor/dtype.h"

typedef struct {
    const void *values; /* finite reals */
    fftk_precision precision;
    size_t count;
    size_t stride;  /* from a sample to the next of its signal */
    double peak;    /* their greatest magnitude */
    dtype encoding; /* that the file held them in */
} clipping_search;

/* Whether the signal runs steeply into its peak and stays there. Rounding also flattens the top of
 * a slow wave, but that top is reached in small steps. A square wave has no small steps at all. */
bool clipping_found(const clipping_search *search);

#endif
