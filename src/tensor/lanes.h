/* Comparisons, bits and elementary functions for sources over fft/vector.h. */
#ifndef TENSOR_LANES_H
#define TENSOR_LANES_H

#include <math.h>
#include <stdint.h>

#include "fft/vector.h"

/* LANES_OF(type) declares a vector with as many lanes as `vec`, and LANE(v, i) is one of them.
 * CONVERTED keeps each lane's value, and REINTERPRETED its bits. The `mask` of CHOSEN comes from a
 * comparison of lanes as wide as those of `yes` and `no`, and `mask & 1` counts it. */
#if LANES == 1
#define LANES_OF(type)
#define LANE(vector, i) (vector)
#define EACH_LANE_OR_ONE(f) f(0)
#define CONVERTED(type, value) ((type)(value))
#define REINTERPRETED(type, value)                                                                 \
    (*(type *)memcpy(&(type){0}, &(__typeof__(value)){value}, sizeof(type)))
#define CHOSEN(mask, yes, no) ((mask) ? (yes) : (no))
#else
#define LANES_OF(type) __attribute__((vector_size(LANES * sizeof(type))))
#define LANE(vector, i) (vector)[i]
#define EACH_LANE_OR_ONE(f) EACH_LANE(f)
#define CONVERTED(type, value) __builtin_convertvector(value, type)
#define REINTERPRETED(type, value) ((type)(value))
#define CHOSEN(mask, yes, no)                                                                      \
    ((__typeof__(yes))(((mask) & (__typeof__(mask))(yes)) | (~(mask) & (__typeof__(mask))(no))))
#endif

#if VECTOR_DOUBLE
typedef int64_t real_bits;
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023
#define MAGNITUDE_BITS INT64_MAX
#define REAL_FUNCTION(name) name
#else
typedef int32_t real_bits;
#define FRACTION_BITS 23
#define EXPONENT_BIAS 127
#define MAGNITUDE_BITS INT32_MAX
#define REAL_FUNCTION(name) name##f
#endif

/* The bits of a `vec`, and the result of comparing two. */
typedef real_bits vec_bits LANES_OF(real_bits);

/* From and to bytes of any alignment. */
KERNEL vec vec_read(const void *from) {
    vec value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL void vec_write(void *to, vec value) {
    memcpy(to, &value, sizeof value);
}

KERNEL vec vec_choose(vec_bits mask, vec yes, vec no) {
    return CHOSEN(mask, yes, no);
}

KERNEL vec vec_abs(vec x) {
    return REINTERPRETED(vec, REINTERPRETED(vec_bits, x) & MAGNITUDE_BITS);
}

KERNEL vec_bits vec_is_nan(vec x) {
    return REINTERPRETED(vec_bits, vec_abs(x)) > REINTERPRETED(vec_bits, vec_splat(INFINITY));
}

KERNEL vec_bits vec_is_finite(vec x) {
    return vec_abs(x) < INFINITY;
}

/* Both keep a NaN in x. */
KERNEL vec vec_at_least(vec x, vec least) {
    return vec_choose(x < least, least, x);
}

KERNEL vec vec_at_most(vec x, vec most) {
    return vec_choose(x > most, most, x);
}

KERNEL size_t vec_bits_total(vec_bits counts) {
    size_t total = 0;
    for (int i = 0; i < LANES; i++) {
        total += (size_t)LANE(counts, i);
    }
    return total;
}

KERNEL vec vec_sqrt(vec x) {
#define LANE_ROOT(i) REAL_FUNCTION(sqrt)(LANE(x, i))
    return (vec){EACH_LANE_OR_ONE(LANE_ROOT)};
}

/* Adding this to a smaller positive number leaves no bits for its fraction. */
#define WHOLE_FROM ((real)((real_bits)1 << FRACTION_BITS))

/* To nearest, ties to even. */
KERNEL vec vec_round(vec x) {
    const vec shift = vec_choose(x < 0, vec_splat(-WHOLE_FROM), vec_splat(WHOLE_FROM));
    return vec_choose(vec_abs(x) < WHOLE_FROM, (x + shift) - shift, x);
}

/* For positive normal numbers, infinity and NaN. With x = 2^e·m, √½ ≤ m < √2 and
 * s = (m − 1)/(m + 1), ln x = e·ln 2 + 2(s + s³/3 + s⁵/5 + …). */
KERNEL vec vec_log10(vec x) {
    enum { TERMS = VECTOR_DOUBLE ? 10 : 4 };
    const vec_bits finite = vec_is_finite(x);
    const vec_bits root_half = REINTERPRETED(vec_bits, vec_splat((real)M_SQRT1_2));
    const vec_bits above = REINTERPRETED(vec_bits, vec_abs(x)) - root_half;
    const vec m = REINTERPRETED(vec, (above & (((real_bits)1 << FRACTION_BITS) - 1)) + root_half);
    /* Only AVX-512 converts 64-bit integers, so the exponent is put into a fraction's low bits. */
    const vec carrier = vec_splat(WHOLE_FROM * (real)1.5);
    const vec e =
        REINTERPRETED(vec, REINTERPRETED(vec_bits, carrier) + (above >> FRACTION_BITS)) - carrier;
    const vec s = (m - 1) / (m + 1);
    vec series = vec_splat(0);
    UNROLLED
    for (int k = TERMS; k > 0; k--) {
        series = (series + (real)(2 * M_LOG10E / (2 * k + 1))) * (s * s);
    }
    const vec of_m = s * (real)(2 * M_LOG10E) + s * series;
    return vec_choose(finite, e * (real)(M_LN2 * M_LOG10E) + of_m, x);
}

#endif
