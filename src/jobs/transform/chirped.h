/* A long line whose length has no suitable factors, as a convolution with a chirp. */
#ifndef JOBS_TRANSFORM_CHIRPED_H
#define JOBS_TRANSFORM_CHIRPED_H

#include "jobs/transform/four_step.h"

enum { CHIRP_PASSES = 3, CHIRPED_PASSES = 5 };

/* Fills the grid of the chirp's spectrum, which all lines share. */
bool chirped_prepare(const four_step *job, const leg *ends);

bool chirped_run(const four_step *job, const leg *ends);

#endif
