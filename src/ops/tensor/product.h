/* The ways to compute A @ W. Each makes `a` the product, whose layout is `result`.
 *
 * A is in C order, and W is settled and has the strides in `shape`. */
#ifndef OPS_TENSOR_PRODUCT_H
#define OPS_TENSOR_PRODUCT_H

#include "data/stream.h"
#include "tensor/matmul.h"

typedef struct {
    stream *a, *w;
    matmul_weights shape;
    size_t rows; /* of A; LENGTH_UNKNOWN until a pipe ends */
    layout result;
} product;

/* Whether W is a few very long columns. Such a product holds nothing of it. */
bool product_is_deep(const matmul_weights *shape);
bool multiply_deep(const product *asked);

bool multiply_in_tiles(const product *asked);

#endif
