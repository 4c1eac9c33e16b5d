#include "signal/rate/interpolate_kernels.h"

#include "fft/vector.h"

enum {
    TAPS = VECTOR_DOUBLE ? 12 : 8,
    TERMS = VECTOR_DOUBLE ? 4 : 3,
    VECTORS = (TAPS + LANES - 1) / LANES,
    WIDTH = VECTORS * LANES,
    FINE_BITS = POSITION_BITS - PHASE_BITS,
};

/* The lanes of each part add up to that part of one result. */
KERNEL cvec weigh(const real *samples, size_t parts, const real *table, uint64_t position) {
    const real *near = samples + (position >> POSITION_BITS) * parts;
    const real *terms = table + (position >> FINE_BITS) % (1 << PHASE_BITS) * TERMS * WIDTH;
    const real fine = (real)(int64_t)(position % ((uint64_t)1 << FINE_BITS)) *
                      (1 / (real)((uint64_t)1 << FINE_BITS));
    cvec sum = {0};
    UNROLLED
    for (size_t at = 0; at < WIDTH; at += LANES) {
        vec weights = vec_load(terms + at);
        UNROLLED
        for (size_t term = 1; term < TERMS; term++) {
            weights = weights * fine + vec_load(terms + term * WIDTH + at);
        }
        const cvec values =
            parts == 2 ? cvec_load(near + 2 * at) : (cvec){.re = vec_load(near + at)};
        sum.re = at == 0 ? values.re * weights : sum.re + values.re * weights;
        sum.im = at == 0 ? values.im * weights : sum.im + values.im * weights;
    }
    return sum;
}

/* Lane i is the total of the lanes of sums[i]. */
KERNEL vec add_lanes(vec sums[LANES]) {
    UNROLLED
    for (size_t left = LANES / 2; left > 0; left /= 2) {
        UNROLLED
        for (size_t i = 0; i < left; i++) {
            const vec a = sums[2 * i];
            const vec b = sums[2 * i + 1];
            sums[i] = SHUFFLE(a, b, LANE_EVEN) + SHUFFLE(a, b, LANE_ODD);
        }
    }
    return sums[0];
}

/* Spare lanes at the end repeat the last result, so that they read no further. */
KERNEL void run_parts(real *to, const real *samples, size_t parts, const real *table,
                      uint64_t position, uint64_t stride, size_t count) {
    const uint64_t last = position + (count - 1) * stride;
    for (size_t done = 0; done < count; done += LANES) {
        vec re[LANES];
        vec im[LANES];
        UNROLLED
        for (size_t i = 0; i < LANES; i++, position += stride) {
            const cvec sum = weigh(samples, parts, table, position < last ? position : last);
            re[i] = sum.re;
            im[i] = sum.im;
        }
        real spare[2 * LANES];
        real *results = done + LANES <= count ? to + done * parts : spare;
        if (parts == 2) {
            cvec_store(results, (cvec){add_lanes(re), add_lanes(im)});
        } else {
            vec_store(results, add_lanes(re));
        }
        if (results == spare) {
            memcpy(to + done * parts, spare, (count - done) * parts * sizeof(real));
        }
    }
}

static void run(void *to, const void *samples, bool is_complex, const void *table,
                uint64_t position, uint64_t stride, size_t count) {
    if (is_complex) {
        run_parts(to, samples, 2, table, position, stride, count);
    } else {
        run_parts(to, samples, 1, table, position, stride, count);
    }
}

const interpolate_kernels VECTOR_NAME(interpolators) = {TAPS, WIDTH, TERMS, run};
