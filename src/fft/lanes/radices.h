/* The cost model: which radices make a length, and how long their passes take.
 *
 * Costs are in cycles, roughly. Only their ratios matter, and no plan is ever timed. */
#ifndef FFT_LANES_RADICES_H
#define FFT_LANES_RADICES_H

#include "fft/planner.h"

/* Sizes that suit most current processors. They steer speed only. */
enum { NEAR_CACHE = 32 << 10, MIDDLE_CACHE = 512 << 10, FAR_CACHE = 16 << 20 };

enum { MAX_PASSES = 48 };

typedef struct {
    size_t count;
    size_t radix[MAX_PASSES]; /* from the leaf up; only the leaf can be the rough part */
    double cost;              /* of all passes, for each element */
} radices;

/* A convolution has fewer radices to choose from, and its length has no prime factor above 7. */
radices radices_choose(const planner *plan, const kernel_table *kernels, size_t length,
                       bool for_convolution);

bool is_prime(size_t number);

/* The product of the prime factors above `largest`. */
size_t without_factors(size_t length, size_t largest);

/* The product of the prime factors that are too large for a direct butterfly. */
static inline size_t rough_part(const planner *plan, size_t length) {
    return without_factors(length, plan->largest_direct);
}

/* The cheapest length of a convolution from `least` up, and its cost for each element. */
size_t convolution_length(const planner *plan, const kernel_table *kernels, size_t least,
                          double *cost);

/* What `cycles` of work on a vector of up to 256 bits comes to with these kernels. */
double vector_cost(const kernel_table *kernels, double cycles);

/* Of one butterfly on vectors of interleaved numbers. */
double paired_butterfly_cost(size_t radix);

/* Of moving one element of an array of `bytes` in and out of the nearest cache once. */
double sweep_cost(const kernel_table *kernels, size_t bytes);

#endif
