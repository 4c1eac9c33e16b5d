/* The types of elements. */
#ifndef TENSOR_DTYPE_H
#define TENSOR_DTYPE_H

#include <stdbool.h>
#include <stddef.h>

#include "fft/fftk.h"

typedef enum {
    SCALAR_BOOL,
    SCALAR_INT8,
    SCALAR_INT16,
    SCALAR_INT32,
    SCALAR_INT64,
    SCALAR_UINT8,
    SCALAR_UINT16,
    SCALAR_UINT32,
    SCALAR_UINT64,
    SCALAR_FLOAT16,
    SCALAR_BFLOAT16,
    SCALAR_FLOAT32,
    SCALAR_FLOAT64,
    /* Integers that stand for [−1, 1), scaled by 2^(bits − 1). */
    SCALAR_PCMU8,
    SCALAR_PCM8,
    SCALAR_PCM16,
    SCALAR_PCM24, /* three bytes */
    SCALAR_PCM32,
    SCALAR_IQU8, /* (u − 127.5) / 127.5 */
    SCALAR_COUNT
} scalar_type;

typedef enum { KIND_BOOL, KIND_INTEGER, KIND_FLOAT, KIND_SCALED } scalar_kind;

/* Any scalar type may be complex, as two interleaved parts: complex32 is two float16, ci16 two
 * pcm16, and pairs of bfloat16 need no type of their own. In memory the byte order is native. */
typedef struct {
    scalar_type part;
    bool is_complex;
} dtype;

typedef enum { BYTES_NATIVE, BYTES_LITTLE, BYTES_BIG } byte_order;

scalar_kind dtype_kind(dtype type);
size_t dtype_size(dtype type);
bool dtype_equal(dtype a, dtype b);

/* Such as "complex64" or "ci16"; "bfloat16 pairs" for a complex type without a name of its own. */
const char *dtype_name(dtype type);

/* Any name or alias, with or without the suffix _le or _be. */
bool dtype_parse(const char *name, dtype *type, byte_order *order);

/* The precision in which work on this type is done. */
fftk_precision dtype_precision(dtype type);

/* float32, float64, complex64 or complex128. */
dtype dtype_working(fftk_precision precision, bool is_complex);

#endif
