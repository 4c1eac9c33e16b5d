/* Values of any integer type, beyond 2^53 too, where a double would round them. */
#ifndef TENSOR_INTEGER_H
#define TENSOR_INTEGER_H

#include <stdint.h>

#include "tensor/scalars.h"

typedef struct {
    bool negative;
    uint64_t size;
} exact_integer;

static inline bool is_whole_number(dtype type) {
    return dtype_kind(type) == KIND_INTEGER || dtype_kind(type) == KIND_BOOL;
}

/* Whether a double would round some values of an integer type. */
static inline bool is_long_integer(dtype type) {
    return type.part == SCALAR_INT64 || type.part == SCALAR_UINT64;
}

/* The 64-bit type that holds every value of an integer type. */
static inline scalar_type widest_integer(scalar_type type) {
    return scalars[type].is_signed ? SCALAR_INT64 : SCALAR_UINT64;
}

static inline exact_integer integer_from_bits(scalar_type widest, uint64_t bits) {
    const bool negative = widest == SCALAR_INT64 && bits > INT64_MAX;
    return (exact_integer){negative, negative ? -bits : bits};
}

static inline bool integer_less(exact_integer a, exact_integer b) {
    return a.negative != b.negative ? a.negative : a.negative ? a.size > b.size : a.size < b.size;
}

static inline double integer_value(exact_integer a) {
    return a.negative ? -(double)a.size : (double)a.size;
}

/* |a − b|, which is 0 only if they are equal. */
static inline double integer_distance(exact_integer a, exact_integer b) {
    if (a.negative != b.negative) {
        return (double)a.size + (double)b.size;
    }
    return (double)(a.size > b.size ? a.size - b.size : b.size - a.size);
}

#endif
