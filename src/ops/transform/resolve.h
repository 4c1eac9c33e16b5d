/* The options of a transform, and the operation that they make of it for a given input. */
#ifndef OPS_TRANSFORM_RESOLVE_H
#define OPS_TRANSFORM_RESOLVE_H

#include "data/axes.h"
#include "ops/op.h"
#include "ops/transform/operation.h"

/* What sets one command apart from the others. */
typedef struct {
    fftk_kind kind; /* type 2 stands for all four */
    fftk_direction direction;
    size_t axes_taken; /* exactly this many, or 0 for any number */
} transform_variant;

typedef struct {
    axis_list axes;
    size_t ndim;
    length_list sizes;
    fftk_norm norm;
    unsigned cosine_type;
    bool shift, centered, packed;
    const char *gradient;
} transform_options;

/* The input is settled if an axis that is transformed has not told its length. *labels become those
 * of the result. */
bool resolve_transform(const invocation *call, stream *input, fftk_precision precision,
                       operation *asked, tensor_labels *labels);

/* The axes that the options choose. */
bool resolve_axes(const invocation *call, const stream *input, axis_set *axes);

/* Makes every axis of the operation idle, once those in the set have their lengths. */
bool resolve_idle_axes(const axis_set *axes, stream *input, operation *asked);

#endif
