/* The magnitude of complex lanes, where squaring them would overflow or underflow too. */
#ifndef TENSOR_MAGNITUDE_H
#define TENSOR_MAGNITUDE_H

#include "tensor/lanes.h"

#if VECTOR_DOUBLE
#define SQUARES_SAFELY 0x1p480
#define SQUARING_SCALE 0x1p600
#else
#define SQUARES_SAFELY 0x1p48F
#define SQUARING_SCALE 0x1p90F
#endif

KERNEL vec_bits cvec_is_large(cvec z) {
    return vec_abs(z.re) + vec_abs(z.im) > SQUARES_SAFELY;
}

/* The magnitude, times `factor` where cvec_is_large. As hypot, an infinite part gives infinity even
 * beside a NaN. */
KERNEL vec cvec_abs_scaled(cvec z, real factor) {
    const vec re = vec_abs(z.re);
    const vec im = vec_abs(z.im);
    const vec_bits large = cvec_is_large(z);
    const vec_bits small = re + im < 1 / SQUARES_SAFELY;
    const vec up = vec_splat(SQUARING_SCALE);
    const vec down = vec_splat(1 / SQUARING_SCALE);
    const vec scale = vec_choose(large, down, vec_choose(small, up, vec_splat(1)));
    const vec undo = vec_choose(large, up * factor, vec_choose(small, down, vec_splat(1)));
    const vec x = re * scale;
    const vec y = im * scale;
    return vec_choose((re == INFINITY) | (im == INFINITY), vec_splat(INFINITY),
                      vec_sqrt(x * x + y * y) * undo);
}

KERNEL vec cvec_abs(cvec z) {
    return cvec_abs_scaled(z, 1);
}

#endif
