/* Combining the rows of matrices in pairs, so that rounding grows only with the logarithm of their
 * number. */
#ifndef TENSOR_FOLD_H
#define TENSOR_FOLD_H

#include <stdbool.h>

#include "tensor/arithmetic_kernels.h"

/* Matrices of fewer elements are folded side by side, to fill the vectors. */
enum { FOLD_SMALL_MATRIX = 512 };

typedef struct {
    size_t matrices, rows, columns;
} fold_shape;

/* Leaves one row for each matrix at the start of `values`. `spare` has room for them if they are
 * small. The bits of a result depend on nothing but its own column. */
void fold_rows(elementwise_kernel *combine, fold_shape shape, double *values, double *spare);

/* The lesser or the greater of 64-bit integers, which a double would round. Such integers may stand
 * in for the doubles above. */
elementwise_kernel *fold_integer_kernel(bool is_signed, bool is_greatest);

#endif
