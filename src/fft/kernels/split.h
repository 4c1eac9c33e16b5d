/* Arithmetic on elements, whose real and imaginary parts are in separate vectors. */
#ifndef FFT_KERNELS_SPLIT_H
#define FFT_KERNELS_SPLIT_H

#include "fft/vector.h"

KERNEL cvec cvec_add(cvec a, cvec b) {
    return (cvec){a.re + b.re, a.im + b.im};
}

KERNEL cvec cvec_sub(cvec a, cvec b) {
    return (cvec){a.re - b.re, a.im - b.im};
}

KERNEL cvec cvec_scaled(cvec a, real factor) {
    return (cvec){a.re * factor, a.im * factor};
}

/* −i·a */
KERNEL cvec cvec_turned(cvec a) {
    return (cvec){a.im, -a.re};
}

/* a − i·b·factor */
KERNEL cvec cvec_add_turned(cvec a, cvec b, real factor) {
    return (cvec){a.re + b.im * factor, a.im - b.re * factor};
}

KERNEL cvec cvec_conjugate(cvec a) {
    return (cvec){a.re, -a.im};
}

KERNEL cvec cvec_swapped(cvec a) {
    return (cvec){a.im, a.re};
}

KERNEL cvec cvec_mul(cvec a, cvec b) {
    return (cvec){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* a·(1 + small), which rounds little more than a itself. */
KERNEL cvec cvec_nudged(cvec a, cvec small) {
    return (cvec){a.re + a.re * small.re - a.im * small.im,
                  a.im + a.im * small.re + a.re * small.im};
}

KERNEL cvec cvec_splat(const real *number) {
    return (cvec){vec_splat(number[0]), vec_splat(number[1])};
}

/* a times number `index` of a table. AVX-512 spreads a scalar over the lanes for nothing as part
 * of a product, but not by itself. So GCC must not see that two products share one. Clang would
 * then fuse the other product of each sum, which rounds a little worse. */
KERNEL cvec cvec_twiddled(cvec a, const real *table, const ptrdiff_t index) {
#if VECTOR_BYTES == 64 && !defined(__clang__)
    const real *same = table;
    __asm__("" : "+r"(same));
    return (cvec){a.re * table[2 * index] - a.im * table[2 * index + 1],
                  a.re * same[2 * index + 1] + a.im * same[2 * index]};
#else
    return cvec_mul(a, cvec_splat(table + 2 * index));
#endif
}

/* Part by part, since a compiler may copy a whole struct in narrow pieces; and volatile, or GCC
 * loads a part again for each use. */
KERNEL cvec cvec_get(const volatile cvec *from) {
    return (cvec){from->re, from->im};
}

KERNEL void cvec_put(cvec *to, cvec value) {
    to->re = value.re;
    to->im = value.im;
}

#endif
