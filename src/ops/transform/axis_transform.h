/* A transform along one axis, and what it makes of the axis's label.
 *
 * A transform turns a place into a frequency, and records the axis that it took. One of the same
 * family and the other direction undoes that. So does an inverse of any axis of frequencies, where
 * the bins alone tell the step. */
#ifndef OPS_TRANSFORM_AXIS_TRANSFORM_H
#define OPS_TRANSFORM_AXIS_TRANSFORM_H

#include "data/stream.h"
#include "ops/transform/operation.h"

typedef struct {
    const stream *input;
    size_t axis;
    fftk_kind kind; /* of a real transform, FFTK_C2C on the axes that are not halved */
    fftk_direction direction;
    size_t size;
    bool takes_centred, makes_centred; /* the origin is in the middle of the input; of the result */
} axis_transform;

operation_axis axis_transform_steps(const axis_transform *along);

/* The size of the transform that this one undoes, or else 0. */
size_t axis_transform_recorded_size(const axis_transform *along);

/* Fails if the labels show that the bins do not lie where an inverse takes them to be. `command` is
 * for that message, which names --shift if it `has_shift`. */
bool axis_transform_check(const axis_transform *along, const char *command, bool has_shift);

bool axis_transform_label(const axis_transform *along, axis_label *result);

#endif
