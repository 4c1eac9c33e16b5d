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

/* False if the axes or their lengths are not valid. */
bool tensor_order(const fftk_spec *spec, axis_order *order) PRIVATE(tensor_order);

/* The problem along order->axes[stage], in a dense tensor. */
problem tensor_stage(const axis_order *order, size_t stage, unsigned threads) PRIVATE(tensor_stage);

/* The tensor, which is dense and not empty, is `*items` of the step's items. */
const step *tensor_build(planner *plan, const axis_order *order, size_t *items)
    PRIVATE(tensor_build);

#endif
