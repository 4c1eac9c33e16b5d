/* The frequency response from a stimulus to a response, as a table or a Bode plot. */
#ifndef OPS_MEASURE_TRANSFER_H
#define OPS_MEASURE_TRANSFER_H

#include "data/sink.h"
#include "ops/analysis/welch.h"
#include "ops/measure/pair.h"
#include "ops/old/deliver.h"
#include "picture/request.h"
#include "picture/value_limits.h"

typedef struct {
    welch_options average;
    const picture_request *plot; /* NULL for a table */
    axis_scale frequency_scale;  /* of the plot */
    value_limits gains;          /* likewise */
} transfer_options;

bool transfer_run(const pair *both, const transfer_options *options, const destination *target);

#endif
