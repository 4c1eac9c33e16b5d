/* The middle of the four-step algorithm: twiddles and a transposition in one sweep. */
#include "fft/kernels/build.h"
#include "fft/kernels/shuffle.h"
#include "fft/kernels/split.h"

void VECTOR_NAME(twiddle_and_transpose)(const void *data, void *out, size_t length,
                                        const void *coarse, const void *fine, unsigned shift) {
    const size_t mask = ((size_t)1 << shift) - 1;
    for (size_t next = 0; next < length; next += HALF) {
        const size_t first = next + HALF <= length ? next : length - HALF;
        vec rows[2 * HALF];
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            const size_t k = first + i;
            const cvec twiddle = cvec_nudged(cvec_get((const cvec *)coarse + (k >> shift)),
                                             cvec_get((const cvec *)fine + (k & mask)));
            const cvec value = cvec_mul(cvec_get((const cvec *)data + k), twiddle);
            rows[2 * i] = value.re;
            rows[2 * i + 1] = value.im;
        }
        transpose(rows);
        UNROLLED
        for (size_t i = 0; i < (size_t)2 * HALF; i++) {
            const size_t offset = LANES == 1 ? i : 2 * length * LANE_COLUMN(i);
            vec_store((real *)out + 2 * first + offset, rows[i]);
        }
    }
}
