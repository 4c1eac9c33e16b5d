/* The resampler's low-pass, which is designed where it is applied: among the bins.
 *
 * Its gain falls from exactly 1 to exactly 0 as the integral of a Kaiser window. The impulse
 * response is therefore a sinc times that window's transform, and all but ends with its main lobe.
 * Frequencies are in cycles per sample. */
#ifndef SIGNAL_RATE_SLOPE_H
#define SIGNAL_RATE_SLOPE_H

typedef struct {
    double start, end;
    double beta;
} slope;

double slope_gain(const slope *filter, double frequency);

/* The samples from the centre of the impulse response to its end. */
double slope_reach(const slope *filter);

#endif
