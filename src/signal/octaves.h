/* IEC 61260's bands of 1/fraction octave. Its base-ten octave is a ratio of 10^0.3, and its bands
 * are counted from 1 kHz. */
#ifndef SIGNAL_OCTAVES_H
#define SIGNAL_OCTAVES_H

#include <math.h>
#include <stddef.h>

#define OCTAVE_DECADES 0.3

/* Band k has its middle at step k. If the fraction is even, 1 kHz is an edge and no middle. */
static inline double octave_frequency(size_t fraction, double step) {
    const double steps = step + (fraction % 2 == 0 ? 0.5 : 0);
    return 1000 * pow(10, OCTAVE_DECADES * steps / (double)fraction);
}

static inline double octave_step(size_t fraction, double frequency) {
    return log10(frequency / octave_frequency(fraction, 0)) * (double)fraction / OCTAVE_DECADES;
}

#endif
