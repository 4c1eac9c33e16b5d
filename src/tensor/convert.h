/* Converting elements from any type to any other. */
#ifndef TENSOR_CONVERT_H
#define TENSOR_CONVERT_H

#include "tensor/dtype.h"

/* Counts of values that the new type could not hold. */
typedef struct {
    size_t clipped;    /* beyond the range of a pcm or IQ type */
    size_t saturated;  /* beyond the range of an integer type, or NaN */
    size_t overflowed; /* finite, but infinite in the new floating type */
} convert_losses;

/* Complex to real keeps the real part. To an integer it cuts toward zero and saturates, NaN
 * becoming 0; to a scaled type it rounds to nearest and clips; to bool any part that is not zero
 * is true; floats round once, to nearest even. The buffers need no alignment and must not overlap.
 * Adds to *losses, which may be NULL. */
void convert(dtype to_type, void *to, dtype from_type, const void *from, size_t count,
             convert_losses *losses);

/* The same, but to an integer it rounds to nearest, ties to even. */
void convert_nearest(dtype to_type, void *to, dtype from_type, const void *from, size_t count,
                     convert_losses *losses);

/* Between native and `order`, in place, each part on its own. */
void convert_byte_order(dtype type, byte_order order, void *elements, size_t count);

#endif
