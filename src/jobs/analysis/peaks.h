/* The strongest tones in the signals, as a table or as JSON. */
#ifndef JOBS_PEAKS_H
#define JOBS_PEAKS_H

#include "io/sink.h"
#include "jobs/analysis/welch.h"

typedef struct {
    welch_options average;
    size_t count;
    bool each;        /* a list for each signal, in place of one for all */
    time_unit period; /* of a last column; TIME_UNSTATED for none */
} peaks_options;

bool peaks_run(source *input, const peaks_options *options, const destination *target);

#endif
