/* The convolution behind one Bluestein transform. */
#ifndef FFT_STEPS_BLUESTEIN_H
#define FFT_STEPS_BLUESTEIN_H

#include "fft/lanes/passes.h"
#include "fft/steps/step.h"

/* A cyclic convolution of radix·columns points, spread over the lanes by a head. */
typedef struct {
    size_t radix;
    const passes *core;
    head_tables head;
    const void *chirp;
} chirp_tables;

/* `core` is NULL after a failure. */
chirp_tables chirp_tables_build(planner *plan, const problem *task, const kernel_table *kernels,
                                size_t radix, size_t columns) PRIVATE(chirp_tables_build);

/* The spectrum of the filter, with the problem's scale, in the order that the convolution needs. */
const void *chirp_spectrum_build(planner *plan, const problem *task, const chirp_tables *tables)
    PRIVATE(chirp_spectrum_build);

#endif
