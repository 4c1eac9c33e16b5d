/* The input and the output of a long line, with their placements and weights. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_LONG_ENDS_H
#define OPS_TRANSFORM_OUT_OF_CORE_LONG_ENDS_H

#include "ops/transform/traversal.h"

/* Reads elements of the placed input. */
bool long_read(const operation *line, const portion *ends, char *to, size_t first, size_t count);

/* The same for FFTK_C2R, less the imaginary parts that it ignores. */
bool long_read_bins(const operation *line, const portion *ends, char *bins, size_t first,
                    size_t count);

/* Reads a whole complex sequence into the workspace's data: real numbers widened, and half a
 * spectrum mirrored. Uses the spare buffer. */
bool long_read_complex(const operation *line, const portion *ends, size_t first, size_t count,
                       workspace *space);

/* Makes the elements of the transform from `block` · `block_length` on the workspace's data. */
typedef struct {
    bool (*fetch)(const void *context, size_t block, workspace *space);
    const void *context;
    size_t block_length;
    size_t buffer_bytes, held_bytes;
} long_result;

/* Writes the line's output, in order. */
bool long_write(const operation *line, const long_result *result, const portion *ends);

#endif
