/* The strongest tones in the signals, as a table or as JSON. */
#ifndef OPS_ANALYSIS_PEAKS_H
#define OPS_ANALYSIS_PEAKS_H

#include "base/time_unit.h"
#include "data/sink.h"
#include "ops/analysis/welch.h"
#include "ops/old/deliver.h"

typedef struct {
    welch_options average;
    size_t count;
    bool each;        /* a list for each signal, in place of one for all */
    time_unit period; /* of a last column; TIME_UNSTATED for none */
} peaks_options;

bool peaks_run(stream *input, const peaks_options *options, const destination *target);

#endif
