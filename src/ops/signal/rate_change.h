/* Changing the sample rate of signals that nothing has read yet. */
#ifndef OPS_SIGNAL_RATE_CHANGE_H
#define OPS_SIGNAL_RATE_CHANGE_H

#include "data/stream.h"
#include "signal/framing.h"

/* Messages blame `option`. */
bool require_rate(const stream *input, const char *option);

/* The result has a working type, even if the rate stays. */
bool change_rate(stream *input, const char *option, double rate, fftk_precision precision,
                 edge_rule ends);

/* With predicted ends. It leaves an input that has that rate already as it is. */
bool resample_stage(stream *input, double rate, fftk_precision precision);

/* First moves every frequency up by `shift` hertz. The result is complex. */
bool shift_and_change_rate(stream *input, double shift, double rate, fftk_precision precision,
                           edge_rule ends);

#endif
