/* Fits a line, a tone and its harmonics to a real signal by least squares, as IEEE 1241 does. On
 * a short record this does better than a window, which wastes most samples and needs many periods.
 */
#ifndef SIGNAL_MEASURE_SINE_FIT_H
#define SIGNAL_MEASURE_SINE_FIT_H

#include "signal/measure/measure_kernels.h"

enum { FIT_MOST_HARMONICS = SERIES_MOST_ORDER, FIT_SLOW_PERIODS = 24 };

/* On more samples, rounding would blur the search for a slow tone. */
enum { FIT_MOST_SAMPLES = 1 << 24 };

typedef struct {
    double periods;                        /* of the tone, in the whole signal */
    double powers[FIT_MOST_HARMONICS + 1]; /* of each multiple of it, from 1 on */
    double noise;                          /* the power of all else */
} sine_fit;

/* Roughly, the strongest tone of 1 to FIT_SLOW_PERIODS periods. */
void sine_fit_slow(const double *samples, size_t count, double *periods, double *power);

/* Starts from fit->periods, and leaves in the samples what the fit does not explain. A harmonic
 * that aliases onto a lower one gets no power. False if there is no memory. */
bool sine_fit_run(double *samples, size_t count, size_t harmonics, sine_fit *fit);

#endif
