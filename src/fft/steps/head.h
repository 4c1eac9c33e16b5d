/* The twiddles of the pass that spreads one transform over the lanes. */
#ifndef FFT_STEPS_HEAD_H
#define FFT_STEPS_HEAD_H

#include "fft/planner.h"

/* The elements that each column becomes. */
static inline size_t head_groups(const kernel_table *kernels, size_t radix) {
    return (radix + kernels->lanes - 1) / kernels->lanes;
}

/* Without places, which are the caller's to set. */
head_tables head_build(planner *plan, const kernel_table *kernels, size_t radix, size_t columns,
                       bool inverse, double scale);

/* Of the whole pass. */
double head_cost(const kernel_table *kernels, size_t radix, size_t columns);

/* Which of `width` columns, at least half a vector, a lane of the vector `group` holds. */
size_t strip_column(const kernel_table *kernels, size_t width, size_t group, size_t lane);

#endif
