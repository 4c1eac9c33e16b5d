/* Matrix products of a working type, real or complex.
 *
 * W is packed once, and then serves any number of rows and threads. Each row's result has the same
 * bits however the rows and columns are shared out. */
#ifndef TENSOR_MATMUL_H
#define TENSOR_MATMUL_H

#include "tensor/dtype.h"

/* A product may be cut along k at multiples of this, and accumulated, with the same bits. */
enum { MATMUL_DEPTH_STEP = 256 };

/* Element (i, j) is elements[i · depth_stride + j · column_stride]. */
typedef struct {
    dtype type;
    const void *elements;
    size_t depth, columns;
    size_t depth_stride, column_stride;
    bool conjugate;
} matmul_weights;

/* A (rows, depth) and its product (rows, columns), with the strides of their rows in elements. */
typedef struct {
    const void *a;
    void *product;
    size_t rows;
    size_t a_stride, product_stride;
    bool accumulate; /* add to the product */
} matmul_rows;

/* SIZE_MAX if too large to count. */
size_t matmul_packed_bytes(const matmul_weights *w);

/* `packed` is best aligned to a cache line. */
void matmul_pack(const matmul_weights *w, void *packed, unsigned threads);

/* Uses the type and the shape of `w`, but not its elements. An overflow on any of the threads shows
 * on the calling one: see tensor/overflow.h. */
void matmul(const matmul_weights *w, const void *packed, const matmul_rows *rows, unsigned threads);

/* Adds the sum of a[i]·b[i] to the real and the imaginary part in `sum`. */
void dot_product(dtype type, const void *a, const void *b, size_t count, long double sum[2]);

#endif
