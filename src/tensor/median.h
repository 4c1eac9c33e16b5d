/* The middle of some numbers. */
#ifndef TENSOR_MEDIAN_H
#define TENSOR_MEDIAN_H

#include <stddef.h>

/* Rising. None may be NaN. */
void sort_doubles(double *values, size_t count);

/* Halfway between two numbers, also where their sum would overflow. */
double median_between(double lower, double upper);

typedef struct {
    double lower, upper; /* equal, of an odd count */
} middle_pair;

/* NaN if any value is. It reorders the values, of which there is at least one. */
middle_pair middle_pair_of(double *values, size_t count);

/* NumPy's: the mean of that pair. */
double median_of(double *values, size_t count);

#endif
