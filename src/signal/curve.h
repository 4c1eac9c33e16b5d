/* A smooth function as a polynomial, for a kernel to work out in place of a long table. */
#ifndef SIGNAL_CURVE_H
#define SIGNAL_CURVE_H

#include "signal/whole_kernels.h"
#include "tensor/dtype.h"

typedef long double curve_function(const void *context, long double place);

/* The polynomial in u that meets the function at middle + u·width, for Chebyshev's points from −½
 * to ½. Its terms, up to MOST_TERMS, are written `stride` apart, the constant first. */
void curve_fit(curve_function *at, const void *context, long double middle, long double width,
               size_t terms, double *to, size_t stride);

enum { CURVE_PIECES = 1024 };

/* Weights for the places of a long signal. They are exact to double precision if the function
 * turns no faster than a cosine of a few periods. */
typedef struct {
    size_t piece_length;
    double terms[CURVE_PIECES][MOST_TERMS];
} long_curve;

void long_curve_fit(long_curve *self, curve_function *at, const void *context, size_t length);

/* Multiplies elements of a working type by the weights from `first` on. */
void long_curve_apply(const long_curve *self, dtype type, void *to, const void *from, size_t first,
                      size_t count);

#endif
