#ifndef FFT_KERNELS_EACH_VECTOR_H
#define FFT_KERNELS_EACH_VECTOR_H

#include "fft/vector.h"

/* A loop over a range of at least one vector. The last vector may overlap the one before it. */
#define FOR_EACH_VECTOR(i, first, end)                                                             \
    for (size_t next = (first), (i) = next; next < (end);                                          \
         next += LANES, (i) = next + LANES <= (end) ? next : (end)-LANES)

#endif
