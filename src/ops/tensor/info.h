#ifndef OPS_TENSOR_INFO_H
#define OPS_TENSOR_INFO_H

#include "data/stream.h"
#include "ops/tensor/findings.h"

/* Fills an empty list, unless it fails. `is_named` starts it with the input's name. */
bool info_job(stream *input, bool as_json, bool is_named, findings *list, const resources *limits);

#endif
