/* A real transform of even length is a complex one of its samples taken in pairs, and a
 * recombination: after it if the input is real, and before it if the output is. */
#ifndef FFT_STEPS_REAL_H
#define FFT_STEPS_REAL_H

#include "fft/steps/step.h"

/* On the way to a real output it loses a factor of 2. */
recombination recombination_build(planner *plan, const kernel_table *kernels, const problem *task)
    PRIVATE(recombination_build);

/* A shorter signal of odd length can afford a whole complex transform, which has less error: see
 * real_odd.c. */
static inline bool is_long_and_odd(const problem *task) {
    const size_t shortest = 1 << 17;
    return kind_is_halved(task->kind) && task->inner == 1 && task->length % 2 == 1 &&
           task->length > shortest;
}

#endif
