#include "signal/measure/sine_fit.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "signal/kernels.h"

/* The terms, in the order in which they may claim the signal. A cosine and a sine for each harmonic
 * follow. The slope is that of the whole model with the frequency. */
enum { OFFSET, COSINE, SINE, SLOPE, DRIFT, MOST_TERMS = 2 * FIT_MOST_HARMONICS + 3 };
enum { SCAN_STEPS = 4, MOST_ROUNDS = 16 };

/* A step is the last if it is so small a share of the periods, or of their scatter by the noise. */
static const double SETTLED = 1e-12, SETTLED_IN_NOISE = 0.01;

typedef struct {
    size_t count, harmonics, terms;
    double periods;
    double weights[MOST_TERMS], changes[MOST_TERMS];
    double products[MOST_TERMS][MOST_TERMS]; /* the lower triangle */
    size_t used;                             /* terms that the others do not already explain */
} model;

/* The means of groups of samples are enough for such slow tones. */
void sine_fit_slow(const double *samples, size_t count, double *periods, double *power) {
    enum { MOST_GROUPS = 1024, STEPS = SCAN_STEPS * (FIT_SLOW_PERIODS - 1) + 1, SIDE_BY_SIDE = 8 };
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const size_t group = size_ceil_div(count, MOST_GROUPS);
    const size_t groups = count / group;
    double means[MOST_GROUPS];
    for (size_t i = 0; i < groups; i++) {
        means[i] = kernels->sum(samples + i * group, group) / (double)group;
    }
    kernels->detrend(means, means, groups, 1, 0);
    *periods = *power = 0;
    for (size_t first = 0; first < STEPS; first += SIDE_BY_SIDE) {
        double twice_cosine[SIDE_BY_SIDE];
        double last[SIDE_BY_SIDE] = {0}; /* Goertzel's recurrence */
        double before[SIDE_BY_SIDE] = {0};
        for (size_t k = 0; k < SIDE_BY_SIDE; k++) {
            const double turns = 1 + (double)(first + k) / SCAN_STEPS;
            twice_cosine[k] = 2 * cos(2 * M_PI * turns * (double)group / (double)count);
        }
        for (size_t i = 0; i < groups; i++) {
#pragma GCC unroll 8
            for (size_t k = 0; k < SIDE_BY_SIDE; k++) {
                const double next = (means[i] - before[k]) + twice_cosine[k] * last[k];
                before[k] = last[k];
                last[k] = next;
            }
        }
        for (size_t k = 0; k < SIDE_BY_SIDE && first + k < STEPS; k++) {
            const double found = 2 *
                                 (last[k] * last[k] + before[k] * before[k] -
                                  twice_cosine[k] * last[k] * before[k]) /
                                 ((double)groups * (double)groups);
            *periods = found > *power ? 1 + (double)(first + k) / SCAN_STEPS : *periods;
            *power = fmax(*power, found);
        }
    }
}

static size_t cosine_of(size_t order) {
    return order == 1 ? COSINE : 2 * order + 1;
}

static double amplitude_of(const model *fit, size_t order) {
    return hypot(fit->weights[cosine_of(order)], fit->weights[cosine_of(order) + 1]);
}

static void compare(const model *fit, const double *samples, series_products *sums,
                    double *errors) {
    harmonic_series series = {
        fit->harmonics, fit->periods, fit->weights[DRIFT], {fit->weights[OFFSET]}, {0}};
    for (size_t order = 1; order <= fit->harmonics; order++) {
        series.cosines[order] = fit->weights[cosine_of(order)];
        series.sines[order] = fit->weights[cosine_of(order) + 1];
    }
    measure_kernels_for(FFTK_DOUBLE)->compare_series(&series, samples, fit->count, sums, errors);
}

/* Σ e^(i·periods·t) over the samples' times, which go from −π up to π. */
static double complex wave_sum(double periods, size_t count) {
    const double n = (double)count;
    const double folds = round(periods / n);
    const double near = periods - folds * n;
    const double sign = fmod(folds * n, 2) == 0 ? 1 : -1;
    return sign * cexp(-I * M_PI * near / n) *
           (near == 0 ? n : sin(M_PI * remainder(near, 2)) / sin(M_PI * near / n));
}

static void set_product(model *fit, size_t a, size_t b, double product) {
    fit->products[size_max(a, b)][size_min(a, b)] = product;
}

/* The product of two waves is two others, whose sums have a formula. */
static void multiply_waves(model *fit) {
    double complex sums[2 * FIT_MOST_HARMONICS + 1];
    for (size_t order = 0; order <= 2 * fit->harmonics; order++) {
        sums[order] = wave_sum((double)order * fit->periods, fit->count);
    }
    set_product(fit, OFFSET, OFFSET, (double)fit->count);
    for (size_t high = 1; high <= fit->harmonics; high++) {
        const size_t row = cosine_of(high);
        set_product(fit, row, OFFSET, creal(sums[high]));
        set_product(fit, row + 1, OFFSET, cimag(sums[high]));
        for (size_t low = 1; low <= high; low++) {
            const double complex even = (sums[high - low] + sums[high + low]) / 2;
            const double complex odd = (sums[high - low] - sums[high + low]) / 2;
            set_product(fit, row, cosine_of(low), creal(even));
            set_product(fit, row + 1, cosine_of(low), cimag(even));
            set_product(fit, row, cosine_of(low) + 1, -cimag(odd));
            set_product(fit, row + 1, cosine_of(low) + 1, creal(odd));
        }
    }
}

static void take_sums(model *fit, size_t term, const double sums[SERIES_SUMS]) {
    fit->changes[term] = sums[SERIES_ERROR];
    set_product(fit, term, SLOPE, sums[SERIES_SLOPE]);
    set_product(fit, term, DRIFT, sums[SERIES_TIME]);
}

/* Returns the RMS of what the model leaves. The slope is for a change of one period. */
static double gather_equations(model *fit, const double *samples) {
    series_products sums = {0};
    compare(fit, samples, &sums, NULL);
    multiply_waves(fit);
    take_sums(fit, OFFSET, sums.cosines[0]);
    take_sums(fit, SLOPE, sums.among[SERIES_SLOPE]);
    take_sums(fit, DRIFT, sums.among[SERIES_TIME]);
    for (size_t order = 1; order <= fit->harmonics; order++) {
        take_sums(fit, cosine_of(order), sums.cosines[order]);
        take_sums(fit, cosine_of(order) + 1, sums.sines[order]);
    }
    return sqrt(sums.among[SERIES_ERROR][SERIES_ERROR] / (double)fit->count);
}

/* Cholesky's method. A term that those before it nearly explain is left out: it would only trade
 * noise with them. Its place on the diagonal becomes infinite, which makes its change 0. */
static void solve_equations(model *fit) {
    double(*lower)[MOST_TERMS] = fit->products;
    fit->used = 0;
    for (size_t row = 0; row < fit->terms; row++) {
        const double size = row == SLOPE ? lower[row][row] : (double)fit->count / 2;
        for (size_t column = 0; column <= row; column++) {
            for (size_t k = 0; k < column; k++) {
                lower[row][column] -= lower[row][k] * lower[column][k];
            }
            if (column < row) {
                lower[row][column] /= lower[column][column];
                fit->changes[row] -= lower[row][column] * fit->changes[column];
            }
        }
        const bool is_new = lower[row][row] > (row <= SLOPE ? 1e-4 : 0.1) * size;
        lower[row][row] = is_new ? sqrt(lower[row][row]) : INFINITY;
        fit->changes[row] /= lower[row][row];
        fit->used += is_new;
    }
    for (size_t row = fit->terms; row-- > 0;) {
        for (size_t later = row + 1; later < fit->terms; later++) {
            fit->changes[row] -= lower[later][row] * fit->changes[later];
        }
        fit->changes[row] /= lower[row][row];
    }
}

/* Gauss and Newton's method. The first round has no slope yet, and only finds the weights. */
static void converge(model *fit, const double *samples, size_t harmonics) {
    fit->harmonics = harmonics;
    fit->terms = 2 * harmonics + 3;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double left = gather_equations(fit, samples);
        solve_equations(fit);
        for (size_t term = 0; term < fit->terms; term++) {
            fit->weights[term] += fit->changes[term];
        }
        const double step = fit->changes[SLOPE];
        fit->periods = fmax(fit->periods + fmin(fmax(step, -0.25), 0.25), 0.5);
        const double scatter = left / fit->products[SLOPE][SLOPE];
        if (round > 0 && fabs(step) < fmax(SETTLED * fit->periods, SETTLED_IN_NOISE * scatter)) {
            break;
        }
    }
}

bool sine_fit_run(double *samples, size_t count, size_t harmonics, sine_fit *fit) {
    model *best = calloc(1, sizeof *best);
    if (best == NULL) {
        return false;
    }
    best->count = count;
    best->periods = fit->periods;
    converge(best, samples, 1);
    converge(best, samples, harmonics);
    compare(best, samples, NULL, samples);
    const double energy = signal_kernels_for(FFTK_DOUBLE)->energy(samples, count);
    fit->periods = best->periods;
    fit->noise = energy / fmax((double)count - (double)best->used, 1);
    for (size_t order = 1; order <= harmonics; order++) {
        /* At half the rate, the samples meet a wave only at its crests. */
        const double folded = fabs(remainder((double)order * best->periods, (double)count));
        const double share = (double)count / 2 - folded < 0.2 ? 1 : 0.5;
        fit->powers[order] = share * amplitude_of(best, order) * amplitude_of(best, order);
    }
    free(best);
    return true;
}
