/* Linear-phase filters, from their edges in hertz. */
#ifndef OPS_SIGNAL_FILTER_H
#define OPS_SIGNAL_FILTER_H

#include "data/stream.h"
#include "signal/framing.h"
#include "signal/frequency_list.h"

/* A frequency passes if it is in one of the `keep` bands, where there are any, and nothing else
 * stops it. A number that was not given is 0.
 *
 * On a complex signal, `lowpass` and `highpass` are distances from the centre. So are the others,
 * unless there is a centre frequency or one of them is negative: then they lie on one side. */
typedef struct {
    double lowpass, highpass;
    band_list keep, stop;
    frequency_list notches;
    size_t harmonics;
    double transition;
    bool has_center; /* in place of the input's own */
    double center;
    edge_rule ends;
} filter_options;

/* For a stream that nothing has read yet. */
bool filter_signals(stream *signal, const filter_options *options, fftk_precision precision);

#endif
