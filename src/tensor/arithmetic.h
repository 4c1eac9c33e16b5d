/* Elementwise arithmetic on a working type, real or complex. `to` may be either operand. */
#ifndef TENSOR_ARITHMETIC_H
#define TENSOR_ARITHMETIC_H

#include "tensor/arithmetic_kernels.h"
#include "tensor/dtype.h"

typedef enum {
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_DIVIDE,
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_LEAST, /* these two are for real types */
    ARITHMETIC_GREATEST,
} arithmetic;

void arithmetic_apply(arithmetic what, dtype type, void *to, const void *a, const void *b,
                      size_t count);

/* Whether a term on the way can leave the range of the type, where the result does not. */
bool arithmetic_has_terms(arithmetic what, dtype type);

/* Right in that case too. `to` must then be neither operand. */
void arithmetic_apply_to_any(arithmetic what, dtype type, void *to, const void *a, const void *b,
                             size_t count);

static inline void multiply(dtype type, void *to, const void *a, const void *b, size_t count) {
    arithmetic_apply(ARITHMETIC_MULTIPLY, type, to, a, b, count);
}

static inline void subtract(dtype type, void *to, const void *a, const void *b, size_t count) {
    arithmetic_apply(ARITHMETIC_SUBTRACT, type, to, a, b, count);
}

/* For a caller with many short runs: choosing the kernels costs as much as one of them. */
const arithmetic_kernels *arithmetic_kernels_for(fftk_precision precision);

#endif
