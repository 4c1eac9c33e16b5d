#ifndef JOBS_TENSOR_INFO_H
#define JOBS_TENSOR_INFO_H

#include "io/source.h"

bool info_job(source *input, bool as_json, const char *path, const resources *limits);

#endif
