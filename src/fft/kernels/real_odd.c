/* The edges of a real transform of odd length that is done as a complex one. */
#include "fft/kernels/build.h"
#include "fft/kernels/paired.h"
#include "fft/kernels/split.h"

void VECTOR_NAME(widen)(const void *in, void *out, size_t count) {
    const real *from = in;
    real *to = out;
    for (size_t next = 0; count >= LANES && next < count; next += LANES) {
        const size_t n = next + LANES <= count ? next : count - LANES;
        cvec_store(to + 2 * n, (cvec){.re = vec_load(from + n)});
    }
    for (size_t n = 0; count < LANES && n < count; n++) {
        to[2 * n] = from[n];
        to[2 * n + 1] = 0;
    }
}

void VECTOR_NAME(narrow)(const void *in, void *out, size_t count) {
    const real *from = in;
    real *to = out;
    for (size_t next = 0; count >= LANES && next < count; next += LANES) {
        const size_t n = next + LANES <= count ? next : count - LANES;
        vec_store(to + n, cvec_load(from + 2 * n).re);
    }
    for (size_t n = 0; count < LANES && n < count; n++) {
        to[n] = from[2 * n];
    }
}

/* Halving comes first, so that the largest finite values do not overflow. */
void VECTOR_NAME(fold)(const void *in, void *out, size_t length) {
    const real *from = in;
    real *to = out;
    to[0] = from[0];
    to[1] = 0;
    size_t k = 1;
#if LANES > 1
    for (; 2 * (k + HALF - 1) < length; k += HALF) {
        const vec twin = paired_reversed(vec_load(from + 2 * (length - k - (HALF - 1))));
        vec_store(to + 2 * k, vec_load(from + 2 * k) / 2 + paired_conjugate(twin) / 2);
    }
#endif
    for (; 2 * k < length; k++) {
        to[2 * k] = from[2 * k] / 2 + from[2 * (length - k)] / 2;
        to[2 * k + 1] = from[2 * k + 1] / 2 - from[2 * (length - k) + 1] / 2;
    }
}

/* The imaginary part of bin 0 is ignored: no real signal has any. */
void VECTOR_NAME(unfold)(const void *in, void *out, size_t length) {
    const real *from = in;
    real *to = out;
    to[0] = from[0];
    to[1] = 0;
    size_t k = 1;
#if LANES > 1
    for (; 2 * (k + HALF - 1) < length; k += HALF) {
        const vec bins = vec_load(from + 2 * k);
        vec_store(to + 2 * k, bins);
        vec_store(to + 2 * (length - k - (HALF - 1)), paired_conjugate(paired_reversed(bins)));
    }
#endif
    for (; 2 * k < length; k++) {
        to[2 * k] = to[2 * (length - k)] = from[2 * k];
        to[2 * k + 1] = from[2 * k + 1];
        to[2 * (length - k) + 1] = -from[2 * k + 1];
    }
}

void VECTOR_NAME(fold_lanes)(void *data, size_t length) {
    cvec *bins = data;
    bins->im = (vec){0};
    for (size_t k = 1; 2 * k < length; k++) {
        const cvec twin = cvec_conjugate(cvec_get(bins + length - k));
        cvec_put(bins + k, cvec_add(cvec_scaled(cvec_get(bins + k), (real)0.5),
                                    cvec_scaled(twin, (real)0.5)));
    }
}

void VECTOR_NAME(unfold_lanes)(const void *in, void *out, size_t length, const uint32_t *places) {
    const cvec *from = in;
    cvec *to = out;
    cvec_put(to, (cvec){.re = from->re});
    for (size_t k = 1; 2 * k < length; k++) {
        cvec_put(to + places[k], cvec_get(from + k));
        cvec_put(to + places[length - k], cvec_conjugate(cvec_get(from + k)));
    }
}
