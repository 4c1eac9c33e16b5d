/* A shift of one long axis, which is only a matter of where to read. */
#ifndef JOBS_TRANSFORM_ROTATION_H
#define JOBS_TRANSFORM_ROTATION_H

#include "jobs/transform/pass.h"

/* `line` has one axis and transforms nothing. The inlet must be seekable. */
bool rotation_run(const recipe *line, size_t lines, const leg *ends);

#endif
