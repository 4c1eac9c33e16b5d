#include "signal/moments.h"

#include <math.h>

static const double TOLERANCE = 1.2;

static const double LEAST_DUTY = 0.45; /* of the time; a slow sine has 2/3 */

/* What rounding leaves of an offset's energy, and of a drift's. */
static const double OFFSET_ROUNDING = 1e-12;
static const double DRIFT_ROUNDING = 1e-8;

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

void bunching_add(bunching *sum, bunching terms) {
    const bool keeps_own =
        terms.energy == 0 || (sum->energy != 0 && sum->exponent > terms.exponent);
    const int exponent = keeps_own ? sum->exponent : terms.exponent;
    const int own = sum->exponent - exponent;
    const int other = terms.exponent - exponent;
    *sum =
        (bunching){sum->count + terms.count, ldexp(sum->energy, own) + ldexp(terms.energy, other),
                   hypot(ldexp(sum->root, own), ldexp(terms.root, other)), exponent};
}

void bunching_add_piece(bunching *sum, const moments *piece) {
    const double mean_square = piece->count > 2 ? fmax(mean_square_about_line(piece), 0) : 0;
    bunching_add(sum, (bunching){piece->count, mean_square * piece->count,
                                 mean_square * sqrt(piece->count), 2 * piece->exponent});
}

bool bunching_is_strong(const bunching *sum) {
    return sum->energy < sqrt(LEAST_DUTY * sum->count) * sum->root;
}
