/* Checks a request against its input, and works out the defaults. The input is spooled if an axis
 * that is worked on has not told its length. */
#ifndef JOBS_TRANSFORM_RESOLVE_H
#define JOBS_TRANSFORM_RESOLVE_H

#include "jobs/transform/operation.h"
#include "jobs/transform/transform.h"

bool resolve_transform(const transform_request *request, source *input, report *problems,
                       operation *asked);
bool resolve_shift(axis_choice axes, bool inverse, source *input, report *problems,
                   operation *asked);

#endif
