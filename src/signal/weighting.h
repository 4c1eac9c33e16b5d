/* The frequency weightings of IEC 61672. */
#ifndef SIGNAL_WEIGHTING_H
#define SIGNAL_WEIGHTING_H

typedef enum { WEIGHTING_NONE, WEIGHTING_A, WEIGHTING_C } weighting;

/* The factor on the power at a frequency in Hz. It is 1 at 1 kHz. */
double weighting_power(weighting curve, double frequency);

#endif
