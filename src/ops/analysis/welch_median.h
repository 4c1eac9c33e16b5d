/* The median of each bin over a signal's frames. It needs them all, so they wait in a spool. */
#ifndef OPS_ANALYSIS_WELCH_MEDIAN_H
#define OPS_ANALYSIS_WELCH_MEDIAN_H

#include "ops/analysis/power_fold.h"

/* Makes each frame a stretch. Call it before power_fold_plan. */
void median_prepare(power_fold *fold);

/* Runs the planned fold, whose visitor then gets one total for each signal, with a divisor of 1. If
 * `is_for_noise`, the medians are raised as SciPy's are, to give the mean power of noise. */
bool median_run(power_fold *fold, bool is_for_noise);

#endif
