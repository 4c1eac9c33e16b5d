/* The twiddles of the pass that spreads one transform over the lanes. */
#ifndef FFT_STEPS_HEAD_H
#define FFT_STEPS_HEAD_H

#include "fft/planner.h"

/* Without places, which are the caller's to set. */
head_tables head_build(planner *plan, const kernel_table *kernels, size_t radix, size_t columns,
                       bool inverse, double scale) PRIVATE(head_build);

/* Which of `width` columns, at least half a vector, a lane of the vector `group` holds. */
size_t strip_column(const kernel_table *kernels, size_t width, size_t group, size_t lane)
    PRIVATE(strip_column);

#endif
