#ifndef OPS_TENSOR_DIFF_H
#define OPS_TENSOR_DIFF_H

#include "data/stream.h"
#include "ops/tensor/diff_verdict.h"

typedef struct {
    stream *given, *reference;
    diff_test test;
    bool as_json;
    const char *path;
} diff_request;

bool diff_job(const diff_request *request, const resources *limits, bool *differs);

#endif
