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

#if LANES > 1
typedef struct {
    vec rising, mirrored; /* the second is in the order of the first */
} bin_pairs;

KERNEL bin_pairs recombine_pairs(vec a, vec mirrored, const real *factors, const bool crossed) {
    const vec b = paired_conjugate(mirrored);
    const vec d = paired_mul(a - b, factors);
    return (bin_pairs){crossed ? a - d : b + d, paired_conjugate(crossed ? b + d : a - d)};
}

KERNEL bin_pairs load_pairs(const real *from, const real *factors, size_t half, size_t k,
                            const bool crossed) {
    return recombine_pairs(vec_load(from + 2 * k),
                           paired_reversed(vec_load(from + 2 * (half - k - (HALF - 1)))),
                           factors + 2 * k, crossed);
}

KERNEL void store_pairs(real *to, size_t half, size_t k, bin_pairs bins) {
    vec_store(to + 2 * (half - k - (HALF - 1)), paired_reversed(bins.mirrored));
    vec_store(to + 2 * k, bins.rising);
}

KERNEL void prefetch_item(upcoming next, size_t at) {
    if (next.in != NULL) {
        prefetch_vectors((const real *)next.in + at, 2);
        prefetch_vectors((const real *)next.out + at, 2);
    }
}
#endif

KERNEL void recombine_signal(const real *from, real *to, const real *factors, size_t half, size_t k,
                             size_t end, upcoming next, const bool crossed) {
#if LANES > 1
    if (end - k >= HALF) {
        /* The last vector may overlap the one before it, which in place would have changed it. */
        const bin_pairs last = load_pairs(from, factors, half, end - HALF, crossed);
        for (; k + HALF < end; k += HALF) {
            prefetch_item(next, 4 * (k - 1));
            store_pairs(to, half, k, load_pairs(from, factors, half, k, crossed));
        }
        store_pairs(to, half, end - HALF, last);
        return;
    }
#endif
    (void)next;
    for (; k < end; k++) {
        recombine_one(from, to, factors + 2 * k, k, half - k, crossed);
    }
}

#if LANES > 1
/* Longer signals are bound by the caches, and may be shared among threads. */
enum { LONGEST_SHIFTED = 8192 };

#define FIRST_THEN_FALLING(i) ((i) < 2 ? (i) : 2 * LANES - PAIR_FIRST(i) + (i) % 2)
#define FIRST_THEN_REST(i) ((i) < 2 ? (i) : LANES + (i))
#define LANE_TWO(i) ((i) % 2 * LANES)

/* All the bins of a signal of whole vectors, from the middle outwards. A load that straddles two
 * recent stores has to wait for both, so the upper bins shift in registers as they are reversed. */
KERNEL void recombine_vectors(const real *from, real *to, const real *factors, size_t half,
                              vec first_bin, upcoming next, const bool crossed) {
    size_t low = half / LANES * LANES; /* the vectors from here to `high` are done */
    size_t high = 2 * half - low;
    vec below = vec_load(from + high);
    vec inner = crossed ? below : paired_conjugate(below); /* the factor in the middle is 0 */
    if (low != high) {
        const vec middle = vec_load(from + low);
        const bin_pairs bins = recombine_pairs(middle, SHUFFLE(below, middle, FIRST_THEN_FALLING),
                                               factors + low, crossed);
        vec_store(to + low, bins.rising);
        inner = bins.mirrored;
    }
    for (low -= LANES; low > 0; low -= LANES, high += LANES) {
        prefetch_item(next, 2 * (high - half));
        const vec above = vec_load(from + high + LANES);
        const bin_pairs bins =
            recombine_pairs(vec_load(from + low), SHUFFLE(above, below, FIRST_THEN_FALLING),
                            factors + low, crossed);
        vec_store(to + low, bins.rising);
        vec_store(to + high, SHUFFLE(inner, bins.mirrored, FIRST_THEN_FALLING));
        below = above;
        inner = bins.mirrored;
    }
    prefetch_item(next, 2 * (high - half));
    const bin_pairs bins = recombine_pairs(
        vec_load(from), SHUFFLE(below, below, FIRST_THEN_FALLING), factors, crossed);
    vec_store(to, SHUFFLE(first_bin, bins.rising, FIRST_THEN_REST));
    vec_store(to + high, SHUFFLE(inner, bins.mirrored, FIRST_THEN_FALLING));
}
#endif

/* The range that starts at 0 also has bin `half`. */
KERNEL void recombine_range(const real *from, real *to, const recombination with, size_t first,
                            size_t end, upcoming next, const bool crossed) {
    const size_t half = with.half;
    if (first > 0) {
        recombine_signal(from, to, with.factors, half, first + 1, end + 1, next, crossed);
        return;
    }
    /* On the way to samples the imaginary parts of both ends are ignored: no real signal has any.
     */
    const real other = from[with.is_to_real ? 2 * half : 1];
    const real re = with.is_to_real ? (from[0] + other) / 2 : from[0] + other;
    const real im = with.is_to_real ? (from[0] - other) / 2 : 0;
    if (!with.is_to_real) {
        to[2 * half] = from[0] - other;
        to[2 * half + 1] = 0;
    }
#if LANES > 1
    if (half % HALF == 0 && half >= LANES && half <= LONGEST_SHIFTED) {
        recombine_vectors(from, to, with.factors, half,
                          SHUFFLE(vec_splat(re), vec_splat(im), LANE_TWO), next, crossed);
        return;
    }
#endif
    to[0] = re;
    to[1] = im;
    recombine_signal(from, to, with.factors, half, 1, end + 1, next, crossed);
}

void VECTOR_NAME(recombine)(const void *in, void *out, const recombination *with, size_t first,
                            size_t end, upcoming next) {
    if (with->crossed) {
        recombine_range(in, out, *with, first, end, next, true);
    } else {
        recombine_range(in, out, *with, first, end, next, false);
    }
}

KERNEL void recombine_elements(const cvec *from, cvec *to, const real *factors, size_t half,
                               const uint32_t *places, const bool crossed) {
    for (size_t k = 1; 2 * k <= half; k++) {
        const cvec a = cvec_get(from + k);
        const cvec b = cvec_conjugate(cvec_get(from + half - k));
        const cvec d = cvec_mul(cvec_sub(a, b), cvec_splat(factors + 2 * k));
        cvec_put(to + (places ? places[half - k] : half - k),
                 crossed ? (cvec){b.re + d.re, -b.im - d.im} : (cvec){a.re - d.re, d.im - a.im});
        cvec_put(to + (places ? places[k] : k), crossed ? cvec_sub(a, d) : cvec_add(b, d));
    }
}

void VECTOR_NAME(recombine_lanes)(const void *in, void *out, const recombination *with,
                                  const uint32_t *places) {
    const cvec *from = in;
    cvec *to = out;
    const cvec first = cvec_get(from);
    if (with->is_to_real) {
        const vec last = from[with->half].re;
        cvec_put(to, (cvec){(first.re + last) / 2, (first.re - last) / 2});
    } else {
        cvec_put(to, (cvec){.re = first.re + first.im});
        cvec_put(to + with->half, (cvec){.re = first.re - first.im});
    }
    if (with->crossed) {
        recombine_elements(from, to, with->factors, with->half, places, true);
    } else {
        recombine_elements(from, to, with->factors, with->half, places, false);
    }
}
