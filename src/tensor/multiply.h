/* Elementwise arithmetic on a working type, real or complex. `to` may be either operand. */
#ifndef TENSOR_MULTIPLY_H
#define TENSOR_MULTIPLY_H

#include "tensor/dtype.h"

void multiply(dtype type, void *to, const void *a, const void *b, size_t count);
void subtract(dtype type, void *to, const void *a, const void *b, size_t count);

#endif
