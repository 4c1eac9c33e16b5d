#ifndef JOBS_TENSOR_DIFF_H
#define JOBS_TENSOR_DIFF_H

#include "io/source.h"

typedef enum { JUDGE_BY_TYPE, JUDGE_BY_L2, JUDGE_EACH_ELEMENT } diff_judge;

typedef struct {
    source *given, *reference;
    diff_judge judge;
    double l2, rtol, atol;
    bool as_json;
    const char *path;
} diff_request;

bool diff_job(const diff_request *request, const resources *limits, bool *differs);

#endif
