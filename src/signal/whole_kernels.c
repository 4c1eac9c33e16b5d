#include "signal/whole_kernels.h"

#include <stdbool.h>

#include "tensor/lanes.h"

/* Work on neighbouring reals takes two vectors at a time, since a vector may be a single real. */
enum { STEP = 2 * LANES };

KERNEL cvec twiddled(cvec value, const real *fine, const real *coarse, bool conjugates) {
    const cvec small = {vec_load(fine), vec_load(fine + TWIDDLE_SPAN)};
    const vec re = coarse[0] + (small.re * coarse[0] - small.im * coarse[1]);
    const vec im = coarse[1] + (small.im * coarse[0] + small.re * coarse[1]);
    return conjugates ? (cvec){value.re * re + value.im * im, value.im * re - value.re * im}
                      : (cvec){value.re * re - value.im * im, value.im * re + value.re * im};
}

KERNEL void twiddle_row(real *to, const real *from, const row_twiddles *by, bool conjugates) {
    const real *fine = by->fine;
    for (size_t start = 0; start < by->length; start += TWIDDLE_SPAN) {
        real coarse[2];
        memcpy(coarse, (const real *)by->coarse + start / TWIDDLE_SPAN * 2, sizeof coarse);
        for (size_t i = 0; i < TWIDDLE_SPAN; i += LANES) {
            const size_t at = 2 * (start + i);
            cvec_store(to + at, twiddled(cvec_load(from + at), fine + i, coarse, conjugates));
        }
    }
}

static void twiddle(void *to, const void *from, const row_twiddles *by) {
    twiddle_row(to, from, by, false);
}

static void untwiddle(void *to, const void *from, const row_twiddles *by) {
    twiddle_row(to, from, by, true);
}

#define LANE_PARTNER(i) ((i) ^ 1)
#define LANE_SIGN(i) ((i) % 2 == 0 ? 1 : -1)

/* Each pair of neighbours (a, b) becomes (b, −a). */
KERNEL void turn_pairs(vec pairs[2]) {
#if LANES == 1
    const vec first = pairs[0];
    pairs[0] = pairs[1];
    pairs[1] = -first;
#else
    pairs[0] = SHUFFLE(pairs[0], pairs[0], LANE_PARTNER) * (vec){EACH_LANE(LANE_SIGN)};
    pairs[1] = SHUFFLE(pairs[1], pairs[1], LANE_PARTNER) * (vec){EACH_LANE(LANE_SIGN)};
#endif
}

static void unpair(void *to, const void *row, const void *mirror, const row_twiddles *by) {
    const real *fine = by->fine;
    for (size_t start = 0; start < by->length; start += TWIDDLE_SPAN) {
        real coarse[2];
        memcpy(coarse, (const real *)by->coarse + start / TWIDDLE_SPAN * 2, sizeof coarse);
        for (size_t i = 0; i < TWIDDLE_SPAN; i += STEP) {
            vec re[2];
            vec im[2];
            UNROLLED
            for (size_t v = 0; v < 2; v++) {
                const vec own = vec_load((const real *)row + start + i + v * LANES);
                const vec other = vec_load((const real *)mirror + start + i + v * LANES);
                re[v] = (own + other) * (real)0.5;
                im[v] = (own - other) * (real)0.5;
            }
            turn_pairs(im);
            UNROLLED
            for (size_t v = 0; v < 2; v++) {
                cvec_store((real *)to + 2 * (start + i + v * LANES),
                           twiddled((cvec){re[v], im[v]}, fine + i + v * LANES, coarse, false));
            }
        }
    }
}

static void pair(void *row, void *mirror, const void *from, const row_twiddles *by) {
    const real *fine = by->fine;
    for (size_t start = 0; start < by->length; start += TWIDDLE_SPAN) {
        real coarse[2];
        memcpy(coarse, (const real *)by->coarse + start / TWIDDLE_SPAN * 2, sizeof coarse);
        for (size_t i = 0; i < TWIDDLE_SPAN; i += STEP) {
            vec re[2];
            vec im[2];
            UNROLLED
            for (size_t v = 0; v < 2; v++) {
                const cvec value =
                    twiddled(cvec_load((const real *)from + 2 * (start + i + v * LANES)),
                             fine + i + v * LANES, coarse, true);
                re[v] = value.re;
                im[v] = value.im;
            }
            turn_pairs(im);
            UNROLLED
            for (size_t v = 0; v < 2; v++) {
                vec_store((real *)row + start + i + v * LANES, re[v] - im[v]);
                vec_store((real *)mirror + start + i + v * LANES, re[v] + im[v]);
            }
        }
    }
}

/* The last bins go through a padded vector and the same code, and so are rounded as the others. */
KERNEL void weigh_bins(real *y, const real *x, real scale, real floor, size_t count, bool divides) {
    const size_t whole = count - count % LANES;
    const size_t rest_bytes = (count - whole) * 2 * sizeof(real);
    real last_y[STEP] = {0};
    real last_x[STEP] = {0};
    memcpy(last_y, y + 2 * whole, rest_bytes);
    memcpy(last_x, x + 2 * whole, rest_bytes);
    for (size_t i = 0; i < count; i += LANES) {
        real *to = i == whole ? last_y : y + 2 * i;
        const cvec own = cvec_load(to);
        const cvec other = divides ? cvec_load(i == whole ? last_x : x + 2 * i) : own;
        const cvec top = {own.re * scale, own.im * scale};
        const cvec bottom = {other.re * scale, other.im * scale};
        const vec power = bottom.re * bottom.re + bottom.im * bottom.im;
        const vec gain = 1 / ((divides ? power : vec_sqrt(power)) + floor);
        cvec_store(to, divides ? (cvec){(top.re * bottom.re + top.im * bottom.im) * gain,
                                        (top.im * bottom.re - top.re * bottom.im) * gain}
                               : (cvec){top.re * gain, top.im * gain});
    }
    memcpy(y + 2 * whole, last_y, rest_bytes);
}

static void divide(void *y, const void *x, double scale, double floor, size_t count) {
    weigh_bins(y, x, (real)scale, (real)floor, count, true);
}

static void whiten(void *bins, double floor, size_t count) {
    weigh_bins(bins, bins, (real)(1 / floor), 1, count, false);
}

/* (−1)^i, for the samples of vector `v` of a cell. */
KERNEL vec alternating(size_t v) {
    return (vec){EACH_LANE_OR_ONE(LANE_SIGN)} * (real)LANE_SIGN(v * LANES);
}

/* Several vectors at a time, so that their sums do not wait for one another. */
enum { GRID_VECTORS = 4, GRID_RUN = GRID_VECTORS * LANES };

static void spread(const coarse_grid *to, const void *samples, size_t nodes) {
    const real *weights = to->weights;
    for (size_t node = 0; node < nodes; node++) {
        const real *tied = (const real *)samples + node * GRID_CELL;
        vec sums[GRID_VECTORS] = {0};
        for (size_t i = 0; i < to->order * GRID_CELL; i += GRID_RUN) {
            UNROLLED
            for (size_t v = 0; v < GRID_VECTORS; v++) {
                sums[v] += vec_load(tied + i + v * LANES) * vec_load(weights + i + v * LANES);
            }
        }
        real halves[STEP];
        vec_store(halves, sums[0] + sums[2]);
        vec_store(halves + LANES, sums[1] + sums[3]);
        double by_parity[2] = {0};
        UNROLLED
        for (size_t i = 0; i < STEP; i++) {
            by_parity[i % 2] += halves[i];
        }
        ((double *)to->at_zero)[node] = by_parity[0] + by_parity[1];
        ((double *)to->at_half_rate)[node] = by_parity[0] - by_parity[1];
    }
}

static void interpolate(const coarse_grid *from, void *samples, size_t cells) {
    const real *at_zero = from->at_zero;
    const real *at_half_rate = from->at_half_rate;
    for (size_t start = 0; start < cells * GRID_CELL; start += GRID_RUN) {
        vec sums[GRID_VECTORS] = {0};
        const real *weights = (const real *)from->weights + start % GRID_CELL;
        for (size_t i = 0; i < from->order; i++, weights += GRID_CELL) {
            const size_t node = start / GRID_CELL + from->order - 1 - i;
            UNROLLED
            for (size_t v = 0; v < GRID_VECTORS; v++) {
                sums[v] += (at_zero[node] - alternating(v) * at_half_rate[node]) *
                           vec_load(weights + v * LANES);
            }
        }
        UNROLLED
        for (size_t v = 0; v < GRID_VECTORS; v++) {
            real *to = (real *)samples + start + v * LANES;
            vec_store(to, vec_load(to) + sums[v]);
        }
    }
}

static void join(void *to, const void *re, const void *im, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        cvec_store((real *)to + 2 * i,
                   (cvec){vec_load((const real *)re + i), vec_load((const real *)im + i)});
    }
}

static void reach(const void *values, size_t count, double most[2]) {
    const real *all = values;
    vec highs[] = {vec_splat((real)most[0]), vec_splat((real)most[0])};
    vec lows[] = {vec_splat((real)-most[1]), vec_splat((real)-most[1])};
    size_t i = 0;
    for (; i + STEP <= count; i += STEP) {
        UNROLLED
        for (size_t v = 0; v < 2; v++) {
            highs[v] = vec_at_least(highs[v], vec_load(all + i + v * LANES));
            lows[v] = vec_at_most(lows[v], vec_load(all + i + v * LANES));
        }
    }
    for (; i < count; i++) {
        highs[0] = vec_at_least(highs[0], vec_splat(all[i]));
        lows[0] = vec_at_most(lows[0], vec_splat(all[i]));
    }
    vec both = vec_at_least(highs[0], highs[1]);
    vec other = -vec_at_most(lows[0], lows[1]);
    UNROLLED
    for (size_t left = LANES; left > 1; left /= 2) { /* one tree of shuffles serves the two */
        both = vec_at_least(SHUFFLE(both, other, LANE_EVEN), SHUFFLE(both, other, LANE_ODD));
        other = both;
    }
    most[0] = LANE(both, 0);
    most[1] = LANE(other, 1 % LANES);
}

#define LANE_BACKWARD(i) (LANES - 1 - (i))

static void reflect(void *to, const void *from, size_t count) {
    real *copy = to;
    const real *end = (const real *)from + 2 * count;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const cvec value = cvec_load(end - 2 * (i + LANES));
        cvec_store(copy + 2 * i, (cvec){SHUFFLE(value.re, value.re, LANE_BACKWARD),
                                        -SHUFFLE(value.im, value.im, LANE_BACKWARD)});
    }
    for (; i < count; i++) {
        copy[2 * i] = *(end - 2 * i - 2);
        copy[2 * i + 1] = -*(end - 2 * i - 1);
    }
}

#define LANE_NUMBER(i) (real)(i)
#define LANE_OF_PAIR(i) (real)((i) >> 1)

/* The last values go through a padded vector. */
static void taper(void *to, const void *from, const curve_piece *by, size_t count, size_t parts) {
    const size_t reals = count * parts;
    const size_t whole = reals - reals % LANES;
    const vec lanes =
        parts == 1 ? (vec){EACH_LANE_OR_ONE(LANE_NUMBER)} : (vec){EACH_LANE_OR_ONE(LANE_OF_PAIR)};
    const real step = (real)(1 / (double)by->length);
    real terms[MOST_TERMS];
    for (size_t k = 0; k < MOST_TERMS; k++) {
        terms[k] = (real)by->terms[k];
    }
    real last[LANES] = {0};
    memcpy(last, (const real *)from + whole, (reals - whole) * sizeof(real));
    for (size_t i = 0; i < reals; i += LANES) {
        const vec u = (lanes + (real)(int)(by->first + (i >> (parts - 1)))) * step - (real)0.5;
        vec weight = vec_splat(terms[MOST_TERMS - 1]);
        UNROLLED
        for (size_t k = MOST_TERMS - 1; k > 0; k--) {
            weight = weight * u + terms[k - 1];
        }
        vec_store(i == whole ? last : (real *)to + i,
                  weight * vec_load(i == whole ? last : (const real *)from + i));
    }
    memcpy((real *)to + whole, last, (reals - whole) * sizeof(real));
}

enum {
    TAPS = VECTOR_DOUBLE ? DOUBLE_TAPS : SINGLE_TAPS,
    TERMS = VECTOR_DOUBLE ? MOST_TERMS : SINGLE_TERMS
};

KERNEL vec tap_weights(const real *terms, real u) {
    vec weight = vec_load(terms + (TERMS - 1) * (size_t)DOUBLE_TAPS);
    UNROLLED
    for (size_t k = TERMS - 1; k > 0; k--) {
        weight = weight * u + vec_load(terms + (k - 1) * DOUBLE_TAPS);
    }
    return weight;
}

#define LANE_RE(i) ((i) / 2 * 2)
#define LANE_IM(i) ((i) / 2 * 2 + 1)

enum { SUM_REALS = LANES == 1 ? 2 : LANES, SUMS_AT_ONCE = SUM_REALS / 2 };

/* Gives complex numbers that are still to be added up. Their parts stay interleaved, since shuffles
 * within a pair of lanes cost next to nothing. */
KERNEL void weigh_taps(vec *sum, const real *bins, const real *piece, real u) {
    UNROLLED
    for (size_t tap = 0; tap < TAPS; tap += SUM_REALS) {
        const vec weights = tap_weights(piece + tap, u);
#if LANES == 1
        const vec early = weights;
        const vec late = tap_weights(piece + tap + 1, u);
#else
        const vec early = SHUFFLE(weights, weights, LANE_RE);
        const vec late = SHUFFLE(weights, weights, LANE_IM);
#endif
        UNROLLED
        for (size_t v = 0; v < SUM_REALS / LANES; v++) {
            const vec both =
                vec_load(bins + tap + v) * early + vec_load(bins + TAPS + tap + v) * late;
            sum[v] = tap == 0 ? both : sum[v] + both;
        }
    }
}

/* Adds neighbouring groups of `n` lanes. Those of `a` and of `b` then alternate. */
#define GROUP_LANE(i, n) ((i) / (2 * (n)) * 2 * (n) + (i) % (n) + (i) / (n) % 2 * LANES)
#define LOW_2(i) GROUP_LANE(i, 2)
#define HIGH_2(i) (GROUP_LANE(i, 2) + 2)
#define LOW_4(i) GROUP_LANE(i, 4)
#define HIGH_4(i) (GROUP_LANE(i, 4) + 4)
#define LOW_8(i) GROUP_LANE(i, 8)
#define HIGH_8(i) (GROUP_LANE(i, 8) + 8)
#define ADD_GROUPS(sums, n)                                                                        \
    UNROLLED                                                                                       \
    for (size_t i = 0; i < LANES / 2 / (n); i++) {                                                 \
        (sums)[i] = SHUFFLE((sums)[2 * i], (sums)[2 * i + 1], LOW_##n) +                           \
                    SHUFFLE((sums)[2 * i], (sums)[2 * i + 1], HIGH_##n);                           \
    }

static void sample(void *to, const void *bins, const sampling *at) {
    const sampling by = *at;
    const real *next = bins;
    uint64_t fraction = by.fraction;
    for (size_t first = 0; first < TWIDDLE_SPAN; first += SUMS_AT_ONCE) {
        vec sums[SUMS_AT_ONCE + 1];
        UNROLLED
        for (size_t i = 0; i < SUMS_AT_ONCE; i++) {
            const size_t piece = (size_t)(fraction >> (64 - PIECE_BITS));
            const int64_t from_middle = (int64_t)(fraction << PIECE_BITS >> 1) - ((int64_t)1 << 62);
            weigh_taps(sums + i, next, (const real *)by.window + piece * TERMS * DOUBLE_TAPS,
                       (real)from_middle * (real)0x1p-63);
            fraction += by.step;
            next += 2 * (by.stride + (fraction < by.step));
        }
#if LANES > 2
        ADD_GROUPS(sums, 2)
#endif
#if LANES > 4
        ADD_GROUPS(sums, 4)
#endif
#if LANES > 8
        ADD_GROUPS(sums, 8)
#endif
        UNROLLED
        for (size_t v = 0; v < SUM_REALS / LANES; v++) {
            vec_store((real *)to + 2 * first + v, sums[v] * (real)by.gain);
        }
    }
}

const whole_kernels VECTOR_NAME(whole_table) = {
    .twiddle = twiddle,
    .untwiddle = untwiddle,
    .unpair = unpair,
    .pair = pair,
    .divide = divide,
    .whiten = whiten,
    .spread = spread,
    .interpolate = interpolate,
    .join = join,
    .reach = reach,
    .reflect = reflect,
    .taper = taper,
    .sample = sample,
};
