/* A cosine or sine transform of one axis that is too long for the budget.
 *
 * One traversal writes the input of its core to a temporary file, the core is transformed there as
 * any long line is, and another traversal gathers the output. See cosine_edges.h. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_COSINE_LINE_H
#define OPS_TRANSFORM_OUT_OF_CORE_COSINE_LINE_H

#include "ops/transform/out_of_core/long.h"

/* The plan is that of the core. */
bool cosine_line_run(const operation *line, const long_plan *plan, size_t lines,
                     const portion *ends);

#endif
