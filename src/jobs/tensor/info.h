#ifndef JOBS_TENSOR_INFO_H
#define JOBS_TENSOR_INFO_H

#include "io/source.h"
#include "jobs/tensor/findings.h"

/* Fills an empty list, unless it fails. `is_named` starts it with the input's name. */
bool info_job(source *input, bool as_json, bool is_named, findings *list, const resources *limits);

#endif
