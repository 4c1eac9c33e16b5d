/* The RMS of each signal in each of some bands. Every sample has the same weight, so that bands
 * which cover all frequencies add up to the signal's own RMS. */
#ifndef OPS_MEASURE_BANDS_LEVELS_H
#define OPS_MEASURE_BANDS_LEVELS_H

#include "ops/analysis/band.h"
#include "signal/weighting.h"

/* Frames overlap by all but one part in so many, so their size is a multiple of it. */
enum { LEVELS_HOPS = 4 };

typedef struct {
    size_t count;
    const double *low, *high; /* within the range */
    band range;
    weighting curve;
    size_t size; /* of the frames */
} levels_request;

/* For a measured input of a working type: see data/signals.h. `levels` are (signals, count). */
bool levels_measure(stream *input, const levels_request *request, double *levels);

#endif
