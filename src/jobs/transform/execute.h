/* Carries out an operation, from a source to a new file. */
#ifndef JOBS_TRANSFORM_EXECUTE_H
#define JOBS_TRANSFORM_EXECUTE_H

#include "jobs/transform/operation.h"
#include "jobs/transform/transform.h"

/* The operation's axes are the source's as the user numbers them. If the source's length is
 * unknown, that axis must be idle. `real_part` keeps only that of a complex result. */
bool execute_operation(const operation *asked, bool real_part, source *input,
                       const destination *target);

/* Reads what is left of a stream, so that its length is known and its faults are seen. */
bool read_to_end(source *input);

#endif
