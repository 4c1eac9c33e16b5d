/* The sums Z[k] = Σ z[j]·exp(−2πijk/n), for j and k up to n/2, where each product is taken part by
 * part: the first parts get the cosines, and the second the sines. They are the bins of a real
 * signal if z[j] is (x[j] + x[n − j], x[j] − x[n − j]), and are as near to the other short kinds.
 *
 * It is a template over the type `duo`, which holds the two parts. The second part of z[0] is 0, as
 * is that of z[n/2] if n is even. */
#ifndef FFTW_SHORT_SUMS_H
#define FFTW_SHORT_SUMS_H

#include "fftw/short/kernels.h"

enum { MOST_TERMS = LONGEST_SHORT / 2 + 1 };

KERNEL duo weighted(duo value, const real *roots, const int power, const int n) {
    return duo_mul(value, roots + (ptrdiff_t)(power % n) * (ROOT_BYTES / REAL_BYTES));
}

/* Of the sums that are left, whose k are multiples of `step`, it does every other one. The terms
 * that it leaves for the rest are half as many. */
KERNEL void halve(duo *z, duo *sums, const real *roots, const int n, const int step) {
    if (n % (2 * step) != 0) {
        return;
    }
    const int half = n / step / 2;
    duo odd[MOST_TERMS];
    odd[0] = duo_sub(z[0], z[half]);
    z[0] = duo_add(z[0], z[half]);
    UNROLLED
    for (int j = 1; j < (half + 1) / 2; j++) {
        odd[j] = duo_sub(z[j], duo_conjugate(z[half - j]));
        z[j] = duo_add(z[j], duo_conjugate(z[half - j]));
    }
    /* If `half` is even, sums k and half − k have the same terms, but for the sign of the odd j. */
    const bool has_twins = half % 2 == 0;
    const int last = has_twins ? half / 2 : half;
    UNROLLED
    for (int k = 1; k <= last; k += 2) {
        duo parts[2] = {odd[0], odd[0]};
        UNROLLED
        for (int j = 1; j < (half + 1) / 2; j++) {
            const duo term = weighted(odd[j], roots, j * k * step, n);
            const int side = has_twins ? j % 2 : 0;
            parts[side] = side == 1 && j == 1 ? term : duo_add(parts[side], term);
        }
        if (has_twins) {
            const duo middle = duo_second_part(z[half / 2]);
            const int side = half == 2 ? 0 : half / 2 % 2;
            parts[side] = k % 4 == 1 ? duo_sub(parts[side], middle) : duo_add(parts[side], middle);
        }
        sums[(ptrdiff_t)k * step] = has_twins && half > 2 ? duo_add(parts[0], parts[1]) : parts[0];
        if (has_twins && 2 * k < half) {
            sums[(ptrdiff_t)(half - k) * step] = duo_conjugate(duo_sub(parts[0], parts[1]));
        }
    }
    if (has_twins) {
        z[half / 2] = duo_first_part(z[half / 2]);
    }
}

/* It changes z. */
KERNEL void add_up(duo *z, duo *sums, const real *roots, const int n) {
    halve(z, sums, roots, n, 1);
    halve(z, sums, roots, n, 2);
    halve(z, sums, roots, n, 4);
    halve(z, sums, roots, n, 8);
    halve(z, sums, roots, n, 16);
    const int step = n & -n;
    UNROLLED
    for (int k = 0; k <= n / step / 2; k++) {
        duo sum = z[0];
        UNROLLED
        for (int j = 1; j <= n / step / 2; j++) {
            sum = duo_add(sum, k == 0 ? z[j] : weighted(z[j], roots, j * k * step, n));
        }
        sums[(ptrdiff_t)k * step] = sum;
    }
}

#endif
