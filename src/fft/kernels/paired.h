/* Arithmetic on vectors of interleaved complex numbers. A butterfly on these needs half the
 * registers that it needs on elements. */
#ifndef FFT_KERNELS_PAIRED_H
#define FFT_KERNELS_PAIRED_H

#include "fft/kernels/shuffle.h"

#if VECTOR_BYTES == 32 && defined(__AVX__)
#include <immintrin.h>
#endif

#if LANES > 1
#define PAIR_OTHER(i) ((i) ^ 1)
#define PAIR_FIRST(i) ((i) / 2 * 2)
#define PAIR_SECOND(i) (PAIR_FIRST(i) + 1)
#define PAIR_REVERSED(i) ((i) ^ (LANES - 2))
#define PAIR_SIGN(i) ((i) % 2 == 0 ? 1 : -1)

KERNEL vec paired_add(vec a, vec b) {
    return a + b;
}

KERNEL vec paired_sub(vec a, vec b) {
    return a - b;
}

KERNEL vec paired_scaled(vec a, real factor) {
    return a * factor;
}

/* As a product it is exact too, and fuses with the sum that follows. */
KERNEL vec paired_conjugate(vec a) {
    return a * (vec){EACH_LANE(PAIR_SIGN)};
}

/* −i·a */
KERNEL vec paired_turned(vec a) {
    return paired_conjugate(SHUFFLE(a, a, PAIR_OTHER));
}

/* a − i·b·factor, in one fused operation under any compiler. */
KERNEL vec paired_add_turned(vec a, vec b, real factor) {
    return a + SHUFFLE(b, b, PAIR_OTHER) * paired_conjugate(vec_splat(factor));
}

KERNEL vec paired_reversed(vec a) {
#if VECTOR_BYTES == 32 && defined(__AVX__) && VECTOR_DOUBLE
    return _mm256_permute2f128_pd(a, a, 1); /* on AMD, much faster than the general permutation */
#else
    return SHUFFLE(a, a, PAIR_REVERSED);
#endif
}

/* Compilers find neither x86's alternating multiply-add nor its duplicating loads. */
KERNEL vec paired_mul(vec a, const real *factors) {
    const vec b = vec_load(factors);
#if VECTOR_BYTES == 32 && defined(__FMA__) && VECTOR_DOUBLE
    return _mm256_fmaddsub_pd(a, _mm256_movedup_pd(b),
                              SHUFFLE(a, a, PAIR_OTHER) * SHUFFLE(b, b, PAIR_SECOND));
#elif VECTOR_BYTES == 32 && defined(__FMA__)
    return _mm256_fmaddsub_ps(a, _mm256_moveldup_ps(b),
                              SHUFFLE(a, a, PAIR_OTHER) * _mm256_movehdup_ps(b));
#else
    return a * SHUFFLE(b, b, PAIR_FIRST) - paired_turned(a) * SHUFFLE(b, b, PAIR_SECOND);
#endif
}

/* Times a twiddle as in tile_kernel, which may be known to be real. */
KERNEL vec paired_twiddled(vec a, const cvec *twiddle, const bool is_real) {
    return is_real ? a * twiddle->re : a * twiddle->re + SHUFFLE(a, a, PAIR_OTHER) * twiddle->im;
}

/* A run of numbers is taken in pieces of one vector, the last of which may overlap. */
KERNEL size_t paired_piece(size_t next, size_t length) {
    return next + HALF <= length ? next : length - HALF;
}

/* Lanes that swap blocks of `size` complex numbers between two vectors. */
#define SWAP_LOW(i, size) ((i) / (2 * (size)) % 2 == 0 ? (i) : (i)-2 * (size) + LANES)
#define SWAP_HIGH(i, size) (SWAP_LOW(i, size) + 2 * (size))
#define SWAP_LOW_1(i) SWAP_LOW(i, 1)
#define SWAP_LOW_2(i) SWAP_LOW(i, 2)
#define SWAP_LOW_4(i) SWAP_LOW(i, 4)
#define SWAP_HIGH_1(i) SWAP_HIGH(i, 1)
#define SWAP_HIGH_2(i) SWAP_HIGH(i, 2)
#define SWAP_HIGH_4(i) SWAP_HIGH(i, 4)
#define SWAP_BLOCKS(rows, size)                                                                    \
    UNROLLED                                                                                       \
    for (int pair = 0; pair < HALF / 2; pair++) {                                                  \
        vec *low = (rows) + (pair + pair / (size) * (size));                                       \
        const vec high = SHUFFLE(low[0], low[size], SWAP_HIGH_##size);                             \
        low[0] = SHUFFLE(low[0], low[size], SWAP_LOW_##size);                                      \
        low[size] = high;                                                                          \
    }

KERNEL void paired_transpose(__attribute__((unused)) vec rows[HALF]) {
#if HALF > 1
    SWAP_BLOCKS(rows, 1)
#endif
#if HALF > 2
    SWAP_BLOCKS(rows, 2)
#endif
#if HALF > 4
    SWAP_BLOCKS(rows, 4)
#endif
}
#endif

#endif
