/* A shift of one long axis, which is only a matter of where to read. */
#ifndef OPS_TRANSFORM_ROTATION_H
#define OPS_TRANSFORM_ROTATION_H

#include "ops/transform/traversal.h"

/* `line` has one axis and transforms nothing. The inlet must be seekable. */
bool rotation_run(const operation *line, size_t lines, const portion *ends);

#endif
