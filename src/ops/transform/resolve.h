/* Checks a request against its input, and works out the defaults. The input is spooled if an axis
 * that is worked on has not told its length. */
#ifndef OPS_TRANSFORM_RESOLVE_H
#define OPS_TRANSFORM_RESOLVE_H

#include "ops/transform/operation.h"
#include "ops/transform/transform.h"

bool resolve_transform(const transform_request *request, stream *input, report *problems,
                       operation *asked);
bool resolve_shift(axis_choice axes, bool inverse, stream *input, report *problems,
                   operation *asked);

#endif
