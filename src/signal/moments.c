#include "signal/moments.h"

#include <math.h>

#include "signal/kernels.h"

static const double TOLERANCE = 1.2;

/* What rounding leaves of an offset's energy, and of a drift's. */
static const double OFFSET_ROUNDING = 1e-12;
static const double DRIFT_ROUNDING = 1e-8;

moments moments_of(dtype type, const void *samples, size_t count, double start, int exponent) {
    const double n = (double)count;
    const double middle = start + (n - 1) / 2;
    const deviations from_first = signal_kernels_for(dtype_precision(type))
                                      ->deviate(samples, count, type.is_complex ? 2 : 1, -exponent);
    moments sums = {.count = n,
                    .t = n * middle,
                    .tt = n * (middle * middle + (n * n - 1) / 12),
                    .xx = from_first.energy,
                    .exponent = exponent};
    for (size_t part = 0; part < 2; part++) {
        const double first = from_first.first[part];
        const double sum = from_first.sum[part];
        sums.x[part] = n * first + sum;
        sums.xt[part] = sums.t * first + start * sum + from_first.moment[part];
        sums.xx += first * (n * first + 2 * sum);
    }
    return sums;
}

static void rescale(moments *sums, int exponent) {
    const int shift = sums->exponent - exponent;
    for (size_t part = 0; shift != 0 && part < 2; part++) {
        sums->x[part] = ldexp(sums->x[part], shift);
        sums->xt[part] = ldexp(sums->xt[part], shift);
    }
    sums->xx = shift != 0 ? ldexp(sums->xx, 2 * shift) : sums->xx;
    sums->exponent = exponent;
}

static void align(moments *a, moments *b) {
    const bool takes_a = b->xx == 0 || (a->xx != 0 && a->exponent > b->exponent);
    const int exponent = takes_a ? a->exponent : b->exponent;
    rescale(a, exponent);
    rescale(b, exponent);
}

void moments_add(moments *sum, moments terms) {
    align(sum, &terms);
    moments_weigh(sum, &terms, 1);
}

static double mean_square_about_line(const moments *sums) {
    const double spread = sums->tt - sums->t * sums->t / sums->count;
    double variance = sums->xx;
    double sloping = 0;
    for (size_t part = 0; part < 2; part++) {
        const double mean = sums->x[part] / sums->count;
        const double covariance = sums->xt[part] - mean * sums->t;
        variance -= mean * sums->x[part];
        sloping += spread > 0 ? covariance / spread * covariance : 0;
    }
    return (variance - sloping + OFFSET_ROUNDING * sums->xx + DRIFT_ROUNDING * sloping) /
           sums->count;
}

static bool are_near(double a, double b) {
    return a <= TOLERANCE * b && b <= TOLERANCE * a;
}

bool moments_agree(moments a, moments b, bool is_detrended) {
    align(&a, &b);
    return isfinite(a.xx + b.xx) &&
           are_near(mean_square_about_line(&a), mean_square_about_line(&b)) &&
           (is_detrended || are_near(a.xx / a.count, b.xx / b.count));
}
