/* The ratio of two sample rates in whole numbers, so that no position drifts. */
#ifndef SIGNAL_RATE_RATIO_H
#define SIGNAL_RATE_RATIO_H

#include <stddef.h>

/* `out` results for every `in` samples, in lowest terms. */
typedef struct {
    size_t out, in;
} rate_ratio;

/* Either rate may be this many times the other. */
#define RATIO_LIMIT 1e12

/* Exact for whole rates. For others it is the simplest fraction within 1e-12, which forgives the
 * rounding in a rate such as 0.1. */
rate_ratio ratio_of_rates(double out_rate, double in_rate);

rate_ratio ratio_product(rate_ratio a, rate_ratio b);

static inline double ratio_value(rate_ratio ratio) {
    return (double)ratio.out / (double)ratio.in;
}

/* ⌈samples·out/in⌉, the results that fall before that sample; at most PTRDIFF_MAX. */
size_t ratio_results(rate_ratio ratio, size_t samples);

/* How far the next result falls behind that sample, in samples. */
double ratio_lag(rate_ratio ratio, size_t sample);

#endif
