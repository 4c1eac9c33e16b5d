/* The filter that turns white noise pink. */
#ifndef SIGNAL_PINKING_H
#define SIGNAL_PINKING_H

#include "base/resources.h"

/* Its power falls as 1/f, from four cycles in `count` samples up to the Nyquist frequency, and
 * white noise keeps its RMS. `count` is even, and at least 16. */
bool pinking_design(size_t count, const resources *limits, double *taps);

#endif
