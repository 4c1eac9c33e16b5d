/* The frequencies that an input can hold. */
#ifndef OPS_ANALYSIS_BAND_H
#define OPS_ANALYSIS_BAND_H

#include "data/stream.h"

/* In Hz, or for an input with no rate in cycles per sample, where `rate` is 1. */
typedef struct {
    bool two_sided;
    double rate, center;
    double low, high;
} band;

/* `center` is that of --center-freq, which overrides the input's own, or NULL. */
bool band_find(const stream *info, const double *center, report *problems, band *found);

/* For a job that has reported frequencies. It says nothing if the input has a rate. */
void band_warn_of_no_rate(const stream *info, report *problems);

#endif
