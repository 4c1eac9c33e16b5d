/* The filters of integrate and differentiate, for signals that nothing has read yet. */
#ifndef OPS_SIGNAL_CALCULUS_FILTERS_H
#define OPS_SIGNAL_CALCULUS_FILTERS_H

#include "data/stream.h"
#include "signal/framing.h"

typedef struct {
    double rate;   /* samples in a unit of the axis; negative if that runs backward */
    double lowest; /* that an integral keeps, in cycles per sample */
    fftk_precision precision;
    edge_rule ends;
    bool is_whole; /* the signal has ended, so there is no need to stream */
} calculus_filter;

bool take_derivative(stream *signal, calculus_filter how);

/* It can stream, unless `lowest` is under 10^−5. */
bool take_integral(stream *signal, calculus_filter how);

#endif
