/* The average spectrum of each signal, as a table or a plot. */
#ifndef JOBS_SPECTRUM_H
#define JOBS_SPECTRUM_H

#include "io/sink.h"
#include "jobs/analysis/welch.h"
#include "picture/axis.h"
#include "picture/request.h"

typedef enum { SPECTRUM_AMPLITUDE, SPECTRUM_POWER, SPECTRUM_DENSITY } spectrum_scale;

typedef struct {
    welch_options average;
    spectrum_scale scale;
    bool db;
    const picture_request *plot; /* NULL for a table */
    axis_scale frequency_scale;  /* of the plot */
} spectrum_options;

bool spectrum_run(source *input, const spectrum_options *options, const destination *target);

#endif
