/* Arithmetic on vectors of interleaved complex numbers. A butterfly on these needs half the
 * registers that it needs on elements. */
#ifndef FFT_KERNELS_PAIRED_H
#define FFT_KERNELS_PAIRED_H

#include "fft/kernels/shuffle.h"
#include "fft/kernels/x86.h"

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
#ifdef X86_ADD_ALTERNATING
    if (factor == -1) {
        return X86_ADD_ALTERNATING(a, SHUFFLE(b, b, PAIR_OTHER));
    }
#endif
    return a + SHUFFLE(b, b, PAIR_OTHER) * paired_conjugate(vec_splat(factor));
}

KERNEL vec paired_reversed(vec a) {
#ifdef X86_SWAP_HALVES
    return X86_SWAP_HALVES(a);
#else
    return SHUFFLE(a, a, PAIR_REVERSED);
#endif
}

/* a·(re + i·im), where both places of a number hold the same part. */
KERNEL vec paired_mul_parts(vec a, vec re, vec im) {
#ifdef X86_MULTIPLY_ALTERNATING
    return X86_MULTIPLY_ALTERNATING(a, re, SHUFFLE(a, a, PAIR_OTHER) * im);
#else
    return a * re - paired_turned(a) * im;
#endif
}

KERNEL vec paired_mul(vec a, const real *factors) {
    const vec b = vec_load(factors);
#if defined(X86_SECOND_OF_PAIRS)
    return paired_mul_parts(a, X86_FIRST_OF_PAIRS(b), X86_SECOND_OF_PAIRS(b));
#elif defined(X86_FIRST_OF_PAIRS)
    return paired_mul_parts(a, X86_FIRST_OF_PAIRS(b), SHUFFLE(b, b, PAIR_SECOND));
#else
    return paired_mul_parts(a, SHUFFLE(b, b, PAIR_FIRST), SHUFFLE(b, b, PAIR_SECOND));
#endif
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

/* The middle of a tile: a vector of columns, times twiddles as in tile_kernel, goes to as many
 * adjacent vectors in each piece of the rows. */
KERNEL void paired_twiddle_and_transpose(const vec *bins, const cvec *twiddles, vec *to,
                                         size_t columns, const size_t rows) {
    UNROLLED
    for (size_t row = 0; row < rows; row += HALF, to += columns) {
        vec block[HALF];
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            const size_t k = paired_piece(row, rows) + i;
            const vec scaled = bins[k] * twiddles[k].re; /* the first twiddle is real */
            block[i] =
                k == 0 ? scaled : scaled + SHUFFLE(bins[k], bins[k], PAIR_OTHER) * twiddles[k].im;
        }
        paired_transpose(block);
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            to[i] = block[i];
        }
    }
}
#endif

#endif
