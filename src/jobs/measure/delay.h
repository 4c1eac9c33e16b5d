/* By how much one signal or image comes later than another. */
#ifndef JOBS_MEASURE_DELAY_H
#define JOBS_MEASURE_DELAY_H

#include "jobs/measure/pair.h"
#include "jobs/transform/transform.h"

typedef struct {
    axis_choice axes;
    bool phat;
    double most_lag; /* in samples, either way; may be infinite */
} delay_options;

bool delay_run(const pair *both, const delay_options *options, const destination *target);

#endif
