/* A long line of any kind, seen as the complex sequence that the four-step transform takes. */
#ifndef JOBS_TRANSFORM_OUT_OF_CORE_LONG_ENDS_H
#define JOBS_TRANSFORM_OUT_OF_CORE_LONG_ENDS_H

#include "jobs/transform/traversal.h"

/* Reads elements of the placed input into the workspace's data: real numbers widened, and half a
 * spectrum mirrored. Uses the spare buffer. */
bool long_read(const operation *line, const portion *ends, size_t first, size_t count,
               workspace *space);

/* Makes the elements of the transform from `block` · `block_length` on the workspace's data. */
typedef struct {
    bool (*fetch)(const void *context, size_t block, workspace *space);
    const void *context;
    size_t block_length;
    size_t held_bytes;
} long_result;

/* Writes the line's output, in order. */
bool long_write(const operation *line, const long_result *result, const portion *ends);

#endif
