#ifndef TENSOR_COPY_KERNELS_H
#define TENSOR_COPY_KERNELS_H

#include <stddef.h>

typedef struct {
    size_t rows, columns;
} copied_corner;

typedef struct {
    /* As copy_transposed, for elements as large as the build's `real`. It does the first rows and
     * columns, as many as fill whole vectors. */
    copied_corner (*transpose)(char *to, size_t to_stride, const char *from, size_t from_stride,
                               size_t rows, size_t columns);
} copy_kernels;

#endif
