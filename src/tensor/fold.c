#include "tensor/fold.h"

#include <stdint.h>
#include <string.h>

#include "tensor/copy.h"

#define INTEGER_KERNEL(name, type, beats)                                                          \
    static void name(void *to, const void *a, const void *b, size_t count) {                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            const type u = ((const type *)a)[i];                                                   \
            const type v = ((const type *)b)[i];                                                   \
            ((type *)to)[i] = u beats v ? u : v;                                                   \
        }                                                                                          \
    }
INTEGER_KERNEL(least_signed, int64_t, <)
INTEGER_KERNEL(greatest_signed, int64_t, >)
INTEGER_KERNEL(least_unsigned, uint64_t, <)
INTEGER_KERNEL(greatest_unsigned, uint64_t, >)

elementwise_kernel *fold_integer_kernel(bool is_signed, bool is_greatest) {
    if (is_signed) {
        return is_greatest ? greatest_signed : least_signed;
    }
    return is_greatest ? greatest_unsigned : least_unsigned;
}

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
