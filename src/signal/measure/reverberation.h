/* ISO 3382's decay times and clarity, from the power of one band of an impulse response. */
#ifndef SIGNAL_MEASURE_REVERBERATION_H
#define SIGNAL_MEASURE_REVERBERATION_H

#include <stdbool.h>
#include <stddef.h>

enum { DECAY_EDT, DECAY_T20, DECAY_T30, DECAY_C50, DECAY_C80, DECAY_RESULTS };

typedef struct {
    double *power; /* from the direct sound on; it is overwritten */
    size_t count;
    double early; /* the sum of what the band's filter has spread to before that */
    double rate;  /* of those values, in hertz */
    double width; /* of the band, in hertz */
} band_power;

/* Seconds and decibels. One that the band cannot support is NaN. Gives whether there are any. */
bool reverberation_measure(const band_power *band, double results[DECAY_RESULTS]);

#endif
