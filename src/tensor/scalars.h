/* The one table of scalar types, from which every conversion comes. */
#ifndef TENSOR_SCALARS_H
#define TENSOR_SCALARS_H

#include "tensor/dtype.h"

/* X(name, bytes, kind, is_signed). A float holds every value of a narrow type. */
#define NARROW_SCALARS(X)                                                                          \
    X(SCALAR_BOOL, 1, KIND_BOOL, false)                                                            \
    X(SCALAR_INT8, 1, KIND_INTEGER, true)                                                          \
    X(SCALAR_INT16, 2, KIND_INTEGER, true)                                                         \
    X(SCALAR_UINT8, 1, KIND_INTEGER, false)                                                        \
    X(SCALAR_UINT16, 2, KIND_INTEGER, false)                                                       \
    X(SCALAR_FLOAT16, 2, KIND_FLOAT, true)                                                         \
    X(SCALAR_BFLOAT16, 2, KIND_FLOAT, true)                                                        \
    X(SCALAR_FLOAT32, 4, KIND_FLOAT, true)                                                         \
    X(SCALAR_PCMU8, 1, KIND_SCALED, false)                                                         \
    X(SCALAR_PCM8, 1, KIND_SCALED, true)                                                           \
    X(SCALAR_PCM16, 2, KIND_SCALED, true)                                                          \
    X(SCALAR_PCM24, 3, KIND_SCALED, true)
#define WIDE_SCALARS(X)                                                                            \
    X(SCALAR_INT32, 4, KIND_INTEGER, true)                                                         \
    X(SCALAR_INT64, 8, KIND_INTEGER, true)                                                         \
    X(SCALAR_UINT32, 4, KIND_INTEGER, false)                                                       \
    X(SCALAR_UINT64, 8, KIND_INTEGER, false)                                                       \
    X(SCALAR_FLOAT64, 8, KIND_FLOAT, true)                                                         \
    X(SCALAR_PCM32, 4, KIND_SCALED, true)                                                          \
    X(SCALAR_IQU8, 1, KIND_SCALED, false)

typedef struct {
    size_t bytes;
    scalar_kind kind;
    bool is_signed;
    bool is_narrow;
} scalar_traits;

#define NARROW_TRAITS(name, ...) [name] = {__VA_ARGS__, true},
#define WIDE_TRAITS(name, ...) [name] = {__VA_ARGS__, false},
static const scalar_traits scalars[SCALAR_COUNT] = {NARROW_SCALARS(NARROW_TRAITS)
                                                        WIDE_SCALARS(WIDE_TRAITS)};

#endif
