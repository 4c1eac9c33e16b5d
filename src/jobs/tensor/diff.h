#ifndef JOBS_TENSOR_DIFF_H
#define JOBS_TENSOR_DIFF_H

#include "io/source.h"
#include "jobs/tensor/diff_verdict.h"

typedef struct {
    source *given, *reference;
    diff_test test;
    bool as_json;
    const char *path;
} diff_request;

bool diff_job(const diff_request *request, const resources *limits, bool *differs);

#endif
