/* What a sample of the steps between a table's times shows of its clock. */
#ifndef FORMATS_TEXT_STEP_PROFILE_H
#define FORMATS_TEXT_STEP_PROFILE_H

#include "formats/text/cells.h"

typedef struct {
    double typical; /* the median of those that go forward */
    double tick;    /* of a clock that moves only now and then; else 0 */
    bool repeats;   /* between its ticks it stands quite still */
    bool is_noisy;  /* it has jitter or rounding, so a step of twice the typical need be no gap */
} step_profile;

/* `times` has one column and two rows or more, and `mean` is its mean step. */
bool profile_steps(const cell_store *times, double mean, report *problems, step_profile *profile);

/* Stamps are rounded to a decimal place, or to the minute. */
bool step_is_resolution(double step);

#endif
