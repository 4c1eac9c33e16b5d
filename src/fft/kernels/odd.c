/* A pass of any odd radix, by the formula of dft_odd in butterfly.h. */
#include "fft/kernels/build.h"
#include "fft/kernels/split.h"

typedef struct {
    cvec sum, difference;
} folded;

/* Adds the terms from `first` to before `end`, and returns the roots that follow theirs. */
KERNEL const real *accumulate(folded totals[ODD_OUTPUTS], const folded *terms, const real *roots,
                              size_t first, size_t end) {
    UNROLLED
    for (int i = 0; i < ODD_OUTPUTS; i++) {
        totals[i] = (folded){0};
    }
    for (size_t j = first; j < end; j++, roots += (size_t)2 * ODD_OUTPUTS) {
        const cvec sum = cvec_get(&terms[j].sum);
        UNROLLED
        for (int i = 0; i < ODD_OUTPUTS; i++) {
            totals[i].sum = cvec_add(totals[i].sum, cvec_scaled(sum, roots[i]));
        }
        const cvec difference = cvec_get(&terms[j].difference);
        UNROLLED
        for (int i = 0; i < ODD_OUTPUTS; i++) {
            totals[i].difference =
                cvec_add(totals[i].difference, cvec_scaled(difference, roots[ODD_OUTPUTS + i]));
        }
    }
    return roots;
}

KERNEL void odd_butterfly(cvec *data, const real *twiddles, size_t span, size_t radix,
                          const real *roots, folded *terms) {
    const size_t half = radix / 2;
    const cvec first = cvec_get(data);
    for (size_t j = 1; j <= half; j++) {
        cvec a = cvec_get(data + j * span);
        cvec b = cvec_get(data + (radix - j) * span);
        if (twiddles != NULL) {
            a = cvec_mul(a, cvec_splat(twiddles + 2 * (j - 1)));
            b = cvec_mul(b, cvec_splat(twiddles + 2 * (radix - j - 1)));
        }
        cvec_put(&terms[j - 1].sum, cvec_add(a, b));
        cvec_put(&terms[j - 1].difference, cvec_sub(a, b));
    }
    /* The error of one long sum grows with its length, so sum in runs. */
    const size_t run = half <= SHORT_SUM ? half : half / (half / SHORT_SUM + 1) + 1;
    for (size_t k = 0; k <= half; k += ODD_OUTPUTS) {
        folded totals[ODD_OUTPUTS];
        folded part[ODD_OUTPUTS];
        roots = accumulate(totals, terms, roots, 0, run);
        for (size_t j = run; j < half; j += run) {
            roots = accumulate(part, terms, roots, j, j + run < half ? j + run : half);
            UNROLLED
            for (int i = 0; i < ODD_OUTPUTS; i++) {
                totals[i].sum = cvec_add(totals[i].sum, part[i].sum);
                totals[i].difference = cvec_add(totals[i].difference, part[i].difference);
            }
        }
        UNROLLED
        for (size_t i = 0; i < ODD_OUTPUTS; i++) {
            const cvec even = cvec_add(totals[i].sum, first);
            const cvec odd = cvec_turned(totals[i].difference);
            if (k + i == 0) {
                cvec_put(data, even);
            } else if (k + i <= half) {
                cvec_put(data + (k + i) * span, cvec_add(even, odd));
                cvec_put(data + (radix - k - i) * span, cvec_sub(even, odd));
            }
        }
    }
}

void VECTOR_NAME(odd)(void *data, const void *twiddles, size_t span, size_t count, size_t blocks,
                      size_t radix, const void *roots, void *scratch) {
    for (cvec *block = data; blocks > 0; blocks--, block += radix * span) {
        for (size_t k = 0; k < count; k++) {
            const real *own = twiddles ? (const real *)twiddles + 2 * (radix - 1) * k : NULL;
            odd_butterfly(block + k, own, span, radix, roots, scratch);
        }
    }
}
