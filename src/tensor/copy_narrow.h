/* Transposing elements of one and two bytes, in vectors of 16 bytes. */
#ifndef TENSOR_COPY_NARROW_H
#define TENSOR_COPY_NARROW_H

#include "tensor/copy_kernels.h"

extern const copy_kernels byte_copiers, short_copiers;

#endif
