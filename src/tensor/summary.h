/* The range and the RMS of values of any size. */
#ifndef TENSOR_SUMMARY_H
#define TENSOR_SUMMARY_H

#include <stddef.h>

/* Starts zeroed. The figures are of the finite values, and 0 while there are none. */
typedef struct {
    size_t finite, non_finite;
    double least, greatest, rms;
} summary;

summary summarise(const double *values, size_t count);

void summary_merge(summary *into, const summary *more);

#endif
