/* By how much one signal or image comes later than another. */
#ifndef OPS_MEASURE_DELAY_H
#define OPS_MEASURE_DELAY_H

#include "ops/measure/pair.h"
#include "ops/old/deliver.h"
#include "ops/transform/transform.h"

typedef struct {
    axis_choice axes;
    bool phat;
    double most_lag; /* in samples, either way; may be infinite */
} delay_options;

bool delay_run(const pair *both, const delay_options *options, const destination *target);

#endif
