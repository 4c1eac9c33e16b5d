/* Products with a W that is a few very long columns, of which nothing is held. */
#ifndef OPS_TENSOR_MATMUL_DEEP_H
#define OPS_TENSOR_MATMUL_DEEP_H

#include "ops/tensor/product.h"
#include "tensor/matmul.h"

bool matmul_is_deep(const matmul_weights *w);

/* A is in C order, and W is seekable and has the strides in `w`. */
bool matmul_deep(const product_request *request, const matmul_weights *w, size_t rows,
                 const layout *result, const resources *limits);

#endif
