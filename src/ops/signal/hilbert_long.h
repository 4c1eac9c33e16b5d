/* The analytic signal of a long one of any length, in two sweeps and little memory. */
#ifndef OPS_SIGNAL_HILBERT_LONG_H
#define OPS_SIGNAL_HILBERT_LONG_H

#include "data/stream.h"

/* For settled signals, which are read as `type`. It clears *suits and leaves them as they are if
 * they are short, have values that are not ordinary, or are far beyond the budget. */
bool make_long_analytic(stream *signal, bool is_envelope, dtype type, bool *suits);

#endif
