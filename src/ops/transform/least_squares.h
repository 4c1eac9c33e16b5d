/* The modes that fit values at given points best: conjugate gradients on the normal equations.
 *
 * Their matrix, the adjoint times the forward transform, is a convolution with the adjoint of ones
 * over twice the modes. So a step costs two plain Fourier transforms, however many the points are.
 * Starting from zero, the steps leave at zero whatever the points do not determine. */
#ifndef OPS_TRANSFORM_LEAST_SQUARES_H
#define OPS_TRANSFORM_LEAST_SQUARES_H

#include <stdbool.h>

#include "fft/fftk.h"

typedef struct least_squares least_squares;

/* The most that one holds at a time. SIZE_MAX if it is too large. */
size_t least_squares_bytes(const fftk_nufft_spec *spec);

/* The spec states its tolerance. Nothing of it is kept. */
fftk_status least_squares_create(const fftk_nufft_spec *spec, least_squares **made);
void least_squares_destroy(least_squares *solver);

/* Turns the adjoint of the values into the fit, in at most so many steps. Gives the relative
 * residual of the normal equations, or NaN for values that are not finite. */
double least_squares_solve(const least_squares *solver, void *modes, size_t steps);

#endif
