/* Between the transform of a real signal and that of its samples taken in pairs. */
#include "fft/kernels/build.h"
#include "fft/kernels/paired.h"
#include "fft/kernels/prefetch.h"
#include "fft/kernels/split.h"

KERNEL void recombine_one(const real *in, real *out, const real *factor, size_t k, size_t mirror,
                          const bool crossed) {
    const real a[2] = {in[2 * k], in[2 * k + 1]};
    const real b[2] = {in[2 * mirror], -in[2 * mirror + 1]};
    const real re = factor[0] * (a[0] - b[0]) - factor[1] * (a[1] - b[1]);
    const real im = factor[0] * (a[1] - b[1]) + factor[1] * (a[0] - b[0]);
    out[2 * mirror] = crossed ? b[0] + re : a[0] - re;
    out[2 * mirror + 1] = crossed ? -b[1] - im : im - a[1];
    out[2 * k] = crossed ? a[0] - re : b[0] + re;
    out[2 * k + 1] = crossed ? a[1] - im : b[1] + im;
}

#if LANES > 2
/* Longer signals are bound by the caches, and may be shared among threads. */
enum { LONGEST_SHIFTED = 8192 };

#define NEXT_NUMBER(i) ((i) + 2)
#define PREVIOUS_NUMBER(i) ((i) + LANES - 2)
#define FIRST_OF_EACH(i) ((i) % 2 * LANES)

/* All the bins, in the same vectors that the complex transform reads or writes. A load that
 * straddles two recent stores has to wait for both, so the lower bins shift in registers. */
KERNEL void recombine_vectors(const real *from, real *to, const real *factors, size_t half,
                              upcoming next, const bool crossed) {
    vec low = vec_load(from);
    vec done = SHUFFLE(vec_splat(to[0]), vec_splat(to[1]), FIRST_OF_EACH); /* bin 0 stays */
    for (size_t i = 0; i < half; i += LANES) {
        if (next.in != NULL) {
            prefetch_vectors((const real *)next.in + 2 * i, 2);
            prefetch_vectors((const real *)next.out + 2 * i, 2);
        }
        const size_t mirror = 2 * half - LANES - i;
        const vec following = vec_load(from + i + LANES);
        const vec a = SHUFFLE(low, following, NEXT_NUMBER);
        const vec b = paired_conjugate(paired_reversed(vec_load(from + mirror)));
        const vec d = paired_mul(a - b, factors + i);
        const vec bins = crossed ? a - d : b + d;
        vec_store(to + mirror, paired_reversed(paired_conjugate(crossed ? b + d : a - d)));
        vec_store(to + i, SHUFFLE(done, bins, PREVIOUS_NUMBER));
        low = following;
        done = bins;
    }
}
#endif

KERNEL void recombine_signal(const real *from, real *to, const real *factors, size_t half, size_t k,
                             size_t end, upcoming next, const bool crossed) {
#if LANES > 2
    if (half % LANES == 0 && half <= LONGEST_SHIFTED && k == 1 && end > half / 2) {
        recombine_vectors(from, to, factors, half, next, crossed);
        return;
    }
#endif
#if LANES > 1
    /* The last two vectors may overlap, as long as they take nothing that is already done. */
    for (; k < end && 2 * k + HALF - 1 <= half; k += HALF) {
        if (next.in != NULL) {
            prefetch_vectors((const real *)next.in + 4 * (k - 1), 2);
            prefetch_vectors((const real *)next.out + 4 * (k - 1), 2);
        }
        const size_t mirror = half - k - (HALF - 1);
        const vec a = vec_load(from + 2 * k);
        const vec b = paired_conjugate(paired_reversed(vec_load(from + 2 * mirror)));
        const vec d = paired_mul(a - b, factors + 2 * (k - 1));
        vec_store(to + 2 * mirror, paired_reversed(paired_conjugate(crossed ? b + d : a - d)));
        vec_store(to + 2 * k, crossed ? a - d : b + d);
    }
#else
    (void)next;
#endif
    for (; k < end; k++) {
        recombine_one(from, to, factors + 2 * (k - 1), k, half - k, crossed);
    }
}

void VECTOR_NAME(recombine)(const void *in, void *out, const recombination *with, size_t first,
                            size_t end, upcoming next) {
    if (with->crossed) {
        recombine_signal(in, out, with->factors, with->half, first, end, next, true);
    } else {
        recombine_signal(in, out, with->factors, with->half, first, end, next, false);
    }
}

KERNEL void recombine_elements(const cvec *from, cvec *to, const real *factors, size_t half,
                               const uint32_t *places, const bool crossed) {
    for (size_t k = 1; 2 * k <= half; k++) {
        const cvec a = cvec_get(from + k);
        const cvec b = cvec_conjugate(cvec_get(from + half - k));
        const cvec d = cvec_mul(cvec_sub(a, b), cvec_splat(factors + 2 * (k - 1)));
        cvec_put(to + (places ? places[half - k] : half - k),
                 crossed ? (cvec){b.re + d.re, -b.im - d.im} : (cvec){a.re - d.re, d.im - a.im});
        cvec_put(to + (places ? places[k] : k), crossed ? cvec_sub(a, d) : cvec_add(b, d));
    }
}

void VECTOR_NAME(recombine_lanes)(const void *in, void *out, const recombination *with,
                                  const uint32_t *places) {
    if (with->crossed) {
        recombine_elements(in, out, with->factors, with->half, places, true);
    } else {
        recombine_elements(in, out, with->factors, with->half, places, false);
    }
}

void VECTOR_NAME(split_ends)(void *data, size_t half, size_t lanes) {
    real *first = data;
    real *last = first + 2 * half * lanes;
    for (size_t i = 0; i < lanes; i++) {
        const real even = first[i];
        const real odd = first[lanes + i];
        first[i] = even + odd;
        last[i] = even - odd;
        first[lanes + i] = last[lanes + i] = 0;
    }
}

/* The imaginary parts of both ends are ignored: no real signal has any. */
void VECTOR_NAME(join_ends)(const void *in, void *out, size_t half, size_t lanes) {
    const real *from = in;
    real *to = out;
    for (size_t i = 0; i < lanes; i++) {
        const real first = from[i];
        const real last = from[2 * half * lanes + i];
        to[i] = (first + last) / 2;
        to[lanes + i] = (first - last) / 2;
    }
}
