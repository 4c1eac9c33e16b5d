/* Joining any number of inputs along an axis, for concat and stack. */
#ifndef OPS_MOVING_JOIN_H
#define OPS_MOVING_JOIN_H

#include "ops/op.h"

typedef struct {
    size_t count;
    stream **streams;
} stream_row;

/* All of the call's inputs, however few files may be open at once. */
bool join_open(invocation *call, stream_row *inputs);

/* Refuses inputs whose ranks differ, or their lengths off `axis`, which may be NO_AXIS. */
bool join_check_shapes(const stream_row *inputs, size_t axis);

/* Makes the first input the result, in the type that NumPy would give it. NULL after a failure. */
stream *join_streams(invocation *call, const stream_row *inputs, size_t axis);

/* The labels of that result. Inputs whose coordinates clash are refused. */
bool join_labels(const stream_row *inputs, size_t axis, tensor_labels *labels);

#endif
