/* The analytic signal, as SciPy's hilbert, and its magnitude. */
#ifndef OPS_SIGNAL_HILBERT_H
#define OPS_SIGNAL_HILBERT_H

#include "data/stream.h"

/* For real signals that nothing has read yet. They are read to their end first. */
bool make_analytic(stream *signal, bool is_envelope, fftk_precision precision);

#endif
