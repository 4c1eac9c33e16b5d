/* One short transform by the formula of dft_odd in butterfly.h, with an output in each lane. */
#include "fft/kernels/build.h"
#include "fft/kernels/split.h"

enum { MAX_HALF = MAX_ODD_RADIX / 2 + MAX_LANES };

#define LANE_REVERSED(i) (LANES - 1 - (i))

void VECTOR_NAME(matrix)(const void *in, void *out, const void *table, size_t length) {
    const real *x = in;
    const size_t terms = length / 2 + 1;
    real folded[MAX_HALF][4];
    for (size_t j = 0; j < terms; j++) {
        /* Terms 0 and length/2 are their own mirror, which the table allows for. */
        const real *mirror = x + 2 * (j == 0 ? 0 : length - j);
        for (size_t part = 0; part < 2; part++) {
            folded[j][part] = x[2 * j + part] + mirror[part];
            folded[j][2 + part] = x[2 * j + part] - mirror[part];
        }
    }
    /* With room for whole vectors, and for output 0 to come again as output `length`. */
    real rising[2 * MAX_HALF];
    real falling[2 * MAX_HALF];
    const cvec *roots = table;
    for (size_t k = 0; k < terms; k += LANES) {
        cvec even = {0};
        cvec odd = {0};
        for (size_t first = 0; first < terms; first += SHORT_SUM) {
            cvec even_part = {0};
            cvec odd_part = {0};
            for (size_t j = first; j < terms && j < first + SHORT_SUM; j++, roots++) {
                even_part.re += roots->re * folded[j][0];
                even_part.im += roots->re * folded[j][1];
                odd_part.re += roots->im * folded[j][2];
                odd_part.im += roots->im * folded[j][3];
            }
            even = cvec_add(even, even_part);
            odd = cvec_add(odd, odd_part);
        }
        const cvec back = cvec_add(even, cvec_turned(odd));
        cvec_store(rising + 2 * k, cvec_sub(even, cvec_turned(odd)));
        cvec_store(falling + 2 * (MAX_HALF - LANES - k),
                   (cvec){SHUFFLE(back.re, back.re, LANE_REVERSED),
                          SHUFFLE(back.im, back.im, LANE_REVERSED)});
    }
    const size_t rest = length - terms;
    memcpy(out, rising, 2 * terms * sizeof(real));
    memcpy((real *)out + 2 * terms, falling + 2 * (MAX_HALF - 1 - rest), 2 * rest * sizeof(real));
}
