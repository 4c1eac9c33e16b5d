/* One short transform by the formula of dft_odd in butterfly.h, with an output in each lane. */
#include "fft/kernels/build.h"
#include "fft/kernels/split.h"

enum { MAX_HALF = MAX_ODD_RADIX / 2 + MAX_LANES };

#define LANE_REVERSED(i) (LANES - 1 - (i))

/* Two vectors of outputs at once hide the latency of the sums. */
KERNEL void sum_outputs(const real *folded, size_t terms, const cvec *roots, real *rising,
                        real *falling, const size_t vectors) {
    cvec even[2] = {0};
    cvec odd[2] = {0};
    for (size_t first = 0; first < terms; first += SHORT_SUM) {
        const size_t end = first + SHORT_SUM < terms ? first + SHORT_SUM : terms;
        cvec even_part[2] = {0};
        cvec odd_part[2] = {0};
        for (size_t j = first; j < end; j++) {
            UNROLLED
            for (size_t i = 0; i < vectors; i++) {
                const cvec root = cvec_get(roots + i * terms + j);
                even_part[i].re += root.re * folded[4 * j];
                even_part[i].im += root.re * folded[4 * j + 1];
                odd_part[i].re += root.im * folded[4 * j + 2];
                odd_part[i].im += root.im * folded[4 * j + 3];
            }
        }
        UNROLLED
        for (size_t i = 0; i < vectors; i++) {
            even[i] = cvec_add(even[i], even_part[i]);
            odd[i] = cvec_add(odd[i], odd_part[i]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < vectors; i++) {
        const cvec back = cvec_add(even[i], cvec_turned(odd[i]));
        cvec_store(rising + 2 * i * LANES, cvec_sub(even[i], cvec_turned(odd[i])));
        cvec_store(falling - 2 * i * LANES, (cvec){SHUFFLE(back.re, back.re, LANE_REVERSED),
                                                   SHUFFLE(back.im, back.im, LANE_REVERSED)});
    }
}

void VECTOR_NAME(matrix)(const void *in, void *out, const void *table, size_t length) {
    const real *x = in;
    const size_t terms = length / 2 + 1;
    real folded[MAX_HALF][4];
    for (size_t j = 0; j < terms; j++) {
        static const real nothing[2] = {0};
        const real *mirror = j == 0 || 2 * j == length ? nothing : x + 2 * (length - j);
        for (size_t part = 0; part < 2; part++) {
            folded[j][part] = x[2 * j + part] + mirror[part];
            folded[j][2 + part] = x[2 * j + part] - mirror[part];
        }
    }
    /* With room for whole vectors, and for output 0 to come again as output `length`. */
    real rising[2 * MAX_HALF];
    real falling[2 * MAX_HALF];
    const cvec *roots = table;
    size_t k = 0;
    for (; k + LANES < terms; k += (size_t)2 * LANES, roots += 2 * terms) {
        sum_outputs(folded[0], terms, roots, rising + 2 * k, falling + 2 * (MAX_HALF - LANES - k),
                    2);
    }
    if (k < terms) {
        sum_outputs(folded[0], terms, roots, rising + 2 * k, falling + 2 * (MAX_HALF - LANES - k),
                    1);
    }
    const size_t rest = length - terms;
    memcpy(out, rising, 2 * terms * sizeof(real));
    memcpy((real *)out + 2 * terms, falling + 2 * (MAX_HALF - 1 - rest), 2 * rest * sizeof(real));
}
