/* Linear-phase filters, from their edges in hertz. */
#ifndef OPS_SIGNAL_FILTER_H
#define OPS_SIGNAL_FILTER_H

#include "data/stream.h"
#include "signal/frequency_list.h"

/* A frequency passes if it is in one of the `keep` bands, where there are any, and nothing else
 * stops it. A number that was not given is 0.
 *
 * On a complex signal, `lowpass` and `highpass` are distances from the centre. So are the others,
 * unless there is a centre frequency or one of them is negative: then they lie on one side. */
typedef struct {
    double lowpass, highpass;
    const band_list *keep, *stop;
    const frequency_list *notches;
    size_t harmonics;
    double transition;
    bool has_center; /* in place of the input's own */
    double center;
    fftk_precision precision;
} filter_options;

/* Replaces input, which is fresh, by the result. */
bool filter_stage(stream *input, const filter_options *options);

#endif
