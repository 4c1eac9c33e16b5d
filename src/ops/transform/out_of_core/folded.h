/* The four-step transform of a long real line, on a grid no larger than the line.
 *
 * The columns are real, so their transforms have only R / 2 + 1 rows. The missing bins of column c
 * are the conjugates, read upward, of those in column C − 1 − c. So each transformed row is
 * *folded*, which puts those two columns side by side, and a stripe then holds a run of the half
 * spectrum. A transform to real numbers takes the same steps backward. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_FOLDED_H
#define OPS_TRANSFORM_OUT_OF_CORE_FOLDED_H

#include "ops/transform/out_of_core/four_step.h"

bool folded_run(const four_step *job, const portion *ends);

#endif
