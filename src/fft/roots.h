/* Roots of unity of any order, good to about half a unit in the last place of a double.
 *
 * Integer arithmetic brings the angle into the first octant, where it is the sum of a coarse and a
 * fine angle from two tables of about √order entries. */
#ifndef FFT_ROOTS_H
#define FFT_ROOTS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/private.h"

typedef struct {
    double re, im;
} root;

typedef struct {
    size_t order;
    unsigned dropped, shift; /* the bits of an angle that are always 0, and those that are fine */
    root *fine;              /* (cos − 1, sin) */
    root *coarse;            /* for each angle (cos, sin), and then what rounding took from them */
} root_table;

/* The order is at most SIZE_MAX / 8. False if there is no memory. */
bool roots_create(root_table *table, size_t order) PRIVATE(roots_create);
void roots_destroy(root_table *table) PRIVATE(roots_destroy);

/* exp(−2πik/order) − offset, for k below the order. An offset of 1 loses no digits near k = 0. */
static inline root roots_offset(const root_table *table, size_t k, double offset) {
    const size_t eighth = table->order;
    size_t angle = 8 * k;
    const bool lower_half = angle > 4 * eighth;
    angle = lower_half ? 8 * eighth - angle : angle;
    const bool left_half = angle > 2 * eighth;
    angle = left_half ? 4 * eighth - angle : angle;
    const bool steep = angle > eighth;
    angle = (steep ? 2 * eighth - angle : angle) >> table->dropped;

    const root *coarse = table->coarse + 2 * (angle >> table->shift);
    const root fine = table->fine[angle & (((size_t)1 << table->shift) - 1)];
    const root small = {coarse[1].re + (coarse->re * fine.re - coarse->im * fine.im),
                        coarse[1].im + (coarse->im * fine.re + coarse->re * fine.im)};
    const double sign = left_half ? -1 : 1;
    const double sine = steep ? coarse->re + small.re : coarse->im + small.im;
    return (root){(sign * (steep ? coarse->im : coarse->re) - offset) +
                      sign * (steep ? small.im : small.re),
                  lower_half ? sine : -sine};
}

/* exp(−2πik/order), for k below the order. */
static inline root roots_get(const root_table *table, size_t k) {
    return roots_offset(table, k, 0);
}

/* The value for the given direction, from the forward one. */
static inline root root_directed(root forward, bool inverse) {
    return (root){forward.re, inverse ? -forward.im : forward.im};
}

static inline root root_sum(root a, root b) {
    return (root){a.re + b.re, a.im + b.im};
}

static inline root root_product(root a, root b) {
    return (root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline root root_mean(root a, root b, double scale) {
    return (root){(a.re + b.re) * (scale / 2), (a.im + b.im) * (scale / 2)};
}

static inline root root_scaled(root value, double factor) {
    return (root){value.re * factor, value.im * factor};
}

#endif
