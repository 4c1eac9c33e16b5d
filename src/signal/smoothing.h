/* Smoothing a spectrum over a part of an octave. */
#ifndef SIGNAL_SMOOTHING_H
#define SIGNAL_SMOOTHING_H

#include <stddef.h>

/* Each bin of `to` becomes the mean of those of `power` within 1/(2·fraction) octave of it. Bin 0
 * is 0 Hz. All three arrays are `bins` long. */
void smooth_by_octaves(double *to, const double *power, size_t bins, size_t fraction,
                       double *scratch);

#endif
