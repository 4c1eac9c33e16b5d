/* The `detrend` of signal/kernels.h. It works in double, since the offset to be removed may dwarf
 * what is left. Times count from the middle of the samples. */
#ifndef SIGNAL_TREND_KERNEL_H
#define SIGNAL_TREND_KERNEL_H

#include "signal/kernels.h"
#include "tensor/lanes.h"

enum { TREND_TERMS = MOST_TREND_DEGREE + 1 };

/* At least the two parts of a complex sample. */
#define TREND_LANES (VECTOR_BYTES > 16 ? VECTOR_BYTES / 8 : 2)
typedef double trend_vec __attribute__((vector_size(TREND_LANES * sizeof(double))));
typedef real trend_samples __attribute__((vector_size(TREND_LANES * sizeof(real))));

/* Lanes beyond `count` get the base, and so add nothing. */
KERNEL trend_vec trend_load(const real *values, size_t count, trend_vec base) {
    trend_samples samples = __builtin_convertvector(base, trend_samples);
    memcpy(&samples, values, count * sizeof(real));
    return __builtin_convertvector(samples, trend_vec) - base;
}

KERNEL void trend_add(trend_vec *sums, size_t terms, trend_vec value, trend_vec time) {
    UNROLLED
    for (size_t term = 0; term < TREND_TERMS; term++) {
        sums[term] = term < terms ? sums[term] + value : sums[term];
        value *= time;
    }
}

KERNEL void trend_store(real *rest, size_t count, const trend_vec *factors, size_t terms,
                        trend_vec value, trend_vec time) {
    const trend_vec slope =
        terms > 2 ? factors[1] + time * (factors[2] + time * factors[3]) : factors[1];
    const trend_samples samples =
        __builtin_convertvector(value - factors[0] - time * slope, trend_samples);
    memcpy(rest, &samples, count * sizeof(real));
}

/* Turns the sums of (x − base)·t^k into the factors of t^k, and gives the energy of the fit. Over n
 * even steps, 1, t, t² − a and t³ − b·t are orthogonal. */
static inline double trend_fit(double fit[TREND_TERMS], double base, size_t count, size_t degree) {
    const double n = (double)count;
    const double a = (n * n - 1) / 12;
    const double b = (3 * n * n - 7) / 20;
    const double norms[] = {n, n * a, n * a * (n * n - 4) / 15,
                            n * a * (n * n - 4) * (n * n - 9) * 3 / 700};
    fit[3] -= b * fit[1];
    fit[2] -= a * fit[0];
    double energy = 0;
    for (size_t term = 0; term < TREND_TERMS; term++) {
        fit[term] = term <= degree && term < count ? fit[term] / norms[term] : 0;
        const double whole = term == 0 ? fit[term] + base : fit[term];
        energy += whole * whole * norms[term];
    }
    fit[0] -= a * fit[2];
    fit[1] -= b * fit[3];
    return energy;
}

KERNEL double detrend_by(real *rest, const real *values, size_t count, size_t parts, size_t degree,
                         size_t terms) {
    const size_t odd = parts - 1;
    const size_t left = count * parts % TREND_LANES;
    const size_t whole = count * parts - left;
    const double step = TREND_LANES >> odd;
    trend_vec base = {0};
    trend_vec start = {0};
    for (size_t lane = 0; lane < TREND_LANES; lane++) {
        base[lane] = values[lane & odd];
        start[lane] = (double)(lane >> odd) - (double)(count - 1) / 2;
    }
    trend_vec sums[TREND_TERMS] = {0};
    trend_vec time = start;
    for (size_t i = 0; i < whole; i += TREND_LANES, time += step) {
        trend_add(sums, terms, trend_load(values + i, TREND_LANES, base), time);
    }
    trend_add(sums, terms, trend_load(values + whole, left, base), time);

    double lanes[TREND_TERMS][TREND_LANES];
    memcpy(lanes, sums, sizeof lanes);
    double energy = 0;
    for (size_t part = 0; part < parts; part++) {
        double fit[TREND_TERMS] = {0};
        for (size_t i = part; i < (size_t)TREND_TERMS * TREND_LANES; i += parts) {
            fit[i / TREND_LANES] += lanes[i / TREND_LANES][i % TREND_LANES];
        }
        energy += trend_fit(fit, values[part], count, degree);
        for (size_t i = part; i < (size_t)TREND_TERMS * TREND_LANES; i += parts) {
            lanes[i / TREND_LANES][i % TREND_LANES] = fit[i / TREND_LANES];
        }
    }
    memcpy(sums, lanes, sizeof lanes);

    time = start;
    for (size_t i = 0; i < whole; i += TREND_LANES, time += step) {
        trend_store(rest + i, TREND_LANES, sums, terms, trend_load(values + i, TREND_LANES, base),
                    time);
    }
    trend_store(rest + whole, left, sums, terms, trend_load(values + whole, left, base), time);
    return energy;
}

static inline double detrend(void *to, const void *from, size_t count, size_t parts,
                             unsigned degree) {
    return count == 0    ? 0
           : degree <= 1 ? detrend_by(to, from, count, parts, degree, 2)
                         : detrend_by(to, from, count, parts, degree, TREND_TERMS);
}

#endif
