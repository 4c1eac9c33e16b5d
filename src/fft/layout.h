/* The strides of a specification: checking them, and sorting its axes by them. */
#ifndef FFT_LAYOUT_H
#define FFT_LAYOUT_H

#include "fft/steps/tensor.h"

typedef struct {
    fftk_spec spec; /* with the axis of the largest output stride first, and no strides */
    axis_order order;
    size_t shape[MAX_AXES], axes[MAX_AXES];
    ptrdiff_t in[MAX_AXES], out[MAX_AXES]; /* in reals */
    bool allows_in_place;
} layout;

/* For a tensor that is not empty. */
fftk_status layout_sort(const axis_order *given, layout *sorted) PRIVATE(layout_sort);

/* Whether both sides are in dense C order from this axis inwards. */
bool layout_is_dense(const layout *sorted, size_t from_axis) PRIVATE(layout_is_dense);

/* The step takes the whole tensor as its one item. */
const step *strided_build(planner *plan, const layout *sorted) PRIVATE(strided_build);

#endif
