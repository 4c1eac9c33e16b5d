/* Carries out an operation, from a source to a new file. */
#ifndef OPS_TRANSFORM_EXECUTE_H
#define OPS_TRANSFORM_EXECUTE_H

#include "ops/old/deliver.h"
#include "ops/transform/operation.h"
#include "ops/transform/transform.h"

/* The operation's axes are the source's as the user numbers them. If the source's length is
 * unknown, that axis must be idle. `real_part` keeps only that of a complex result. */
bool execute_operation(const operation *asked, bool real_part, stream *input,
                       const destination *target);

/* Reads what is left of a stream, so that its length is known and its faults are seen. */
bool read_to_end(stream *input);

#endif
