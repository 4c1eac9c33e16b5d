/* The first and last passes of a real transform that needs no recombination:
 * constant tables for each build. steps/real_single.c has the method. */
#ifndef FFT_REAL_PASSES_H
#define FFT_REAL_PASSES_H

#include "fft/kernels.h"

/* Of a leaf's first vector of samples, in reals, and of its first element. */
typedef struct {
    uint32_t sample, element;
} leaf_place;

typedef struct {
    size_t count;
    size_t sample_step; /* in reals */
    const leaf_place *places;
} real_leaves;

/* Real butterflies between samples and elements. `next` is a signal to prefetch, or NULL. */
typedef void real_leaf_kernel(const real_leaves *leaves, const void *from, void *to,
                              const void *next);

/* In bytes, of the vectors that count as the parts of a bin. Swapping those of an element
 * conjugates it and turns it by a quarter. */
typedef struct {
    uint32_t re, im;
} bin_place;

/* The butterflies across the phases of a signal, each of which has `length` samples. */
typedef struct {
    size_t length;
    size_t bins; /* of each phase, from 0; at least half a vector */
    const bin_place *places;
    size_t pitch;         /* in bytes, from one vector of phases to the next */
    const void *twiddles; /* an element for each bin and each vector of phases */
    /* If the bins stop short of length / 2, the matrix for that one, whose phases are real. */
    const void *middle;
    /* The bytes of elements that no bin fills, since it has a twin. */
    const uint32_t *blanks;
    size_t blank_count;
} real_crossing;

typedef void real_cross_kernel(const real_crossing *crossing, const void *from, void *to,
                               const void *next);

typedef struct {
    real_leaf_kernel *from_real, *to_real;
    int first_factor;
} real_leaf_kernels;

typedef struct {
    real_cross_kernel *from_real, *to_real;
} real_cross_kernels;

/* NULL where there is none. */
typedef struct {
    real_leaf_kernels by_radix[MAX_FIXED_RADIX + 1];
} real_leaf_table;

typedef struct {
    real_cross_kernels by_radix[MAX_FIXED_RADIX + 1];
} real_cross_table;

/* Of bin k and its twin a·b − k, a leaf gives the one that needs no change of sign. The lower of
 * the two numbers is that of its element. */
static inline __attribute__((always_inline)) bool real_leaf_has(int a, int b, int k) {
    if (2 * k % a != 0) {
        return 2 * (k % a) < a;
    }
    return b == 1 || a % b != 0 ? 2 * (k % b) <= b : 2 * k <= a * b;
}

#endif
