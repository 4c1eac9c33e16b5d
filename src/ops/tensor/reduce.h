#ifndef OPS_TENSOR_REDUCE_H
#define OPS_TENSOR_REDUCE_H

#include "data/axes.h"
#include "data/sink.h"
#include "ops/old/deliver.h"

typedef enum { REDUCE_SUM, REDUCE_MEAN, REDUCE_MIN, REDUCE_MAX, REDUCE_RMS, REDUCE_RSS } reduction;

typedef struct {
    stream *input;
    reduction kind;
    axis_choice axes;         /* none: all */
    fftk_precision precision; /* of the result; the work is in double */
    const destination *target;
} reduce_request;

bool reduce_job(const reduce_request *request, const resources *limits);

#endif
