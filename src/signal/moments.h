/* Weighted sums over samples, from which follow their mean square and what a straight line leaves
 * of it. If two weightings agree on both, a window has seen a fair sample of the signal. */
#ifndef SIGNAL_MOMENTS_H
#define SIGNAL_MOMENTS_H

#include "signal/kernels.h"

/* All zero is no samples. Those of x stand for 2^exponent times as much, and that of x² for the
 * square of that. */
typedef struct {
    double count, t, tt;
    double x[2], xt[2], xx; /* of each part */
    int exponent;
} moments;

/* Of `count` samples, the first of which is at time `start`, from what the kernel made of them. */
static inline moments moments_of(const deviations *from_first, size_t count, double start,
                                 int exponent) {
    const double n = (double)count;
    const double middle = start + (n - 1) / 2;
    moments sums = {.count = n,
                    .t = n * middle,
                    .tt = n * (middle * middle + (n * n - 1) * (1.0 / 12)),
                    .xx = from_first->energy,
                    .exponent = exponent};
    for (size_t part = 0; part < 2; part++) {
        const double first = from_first->first[part];
        const double sum = from_first->sum[part];
        sums.x[part] = n * first + sum;
        sums.xt[part] = sums.t * first + start * sum + from_first->moment[part];
        sums.xx += first * (n * first + 2 * sum);
    }
    return sums;
}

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

/* How the energy is shared among short pieces, each taken about its own line. All zero is none. */
typedef struct {
    double count, energy;
    double root;  /* of Σ energy² / count, over the pieces */
    int exponent; /* of the two */
} bunching;

void bunching_add_piece(bunching *sum, const moments *piece);
void bunching_add(bunching *sum, bunching terms);

/* Whether it lies in a small part of the time. */
bool bunching_is_strong(const bunching *sum);

/* With any exponents. */
void moments_add(moments *sum, moments terms);

/* Whether they agree within 0.8 dB, which they do not if either is not finite. With `is_detrended`
 * only what the line leaves is compared. */
bool moments_agree(moments a, moments b, bool is_detrended);

#endif
