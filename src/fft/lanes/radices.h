/* Which radices make a length most cheaply. */
#ifndef FFT_LANES_RADICES_H
#define FFT_LANES_RADICES_H

#include "fft/costs.h"
#include "fft/factors.h"

enum { MAX_PASSES = 48 };

typedef struct {
    size_t count;
    size_t radix[MAX_PASSES]; /* from the leaf up; only the leaf can be the rough part */
    double cost;              /* of all passes, for each element */
} radices;

/* A convolution has fewer radices to choose from, and its length has no prime factor above 7. */
radices radices_choose(const planner *plan, const kernel_table *kernels, size_t length,
                       bool for_convolution) PRIVATE(radices_choose);

/* The product of the prime factors that are too large for a direct butterfly. */
static inline size_t rough_part(const planner *plan, size_t length) {
    return without_factors(length, plan->largest_direct);
}

/* The cheapest length of a convolution from `least` up, and its cost for each element. */
size_t convolution_length(const planner *plan, const kernel_table *kernels, size_t least,
                          double *cost) PRIVATE(convolution_length);

#endif
