/* The convolution behind one Bluestein transform. */
#ifndef FFT_STEPS_BLUESTEIN_H
#define FFT_STEPS_BLUESTEIN_H

#include "fft/lanes/passes.h"
#include "fft/steps/step.h"

/* A real signal of N points needs only its lower bins. If those move up by N/4 places, the filter
 * is still even, and needs to reach only 3N/4 each way:
 *
 *   2nk = (n − s)² + (k + s)² − (k + s − n)² − s². */
static inline size_t chirp_shift(const problem *task) {
    return task->kind == FFTK_C2C ? 0 : (task->length - 1) / 4;
}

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
