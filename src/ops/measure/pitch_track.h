/* Following the pitch of real signals whose time is in seconds. */
#ifndef OPS_MEASURE_PITCH_TRACK_H
#define OPS_MEASURE_PITCH_TRACK_H

#include "data/stream.h"

typedef struct {
    double fmin, fmax, hop_seconds;
    fftk_precision precision; /* up to the resampler */
    bool is_drawn;            /* so it has no confidence, and NaN where there is no pitch */
} pitch_request;

/* Makes fresh signals (..., frequency and confidence, frames), in Fortran order. */
bool pitch_track(stream *signal, const pitch_request *request);

#endif
