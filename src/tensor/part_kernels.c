#include "tensor/part_kernels.h"

#include "tensor/magnitude.h"

KERNEL vec decibels(vec magnitude) {
    const vec floor = vec_splat((real)1e-15);
    return vec_choose(magnitude <= floor, vec_splat(-300), 20 * vec_log10(magnitude));
}

/* The level fits even where the magnitude does not. */
KERNEL vec complex_decibels(cvec z) {
    const vec level = decibels(cvec_abs_scaled(z, (real)0.5));
    return vec_choose(cvec_is_large(z), level + (real)(20 * M_LN2 * M_LOG10E), level);
}

/* For 0 ≤ t ≤ 1. Above tan π/8, atan t = π/4 + atan((t − 1)/(t + 1)), so the series is short. */
KERNEL vec arc_tangent(vec t) {
    enum { TERMS = VECTOR_DOUBLE ? 19 : 8 };
    const vec_bits turned = t > (real)(M_SQRT2 - 1);
    const vec u = vec_choose(turned, (t - 1) / (t + 1), t);
    vec series = vec_splat(0);
    UNROLLED
    for (int k = TERMS; k > 0; k--) {
        series = series * (u * u) + (real)((k % 2 == 0 ? 1.0 : -1.0) / (2 * k + 1));
    }
    return vec_choose(turned, vec_splat((real)M_PI_4), vec_splat(0)) + (u + u * (u * u * series));
}

/* As atan2, with its signed zeros and infinities. */
KERNEL vec phase(cvec z) {
    const vec re = vec_abs(z.re);
    const vec im = vec_abs(z.im);
    const vec_bits steep = im > re;
    const vec diagonal = vec_choose(re == 0, vec_splat(0), vec_splat(1));
    const vec slope = vec_choose(steep, re, im) / vec_choose(steep, im, re);
    vec angle = arc_tangent(vec_choose(re == im, diagonal, slope));
    angle = vec_choose(steep, (real)M_PI_2 - angle, angle);
    angle = vec_choose(REINTERPRETED(vec_bits, z.re) < 0, (real)M_PI - angle, angle);
    return vec_choose(REINTERPRETED(vec_bits, z.im) < 0, -angle, angle);
}

KERNEL void take_lanes(complex_part part, bool is_complex, real *to, const real *from) {
    const cvec z = is_complex ? cvec_load(from) : (cvec){vec_load(from), vec_splat(0)};
    const vec magnitude = is_complex ? cvec_abs(z) : vec_abs(z.re);
    switch (part) {
    case PART_CONJ:
        cvec_store(to, (cvec){z.re, -z.im});
        break;
    case PART_POWER:
        vec_store(to, z.re * z.re + z.im * z.im);
        break;
    case PART_ABS:
        vec_store(to, magnitude);
        break;
    case PART_DB:
        vec_store(to, is_complex ? complex_decibels(z) : decibels(magnitude));
        break;
    case PART_PHASE:
        vec_store(to, phase(z));
        break;
    default:
        vec_store(to, part == PART_IMAG ? z.im : z.re);
    }
}

/* The last elements go through a padded buffer, and so get the bits that they would elsewhere. */
KERNEL void take_all(complex_part part, bool is_complex, real *to, const real *from, size_t count) {
    const size_t from_reals = is_complex ? 2 : 1;
    const size_t to_reals = part == PART_CONJ ? 2 : 1;
    for (; count >= LANES; count -= LANES, to += LANES * to_reals, from += LANES * from_reals) {
        take_lanes(part, is_complex, to, from);
    }
    if (count > 0) {
        real padded[2 * LANES] = {0};
        memcpy(padded, from, count * from_reals * sizeof(real));
        take_lanes(part, is_complex, padded, padded);
        memcpy(to, padded, count * to_reals * sizeof(real));
    }
}

/* X(part, is_complex), for those that change their elements. */
#define OF_BOTH(X, part) X(part, 0) X(part, 1)
#define CHANGING_PARTS(X)                                                                          \
    X(PART_REAL, 1)                                                                                \
    X(PART_CONJ, 1)                                                                                \
    OF_BOTH(X, PART_IMAG)                                                                          \
    OF_BOTH(X, PART_ABS) OF_BOTH(X, PART_POWER) OF_BOTH(X, PART_DB) OF_BOTH(X, PART_PHASE)

#define TAKER(part, is_complex)                                                                    \
    static void take_##part##is_complex(void *to, const void *from, size_t count) {                \
        take_all(part, is_complex, to, from, count);                                               \
    }
#define TAKER_ROW(part, is_complex) [part][is_complex] = take_##part##is_complex,

CHANGING_PARTS(TAKER)

const part_kernels VECTOR_NAME(part_takers) = {{CHANGING_PARTS(TAKER_ROW)}};
