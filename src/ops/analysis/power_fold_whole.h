/* The fold of one long frame, which is all of a signal. It is transformed as `rfft` would do it, on
 * all threads, and its window is never held. */
#ifndef OPS_ANALYSIS_POWER_FOLD_WHOLE_H
#define OPS_ANALYSIS_POWER_FOLD_WHOLE_H

#include "ops/analysis/power_fold.h"

bool whole_fold_suits(const power_fold *fold);

/* These take the place of power_fold_plan and power_fold_run. */
bool whole_fold_plan(power_fold *fold);
bool whole_fold_run(power_fold *fold);

#endif
