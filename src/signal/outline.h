/* A short stand-in for a real signal of any length: the means of equal stretches of it. */
#ifndef SIGNAL_OUTLINE_H
#define SIGNAL_OUTLINE_H

#include "tensor/dtype.h"

/* The caller sets the first three, and the rest to zero. */
typedef struct {
    double *means;
    size_t capacity; /* even: when it is reached, the stretches become twice as long */
    size_t step;     /* the samples in a stretch */
    size_t count;

    double sum; /* of the stretch in hand */
    size_t summed;
} outline;

void outline_add(outline *shape, fftk_precision precision, const void *samples, size_t count);

#endif
