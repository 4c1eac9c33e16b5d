/* A real transform of even length is a complex one of its samples taken in pairs, and a
 * recombination: after it if the input is real, and before it if the output is. */
#ifndef FFT_STEPS_REAL_H
#define FFT_STEPS_REAL_H

#include "fft/steps/step.h"

/* On the way to a real output it loses a factor of 2. */
recombination recombination_build(planner *plan, const kernel_table *kernels, const problem *task)
    PRIVATE(recombination_build);

#endif
