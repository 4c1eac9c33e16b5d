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

const measure_kernels VECTOR_NAME(measure_table) = {cross_add, repeats_at};
