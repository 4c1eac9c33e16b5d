#ifndef TENSOR_PART_KERNELS_H
#define TENSOR_PART_KERNELS_H

#include "tensor/part.h"

typedef void part_kernel(void *to, const void *from, size_t count);

typedef struct {
    part_kernel *take[PART_CONJ + 1][2]; /* of real and of complex elements */
} part_kernels;

#endif
