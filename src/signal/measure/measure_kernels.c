#include "signal/measure/measure_kernels.h"

#include "tensor/lanes.h"

static void cross_add(void *sums, const void *x_bins, const void *y_bins, size_t bins) {
    real *xx = (real *)sums + CROSS_XX * bins;
    real *yy = (real *)sums + CROSS_YY * bins;
    real *re = (real *)sums + CROSS_RE * bins;
    real *im = (real *)sums + CROSS_IM * bins;
    size_t i = 0;
    for (; i + LANES <= bins; i += LANES) {
        const cvec x = cvec_load((const real *)x_bins + 2 * i);
        const cvec y = cvec_load((const real *)y_bins + 2 * i);
        vec_store(xx + i, vec_load(xx + i) + (x.re * x.re + x.im * x.im));
        vec_store(yy + i, vec_load(yy + i) + (y.re * y.re + y.im * y.im));
        vec_store(re + i, vec_load(re + i) + (x.re * y.re + x.im * y.im));
        vec_store(im + i, vec_load(im + i) + (x.re * y.im - x.im * y.re));
    }
    for (; i < bins; i++) {
        const real *x = (const real *)x_bins + 2 * i;
        const real *y = (const real *)y_bins + 2 * i;
        xx[i] += x[0] * x[0] + x[1] * x[1];
        yy[i] += y[0] * y[0] + y[1] * y[1];
        re[i] += x[0] * y[0] + x[1] * y[1];
        im[i] += x[0] * y[1] - x[1] * y[0];
    }
}

static bool repeats_at(const void *values, size_t count, size_t stride, double level) {
    const real *all = values;
    const real least = (real)level;
    vec_bits repeated = {0};
    size_t i = 0;
    for (; i + stride + LANES <= count; i += LANES) {
        const vec here = vec_load(all + i);
        const vec_bits is_same = here == vec_load(all + i + stride);
        repeated |= is_same & (vec_abs(here) >= least);
    }
    bool found = vec_bits_total(repeated & 1) > 0;
    for (; i + stride < count; i++) {
        found = found || (all[i] == all[i + stride] && REAL_FUNCTION(fabs)(all[i]) >= least);
    }
    return found;
}

KERNEL vec_bits is_silent(const real *samples) {
    const cvec z = cvec_load(samples);
    return (z.re == 0) & (z.im == 0);
}

static void mark_silent(void *angles, const void *samples, size_t count, double mark) {
    for (size_t i = 0; i < count; i += LANES) {
        real *at = (real *)angles + i;
        vec_store(at, vec_choose(is_silent((const real *)samples + 2 * i), vec_splat((real)mark),
                                 vec_load(at)));
    }
}

static void turns(void *to, const void *angles, const void *samples, size_t count, double gain) {
    const vec none = vec_splat(0);
    const vec circle = vec_splat((real)(2 * M_PI));
    for (size_t i = 0; i < count; i += LANES) {
        const real *z = (const real *)samples + 2 * i;
        const vec turn =
            vec_load((const real *)angles + i + 1) - vec_load((const real *)angles + i);
        const vec shorter = turn - vec_choose(turn > (real)M_PI, circle, none) +
                            vec_choose(turn < (real)-M_PI, circle, none);
        vec_store((real *)to + i, shorter * vec_choose(is_silent(z) | is_silent(z + 2), none,
                                                       vec_splat((real)gain)));
    }
}

/* The samples of a run have their terms made once for the errors, and once more for the sums. */
enum { SERIES_VECTORS = VECTOR_BYTES > 32 ? 16 : 32, SERIES_RUN = SERIES_VECTORS * LANES };

typedef struct {
    cvec first[SERIES_VECTORS], wave[SERIES_VECTORS]; /* of order 1, and of the order in hand */
    vec rows[SERIES_SUMS][SERIES_VECTORS];
} series_run;

KERNEL cvec turned(cvec wave, cvec turn) {
    return (cvec){wave.re * turn.re - wave.im * turn.im, wave.im * turn.re + wave.re * turn.im};
}

KERNEL double lanes_total(vec sums) {
    double total = 0;
    for (int lane = 0; lane < LANES; lane++) {
        total += LANE(sums, lane);
    }
    return total;
}

static void find_errors(const harmonic_series *series, series_run *run) {
    vec *errors = run->rows[SERIES_ERROR];
    vec *slopes = run->rows[SERIES_SLOPE];
    const vec *times = run->rows[SERIES_TIME];
    for (size_t v = 0; v < SERIES_VECTORS; v++) {
        errors[v] -= (real)series->cosines[0] + (real)series->drift * times[v];
        slopes[v] = vec_splat(0);
        run->wave[v] = run->first[v];
    }
    for (size_t k = 1; k <= series->order; k++) {
        const real cosine = (real)series->cosines[k];
        const real sine = (real)series->sines[k];
        for (size_t v = 0; v < SERIES_VECTORS; v++) {
            const cvec wave = run->wave[v];
            errors[v] -= cosine * wave.re + sine * wave.im;
            slopes[v] += (real)k * sine * wave.re - (real)k * cosine * wave.im;
            run->wave[v] = turned(wave, run->first[v]);
        }
    }
    for (size_t v = 0; v < SERIES_VECTORS; v++) {
        slopes[v] *= times[v];
    }
}

static void add_products(size_t order, series_run *run, series_products *sums) {
    for (size_t row = 0; row < SERIES_SUMS; row++) {
        for (size_t other = 0; other <= row; other++) {
            vec sum = vec_splat(0);
            for (size_t v = 0; v < SERIES_VECTORS; v++) {
                sum += run->rows[row][v] * run->rows[other][v];
            }
            sums->among[other][row] = sums->among[row][other] += lanes_total(sum);
        }
    }
    for (size_t v = 0; v < SERIES_VECTORS; v++) {
        run->wave[v] = (cvec){vec_splat(1), vec_splat(0)};
    }
    for (size_t k = 0; k <= order; k++) {
        vec cosines[SERIES_SUMS] = {0};
        vec sines[SERIES_SUMS] = {0};
        for (size_t v = 0; v < SERIES_VECTORS; v++) {
            const cvec wave = run->wave[v];
            UNROLLED
            for (size_t row = 0; row < SERIES_SUMS; row++) {
                cosines[row] += run->rows[row][v] * wave.re;
                sines[row] += run->rows[row][v] * wave.im;
            }
            run->wave[v] = turned(wave, run->first[v]);
        }
        UNROLLED
        for (size_t row = 0; row < SERIES_SUMS; row++) {
            sums->cosines[k][row] += lanes_total(cosines[row]);
            sums->sines[k][row] += lanes_total(sines[row]);
        }
    }
}

static void compare_series(const harmonic_series *series, const void *samples, size_t count,
                           series_products *sums, void *errors) {
    const double step = 2 * M_PI / (double)count;
    real early[3][SERIES_RUN]; /* from the start of a run: the time, and the wave */
    for (size_t i = 0; i < SERIES_RUN; i++) {
        early[0][i] = (real)(step * (double)i);
        early[1][i] = i < count ? (real)cos(series->periods * step * (double)i) : 0;
        early[2][i] = i < count ? (real)sin(series->periods * step * (double)i) : 0;
    }
    series_run run;
    for (size_t first = 0; first < count; first += SERIES_RUN) {
        const size_t bytes =
            (count - first < SERIES_RUN ? count - first : SERIES_RUN) * sizeof(real);
        const size_t beyond = sizeof run.rows[0] - bytes;
        const double time = 2 * M_PI * ((double)first / (double)count - 0.5);
        const cvec start = {vec_splat((real)cos(series->periods * time)),
                            vec_splat((real)sin(series->periods * time))};
        for (size_t v = 0; v < SERIES_VECTORS; v++) {
            run.rows[SERIES_TIME][v] = (real)time + vec_load(early[0] + v * LANES);
            run.first[v] = turned(
                start, (cvec){vec_load(early[1] + v * LANES), vec_load(early[2] + v * LANES)});
        }
        memcpy(run.rows[SERIES_ERROR], (const real *)samples + first, bytes);
        memset((char *)run.rows[SERIES_ERROR] + bytes, 0, beyond);
        find_errors(series, &run);
        for (size_t row = 0; beyond > 0 && row < SERIES_SUMS; row++) {
            memset((char *)run.rows[row] + bytes, 0, beyond);
        }
        if (errors != NULL) {
            memcpy((real *)errors + first, run.rows[SERIES_ERROR], bytes);
        }
        if (sums != NULL) {
            add_products(series->order, &run, sums);
        }
    }
}

const measure_kernels VECTOR_NAME(measure_table) = {cross_add, repeats_at, mark_silent, turns,
                                                    compare_series};
