/* Tones that are fitted to uneven samples by least squares, and taken out of them. */
#ifndef SIGNAL_TONE_FIT_H
#define SIGNAL_TONE_FIT_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_BASELINE_TERMS = 3 };

typedef struct {
    size_t count;
    const double *times; /* about 0 */
    double duration;
    bool is_complex;
    size_t baseline_terms; /* 1 for a constant, and up to a parabola */
    double *residual;      /* pairs, also of a real signal: what the fit leaves of the samples */
} uneven_signal;

/* (re + i·im)·e^(2πi·frequency·t), or its real part. */
typedef struct {
    double frequency, re, im;
} fitted_tone;

/* The sum of the residual's squares. */
double tone_fit_error(const uneven_signal *signal);

/* Takes the baseline out of the residual. */
void tone_fit_level(uneven_signal *signal);

/* Moves a tone that starts at amplitude 0 to the best frequency nearby, and gives how much of the
 * error it would take away. The residual stays as it is. */
double tone_fit_try(const uneven_signal *signal, fitted_tone *tone);

/* Takes the last of the tones out of the residual, and then adjusts all of them to each other. */
void tone_fit_take(uneven_signal *signal, fitted_tone *tones, size_t count);

#endif
