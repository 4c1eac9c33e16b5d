/* A long line whose length has no suitable factors, as a convolution with a chirp. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_CHIRPED_H
#define OPS_TRANSFORM_OUT_OF_CORE_CHIRPED_H

#include "ops/transform/out_of_core/four_step.h"

enum { CHIRP_TRAVERSALS = 3, CHIRPED_TRAVERSALS = 5 };

/* Fills the grid of the chirp's spectrum, which all lines share. */
bool chirped_prepare(const four_step *job, const portion *ends);

bool chirped_run(const four_step *job, const portion *ends);

#endif
