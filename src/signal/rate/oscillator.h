/* A phase that is counted in integers, and so does not drift. */
#ifndef SIGNAL_RATE_OSCILLATOR_H
#define SIGNAL_RATE_OSCILLATOR_H

#include <stdint.h>

#include "fft/roots.h"

/* The turn of one sample, in 2^−64 of a cycle. */
typedef struct {
    uint64_t turn;
} oscillator;

/* For a frequency of up to half the rate, either way. */
oscillator oscillator_at(double frequency, double rate);

/* exp(2πi·frequency·sample/rate) */
root oscillator_value(oscillator tone, int64_t sample);

#endif
