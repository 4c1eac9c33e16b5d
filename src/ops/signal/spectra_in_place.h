/* The quick way of spectra.h, for a large spectrum that memory holds: the padded samples, their
 * bins and the result all lie in one buffer. */
#ifndef OPS_SIGNAL_SPECTRA_IN_PLACE_H
#define OPS_SIGNAL_SPECTRA_IN_PLACE_H

#include "ops/signal/spectra.h"

/* For the samples, or for their bins. */
bool in_place_suits(const stream *either, const padding *pad);

bool in_place_take(stream *samples, const padding *pad, int exponent);

/* The bins must be in memory. */
bool in_place_invert(stream *bins, const padding *pad, const kept_range *kept, int exponent);

#endif
