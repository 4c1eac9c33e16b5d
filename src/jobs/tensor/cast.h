#ifndef JOBS_TENSOR_CAST_H
#define JOBS_TENSOR_CAST_H

#include "io/sink.h"
#include "io/source.h"

typedef struct {
    source *input;
    bool has_precision; /* pass through it; otherwise nothing is rounded but by the output's type */
    fftk_precision precision;
    destination target;
} cast_request;

bool cast_job(const cast_request *request, const resources *limits);

#endif
