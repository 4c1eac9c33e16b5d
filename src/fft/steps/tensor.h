/* From a checked specification to its tree of steps. */
#ifndef FFT_STEPS_TENSOR_H
#define FFT_STEPS_TENSOR_H

#include "fft/steps/step.h"

enum { MAX_AXES = 32 };

typedef struct {
    const fftk_spec *spec;
    size_t count;
    size_t axes[MAX_AXES]; /* the halved one first, if there is one; then from the innermost out */
} axis_order;

/* The tensor, which is not empty, is `*items` of the step's items. */
const step *tensor_build(planner *plan, const axis_order *order, size_t *items)
    PRIVATE(tensor_build);

#endif
