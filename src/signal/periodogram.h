/* The sinusoid that fits uneven samples best, beside a constant, at each of many even frequencies:
 * the periodogram of Lomb and Scargle, with a floating mean. */
#ifndef SIGNAL_PERIODOGRAM_H
#define SIGNAL_PERIODOGRAM_H

#include <stdbool.h>
#include <stddef.h>

#include "fft/fftk.h"

typedef struct {
    size_t count;
    const double *times; /* about 0 */
    bool is_complex;

    double first, step; /* of the frequencies */
    size_t bins;
    double tolerance;
    unsigned threads;
} periodogram_spec;

typedef struct periodogram periodogram;

size_t periodogram_bytes(const periodogram_spec *spec);

/* NULL if there is no memory. */
periodogram *periodogram_create(const periodogram_spec *spec);
void periodogram_destroy(periodogram *self);

/* `values` are pairs, also of a real signal, with a mean of 0. Each bin gets its sinusoid's
 * amplitude, or else the share of the values' variance that it explains. */
typedef enum { PERIODOGRAM_SHARE, PERIODOGRAM_AMPLITUDE } periodogram_scale;
const float *periodogram_run(periodogram *self, const double *values, periodogram_scale scale);

#endif
