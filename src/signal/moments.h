/* Weighted sums over samples, from which follow their mean square and what a straight line leaves
 * of it. If two weightings agree on both, a window has seen a fair sample of the signal. */
#ifndef SIGNAL_MOMENTS_H
#define SIGNAL_MOMENTS_H

#include "tensor/dtype.h"

/* All zero is no samples. Those of x stand for 2^exponent times as much, and that of x² for the
 * square of that. */
typedef struct {
    double count, t, tt;
    double x[2], xt[2], xx; /* of each part */
    int exponent;
} moments;

/* Of `count` samples of a working type, the first of which is at time `start`. */
moments moments_of(dtype type, const void *samples, size_t count, double start, int exponent);

/* Both have one exponent. */
static inline void moments_weigh(moments *sum, const moments *terms, double weight) {
    sum->count += weight * terms->count;
    sum->t += weight * terms->t;
    sum->tt += weight * terms->tt;
    for (size_t part = 0; part < 2; part++) {
        sum->x[part] += weight * terms->x[part];
        sum->xt[part] += weight * terms->xt[part];
    }
    sum->xx += weight * terms->xx;
}

/* With any exponents. */
void moments_add(moments *sum, moments terms);

/* Whether they agree within 0.8 dB, which they do not if either is not finite. With `is_detrended`
 * only what the line leaves is compared. */
bool moments_agree(moments a, moments b, bool is_detrended);

#endif
