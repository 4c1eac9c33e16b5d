/* The middle of some numbers. */
#ifndef TENSOR_MEDIAN_H
#define TENSOR_MEDIAN_H

#include <stddef.h>

/* Rising. None may be NaN. */
void sort_doubles(double *values, size_t count);

/* Halfway between two numbers, also where their sum would overflow. */
double median_between(double lower, double upper);

/* NumPy's: the mean of the middle two of an even count, and NaN if any is. It reorders the values,
 * of which there is at least one. */
double median_of(double *values, size_t count);

#endif
