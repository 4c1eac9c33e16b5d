/* The type that holds the values of several others. */
#ifndef TENSOR_PROMOTE_H
#define TENSOR_PROMOTE_H

#include "tensor/dtype.h"

/* NumPy's result_type, of at least one. Kinds of PCM give the widest, and among other types they
 * count as their working type. */
dtype dtype_promote(const dtype *types, size_t count);

#endif
