/* Arithmetic on two streams, with NumPy's broadcasting. */
#ifndef OPS_TENSOR_ELEMENTWISE_H
#define OPS_TENSOR_ELEMENTWISE_H

#include "data/stream.h"
#include "tensor/arithmetic.h"

/* For streams that nothing has read yet. `a` becomes the result, in a working type, and takes `b`
 * over. It comes in the order that spares a copy, or else in `wanted`. Each axis has the label of
 * the first operand that has one there. A result that the type cannot hold is a failure. */
bool stream_combine(stream *a, stream *b, arithmetic what, fftk_precision precision,
                    storage_order wanted);

#endif
