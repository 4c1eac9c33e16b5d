#include "tensor/fold.h"

#include <string.h>

#include "tensor/copy.h"

static void fold_matrix(elementwise_kernel *combine, double *values, size_t rows, size_t columns) {
    while (rows > 1) {
        const size_t pairs = rows / 2;
        rows -= pairs;
        combine(values, values, values + rows * columns, pairs * columns);
    }
}

void fold_rows(elementwise_kernel *combine, fold_shape shape, double *values, double *spare) {
    const size_t elements = shape.rows * shape.columns;
    if (elements < FOLD_SMALL_MATRIX) {
        copy_transposed(spare, shape.matrices, values, elements, shape.matrices, elements,
                        sizeof *values);
        fold_matrix(combine, spare, shape.rows, shape.columns * shape.matrices);
        copy_transposed(values, shape.columns, spare, shape.matrices, shape.columns, shape.matrices,
                        sizeof *values);
        return;
    }
    for (size_t i = 0; i < shape.matrices; i++) {
        fold_matrix(combine, values + i * elements, shape.rows, shape.columns);
        memmove(values + i * shape.columns, values + i * elements, shape.columns * sizeof *values);
    }
}
