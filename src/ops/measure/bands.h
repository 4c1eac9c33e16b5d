/* The RMS in fractions of an octave, or in the user's own bands, as a table or as bars. */
#ifndef OPS_MEASURE_BANDS_H
#define OPS_MEASURE_BANDS_H

#include "data/sink.h"
#include "ops/old/deliver.h"
#include "picture/request.h"
#include "picture/value_limits.h"
#include "signal/frequency_list.h"
#include "signal/weighting.h"

typedef struct {
    const band_list *own; /* if it is empty, the standard bands… */
    size_t fraction;      /* …so many to an octave… */
    double fmin, fmax;    /* …that reach between these */
    const double *center; /* overrides the input's own, or NULL */
    weighting curve;
    size_t size; /* of the frames; 0 suits the narrowest band */
    fftk_precision precision;
    bool db;
    const picture_request *plot; /* NULL for a table */
    value_limits levels;         /* of the plot */
    const char *unit;            /* likewise, or NULL */
} bands_options;

bool bands_run(stream *input, const bands_options *options, const destination *target);

#endif
