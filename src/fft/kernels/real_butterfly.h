/* The DFT of a constant small number of reals in each lane, which gives half of the bins; and its
 * transpose, the real part of the DFT of those bins. It follows butterfly.h, which comes first. */
#ifndef FFT_KERNELS_REAL_BUTTERFLY_H
#define FFT_KERNELS_REAL_BUTTERFLY_H

#include "fft/kernels/constants.h"
#include "fft/kernels/split.h"
#include "fft/real_passes.h"

enum { MAX_REAL_FACTOR = 8 };

KERNEL void bins_of_4(const vec *x, const ptrdiff_t step, cvec *bins, const ptrdiff_t bin_step) {
    const vec even = x[0] + x[2 * step];
    const vec odd = x[step] + x[3 * step];
    bins[0] = (cvec){.re = even + odd};
    bins[bin_step] = (cvec){x[0] - x[2 * step], x[3 * step] - x[step]};
    bins[2 * bin_step] = (cvec){.re = even - odd};
}

KERNEL void samples_of_4(const cvec *bins, const ptrdiff_t bin_step, vec *x, const ptrdiff_t step) {
    const vec even = bins[0].re + bins[2 * bin_step].re;
    const vec odd = bins[0].re - bins[2 * bin_step].re;
    x[0] = even + bins[bin_step].re;
    x[step] = odd + bins[bin_step].im;
    x[2 * step] = even - bins[bin_step].re;
    x[3 * step] = odd - bins[bin_step].im;
}

/* The bins at ½ and 1½ of four values. */
KERNEL void between_bins_of_4(const vec *x, cvec *bins, const ptrdiff_t bin_step) {
    const real slant = on_circle(COSINE, 1, 8);
    const vec sum = x[1] + x[3];
    const vec difference = x[1] - x[3];
    bins[0] = (cvec){x[0] + difference * slant, sum * -slant - x[2]};
    bins[bin_step] = (cvec){x[0] - difference * slant, x[2] - sum * slant};
}

KERNEL void samples_between_of_4(const cvec *bins, const ptrdiff_t bin_step, vec *x) {
    const real slant = on_circle(COSINE, 1, 8);
    const vec sum = bins[0].im + bins[bin_step].im;
    const vec difference = bins[0].re - bins[bin_step].re;
    x[0] = bins[0].re + bins[bin_step].re;
    x[1] = (sum + difference) * slant;
    x[2] = bins[0].im - bins[bin_step].im;
    x[3] = (sum - difference) * slant;
}

KERNEL void bins_of_odd(const vec *x, cvec *bins, const int n) {
    UNROLLED
    for (int k = 0; k <= n / 2; k++) {
        bins[k] = (cvec){.re = x[0]};
        UNROLLED
        for (int j = 1; j <= n / 2; j++) {
            const vec sine = (x[n - j] - x[j]) * on_circle(SINE, j * k, n);
            bins[k].re += (x[j] + x[n - j]) * on_circle(COSINE, j * k, n);
            bins[k].im = k == 0 ? (vec){0} : j == 1 ? sine : bins[k].im + sine;
        }
    }
}

KERNEL void samples_of_odd(const cvec *bins, vec *x, const int n) {
    UNROLLED
    for (int j = 0; j <= n / 2; j++) {
        vec even = bins[0].re + bins[1].re * on_circle(COSINE, j, n);
        vec odd = bins[1].im * on_circle(SINE, j, n);
        UNROLLED
        for (int k = 2; k <= n / 2; k++) {
            even += bins[k].re * on_circle(COSINE, j * k, n);
            odd += bins[k].im * on_circle(SINE, j * k, n);
        }
        x[j] = j == 0 ? even : even + odd;
        x[(n - j) % n] = j == 0 ? even : even - odd;
    }
}

KERNEL void bins_of(const vec *x, cvec *bins, const int n) {
    if (n == 2) {
        bins[0] = (cvec){.re = x[0] + x[1]};
        bins[1] = (cvec){.re = x[0] - x[1]};
    } else if (n == 4) {
        bins_of_4(x, 1, bins, 1);
    } else if (n == 8) {
        const vec sums[] = {x[0] + x[4], x[1] + x[5], x[2] + x[6], x[3] + x[7]};
        const vec differences[] = {x[0] - x[4], x[1] - x[5], x[2] - x[6], x[3] - x[7]};
        bins_of_4(sums, 1, bins, 2);
        between_bins_of_4(differences, bins + 1, 2);
    } else {
        bins_of_odd(x, bins, n);
    }
}

KERNEL void samples_of(const cvec *bins, vec *x, const int n) {
    if (n == 1) {
        x[0] = bins[0].re;
    } else if (n == 2) {
        x[0] = bins[0].re + bins[1].re;
        x[1] = bins[0].re - bins[1].re;
    } else if (n == 4) {
        samples_of_4(bins, 1, x, 1);
    } else if (n == 8) {
        vec even[4];
        vec odd[4];
        samples_of_4(bins, 2, even, 1);
        samples_between_of_4(bins + 1, 2, odd);
        UNROLLED
        for (int j = 0; j < 4; j++) {
            x[j] = even[j] + odd[j];
            x[j + 4] = even[j] - odd[j];
        }
    } else {
        samples_of_odd(bins, x, n);
    }
}

/* The radix a·b, with the index maps of `butterfly`. If a is even and has a factor in common with
 * b, then b is 4. */
KERNEL void butterfly_from_real(const real *from, const ptrdiff_t step, cvec *to, const int a,
                                const int b) {
    const bool coprime = b == 1 || a % b != 0;
    cvec middle[MAX_REAL_FACTOR][MAX_REAL_FACTOR / 2 + 1];
    vec x[MAX_REAL_FACTOR];
    cvec y[MAX_REAL_FACTOR];
    UNROLLED
    for (int q = 0; q < b; q++) {
        UNROLLED
        for (int p = 0; p < a; p++) {
            x[p] = *(const volatile unaligned_vec *)(from + (p * b + q * (coprime ? a : 1)) %
                                                                (a * b) * step);
        }
        bins_of(x, middle[q], a);
    }
    UNROLLED
    for (int p = 0; p <= a / 2; p++) {
        UNROLLED
        for (int q = 0; q < b; q++) {
            x[q] = middle[q][p].re;
            y[q] = coprime ? middle[q][p] : rotated(middle[q][p], p * q, a * b);
        }
        if (2 * p % a != 0) {
            dft(y, b);
        } else if (p == 0 || coprime) {
            bins_of(x, y, b);
        } else {
            between_bins_of_4(x, y, 1);
        }
        UNROLLED
        for (int q = 0; q < b; q++) {
            const int k = p + a * q;
            if (real_leaf_has(a, b, k)) {
                cvec_put(to + (2 * k <= a * b ? k : a * b - k), y[coprime ? k % b : q]);
            }
        }
    }
}

KERNEL void butterfly_to_real(const cvec *from, real *to, const ptrdiff_t step, const int a,
                              const int b) {
    const bool coprime = b == 1 || a % b != 0;
    cvec middle[MAX_REAL_FACTOR][MAX_REAL_FACTOR / 2 + 1];
    vec x[MAX_REAL_FACTOR];
    cvec y[MAX_REAL_FACTOR];
    UNROLLED
    for (int p = 0; p <= a / 2; p++) {
        UNROLLED
        for (int q = 0; q < b; q++) {
            const int k = p + a * q;
            if (real_leaf_has(a, b, k)) {
                const cvec *bin = from + (2 * k <= a * b ? k : a * b - k);
                y[coprime ? k % b : q] =
                    2 * k % (a * b) == 0 ? (cvec){.re = bin->re} : cvec_get(bin);
            }
        }
        if (2 * p % a != 0) {
            dft(y, b);
        } else if (p == 0 || coprime) {
            samples_of(y, x, b);
        } else {
            samples_between_of_4(y, 1, x);
        }
        UNROLLED
        for (int q = 0; q < b; q++) {
            middle[q][p] = 2 * p % a == 0 ? (cvec){.re = x[q]}
                           : coprime      ? y[q]
                                          : rotated(y[q], p * q, a * b);
        }
    }
    UNROLLED
    for (int q = 0; q < b; q++) {
        samples_of(middle[q], x, a);
        UNROLLED
        for (int p = 0; p < a; p++) {
            vec_store(to + (p * b + q * (coprime ? a : 1)) % (a * b) * step, x[p]);
        }
    }
}

#endif
