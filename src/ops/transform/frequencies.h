/* The frequency of each bin of a transform. */
#ifndef OPS_TRANSFORM_FREQUENCIES_H
#define OPS_TRANSFORM_FREQUENCIES_H

#include "data/sink.h"
#include "ops/old/deliver.h"

typedef struct {
    size_t size;
    double rate;    /* 1 gives cycles per sample */
    bool one_sided; /* the bins of a real transform */
} frequencies_request;

bool frequencies_run(const frequencies_request *request, const destination *target,
                     const resources *limits);

#endif
