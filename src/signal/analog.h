/* Filters that act on samples as an analog circuit acts on the signal that they stand for, up to
 * 0.4 of the rate. Time is in samples. Each has an odd number of taps, with time 0 in the middle,
 * and a count that is too large to hold is SIZE_MAX. */
#ifndef SIGNAL_ANALOG_H
#define SIGNAL_ANALOG_H

#include <stddef.h>

/* The low-pass 1 / (1 + iω·time). */
size_t analog_lag_taps(double time);
void analog_lag(double time, size_t count, double *taps);

/* iω·gain */
size_t analog_slope_taps(void);
void analog_slope(size_t count, double gain, double *taps);

/* gain / iω from `lowest` cycles a sample upward, and 0 below half of that. */
size_t analog_integral_taps(double lowest);
void analog_integral(double lowest, size_t count, double gain, double *taps);

#endif
