/* Linear-phase filters by Kaiser's method: an ideal response, tapered by his window.
 *
 * Frequencies are in cycles per sample. A filter has an odd number of taps, and its centre is tap
 * taps / 2. Its gain is ½ at an edge, and settles within half the transition on either side. */
#ifndef SIGNAL_FIR_DESIGN_H
#define SIGNAL_FIR_DESIGN_H

#include <stddef.h>

#include "signal/framing.h"

typedef struct {
    double beta;
    size_t taps; /* SIZE_MAX if they are too many to count */
} kaiser_taper;

/* The ripple of one edge, in both bands, is `attenuation_db` down, which is at least 50. The
 * formulas are empirical and may fall 2 dB short, so ask for more than you promise. */
kaiser_taper fir_kaiser_taper(double attenuation_db, double transition);

/* The symmetric window, which is 1 at the centre. */
void fir_kaiser_window(kaiser_taper taper, double *weights);

/* The impulse response of the ideal low-pass, `offset` samples from its centre. */
double fir_ideal_lowpass(double edge, double offset);

/* The product of those two. */
void fir_lowpass(kaiser_taper taper, double edge, double *taps);

/* Shortens a filter of `count` taps, each of `parts` numbers, to its middle `kept`, and returns
 * where those start. The result is the same on a signal that `ends` extends, if fir_taps_needed
 * gave `kept` for its length. */
const double *fir_fold(double *taps, size_t count, size_t parts, size_t kept, edge_rule ends);
size_t fir_taps_needed(size_t count, size_t length, edge_rule ends);

#endif
