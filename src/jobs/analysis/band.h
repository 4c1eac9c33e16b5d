/* The frequencies that an input can hold. */
#ifndef JOBS_BAND_H
#define JOBS_BAND_H

#include "io/source.h"

/* In Hz, or for an input with no rate in cycles per sample, where `rate` is 1. */
typedef struct {
    bool two_sided;
    double rate, center;
    double low, high;
} band;

/* `center` is that of --center-freq, which overrides the input's own, or NULL. */
bool band_find(const source_info *info, const double *center, report *problems, band *found);

/* For a job that has reported frequencies. It says nothing if the input has a rate. */
void band_warn_of_no_rate(const source_info *info, report *problems);

#endif
