/* How pure the strongest tone of each signal is. */
#ifndef JOBS_MEASURE_DISTORTION_H
#define JOBS_MEASURE_DISTORTION_H

#include "io/sink.h"
#include "jobs/analysis/welch.h"

typedef struct {
    welch_options average; /* the job chooses the window, the hop and the default size */
    size_t harmonics;      /* the highest that counts */
} distortion_options;

bool distortion_run(source *input, const distortion_options *options, const destination *target);

#endif
