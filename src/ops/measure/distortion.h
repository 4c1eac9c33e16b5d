/* How pure the strongest tone of each signal is. */
#ifndef OPS_MEASURE_DISTORTION_H
#define OPS_MEASURE_DISTORTION_H

#include "data/sink.h"
#include "ops/analysis/welch.h"
#include "ops/old/deliver.h"

typedef struct {
    welch_options average; /* the job chooses the window, the hop and the default size */
    size_t harmonics;      /* the highest that counts */
} distortion_options;

bool distortion_run(stream *input, const distortion_options *options, const destination *target);

#endif
