/* float16 and bfloat16 in the lanes of a vector, as the low bits of 32-bit words. */
#ifndef TENSOR_HALF_H
#define TENSOR_HALF_H

#include "tensor/lanes.h"

typedef float floats LANES_OF(float);
typedef int32_t ints LANES_OF(int32_t);
typedef uint32_t words LANES_OF(uint32_t);

enum {
    FLOAT_INFINITY = 0x7f800000,
    FLOAT16_INFINITY = 0x7c00,
    BFLOAT16_INFINITY = 0x7f80,
    HALF_SIGN = 0x8000,
    FLOAT16_DROPPED_BITS = 13,
    FLOAT16_REBIAS = (127 - 15) << 23,
    FLOAT16_LEAST_NORMAL = (127 - 14) << 23, /* 2^−14, as the bits of a float */
};

/* Cuts toward zero and sets the last bit if anything was lost. Rounding that to fewer bits gives
 * what rounding x itself would. */
KERNEL words narrowed_to_odd(vec x) {
    const floats nearest = CONVERTED(floats, x);
    words bits = REINTERPRETED(words, nearest);
#if VECTOR_DOUBLE
    const vec back = vec_abs(CONVERTED(vec, nearest));
    bits -= CONVERTED(words, (back > vec_abs(x)) & 1);
    bits |= CONVERTED(words, (back != vec_abs(x)) & 1);
#endif
    return bits;
}

/* To nearest, ties to even. */
KERNEL words without_low_bits(words bits, unsigned count) {
    return (bits + ((1U << (count - 1)) - 1) + ((bits >> count) & 1)) >> count;
}

KERNEL vec from_bfloat16(words half) {
    return CONVERTED(vec, REINTERPRETED(floats, half << 16));
}

KERNEL words to_bfloat16(vec x) {
    const words bits = narrowed_to_odd(x);
    const words quiet_nan = (bits >> 16) | 0x40;
    return CHOSEN(REINTERPRETED(ints, bits & INT32_MAX) > FLOAT_INFINITY, quiet_nan,
                  without_low_bits(bits, 16));
}

KERNEL vec from_float16(words half) {
    const ints size = REINTERPRETED(ints, half & (HALF_SIGN - 1));
    const ints moved = size << FLOAT16_DROPPED_BITS;
    const ints subnormal = REINTERPRETED(ints, CONVERTED(floats, size) * 0x1p-24F);
    const ints finite = CHOSEN(size < 0x400, subnormal, moved + FLOAT16_REBIAS);
    const ints bits = CHOSEN(size < FLOAT16_INFINITY, finite, moved | FLOAT_INFINITY);
    return CONVERTED(vec,
                     REINTERPRETED(floats, REINTERPRETED(words, bits) | (half & HALF_SIGN) << 16));
}

KERNEL words to_float16(vec x) {
    const words bits = narrowed_to_odd(x);
    const words size = bits & INT32_MAX;
    const ints order = REINTERPRETED(ints, size);
    /* The last bit of 0.5 is worth 2^−24, so the addition does a subnormal's rounding. */
    const words subnormal = REINTERPRETED(words, REINTERPRETED(floats, size) + 0.5F) - (126 << 23);
    const words normal = without_low_bits(size - FLOAT16_REBIAS, FLOAT16_DROPPED_BITS);
    const words infinity = (words){0} + FLOAT16_INFINITY;
    const words quiet_nan = infinity | 0x200 | ((size >> FLOAT16_DROPPED_BITS) & 0x3ff);
    const words finite = CHOSEN(order < FLOAT16_LEAST_NORMAL, subnormal, normal);
    const words special = CHOSEN(order > FLOAT_INFINITY, quiet_nan, infinity);
    return CHOSEN(order < (127 + 16) << 23, finite, special) | ((bits >> 16) & HALF_SIGN);
}

#endif
