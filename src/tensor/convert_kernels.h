/* Every conversion passes through float or double, the `real` of one of these tables. */
#ifndef TENSOR_CONVERT_KERNELS_H
#define TENSOR_CONVERT_KERNELS_H

#include "tensor/dtype.h"

/* Counts are of scalars. The single-precision table has the narrow types only. */
typedef struct {
    void (*decode[SCALAR_COUNT])(void *reals, const void *from, size_t count);
    /* Returns the number of values that the type could not hold. */
    size_t (*encode[SCALAR_COUNT])(void *to, const void *reals, size_t count);
    void (*round)(void *to, const void *reals, size_t count); /* ties to even; may be in place */

    /* Here counts are of complex numbers. */
    void (*add_imaginary)(void *to, const void *from, size_t count);
    void (*drop_imaginary)(void *to, const void *from, size_t count);
    void (*add_magnitudes)(void *to, const void *from, size_t count); /* |re| + |im| */
} convert_kernels;

#endif
