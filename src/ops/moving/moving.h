/* What the commands that move elements share. */
#ifndef OPS_MOVING_MOVING_H
#define OPS_MOVING_MOVING_H

#include "data/axes.h"
#include "ops/op.h"

/* The axes of --axes, or else the last `usual` ones. */
bool moving_axes(const stream *input, const axis_list *asked, size_t usual, axis_set *axes);

/* Gives the result, and asks for it to be written as it is: audio keeps its encoding, and what is
 * still arriving goes down a pipe in the order in which it comes. */
stream *moving_result(invocation *call, stream *result);

#endif
