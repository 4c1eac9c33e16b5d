/* The shapes in a convolution of two tensors. */
#ifndef SIGNAL_CONVOLUTION_H
#define SIGNAL_CONVOLUTION_H

#include "base/report.h"
#include "tensor/layout.h"

typedef enum { CONVOLVE_FULL, CONVOLVE_SAME, CONVOLVE_VALID } convolve_mode;

/* The part of the full convolution along one axis that a mode keeps. */
typedef struct {
    size_t first, count;
} kept_range;

/* `a` may be LENGTH_UNKNOWN if it is no less than `b`, and the count is then unknown too. */
kept_range convolution_range(convolve_mode mode, size_t a, size_t b);

/* The operands' shapes are lined up at their last axes, and filled out with ones. */
typedef struct {
    convolve_mode mode;
    bool correlate; /* B is reversed along the convolved axes, and conjugated */
    size_t rank;
    bool convolved[MAX_RANK]; /* the other axes broadcast */
    size_t a[MAX_RANK], b[MAX_RANK];
} convolution;

/* Sets the shapes, once the rest is set. Refuses shapes that do not go together. */
bool convolution_line_up(convolution *shapes, const layout *a, const layout *b, report *problems);

layout convolution_result(const convolution *shapes, dtype type, storage_order order);

#endif
