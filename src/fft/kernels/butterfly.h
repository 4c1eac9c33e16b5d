/* The forward DFT of a constant small length, in registers. It is a template: the including file
 * first defines
 *
 *   number       the type of the values, and NUMBER(operation), the name of its arithmetic;
 *   ends         where a butterfly's values come from and go to, with
 *   fetch(ends, j) and deliver(ends, k, value).
 *
 * Fetching and delivering in the midst of the sums keeps few values alive at once. */
#ifndef FFT_KERNELS_BUTTERFLY_H
#define FFT_KERNELS_BUTTERFLY_H

#include "fft/kernels.h"
#include "fft/kernels/constants.h"

#define add NUMBER(add)
#define sub NUMBER(sub)
#define scaled NUMBER(scaled)
#define turned NUMBER(turned)
#define add_turned NUMBER(add_turned)

enum { MAX_FACTOR = 13 };

/* The same stride, as if it were new. Otherwise a compiler works out all its multiples before the
 * loop and keeps them on the stack, which takes longer than the few rounds of a short transform. */
KERNEL ptrdiff_t afresh(ptrdiff_t step) {
    __asm__ volatile("" : "+r"(step));
    return step;
}

/* x·exp(−2πik/n) */
KERNEL number rotated(number x, const int k, const int n) {
    if (k == 0) {
        return x;
    }
    if (4 * k == n) {
        return turned(x);
    }
    if (8 * k == n) {
        return scaled(add_turned(x, x, 1), on_circle(COSINE, 1, 8));
    }
    if (8 * k == 3 * n) {
        return scaled(add_turned(x, x, -1), -on_circle(COSINE, 1, 8));
    }
    return add_turned(scaled(x, on_circle(COSINE, k, n)), x, on_circle(SINE, k, n));
}

KERNEL void dft_2(number *a, number *b) {
    const number difference = sub(*a, *b);
    *a = add(*a, *b);
    *b = difference;
}

KERNEL void dft_4(number *x, const ptrdiff_t step) {
    dft_2(&x[0], &x[2 * step]);
    dft_2(&x[step], &x[3 * step]);
    const number even = x[2 * step];
    const number odd = x[3 * step];
    x[2 * step] = sub(x[0], x[step]);
    x[0] = add(x[0], x[step]);
    x[step] = add_turned(even, odd, 1);
    x[3 * step] = add_turned(even, odd, -1);
}

KERNEL void dft_8(number *x) {
    dft_4(x, 2);
    dft_4(x + 1, 2);
    number y[8];
    UNROLLED
    for (ptrdiff_t k = 0; k < 4; k++) {
        y[k] = x[2 * k];
        y[k + 4] = rotated(x[2 * k + 1], (int)k, 8);
        dft_2(&y[k], &y[k + 4]);
    }
    UNROLLED
    for (int k = 0; k < 8; k++) {
        x[k] = y[k];
    }
}

/* For an odd n, x[j] and x[n − j] are folded into their sum and their difference. Then X[k] and
 * X[n − k] are x[0] + Σ sum[j]·cos(2πjk/n) ∓ i·Σ difference[j]·sin(2πjk/n).
 *
 * For 13 points, multiplying by 5 swaps the sums 1, 3 and 4 with their twins 5, 2 and 6, and the
 * outputs likewise. So the sums of twins give the mean of two outputs, and their differences the
 * rest, with half the products. */
KERNEL int lead(const int i) {
    return i == 0 ? 1 : i + 2;
}

KERNEL int twin(const int j) {
    return 5 * j % 13 <= 6 ? 5 * j % 13 : 13 - 5 * j % 13;
}

/* A sum that starts at −0 needs no first addition. */
KERNEL number empty_sum(void) {
    return scaled((number){0}, -1);
}

KERNEL void cosine_sums_13(const number *folded, number *x) {
    number sums[3];
    number differences[3];
    x[0] = folded[0];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        sums[i] = add(folded[lead(i)], folded[twin(lead(i))]);
        differences[i] = sub(folded[lead(i)], folded[twin(lead(i))]);
        x[0] = add(x[0], sums[i]);
    }
    UNROLLED
    for (int output = 0; output < 3; output++) {
        const int k = lead(output);
        x[k] = folded[0];
        x[twin(k)] = empty_sum();
        UNROLLED
        for (int i = 0; i < 3; i++) {
            x[k] = add(x[k], scaled(sums[i], twin_cosines(lead(i) * k, 1)));
            x[twin(k)] = add(x[twin(k)], scaled(differences[i], twin_cosines(lead(i) * k, -1)));
        }
        dft_2(&x[k], &x[twin(k)]);
    }
}

KERNEL void cosine_sums(const number *folded, number *x, const int n) {
    UNROLLED
    for (int k = 0; k <= n / 2; k++) {
        x[k] = folded[0];
        UNROLLED
        for (int j = 1; j <= n / 2; j++) {
            x[k] = add(x[k], k == 0 ? folded[j] : scaled(folded[j], on_circle(COSINE, j * k, n)));
        }
    }
}

/* Turns the cosine sum x[k] into X[k] and X[n − k]. */
KERNEL void add_sines(const number *folded, number *x, const int k, const int n) {
    if (n == 3) {
        x[2] = add_turned(x[1], folded[2], -on_circle(SINE, 1, 3));
        x[1] = add_turned(x[1], folded[2], on_circle(SINE, 1, 3));
        return;
    }
    x[n - k] = empty_sum();
    UNROLLED
    for (int j = 1; j <= n / 2; j++) {
        x[n - k] = add_turned(x[n - k], folded[n - j], on_circle(SINE, j * k, n));
    }
    dft_2(&x[k], &x[n - k]);
}

/* In x, or between the ends if there are any. */
KERNEL void dft_odd(number *x, const int n, ends *at) {
    number folded[MAX_FACTOR];
    folded[0] = at != NULL ? fetch(at, 0) : x[0];
    UNROLLED
    for (int j = 1; j <= n / 2; j++) {
        folded[j] = at != NULL ? fetch(at, j) : x[j];
        folded[n - j] = at != NULL ? fetch(at, n - j) : x[n - j];
        dft_2(&folded[j], &folded[n - j]);
    }
    if (n == 13) {
        cosine_sums_13(folded, x);
    } else {
        cosine_sums(folded, x, n);
    }
    if (at != NULL) {
        deliver(at, 0, x[0]);
    }
    UNROLLED
    for (int k = 1; k <= n / 2; k++) {
        add_sines(folded, x, k, n);
        if (at != NULL) {
            deliver(at, k, x[k]);
            deliver(at, n - k, x[n - k]);
        }
    }
}

KERNEL void dft(number *x, const int n) {
    if (n == 2) {
        dft_2(&x[0], &x[1]);
    } else if (n == 4) {
        dft_4(x, 1);
    } else if (n == 8) {
        dft_8(x);
    } else if (n > 1) {
        dft_odd(x, n, NULL);
    }
}

/* The radix a·b. With a common factor it is Cooley and Tukey's step. Without, Good's index map
 * needs no twiddles: output k is that of residue k mod a in the first stage and k mod b in the
 * second. */
KERNEL void butterfly(ends *at, const int a, const int b) {
    const bool coprime = b == 1 || a % b != 0;
    number middle[MAX_FIXED_RADIX];
    number x[MAX_FACTOR];
    if (b == 1 && a > 1 && a % 2 == 1) {
        dft_odd(x, a, at);
        return;
    }
    UNROLLED
    for (int q = 0; q < b; q++) {
        UNROLLED
        for (int p = 0; p < a; p++) {
            x[p] = fetch(at, (p * b + q * (coprime ? a : 1)) % (a * b));
        }
        dft(x, a);
        UNROLLED
        for (int p = 0; p < a; p++) {
            middle[p * b + q] = x[p];
        }
    }
    UNROLLED
    for (int p = 0; p < a; p++) {
        UNROLLED
        for (int q = 0; q < b; q++) {
            x[q] = coprime ? middle[p * b + q] : rotated(middle[p * b + q], p * q, a * b);
        }
        dft(x, b);
        UNROLLED
        for (int q = 0; q < b; q++) {
            deliver(at, p + a * q, x[coprime ? (p + a * q) % b : q]);
        }
    }
}

#undef add
#undef sub
#undef scaled
#undef turned
#undef add_turned

#endif
