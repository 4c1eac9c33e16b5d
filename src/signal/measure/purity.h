/* Divides a power spectrum between an offset, a tone, its harmonics, and noise. */
#ifndef SIGNAL_MEASURE_PURITY_H
#define SIGNAL_MEASURE_PURITY_H

#include "signal/measure/sine_fit.h"

/* This window leaks less than −190 dB beyond so many bins on either side of a tone. */
#define PURITY_WINDOW "kaiser:26"
enum { PURITY_LOBE = 9 };

typedef struct {
    const double *power; /* of each bin in FFT order, with that of its mirror image if it is real */
    bool *taken;         /* room for as many */
    size_t size;         /* of the frames */
    bool is_complex;
    size_t harmonics; /* the highest that counts */
    double low, high; /* in bins: harmonics, noise and spurs count between these */
} purity_search;

typedef struct {
    double bin; /* of the strongest tone; negative in the upper half of a complex signal's bins */
    double offset, tone, harmonics, noise, spur; /* powers; the spur is the next strongest tone */
    bool is_crowded;     /* the tone cannot be told from the offset, or from its mirror image */
    size_t hidden_order; /* 2 or 3, if that harmonic aliases onto the tone or 0; or else 0 */
} purity;

purity purity_measure(const purity_search *search);

/* The same from a fit to the one frame of a real signal. The power is that of what the fit left. */
purity purity_of_fit(const purity_search *search, const sine_fit *fit);

#endif
