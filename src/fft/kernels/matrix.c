/* One short transform by the formula of dft_odd in butterfly.h, with an output in each lane. */
#include "fft/kernels/build.h"
#include "fft/kernels/split.h"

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

/* One complex number as a vector of its own. */
typedef real pair __attribute__((vector_size(2 * REAL_BYTES), aligned(REAL_BYTES), may_alias));

/* The sum and the difference of each value and its mirror image, if it has one. */
KERNEL void fold_signal(const pair *x, pair *folded, size_t length) {
    folded[0] = folded[1] = x[0];
    size_t j = 1;
    for (; 2 * j < length; j++) {
        const pair value = x[j];
        const pair mirror = x[length - j];
        folded[2 * j] = value + mirror;
        folded[2 * j + 1] = value - mirror;
    }
    if (2 * j == length) {
        folded[2 * j] = folded[2 * j + 1] = x[j];
    }
}

void VECTOR_NAME(matrix)(const void *in, void *out, const void *table, size_t length,
                         void *scratch) {
    const size_t terms = length / 2 + 1;
    const size_t room = matrix_room(length);
    real *folded = scratch;
    fold_signal(in, scratch, length);
    real *rising = folded + 4 * room;
    real *falling = rising + 2 * room;
    const cvec *roots = table;
    size_t k = 0;
    for (; k + LANES < terms; k += (size_t)2 * LANES, roots += 2 * terms) {
        sum_outputs(folded, terms, roots, rising + 2 * k, falling + 2 * (room - LANES - k), 2);
    }
    if (k < terms) {
        sum_outputs(folded, terms, roots, rising + 2 * k, falling + 2 * (room - LANES - k), 1);
    }
    const size_t rest = length - terms;
    memcpy(out, rising, 2 * terms * sizeof(real));
    memcpy((real *)out + 2 * terms, falling + 2 * (room - 1 - rest), 2 * rest * sizeof(real));
}
